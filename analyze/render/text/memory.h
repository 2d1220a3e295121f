/* The result of `memory`, and its part in `diff`. */
#ifndef GA_RENDER_TEXT_MEMORY_H
#define GA_RENDER_TEXT_MEMORY_H

#include "query/reports/report.h"
#include "render/text/page.h"

#define GA_NO_PARTS                                                                                \
    "This dump lacks the parts of resident memory. They are measured when genaware captures a "    \
    ".NET process by cloning it."

void ga_render_memory(struct ga_page *page, const struct ga_report *report, bool all);

/* Nothing unless both have their parts. */
void ga_render_memory_change(struct ga_page *page, const ga_account_list *before,
                             const ga_account_list *after);

/* "freed, and kept by malloc" */
const char *ga_render_part_meaning(enum ga_part_kind part);

#endif
