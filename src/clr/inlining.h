/* A method that was inlined has no frame, and its caller is charged for its objects. So while
 * allocations are sampled, the application's methods that make arrays or strings are kept whole:
 * those are most of a heap's bytes, and cost far more than a call. `new` of another type does not
 * count, since its code looks the same for a struct, where a call could cost many times the work.
 */
#ifndef GA_CLR_INLINING_H
#define GA_CLR_INLINING_H

#include "clr/info.h"

/* From the compiler's callback. True if the method is not the framework's, and creates an array or
 * calls a method of another assembly that returns an array or a string. */
bool ga_clr_inlining_needs_frame(struct ga_com *info, ga_clr_function function);

#endif
