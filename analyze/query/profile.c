#include "query/profile.h"

#include "input/spool/profile.h"
#include "query/rows.h"
#include "spool/format.h"

#include <string.h>

#define SAMPLE_COLUMNS "kind, frame_id, thread, label, detail, note, value, count, samples"

enum {
    MOST_ACTIVITIES = 10 /* of each kind */
};

static enum ga_sample_kind read_kind(struct ga_rows *rows) {
    const char *name = ga_rows_name(rows);
    for (int kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        if (strcmp(name, ga_sample_kind_name(kind)) == 0)
            return kind;
    }
    ga_rows_reject(rows, "a sample is of no known kind");
    return GA_SAMPLE_ALLOC;
}

static uint64_t read_time(struct ga_rows *rows) {
    uint64_t microseconds = ga_rows_milliseconds(rows);
    return microseconds <= INT64_MAX ? microseconds : 0;
}

static void add_count(struct ga_rows *rows, uint64_t *total) {
    *total = ga_profile_sum(*total, ga_rows_count(rows));
}

static bool read_header(const struct ga_dump *dump, struct ga_profile *profile,
                        struct ga_error *error) {
    struct ga_profile header = {0};
    struct ga_rows rows =
        ga_rows_open(dump, &profile->names, "SELECT kind, lost, trimmed FROM sample_kinds");
    while (ga_rows_next(&rows)) {
        enum ga_sample_kind kind = read_kind(&rows);
        header.kinds |= 1U << kind;
        add_count(&rows, &profile->losses[kind].lost);
        add_count(&rows, &profile->losses[kind].trimmed);
    }
    if (!ga_rows_close(&rows, error))
        return false;
    rows = ga_rows_open(dump, &profile->names,
                        "SELECT pid, runtime, command, unix_time_ms, duration_ms, alloc_method,"
                        " suspensions, suspended_us, longest_suspension_us FROM profile, capture");
    if (ga_rows_next(&rows)) {
        header.pid = ga_rows_count(&rows);
        header.runtime = ga_rows_text(&rows);
        header.command = ga_rows_text(&rows);
        header.unix_time_ms = ga_rows_count(&rows);
        header.duration_us = read_time(&rows);
        const char *method = ga_rows_name(&rows);
        for (int known = GA_ALLOC_RANDOM; known <= GA_ALLOC_TICKS; known++) {
            if (strcmp(method, ga_alloc_method_name(known)) == 0)
                header.alloc_method = known;
        }
        add_count(&rows, &profile->suspensions);
        add_count(&rows, &profile->suspended_us);
        uint64_t longest = ga_rows_count(&rows);
        if (longest > profile->longest_suspension_us)
            profile->longest_suspension_us = longest;
        ga_profile_add_source(profile, &header);
    }
    return ga_rows_close(&rows, error);
}

/* Only a frame that has been read is found, so no cycle can form. */
static ga_stack_id read_stack(struct ga_rows *rows, const struct ga_map *frame_by_id) {
    uint64_t id = ga_rows_number(rows);
    ga_stack_id frame = ga_map_get(frame_by_id, id);
    if (id != GA_UNKNOWN && frame == GA_NONE)
        ga_rows_reject(rows, "a stack has a frame that is missing or out of order");
    return frame;
}

static bool read_frames(const struct ga_dump *dump, struct ga_profile *profile,
                        struct ga_map *frame_by_id, struct ga_error *error) {
    struct ga_rows rows =
        ga_rows_open(dump, &profile->names, "SELECT id, caller_id, name FROM frames ORDER BY id");
    while (ga_rows_next(&rows)) {
        uint64_t id = ga_rows_count(&rows);
        ga_stack_id caller = read_stack(&rows, frame_by_id);
        if (caller != GA_NONE && profile->frames.items[caller].depth == GA_STACK_DEPTH_LIMIT) {
            ga_rows_reject(&rows, "a stack is past the limit of 256 frames");
            break;
        }
        ga_stack_id frame = ga_profile_add_frame(profile, caller, ga_rows_name(&rows));
        ga_rows_keep(&rows, frame != GA_NONE && ga_map_put(frame_by_id, id, frame));
    }
    return ga_rows_close(&rows, error);
}

static bool read_samples(struct ga_rows rows, const struct ga_map *frame_by_id,
                         ga_sample_list *list, struct ga_error *error) {
    while (ga_rows_next(&rows)) {
        struct ga_profile_sample sample = {.kind = read_kind(&rows), .object = GA_NONE};
        sample.stack = read_stack(&rows, frame_by_id);
        sample.thread = ga_rows_text(&rows);
        sample.label = ga_rows_text(&rows);
        sample.detail = ga_rows_text(&rows);
        sample.note = ga_rows_text(&rows);
        sample.value = ga_rows_count(&rows);
        sample.count = ga_rows_count(&rows);
        sample.samples = ga_rows_count(&rows);
        sample.age = ga_rows_count(&rows);
        sample.before_us = read_time(&rows);
        ga_rows_keep(&rows, ga_array_push(list, sample));
    }
    return ga_rows_close(&rows, error);
}

static bool add_dump(const char *path, struct ga_profile *profile, struct ga_error *error) {
    static const char samples[] = "SELECT " SAMPLE_COLUMNS ", age, 0 FROM samples";
    static const char recent[] = "SELECT " SAMPLE_COLUMNS ", 0, before_ms FROM recent_samples";
    struct ga_dump dump;
    struct ga_map frame_by_id = {0};
    uint32_t sources = profile->sources;
    bool ok = ga_dump_open(GA_SOURCE_AT(path), &dump, error) &&
              read_header(&dump, profile, error) &&
              (profile->sources > sources ||
               ga_fail(error,
                       "%s has no samples: record with `genaware run --sample alloc,cpu`, or with "
                       "GENAWARE_SAMPLE",
                       path)) &&
              read_frames(&dump, profile, &frame_by_id, error) &&
              read_samples(ga_rows_open(&dump, &profile->names, samples), &frame_by_id,
                           &profile->samples, error) &&
              read_samples(ga_rows_open(&dump, &profile->names, recent), &frame_by_id,
                           &profile->recent, error);
    ga_map_free(&frame_by_id);
    ga_dump_close(&dump);
    return ok;
}

bool ga_profile_add_file(const char *path, struct ga_profile *profile, struct ga_error *error) {
    if (ga_dump_is_dump(path))
        return add_dump(path, profile, error);
    struct ga_input_file file = {0};
    bool ok = ga_input_file_open(path, &file, error);
    if (ok && file.length >= strlen(GA_SPOOL_MAGIC) &&
        memcmp(file.bytes, GA_SPOOL_MAGIC, strlen(GA_SPOOL_MAGIC)) == 0)
        ok = ga_fail(error, "%s " GA_DUMP_IS_A_SPOOL, path);
    ok = ok && ga_profile_read(&file, profile, error);
    ga_input_file_close(&file);
    return ok;
}

static bool read_activities(const struct ga_dump *dump, struct ga_sampling *sampling,
                            enum ga_sample_kind kind, struct ga_error *error) {
    char sql[512];
    sqlite3_snprintf(sizeof sql, sql,
                     "SELECT method, CASE WHEN count(thread) = count(*) AND min(thread) ="
                     " max(thread) THEN thread END, total(value), total(samples), max(before_ms)"
                     " FROM recent_samples WHERE kind = %Q GROUP BY method ORDER BY 3 DESC, 1",
                     ga_sample_kind_name(kind));
    struct ga_rows rows = ga_rows_open(dump, &sampling->profile.names, sql);
    size_t first = sampling->activities.count;
    uint64_t whole = 0;
    while (ga_rows_next(&rows)) {
        struct ga_activity activity = {.kind = kind, .method = ga_rows_name(&rows)};
        activity.thread = ga_rows_text(&rows);
        activity.value = ga_rows_count(&rows);
        activity.samples = ga_rows_count(&rows);
        uint64_t before_us = read_time(&rows);
        sampling->span_us = before_us > sampling->span_us ? before_us : sampling->span_us;
        whole = ga_profile_sum(whole, activity.value);
        if (sampling->activities.count - first < MOST_ACTIVITIES)
            ga_rows_keep(&rows, ga_array_push(&sampling->activities, activity));
    }
    for (size_t i = first; i < sampling->activities.count; i++)
        sampling->activities.items[i].whole = whole;
    return ga_rows_close(&rows, error);
}

bool ga_sampling_read(const struct ga_dump *dump, struct ga_sampling *sampling,
                      struct ga_error *error) {
    bool ok = read_header(dump, &sampling->profile, error);
    for (int kind = 0; ok && kind < GA_SAMPLE_KIND_COUNT; kind++)
        ok = !ga_profile_has(&sampling->profile, kind) ||
             read_activities(dump, sampling, kind, error);
    return ok;
}

void ga_sampling_free(struct ga_sampling *sampling) {
    ga_profile_free(&sampling->profile);
    ga_array_free(&sampling->activities);
    *sampling = (struct ga_sampling){0};
}
