/* The sentences of a verdict, which the terminal, the JSON and the pages share. None ends its line.
 */
#ifndef GA_RENDER_TEXT_VERDICT_H
#define GA_RENDER_TEXT_VERDICT_H

#include "render/text/page.h"
#include "verdict/leaks.h"

/* It starts with "Leak", "No leak" or "Undecided". */
void ga_render_verdict(struct ga_page *page, const struct ga_leaks *leaks);

/* "app.dll, pid 4242, .NET 10.0.12: 31 censuses in 12 min, with 52 MB of live objects at the last."
 */
void ga_render_watched(struct ga_page *page, const struct ga_process_verdict *verdict);

/* When its limit will be reached; nothing unless it leaks and has one. */
void ga_render_limit(struct ga_page *page, const struct ga_process_verdict *verdict);

/* A holder's name, with its process where there are several. */
void ga_render_judged_name(struct ga_page *page, const struct ga_leaks *leaks,
                           const struct ga_judged_holder *holder);

/* What follows that: "grew by 10 MB in 12 min (50 MB an hour)", "filled to 38 MB, flat since 2
 * min". */
void ga_render_course(struct ga_page *page, const struct ga_judged_holder *holder);

/* Every warning and note, each on a line. */
void ga_render_verdict_notes(struct ga_text *out, const struct ga_leaks *leaks);

#endif
