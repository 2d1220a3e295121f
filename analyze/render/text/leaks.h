/* The result of `leaks` for a terminal, and its short form for the end of other commands. */
#ifndef GA_RENDER_TEXT_LEAKS_H
#define GA_RENDER_TEXT_LEAKS_H

#include "render/text/finding.h"
#include "verdict/leaks.h"

/* The caller has folded the chains, unless they are to be full. */
void ga_render_leaks(struct ga_page *page, const struct ga_leaks *leaks, struct ga_detail detail);

/* The verdict, what to fix and the churn, with no chart or chain. */
void ga_render_leaks_briefly(struct ga_page *page, const struct ga_leaks *leaks);

/* A row for each holder in each census. */
void ga_render_leaks_csv(struct ga_text *out, const struct ga_leaks *leaks);

#endif
