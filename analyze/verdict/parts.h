/* The verdict on each part of one process's resident memory. */
#ifndef GA_VERDICT_PARTS_H
#define GA_VERDICT_PARTS_H

#include "verdict/leaks.h"

/* Fills the verdict's parts. A leak outside the heap joins the holders, so that it is
 * shown, accepted and dumped as any other. False when memory runs out. */
bool ga_verdict_on_parts(ga_judged_holder_list *holders, struct ga_process_verdict *verdict);

#endif
