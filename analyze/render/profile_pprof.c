/* Sampled stacks in the format of pprof. */
#include "render/pprof.h"
#include "render/text/profile.h"

/* As Go's own profiles call them, since back ends know those. */
static const struct {
    const char *count;
    const char *value;
    const char *detail;
} words[GA_SAMPLE_KIND_COUNT] = {
    [GA_SAMPLE_ALLOC] = {"alloc_objects", "alloc_space", "type"},
    [GA_SAMPLE_LIVE] = {"inuse_objects", "inuse_space", "type"},
    [GA_SAMPLE_CPU] = {NULL, "cpu", "detail"},
    [GA_SAMPLE_WALL] = {NULL, "wall", "detail"},
    [GA_SAMPLE_EXCEPTIONS] = {NULL, "exceptions", "type"},
    [GA_SAMPLE_LOCKS] = {"contentions", "delay", "owner"},
};

static void add_sample(struct ga_pprof *pprof, const struct ga_profile *profile,
                       const struct ga_profile_sample *sum) {
    ga_pprof_add_label(pprof, "thread", sum->thread);
    ga_pprof_add_label(pprof, "label", sum->label);
    ga_pprof_add_label(pprof, words[sum->kind].detail, sum->detail);
    ga_pprof_add_label(pprof, "message", sum->note);
    if (sum->kind == GA_SAMPLE_LIVE)
        ga_pprof_add_number_label(pprof, "age", sum->age, "collections");
    const char *frames[GA_STACK_DEPTH_LIMIT];
    size_t count = ga_profile_frames(profile, sum->stack, frames);
    if (words[sum->kind].count != NULL)
        ga_pprof_add_sample(pprof, frames, count,
                            (uint64_t[]){sum->samples, sum->count, sum->value}, 3);
    else
        ga_pprof_add_sample(pprof, frames, count, (uint64_t[]){sum->samples, sum->value}, 2);
}

static void add_comments(struct ga_pprof *pprof, const struct ga_selection *selection) {
    struct ga_page page = {0};
    ga_render_profile_title(&page, selection);
    ga_page_end_line(&page);
    ga_render_profile_notes(&page.text, selection);
    for (char *rest = page.text.bytes.items; rest != NULL && *rest != '\0';)
        ga_pprof_add_comment(pprof, strsep(&rest, "\n"));
    pprof->profile.failed |= page.text.failed;
    ga_page_free(&page);
}

void ga_render_profile_pprof(struct ga_text *out, const struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    struct ga_pprof pprof;
    ga_pprof_begin(&pprof, profile->command, profile->unix_time_ms * 1000 - selection->duration_us,
                   selection->duration_us);
    ga_pprof_add_type(&pprof, "samples", "count");
    if (words[selection->kind].count != NULL)
        ga_pprof_add_type(&pprof, words[selection->kind].count, "count");
    ga_pprof_add_type(&pprof, words[selection->kind].value, ga_sample_kind_unit(selection->kind));
    add_comments(&pprof, selection);
    ga_stack_sums sums = {0};
    out->failed |=
        !ga_stack_sums_make(profile, &selection->samples, GA_BY_ORIGIN | GA_BY_AGE, &sums);
    for (size_t i = 0; i < sums.count; i++)
        add_sample(&pprof, profile, &sums.items[i].sum);
    ga_array_free(&sums);
    ga_pprof_finish(&pprof, out);
}
