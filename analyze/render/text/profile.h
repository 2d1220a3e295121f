/* The results of `profile`. */
#ifndef GA_RENDER_TEXT_PROFILE_H
#define GA_RENDER_TEXT_PROFILE_H

#include "analysis/samples/selection.h"
#include "analysis/samples/stack_sums.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* A table by method, and the heaviest stacks; with `all`, every row and every frame. */
void ga_render_profile(struct ga_page *page, const struct ga_selection *selection, bool all);
void ga_render_profile_json(struct ga_json *json, const struct ga_selection *selection);
void ga_render_profile_folded(struct ga_text *out, const struct ga_selection *selection);
void ga_render_profile_html(struct ga_text *out, const struct ga_selection *selection);

/* pprof's protocol buffer, in gzip. `out` gets bytes that are no text. */
void ga_render_profile_pprof(struct ga_text *out, const struct ga_selection *selection);

/* The rest is what those share. */

/* "An estimated 1.06 MB allocated in 12.0 s, from 10 samples.", with no line end. */
void ga_render_profile_title(struct ga_page *page, const struct ga_selection *selection);

/* Sentences, each on one line, on what the figures rest on and what they lack. */
void ga_render_profile_notes(struct ga_text *out, const struct ga_selection *selection);

/* The ga_sum_key of the rows of a table. */
unsigned ga_profile_row_keys(const struct ga_selection *selection);

/* Headings. NULL for what a kind does not have. */
struct ga_sample_words {
    const char *count;
    const char *detail;
    const char *note;
};
const struct ga_sample_words *ga_sample_words_of(enum ga_sample_kind kind);

#endif
