/* The result of `diff`. */
#ifndef GA_RENDER_TEXT_DIFF_H
#define GA_RENDER_TEXT_DIFF_H

#include "query/series/diff.h"
#include "render/text/finding.h"

#define GA_DIFF_REVERSED "The old dump is the later one, so growth shows as shrinking."

void ga_render_diff(struct ga_page *page, const struct ga_diff *diff, struct ga_detail detail);
void ga_render_diff_json(struct ga_json *json, const struct ga_diff *diff);

/* "Live objects grew by 1.06 MB, from 2.00 MB to 3.06 MB.", with no line end. */
void ga_render_diff_headline(struct ga_page *page, const struct ga_diff *diff);

/* "Shop.Cache._rows grew by 1.06 MB (+2,001 objects)", with no line end. */
void ga_render_holder_change(struct ga_page *page, const struct ga_holder_change *holder);

/* The members for the change, and for the new amounts. */
void ga_render_amounts_json(struct ga_json *json, const struct ga_amounts *amounts);

#endif
