#include "query/reports/report.h"

#include "format/json.h"
#include "query/accounts.h"
#include "query/reports/declarations.h"
#include "query/reports/ownership.h"
#include "query/reports/source_lines.h"
#include "query/rows.h"

#include <stdio.h>
#include <string.h>

struct name_reader {
    struct ga_rows *rows;
    ga_name_list *list;
};

static bool add_name(void *argument, const char *name, const char *is_valid) {
    struct name_reader *reader = argument;
    if (is_valid == NULL)
        return false;
    name = ga_names_add(reader->rows->names, name);
    return ga_rows_keep(reader->rows, name != NULL && ga_array_push(reader->list, name));
}

/* The next column must be a JSON array of strings. */
static void read_names(struct ga_rows *rows, ga_name_list *list, const char *what_is_wrong) {
    if (!ga_json_select(
            "SELECT value, nullif(type = 'text' AND typeof(key) = 'integer', 0) FROM json_each(?1)",
            ga_rows_name(rows), add_name, &(struct name_reader){rows, list}))
        ga_rows_reject(rows, what_is_wrong);
}

static bool read_capture(const struct ga_dump *dump, struct ga_report *report,
                         struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(
        dump, &report->conclusions.names,
        "SELECT pid, runtime, collection, gen, objects, bytes, promoted_bytes, pause_ms,"
        " capture_ms, live_bytes, refs, gc_mode, command, time, trigger_kind, trigger_text"
        " FROM capture");
    if (ga_rows_next(&rows)) {
        struct ga_capture_row *capture = &report->capture;
        capture->pid = ga_rows_number(&rows);
        capture->runtime = ga_rows_text(&rows);
        capture->collection = ga_rows_number(&rows);
        capture->gen = ga_rows_number(&rows);
        capture->objects = ga_rows_count(&rows);
        capture->bytes = ga_rows_count(&rows);
        capture->promoted_bytes = ga_rows_number(&rows);
        capture->pause_us = ga_rows_milliseconds(&rows);
        capture->capture_us = ga_rows_milliseconds(&rows);
        capture->live_bytes = ga_rows_number(&rows);
        capture->refs = ga_rows_number(&rows);
        capture->gc_mode = ga_rows_text(&rows);
        capture->command = ga_rows_text(&rows);
        capture->time = ga_rows_text(&rows);
        capture->trigger_kind = ga_rows_text(&rows);
        capture->trigger_text = ga_rows_text(&rows);
    }
    return ga_rows_close(&rows, error);
}

bool ga_report_read_warnings(const struct ga_dump *dump, struct ga_names *names,
                             ga_warning_list *warnings, struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(
        dump, names,
        ga_dump_has_column(dump, "warnings", "kind")
            ? "SELECT text, kind = 'loss' FROM warnings ORDER BY rowid"
            : "SELECT text, text GLOB '" GA_LOSS_LABEL "*' FROM warnings ORDER BY rowid");
    while (ga_rows_next(&rows)) {
        struct ga_warning warning = {.text = ga_rows_name(&rows)};
        warning.kind = ga_rows_count(&rows) != 0 ? GA_WARNING_LOSS : GA_WARNING_NOTE;
        ga_rows_keep(&rows, ga_array_push(warnings, warning));
    }
    return ga_rows_close(&rows, error);
}

static void read_kind(struct ga_rows *rows, struct ga_finding *finding) {
    const char *name = ga_rows_name(rows);
    for (int kind = 0; kind < GA_FINDING_KIND_COUNT; kind++) {
        if (strcmp(name, ga_finding_kind_name(kind)) == 0) {
            finding->kind = kind;
            return;
        }
    }
    ga_rows_reject(rows, "a finding is of no known kind");
}

/* An older dump does not say, so its names have to. */
#define OLD_HOLDER_KIND                                                                            \
    "CASE WHEN holders GLOB '*\",\"*' THEN 'joint' WHEN kind = 'finalizer' THEN kind WHEN "        \
    "holders GLOB '?\"stack*' THEN 'stack' WHEN holders GLOB '*handle to*' THEN 'handle' WHEN "    \
    "holders GLOB '*]\"]' THEN 'type' WHEN holders GLOB '*.*' THEN 'field' ELSE 'root' END"

static void read_holder_kind(struct ga_rows *rows, struct ga_finding *finding) {
    const char *name = ga_rows_name(rows);
    for (int kind = 0; kind < GA_HOLDER_KIND_COUNT; kind++)
        finding->holder_kind = strcmp(name, ga_holder_kind_name(kind)) == 0
                                   ? (enum ga_holder_kind)kind
                                   : finding->holder_kind;
}

static void read_finding(struct ga_rows *rows, struct ga_finding *finding) {
    read_kind(rows, finding);
    finding->fingerprint = ga_rows_name(rows);
    read_names(rows, &finding->holders, "the holders of a finding are not a list of names");
    finding->objects = ga_rows_count(rows);
    finding->bytes = ga_rows_count(rows);
    finding->edges = ga_rows_count(rows);
    finding->pattern = ga_rows_text(rows);
    finding->advice = ga_rows_text(rows);
    read_holder_kind(rows, finding);
}

static void read_type(struct ga_rows *rows, struct ga_finding *finding) {
    struct ga_type_share share = {.type = ga_rows_name(rows)};
    share.objects = ga_rows_count(rows);
    share.bytes = ga_rows_count(rows);
    ga_rows_keep(rows, ga_array_push(&finding->types, share));
}

static void read_method(struct ga_rows *rows, struct ga_finding *finding) {
    struct ga_method_share share = {.method = ga_rows_name(rows)};
    share.count = ga_rows_count(rows);
    ga_rows_keep(rows, ga_array_push(&finding->methods, share));
}

static uint8_t read_gen(struct ga_rows *rows) {
    uint64_t gen = ga_rows_number(rows);
    return gen <= GA_GEN_OLDEST ? (uint8_t)gen : GA_GEN_UNKNOWN;
}

static void read_step(struct ga_rows *rows, struct ga_finding *finding) {
    static const uint32_t flags[] = {GA_STEP_ROOT, GA_STEP_CROSSES, GA_STEP_HOLDER,
                                     GA_STEP_INTERNAL};
    struct ga_step step = {.type = ga_rows_name(rows)};
    step.field = ga_rows_text(rows);
    step.gen_before = read_gen(rows);
    step.gen = read_gen(rows);
    step.repeat = (uint32_t)ga_rows_count(rows);
    step.folded_field = ga_rows_text(rows);
    step.method = ga_rows_text(rows);
    for (size_t i = 0; i < GA_COUNT_OF(flags); i++)
        step.flags |= ga_rows_count(rows) != 0 ? flags[i] : 0;
    ga_rows_keep(rows, ga_array_push(&finding->chain, step));
}

static void read_origin(struct ga_rows *rows, struct ga_finding *finding) {
    struct ga_alloc_origin origin = {.method = ga_rows_name(rows)};
    read_names(rows, &origin.frames, "the frames of a stack are not a list of names");
    origin.share = (double)ga_rows_count(rows) / 1e6;
    origin.bytes = ga_rows_count(rows);
    origin.samples = ga_rows_count(rows);
    origin.older_samples = ga_rows_count(rows);
    origin.file = ga_rows_text(rows);
    origin.line = (uint32_t)ga_rows_count(rows);
    origin.inlined = ga_rows_text(rows);
    if (!ga_rows_keep(rows, ga_array_push(&finding->allocated_at, origin)))
        ga_array_free(&origin.frames);
}

/* Findings and retainers are stored alike: a main table, and others that add to its rows. */
static const struct {
    const char *columns;
    const char *order;
    void (*read)(struct ga_rows *rows, struct ga_finding *finding);
} parts[] = {
    {"kind, fingerprint, holders, objects, bytes, edges, pattern, advice", "id", read_finding},
    {"type, objects, bytes", "rowid", read_type},
    {"method, count", "rowid", read_method},
    {"type, field, gen_before, gen, repeat, folded_field, method, root, crosses, holder, internal",
     "step", read_step},
    {"method, frames, min(share + 0, 1) * 1e6, bytes, samples, older_samples", "rowid",
     read_origin},
};

struct tables {
    const char *key;
    const char *names[GA_COUNT_OF(parts)];
};

static const struct tables finding_tables = {
    "finding_id",
    {"findings", "finding_types", "finding_methods", "retention_chains", "allocated_at"}};
static const struct tables retainer_tables = {
    "retainer_id",
    {"retainers", "retainer_types", "retainer_methods", "retainer_chains", "allocated_at"}};

static bool read_list(const struct ga_dump *dump, const struct tables *tables,
                      struct ga_names *names, ga_finding_list *list, struct ga_error *error) {
    const char *holder_kind = ga_dump_has_column(dump, tables->names[0], "holder_kind")
                                  ? ", holder_kind"
                                  : ", " OLD_HOLDER_KIND;
    const char *line = ga_dump_has_column(dump, "allocated_at", "line") ? ", file, line, inlined"
                                                                        : ", NULL, NULL, NULL";
    /* By part: the columns that older dumps lack. */
    const char *const added[GA_COUNT_OF(parts)] = {holder_kind, "", "", "", line};
    struct ga_map index_by_id = {0};
    bool ok = true;
    for (size_t part = 0; ok && part < GA_COUNT_OF(parts); part++) {
        char sql[512];
        snprintf(sql, sizeof sql, "SELECT %s, %s%s FROM %s ORDER BY %s",
                 part == 0 ? "id" : tables->key, parts[part].columns, added[part],
                 tables->names[part], parts[part].order);
        struct ga_rows rows = ga_rows_open(dump, names, sql);
        while (ga_rows_next(&rows)) {
            uint64_t id = ga_rows_number(&rows);
            if (part == 0 &&
                !ga_rows_keep(&rows, ga_map_put(&index_by_id, id, (uint32_t)list->count) &&
                                         ga_array_push(list, (struct ga_finding){0})))
                break;
            uint32_t index = ga_map_get(&index_by_id, id);
            if (index != GA_NONE)
                parts[part].read(&rows, &list->items[index]);
        }
        ok = ga_rows_close(&rows, error);
    }
    ga_map_free(&index_by_id);
    return ok;
}

static bool read_scanned_arrays(const struct ga_dump *dump, struct ga_conclusions *conclusions,
                                struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(dump, &conclusions->names,
                                       "SELECT holder, type, arrays, slots, young_refs"
                                       " FROM scanned_arrays ORDER BY slots DESC, rowid");
    while (ga_rows_next(&rows)) {
        struct ga_scanned_array array = {.holder = ga_rows_name(&rows)};
        array.type = ga_rows_name(&rows);
        array.arrays = ga_rows_count(&rows);
        array.slots = ga_rows_count(&rows);
        array.young_refs = ga_rows_count(&rows);
        ga_rows_keep(&rows, ga_array_push(&conclusions->scanned_arrays, array));
    }
    return ga_rows_close(&rows, error);
}

static bool read_cost(const struct ga_dump *dump, struct ga_cost *cost, struct ga_error *error) {
    struct ga_rows rows = ga_rows_open(
        dump, NULL, "SELECT number, time_ms, gen, pause_us, gc_cpu_us FROM collections ORDER BY 1");
    while (ga_rows_next(&rows)) {
        struct ga_collection collection = {.number = ga_rows_number(&rows)};
        collection.time_us = ga_rows_milliseconds(&rows);
        collection.gen = ga_rows_number(&rows);
        collection.pause_us = ga_rows_number(&rows);
        collection.gc_cpu_us = ga_rows_number(&rows);
        ga_cost_add(cost, &collection);
    }
    return ga_rows_close(&rows, error);
}

bool ga_report_read(struct ga_source source, struct ga_report *report, struct ga_error *error) {
    struct ga_conclusions *conclusions = &report->conclusions;
    struct ga_names *names = &conclusions->names;
    report->path = ga_names_add(names, source.path);
    report->vfs = source.vfs != NULL ? ga_names_add(names, source.vfs) : NULL;
    if (report->path == NULL)
        return ga_fail_memory(error);

    struct ga_dump dump;
    bool ok = ga_dump_open(source, &dump, error) && read_capture(&dump, report, error) &&
              ga_report_read_warnings(&dump, names, &report->warnings, error) &&
              read_list(&dump, &finding_tables, names, &conclusions->findings, error) &&
              read_list(&dump, &retainer_tables, names, &conclusions->retainers, error) &&
              ga_declarations_read(&dump, conclusions, error) &&
              ga_source_lines_of_findings(&dump, conclusions, error) &&
              ga_ownership_mark(&dump, conclusions, error) &&
              read_scanned_arrays(&dump, conclusions, error) &&
              ga_accounts_read(&dump, names, &report->accounts, error) &&
              read_cost(&dump, &report->cost, error) &&
              ga_sampling_read(&dump, &report->sampling, error);
    ga_dump_close(&dump);

    for (size_t i = 0; i < conclusions->findings.count; i++) {
        const struct ga_finding *finding = &conclusions->findings.items[i];
        report->survivor_bytes += finding->bytes;
        report->kept_bytes += ga_finding_is_normal(finding) ? 0 : finding->bytes;
    }
    return ok;
}

void ga_report_free(struct ga_report *report) {
    ga_array_free(&report->warnings);
    ga_array_free(&report->accounts);
    ga_array_free(&report->duplicates);
    ga_sampling_free(&report->sampling);
    ga_conclusions_free(&report->conclusions);
    *report = (struct ga_report){0};
}

bool ga_report_has_trigger(const struct ga_report *report, enum ga_trigger_kind kind) {
    const char *name = report->capture.trigger_kind;
    return name != NULL && strcmp(name, ga_trigger_kind_name(kind)) == 0;
}

bool ga_report_is_only_a_heap(const struct ga_report *report) {
    return report->capture.promoted_bytes == GA_UNKNOWN &&
           (report->survivor_bytes == 0 || report->capture.gen == GA_UNKNOWN) &&
           ga_report_has_trigger(report, GA_TRIGGER_NONE);
}
