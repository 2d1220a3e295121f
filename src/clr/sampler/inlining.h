/* A method that was inlined has no frame, and its caller is charged for its objects. So while
 * allocations are sampled, the application's methods that make objects on the heap are kept whole:
 * those cost more than a call. `new` of a struct does not count, as there a call could cost many
 * times the work. */
#ifndef GA_CLR_SAMPLER_INLINING_H
#define GA_CLR_SAMPLER_INLINING_H

#include "clr/profiler/info.h"

/* From the compiler's callback. True if the method is not the framework's, and creates an array,
 * returns or stores a new object, or calls a method of another assembly that returns an array or a
 * string. */
bool ga_clr_inlining_needs_frame(struct ga_com *info, ga_clr_function function);

#endif
