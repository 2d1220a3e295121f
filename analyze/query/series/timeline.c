#include "query/series/timeline.h"

#include "base/files.h"
#include "base/text.h"
#include "query/open.h"
#include "query/rows.h"
#include "spool/history.h"

#include <sys/stat.h>

/* More than any runtime has. */
#define MOST_REASONS 64

static bool add_collection(struct ga_timeline *timeline, const struct ga_collection *collection) {
    struct ga_moment moment = {.figures = *collection};
    if (moment.figures.gen != GA_UNKNOWN && moment.figures.gen > GA_GEN_OLDEST)
        moment.figures.gen = GA_GEN_OLDEST;
    if (moment.figures.trigger >= GA_TRIGGER_KIND_COUNT)
        moment.figures.trigger = GA_TRIGGER_NONE;
    return ga_array_push(&timeline->series, moment);
}

static bool finish(struct ga_timeline *timeline, struct ga_error *error) {
    for (size_t i = 0; i < timeline->series.count; i++)
        ga_cost_add(&timeline->cost, &timeline->series.items[i].figures);
    return ga_trend_compute(&timeline->series, &timeline->trend) || ga_fail_memory(error);
}

static bool read_history(struct ga_timeline *timeline, struct ga_error *error) {
    struct ga_history history = {0};
    bool ok = ga_history_read(timeline->path, &history, error);
    uint64_t collections = 0;
    for (size_t i = 0; ok && i < history.collections.count; i++) {
        ok = add_collection(timeline, &history.collections.items[i]) || ga_fail_memory(error);
        collections += history.collections.items[i].gen != GA_UNKNOWN;
    }
    timeline->pid = history.summary.pid;
    timeline->unfinished = !history.summary.exited;
    if (history.summary.collections > collections)
        timeline->dropped = history.summary.collections - collections;
    ga_history_free(&history);
    return ok;
}

/* The first code with that name, or GA_UNKNOWN. */
static uint64_t reason_code(const char *name) {
    for (uint64_t code = 0; name != NULL && code < MOST_REASONS; code++) {
        if (strcmp(name, ga_collection_reason_name(code)) == 0)
            return code;
    }
    return GA_UNKNOWN;
}

static uint64_t trigger_code(const char *name) {
    for (int kind = 0; name != NULL && kind < GA_TRIGGER_KIND_COUNT; kind++) {
        if (strcmp(name, ga_trigger_kind_name(kind)) == 0)
            return kind;
    }
    return GA_TRIGGER_NONE;
}

static struct ga_collection read_collection(struct ga_rows *rows) {
    struct ga_collection figures = {.number = ga_rows_number(rows)};
    figures.time_us = ga_rows_milliseconds(rows);
    figures.gen = ga_rows_number(rows);
    figures.reason = reason_code(ga_rows_text(rows));
    figures.background = ga_rows_number(rows);
    figures.pause_us = ga_rows_number(rows);
    figures.promoted_bytes = ga_rows_number(rows);
    figures.kept_bytes = ga_rows_number(rows);
    figures.heap_bytes = ga_rows_number(rows);
    for (size_t gen = 0; gen <= GA_GEN_OLDEST; gen++)
        figures.gen_bytes[gen] = ga_rows_number(rows);
    figures.large_bytes = ga_rows_number(rows);
    figures.pinned_bytes = ga_rows_number(rows);
    figures.rss_bytes = ga_rows_number(rows);
    figures.assemblies = ga_rows_number(rows);
    figures.trigger = trigger_code(ga_rows_text(rows));
    figures.gc_cpu_us = ga_rows_number(rows);
    return figures;
}

static bool read_tables(const struct ga_dump *dump, struct ga_names *names,
                        struct ga_timeline *timeline, struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(dump, names, "SELECT pid, collection FROM capture");
    if (ga_rows_next(&rows)) {
        timeline->pid = ga_rows_number(&rows);
        timeline->captured = ga_rows_number(&rows);
    }
    if (!ga_rows_close(&rows, error))
        return false;
    rows = ga_rows_open(dump, names,
                        "SELECT number, time_ms, gen, reason, background, pause_us, promoted_bytes,"
                        " kept_bytes, heap_bytes, gen0_bytes, gen1_bytes, gen2_bytes, large_bytes,"
                        " pinned_bytes, rss_bytes, assemblies, trigger_kind, gc_cpu_us"
                        " FROM collections ORDER BY rowid");
    while (ga_rows_next(&rows)) {
        struct ga_collection figures = read_collection(&rows);
        ga_rows_keep(&rows, add_collection(timeline, &figures));
    }
    return ga_rows_close(&rows, error);
}

static bool read_dump(struct ga_source source, struct ga_timeline *timeline,
                      struct ga_error *error) {
    struct ga_dump dump;
    struct ga_names names = {0};
    bool ok = ga_dump_open(source, &dump, error) && read_tables(&dump, &names, timeline, error);
    ga_names_free(&names);
    ga_dump_close(&dump);
    return ok;
}

/* A file that only has the name gets the history reader's account of what is wrong with it. */
static bool is_history(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char start[sizeof GA_HISTORY_MAGIC] = "";
    ga_files_read_small(path, start, sizeof start);
    return strcmp(start, GA_HISTORY_MAGIC) == 0 ||
           (ga_ends_with(path, ".history") && !ga_dump_is_dump(path));
}

bool ga_timeline_read(struct ga_source source, struct ga_timeline *timeline,
                      struct ga_error *error) {
    *timeline =
        (struct ga_timeline){.path = source.path, .pid = GA_UNKNOWN, .captured = GA_UNKNOWN};
    return (is_history(source.path) ? read_history(timeline, error)
                                    : read_dump(source, timeline, error)) &&
           finish(timeline, error);
}

bool ga_timeline_is_captured(const struct ga_timeline *timeline, const struct ga_moment *moment) {
    return ga_moment_is_collection(moment) && (moment->figures.trigger != GA_TRIGGER_NONE ||
                                               moment->figures.number == timeline->captured);
}

bool ga_timeline_is_marked(const struct ga_timeline *timeline, const struct ga_moment *moment) {
    return moment->spike || ga_timeline_is_captured(timeline, moment);
}

void ga_timeline_free(struct ga_timeline *timeline) {
    ga_array_free(&timeline->series);
    *timeline = (struct ga_timeline){0};
}
