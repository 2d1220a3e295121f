#include "render/text/profile.h"

#include "render/text/sampling.h"
#include "render/text/table.h"

#include <inttypes.h>

enum {
    ROWS_SHOWN = 20,
    STACKS_SHOWN = 5,
    FRAMES_SHOWN = 8,
    INDENT = 5,
    MOST_COLUMNS = 10
};

const struct ga_sample_words *ga_sample_words_of(enum ga_sample_kind kind) {
    static const struct ga_sample_words words[GA_SAMPLE_KIND_COUNT] = {
        [GA_SAMPLE_ALLOC] = {"Objects", "Type", NULL},
        [GA_SAMPLE_LIVE] = {"Objects", "Type", NULL},
        [GA_SAMPLE_EXCEPTIONS] = {NULL, "Type", "Message"},
        [GA_SAMPLE_LOCKS] = {"Waits", "Owner", NULL},
    };
    return &words[kind];
}

unsigned ga_profile_row_keys(const struct ga_selection *selection) {
    return GA_BY_DETAIL | (selection->kind == GA_SAMPLE_WALL ? GA_BY_THREAD : 0);
}

void ga_render_profile_title(struct ga_page *page, const struct ga_selection *selection) {
    static const char *const phrases[GA_SAMPLE_KIND_COUNT] = {
        "allocated",         "live after a collection", "of CPU time", "of threads' wall time",
        "exceptions thrown", "of waiting for locks"};
    if (selection->samples.count == 0)
        ga_page_add(page, "No samples of %s", ga_sample_kind_name(selection->kind));
    else
        ga_page_add(page, "An estimated %s %s",
                    ga_sample_figure(selection->kind, selection->total.value).text,
                    phrases[selection->kind]);
    if (selection->kind != GA_SAMPLE_LIVE)
        ga_page_add(page, selection->recent ? " in the %s before the trigger" : " in %s",
                    ga_units_time(selection->duration_us).text);
    if (selection->thread != NULL)
        ga_page_add(page, ", on the thread '%s'", selection->thread);
    if (selection->label != NULL)
        ga_page_add(page, ", with the label '%s'", selection->label);
    if (selection->samples.count > 0) {
        ga_page_add(page, ", from ");
        ga_page_count(page, selection->total.samples, "sample");
    }
    ga_page_add(page, ".");
}

void ga_render_profile_notes(struct ga_text *out, const struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    if (selection->kind == GA_SAMPLE_LIVE)
        ga_text_add(out, "Age is the number of collections that the objects have lived through. "
                         "Old garbage counts as live until its generation is collected.\n");
    if ((selection->kind == GA_SAMPLE_CPU || selection->kind == GA_SAMPLE_WALL) &&
        profile->suspensions > 0)
        ga_text_format(out, "Suspensions to take stacks: %s, for %s in all and %s at most.\n",
                       ga_units_count(profile->suspensions).text,
                       ga_units_time(profile->suspended_us).text,
                       ga_units_time(profile->longest_suspension_us).text);
    ga_render_sampling_notes(out, profile, 1U << selection->kind);
}

static void add_process(struct ga_page *page, const struct ga_profile *profile) {
    bool has_command = profile->command != NULL && profile->command[0] != '\0';
    ga_page_styled(page, GA_STYLE_FAINT, "Process: %s%spid %" PRIu64 "%s%s.",
                   has_command ? profile->command : "", has_command ? ", " : "", profile->pid,
                   profile->runtime ? ", " : "", profile->runtime ? profile->runtime : "");
    if (profile->sources > 1)
        ga_page_styled(page, GA_STYLE_FAINT, " The sum of %u files.", profile->sources);
    ga_page_end_line(page);
}

/* The headings of the columns that not every table has; NULL for one that this lacks. */
struct columns {
    struct ga_sample_words words;
    const char *age;
    const char *thread;
};

static struct columns choose_columns(enum ga_sample_kind kind, const ga_stack_sums *rows) {
    const struct ga_sample_words *words = ga_sample_words_of(kind);
    struct columns columns = {.words.count = words->count,
                              .age = kind == GA_SAMPLE_LIVE ? "Age" : NULL};
    for (size_t i = 0; i < rows->count; i++) {
        const struct ga_profile_sample *sum = &rows->items[i].sum;
        columns.thread = sum->thread ? "Thread" : columns.thread;
        columns.words.detail = sum->detail ? words->detail : columns.words.detail;
        columns.words.note = sum->note ? words->note : columns.words.note;
    }
    return columns;
}

static struct ga_table start_table(enum ga_sample_kind kind, const struct columns *columns) {
    const char *all[MOST_COLUMNS] = {
        ga_sample_heading(kind), "Share",  columns->words.count,  "Samples",          columns->age,
        columns->thread,         "Method", columns->words.detail, columns->words.note};
    const char *headings[MOST_COLUMNS] = {0};
    for (size_t i = 0, count = 0; i < MOST_COLUMNS; i++) {
        if (all[i] != NULL)
            headings[count++] = all[i];
    }
    return ga_table_with_heading(headings);
}

static void add_text_cell(struct ga_table *table, const char *heading, const char *text) {
    if (heading != NULL)
        ga_table_cell(table, GA_LEFT, "%s", text ? text : "-");
}

static void add_row(struct ga_table *table, const struct ga_selection *selection,
                    const struct columns *columns, const struct ga_stack_sum *row) {
    const struct ga_profile_sample *sum = &row->sum;
    ga_table_cell(table, GA_RIGHT, "%s", ga_sample_figure(selection->kind, sum->value).text);
    ga_table_cell(table, GA_RIGHT, "%s", ga_page_percent(sum->value, selection->total.value).text);
    if (columns->words.count != NULL)
        ga_table_cell(table, GA_RIGHT, "%s", ga_units_count(sum->count).text);
    ga_table_cell(table, GA_RIGHT, "%s", ga_units_count(sum->samples).text);
    if (columns->age != NULL && row->least_age < sum->age)
        ga_table_cell(table, GA_RIGHT, "%" PRIu64 "-%" PRIu64, row->least_age, sum->age);
    else if (columns->age != NULL)
        ga_table_cell(table, GA_RIGHT, "%" PRIu64, sum->age);
    add_text_cell(table, columns->thread, sum->thread);
    add_text_cell(table, "Method", row->method);
    add_text_cell(table, columns->words.detail, sum->detail);
    add_text_cell(table, columns->words.note, sum->note);
}

static void add_table(struct ga_page *page, const struct ga_selection *selection, bool all) {
    ga_stack_sums rows = {0};
    page->text.failed |= !ga_stack_sums_make(selection->profile, &selection->samples,
                                             ga_profile_row_keys(selection), &rows);
    struct columns columns = choose_columns(selection->kind, &rows);
    struct ga_table table = start_table(selection->kind, &columns);
    uint64_t rest = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (all || i < ROWS_SHOWN)
            add_row(&table, selection, &columns, &rows.items[i]);
        else
            rest = ga_profile_sum(rest, rows.items[i].sum.value);
    }
    ga_table_finish(&table, page);
    if (!all && rows.count > ROWS_SHOWN) {
        ga_page_count(page, rows.count - ROWS_SHOWN, "smaller row");
        ga_page_line(page, ": %s (--all lists every one).",
                     ga_sample_figure(selection->kind, rest).text);
    }
    ga_array_free(&rows);
}

static void add_stack(struct ga_page *page, const struct ga_selection *selection,
                      const struct ga_profile_sample *sum, bool all) {
    ga_page_add(page, "%s (%s, ", ga_sample_figure(selection->kind, sum->value).text,
                ga_page_percent(sum->value, selection->total.value).text);
    ga_page_count(page, sum->samples, "sample");
    ga_page_add(page, ")");
    if (sum->thread != NULL)
        ga_page_add(page, " on %s", sum->thread);
    if (sum->label != NULL)
        ga_page_add(page, ", labelled %s", sum->label);
    ga_page_end_line(page);
    const char *names[GA_STACK_DEPTH_LIMIT];
    size_t count = ga_profile_frames(selection->profile, sum->stack, names);
    size_t shown = all || count <= FRAMES_SHOWN + 1 ? count : FRAMES_SHOWN;
    for (size_t i = 0; i < shown; i++)
        ga_page_line(page, "%*s%s", INDENT, "", names[i]);
    if (shown < count)
        ga_page_line(page, "%*sand %zu more frames", INDENT, "", count - shown);
}

static void add_stacks(struct ga_page *page, const struct ga_selection *selection, bool all) {
    unsigned keys =
        all ? GA_BY_THREAD | GA_BY_LABEL : ga_profile_row_keys(selection) & GA_BY_THREAD;
    ga_stack_sums sums = {0};
    page->text.failed |=
        !ga_stack_sums_make(selection->profile, &selection->samples, keys | GA_BY_STACK, &sums);
    ga_page_styled(page, GA_STYLE_STRONG, "The heaviest stacks, innermost frame first:");
    ga_page_end_line(page);
    for (size_t i = 0; i < sums.count && (all || i < STACKS_SHOWN); i++) {
        ga_page_gap(page);
        ga_page_add(page, "%zu. ", i + 1);
        add_stack(page, selection, &sums.items[i].sum, all);
    }
    if (!all && sums.count > STACKS_SHOWN) {
        ga_page_gap(page);
        ga_page_count(page, sums.count - STACKS_SHOWN, "lighter stack");
        ga_page_line(page, " (--all lists every one; --html FILE draws them).");
    }
    ga_array_free(&sums);
}

void ga_render_profile(struct ga_page *page, const struct ga_selection *selection, bool all) {
    ga_render_profile_title(page, selection);
    ga_page_end_line(page);
    add_process(page, selection->profile);
    if (selection->samples.count > 0) {
        ga_page_gap(page);
        add_table(page, selection, all);
        ga_page_gap(page);
        add_stacks(page, selection, all);
    }
    struct ga_text notes = {0};
    ga_render_profile_notes(&notes, selection);
    ga_page_gap(page);
    ga_page_paragraphs(page, &notes);
    ga_page_trim(page);
}

static void add_stack_json(struct ga_json *json, const struct ga_selection *selection,
                           const struct ga_stack_sum *stack) {
    const struct ga_profile_sample *sum = &stack->sum;
    const char *names[GA_STACK_DEPTH_LIMIT];
    size_t count = ga_profile_frames(selection->profile, sum->stack, names);
    bool is_live = selection->kind == GA_SAMPLE_LIVE;
    bool is_time = selection->kind == GA_SAMPLE_CPU || selection->kind == GA_SAMPLE_WALL;
    ga_json_open_line(json, NULL, '{');
    ga_json_strings(json, "frames", names, count);
    ga_json_number(json, "value", sum->value);
    ga_json_number(json, "samples", sum->samples);
    ga_json_string(json, "thread", sum->thread);
    ga_json_string(json, "label", sum->label);
    ga_json_string(json, "method", stack->method);
    ga_json_number(json, "count", is_time ? GA_UNKNOWN : sum->count);
    ga_json_number(json, "age", is_live ? sum->age : GA_UNKNOWN);
    ga_json_number(json, "least_age", is_live ? stack->least_age : GA_UNKNOWN);
    ga_json_string(json, "detail", sum->detail);
    ga_json_string(json, "note", sum->note);
    ga_json_close(json, '}');
}

void ga_render_profile_json(struct ga_json *json, const struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    ga_json_start(json);
    ga_json_string(json, "kind", ga_sample_kind_name(selection->kind));
    ga_json_string(json, "unit", ga_sample_kind_unit(selection->kind));
    ga_json_number(json, "total", selection->total.value);
    ga_json_number(json, "samples", selection->total.samples);
    ga_json_bool(json, "estimated", true);
    ga_json_string(json, "alloc_method",
                   selection->kind <= GA_SAMPLE_LIVE ? ga_alloc_method_name(profile->alloc_method)
                                                     : NULL);
    ga_json_number(json, "pid", profile->pid);
    ga_json_milliseconds(json, "duration_ms", selection->duration_us);
    ga_json_open_line(json, "losses", '{');
    ga_json_number(json, "lost", profile->losses[selection->kind].lost);
    ga_json_number(json, "trimmed", profile->losses[selection->kind].trimmed);
    ga_json_close(json, '}');
    ga_json_open_line(json, "suspensions", '{');
    ga_json_number(json, "count", profile->suspensions);
    ga_json_number(json, "total_us", profile->suspended_us);
    ga_json_number(json, "longest_us", profile->longest_suspension_us);
    ga_json_close(json, '}');

    ga_stack_sums sums = {0};
    json->text.failed |= !ga_stack_sums_make(profile, &selection->samples, GA_BY_ORIGIN, &sums);
    ga_json_open(json, "stacks", '[');
    for (size_t i = 0; i < sums.count; i++)
        add_stack_json(json, selection, &sums.items[i]);
    ga_json_close(json, ']');
    ga_json_close(json, '}');
    ga_array_free(&sums);
}
