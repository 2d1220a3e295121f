/* A profile as a flame graph: folded for other viewers, and as a page. */
#include "render/text/profile.h"

#include "render/folded.h"
#include "render/html/data.h"
#include "render/text/sampling.h"

enum {
    FOR_FRAMES = 3000000, /* bytes */
    MOST_ROWS = 200
};

static bool sum_paths(const struct ga_selection *selection, ga_stack_sums *sums) {
    unsigned keys = GA_BY_STACK | (ga_profile_row_keys(selection) & GA_BY_THREAD);
    return ga_stack_sums_make(selection->profile, &selection->samples, keys, sums);
}

/* Innermost first. Where threads are kept apart, the thread is the outermost. */
static size_t list_path(const struct ga_profile *profile, const struct ga_profile_sample *sum,
                        const char *names[GA_STACK_DEPTH_LIMIT + 1]) {
    size_t count = ga_profile_frames(profile, sum->stack, names);
    if (sum->thread != NULL)
        names[count++] = sum->thread;
    return count;
}

void ga_render_profile_folded(struct ga_text *out, const struct ga_selection *selection) {
    ga_stack_sums sums = {0};
    out->failed |= !sum_paths(selection, &sums);
    for (size_t i = 0; i < sums.count; i++) {
        const char *names[GA_STACK_DEPTH_LIMIT + 1];
        size_t count = list_path(selection->profile, &sums.items[i].sum, names);
        ga_render_folded_line(out, names, count, sums.items[i].sum.value);
    }
    ga_array_free(&sums);
}

struct box {
    ga_stack_id frame;
    uint64_t value;
    uint64_t samples;
};

struct flame {
    struct ga_profile tree; /* only its frames, with the names of the selection's profile */
    GA_ARRAY(struct box) boxes;
};

static bool add_path(struct flame *flame, const struct ga_profile *profile,
                     const struct ga_profile_sample *sum) {
    const char *names[GA_STACK_DEPTH_LIMIT + 1];
    ga_stack_id frame = GA_NONE;
    for (size_t count = list_path(profile, sum, names); count-- > 0;) {
        frame = ga_profile_add_frame(&flame->tree, frame, names[count]);
        if (frame >= flame->boxes.count &&
            (frame != flame->boxes.count ||
             !ga_array_push(&flame->boxes, (struct box){.frame = frame})))
            return false;
        struct box *box = &flame->boxes.items[frame];
        box->value = ga_profile_sum(box->value, sum->value);
        box->samples = ga_profile_sum(box->samples, sum->samples);
    }
    return true;
}

/* A caller is at least as large as what it calls and has a lower number, so it comes first. */
static int compare_boxes(const void *left, const void *right) {
    const struct box *a = left;
    const struct box *b = right;
    return a->value != b->value ? GA_ORDER(b->value, a->value) : GA_ORDER(a->frame, b->frame);
}

static bool add_box(struct ga_html *html, const struct flame *flame, const struct box *box) {
    const struct ga_frame *frame = &flame->tree.frames.items[box->frame];
    ga_html_open_item(html);
    ga_json_number(&html->json, "id", box->frame);
    ga_json_number(&html->json, "caller", frame->caller == GA_NONE ? GA_UNKNOWN : frame->caller);
    ga_html_text(html, "name", frame->name);
    ga_json_number(&html->json, "value", box->value);
    ga_json_number(&html->json, "samples", box->samples);
    return ga_html_close_item(html);
}

static void add_flame(struct ga_html *html, const struct ga_selection *selection) {
    struct flame flame = {0};
    ga_stack_sums sums = {0};
    bool ok = sum_paths(selection, &sums);
    for (size_t i = 0; ok && i < sums.count; i++)
        ok = add_path(&flame, selection->profile, &sums.items[i].sum);
    ga_array_sort(&flame.boxes, compare_boxes);
    size_t shown = 0;
    ga_html_open_list(html, "frames", FOR_FRAMES);
    while (ok && shown < flame.boxes.count && add_box(html, &flame, &flame.boxes.items[shown]))
        shown++;
    ga_html_close_list(html, shown, flame.boxes.count,
                       "frames, the narrowest; genaware profile --folded lists them");
    html->json.text.failed |= !ok;
    ga_array_free(&sums);
    ga_array_free(&flame.boxes);
    ga_profile_free(&flame.tree);
}

static void add_rows(struct ga_html *html, const struct ga_selection *selection) {
    ga_stack_sums rows = {0};
    html->json.text.failed |= !ga_stack_sums_make(selection->profile, &selection->samples,
                                                  ga_profile_row_keys(selection), &rows);
    size_t shown = 0;
    ga_html_open_list(html, "rows", GA_HTML_FOR_CARDS);
    for (size_t i = 0; i < rows.count && i < MOST_ROWS; i++) {
        const struct ga_profile_sample *sum = &rows.items[i].sum;
        ga_html_open_item(html);
        ga_html_text(html, "method", rows.items[i].method);
        ga_html_text(html, "thread", sum->thread);
        ga_html_text(html, "detail", sum->detail);
        ga_html_text(html, "note", sum->note);
        ga_json_number(&html->json, "value", sum->value);
        ga_json_number(&html->json, "count", sum->count);
        ga_json_number(&html->json, "samples", sum->samples);
        ga_json_number(&html->json, "age", sum->age);
        ga_json_number(&html->json, "least_age", rows.items[i].least_age);
        shown += ga_html_close_item(html);
    }
    ga_html_close_list(html, shown, rows.count, "methods; genaware profile --all lists them");
    ga_array_free(&rows);
}

void ga_render_profile_html(struct ga_text *out, const struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    const struct ga_sample_words *words = ga_sample_words_of(selection->kind);
    struct ga_html html;
    ga_html_start(&html, "profile");
    ga_render_profile_title(&html.line, selection);
    ga_html_line(&html, "title");
    ga_page_add(&html.line, "%s of %s, pid %llu", ga_sample_kind_name(selection->kind),
                profile->command ? profile->command : "a process",
                (unsigned long long)profile->pid);
    ga_html_line(&html, "path");
    ga_json_open(&html.json, "profile", '{');
    ga_html_text(&html, "kind", ga_sample_kind_name(selection->kind));
    ga_html_text(&html, "unit", ga_sample_kind_unit(selection->kind));
    ga_html_text(&html, "value_heading", ga_sample_heading(selection->kind));
    ga_html_text(&html, "count_heading", words->count);
    ga_html_text(&html, "detail_heading", words->detail);
    ga_json_number(&html.json, "value", selection->total.value);
    ga_json_number(&html.json, "samples", selection->total.samples);
    struct ga_text notes = {0};
    ga_render_profile_notes(&notes, selection);
    ga_html_lines(&html, "notes", &notes);
    add_flame(&html, selection);
    add_rows(&html, selection);
    ga_json_close(&html.json, '}');
    ga_html_finish(&html, out);
}
