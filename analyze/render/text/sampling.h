/* Samples in a report, and the words that `profile` shares with it. */
#ifndef GA_RENDER_TEXT_SAMPLING_H
#define GA_RENDER_TEXT_SAMPLING_H

#include "analysis/finding.h"
#include "base/units.h"
#include "query/profile.h"
#include "render/json/json.h"
#include "render/text/page.h"

/* A value in its kind's unit: "1.06 MB", "12.5 ms", "2,001". */
struct ga_figure ga_sample_figure(enum ga_sample_kind kind, uint64_t value);

/* "Allocated", "CPU time". */
const char *ga_sample_heading(enum ga_sample_kind kind);

/* Sentences, each on one line, on the bias and the losses of the kinds in a mask. */
void ga_render_sampling_notes(struct ga_text *out, const struct ga_profile *profile,
                              uint32_t kinds);

/* "Shop.Cart.Add (est. 80%, from 12 samples)", with no line end. */
void ga_render_origin(struct ga_page *page, const struct ga_alloc_origin *origin);

/* The first `most` of a finding's `allocated_at`, each with up to `depth` frames below it. */
void ga_render_origins(struct ga_page *page, const struct ga_finding *finding, size_t most,
                       size_t depth);
void ga_render_origins_json(struct ga_json *json, const struct ga_finding *finding);

/* What the threads did before the trigger, and the notes. */
void ga_render_sampling(struct ga_page *page, const struct ga_sampling *sampling, const char *path,
                        bool all);

/* The members of one item of "before_trigger". */
void ga_render_activity_json(struct ga_json *json, const struct ga_activity *activity);

/* The members "before_trigger" and "sampling". */
void ga_render_sampling_json(struct ga_json *json, const struct ga_sampling *sampling);

#endif
