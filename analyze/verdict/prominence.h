/* What stands out in one dump, and in a comparison of two. Text and pages both go by this. */
#ifndef GA_VERDICT_PROMINENCE_H
#define GA_VERDICT_PROMINENCE_H

#include "analysis/trends/comparison.h"
#include "query/reports/report.h"

/* Whether the answer is to be looked for among the retainers rather than the findings. */
bool ga_prominence_leads_with_retainers(const struct ga_report *report);

/* Whether it is large in itself, and as a part of what its report kept or has in all. */
bool ga_prominence_is_notable(const struct ga_report *report, const struct ga_finding *finding,
                              bool is_retainer);

/* Whether it deserves a section of its own. Less is asked of the first of the list that leads. */
bool ga_prominence_of_finding(const struct ga_report *report, const struct ga_finding *finding,
                              bool is_retainer, bool is_first);
bool ga_prominence_of_change(const struct ga_comparison *comparison,
                             const struct ga_holder_change *holder);

/* Whether a retainer is a suspect for the growth that caused the capture: it is not on a stack, and
 * holds a tenth of the heap. The trigger waits for the heap to grow by half, so a smaller one
 * cannot be the main cause. */
bool ga_prominence_blames_retainer(const struct ga_report *report,
                                   const struct ga_finding *retainer);

#endif
