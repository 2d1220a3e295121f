#include "render/metrics.h"

#include "base/unicode.h"
#include "format/escape.h"

#include <inttypes.h>
#include <stdio.h>

/* A generic type's name may take kilobytes. The fingerprint tells such holders apart. */
#define LONGEST_HOLDER 200
#define MILLION 1000000

enum family {
    VERDICT,
    LEAK,
    HOLDER_BYTES,
    HOLDER_GROWTH,
    MEMORY,
    LIMIT,
    TIME_TO_LIMIT,
    PAUSED,
    STARTED,
    LAST_SEEN,
    LAST_CENSUS,
    CENSUSES,
    SKIPPED_CENSUSES,
    WARNINGS,
    SKIPPED_LEAKS,
    SKIPPED_PROCESSES,
    READABLE,
    FAMILY_COUNT
};

static const struct {
    const char *name;
    const char *help;
    bool in_millionths;
} families[FAMILY_COUNT] = {
    [VERDICT] = {"verdict", "1 for the verdict that the process has, and 0 for the other two.",
                 false},
    [LEAK] = {"leak", "1 for each holder that leaks.", false},
    [HOLDER_BYTES] = {"holder_bytes", "What a holder kept alive at the last census.", false},
    [HOLDER_GROWTH] = {"holder_growth_bytes_per_second",
                       "How fast a holder grows. It is 0 for one that does not.", false},
    [MEMORY] = {"memory_bytes", "A part of resident memory at the last census.", false},
    [LIMIT] = {"limit_bytes", "The nearer of the cgroup's and the heap's limit.", false},
    [TIME_TO_LIMIT] = {"time_to_limit_seconds", "The time until the leaks reach the limit.", true},
    [PAUSED] = {"paused_ratio",
                "The share of time in the collector's pauses, before the last census.", true},
    [STARTED] = {"start_timestamp_seconds", "When the process was first watched.", true},
    [LAST_SEEN] = {"last_seen_timestamp_seconds", "When the process was last known to run.", true},
    [LAST_CENSUS] = {"last_census_timestamp_seconds", "When the last census was stored.", true},
    [CENSUSES] = {"censuses_total", "The censuses that were taken.", false},
    [SKIPPED_CENSUSES] = {"skipped_censuses",
                          "Censuses that were due, and failed or are under way.", false},
    [WARNINGS] = {"census_warnings", "The warnings of the last census, which genaware leaks shows.",
                  false},
    [SKIPPED_LEAKS] = {"skipped_leaks", "The leaks that have no series, as there are too many.",
                       false},
    [SKIPPED_PROCESSES] = {"skipped_processes", "The processes that have no series, by reason.",
                           false},
    [READABLE] = {"folder_readable", "1 if the folder can be listed.", false},
};

/* The format wants the samples of a family together, so each has a text of its own. */
struct writer {
    struct ga_text samples[FAMILY_COUNT];
    struct ga_text labels; /* of the samples that come next */
};

/* Gives what pop_labels needs to take it back. */
static size_t push_label(struct writer *writer, const char *name, const char *value) {
    struct ga_text *out = &writer->labels;
    size_t before = out->bytes.count;
    struct ga_text visible = {0};
    ga_escape_terminal(&visible, value);
    ga_text_format(out, "%s%s=\"", before > 0 ? "," : "", name);
    for (const char *rest = ga_text_string(&visible); *rest != '\0';) {
        size_t length = strcspn(rest, "\\\"");
        ga_text_add_bytes(out, rest, length);
        rest += length;
        if (*rest != '\0')
            ga_text_format(out, "\\%c", *rest++);
    }
    ga_text_add(out, "\"");
    out->failed |= visible.failed;
    ga_text_free(&visible);
    return before;
}

static void pop_labels(struct writer *writer, size_t before) {
    ga_text_truncate(&writer->labels, before);
}

/* What is not known has no sample. */
static void add_sample(struct writer *writer, enum family family, uint64_t value) {
    struct ga_text *out = &writer->samples[family];
    if (value == GA_UNKNOWN)
        return;
    uint64_t unit = families[family].in_millionths ? MILLION : 1;
    ga_text_format(out, "genaware_%s{%s} %" PRIu64, families[family].name,
                   ga_text_string(&writer->labels), value / unit);
    if (value % unit != 0)
        ga_text_format(out, ".%06" PRIu64, value % unit);
    ga_text_add(out, "\n");
}

static void add_labelled(struct writer *writer, enum family family, const char *label,
                         const char *label_value, uint64_t value) {
    size_t before = push_label(writer, label, label_value);
    add_sample(writer, family, value);
    pop_labels(writer, before);
}

static void add_holder(struct writer *writer, const struct ga_fleet_holder *holder) {
    char name[LONGEST_HOLDER + sizeof "..."];
    size_t length = strlen(holder->name);
    bool is_long = length > LONGEST_HOLDER;
    length = is_long ? ga_unicode_character_start(holder->name, LONGEST_HOLDER) : length;
    snprintf(name, sizeof name, "%.*s%s", (int)length, holder->name, is_long ? "..." : "");
    size_t before = push_label(writer, "holder", name);
    push_label(writer, "fingerprint", holder->fingerprint);
    if (holder->leaks)
        add_sample(writer, LEAK, 1);
    add_sample(writer, HOLDER_BYTES, holder->bytes);
    add_sample(writer, HOLDER_GROWTH, (holder->bytes_per_hour + 1800) / 3600);
    pop_labels(writer, before);
}

static void add_process(struct writer *writer, const struct ga_fleet_process *process) {
    size_t before = push_label(writer, "process", process->name);
    if (process->program != NULL)
        push_label(writer, "program", process->program);
    for (unsigned verdict = GA_RUN_LEAKING; verdict <= GA_RUN_HEALTHY; verdict++)
        add_labelled(writer, VERDICT, "verdict", ga_run_verdict_name(verdict),
                     verdict == process->verdict);
    for (size_t i = 0; i < process->holder_count; i++)
        add_holder(writer, &process->holders[i]);
    for (int part = 0; part < GA_PART_COUNT; part++)
        add_labelled(writer, MEMORY, "part", ga_account_item_name(GA_ACCOUNT_PART, part),
                     process->part_bytes[part]);
    add_labelled(writer, LIMIT, "of", process->limit_kind == GA_LIMIT_HEAP ? "heap" : "cgroup",
                 process->limit_bytes);
    add_sample(writer, TIME_TO_LIMIT, process->left_us);
    add_sample(writer, PAUSED, process->paused_us_a_second);
    add_sample(writer, STARTED, process->started_us);
    add_sample(writer, LAST_SEEN, process->seen_us);
    add_sample(writer, LAST_CENSUS, process->census_us);
    add_sample(writer, CENSUSES, process->censuses);
    add_sample(writer, SKIPPED_CENSUSES, process->skipped_censuses);
    add_sample(writer, WARNINGS, process->warnings);
    add_sample(writer, SKIPPED_LEAKS, process->skipped_leaks);
    pop_labels(writer, before);
}

static void add_fleet(struct writer *writer, const struct ga_fleet *fleet) {
    static const char *const reasons[GA_FLEET_SKIP_COUNT] = {"ended", "unreadable", "too-many"};
    size_t before = push_label(writer, "folder", fleet->folder);
    for (size_t i = 0; i < fleet->processes.count; i++)
        add_process(writer, &fleet->processes.items[i]);
    for (int skip = 0; skip < GA_FLEET_SKIP_COUNT; skip++)
        add_labelled(writer, SKIPPED_PROCESSES, "reason", reasons[skip], fleet->skipped[skip]);
    add_sample(writer, READABLE, fleet->is_readable);
    pop_labels(writer, before);
}

void ga_render_metrics(struct ga_text *out, const struct ga_fleet *fleets, size_t count) {
    struct writer writer = {0};
    for (size_t i = 0; i < count; i++)
        add_fleet(&writer, &fleets[i]);
    for (int family = 0; family < FAMILY_COUNT; family++) {
        const char *name = families[family].name;
        ga_text_format(out, "# HELP genaware_%s %s\n# TYPE genaware_%s %s\n", name,
                       families[family].help, name,
                       ga_ends_with(name, "_total") ? "counter" : "gauge");
        ga_text_add(out, ga_text_string(&writer.samples[family]));
        out->failed |= writer.samples[family].failed;
        ga_text_free(&writer.samples[family]);
    }
    out->failed |= writer.labels.failed;
    ga_text_free(&writer.labels);
}
