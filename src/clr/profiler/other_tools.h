/* Keeps the hook from spoiling the heap dumps of other tools, such as dotnet-gcdump. */
#ifndef GA_CLR_PROFILER_OTHER_TOOLS_H
#define GA_CLR_PROFILER_OTHER_TOOLS_H

#include "dotnet/com.h"

/* Before the hook's first event session; later calls do nothing.
 *
 * While any session is left, the runtime goes on as if the keywords of one that has ended were
 * still on. It would then name each type in the first heap dump only. So when a tool's session
 * ends, this starts and stops another, which makes the runtime add up the keywords anew. */
void ga_clr_other_tools_follow(struct ga_com *info);

/* Whether a session listens to the runtime's walk of the heap, given the runtime's own provider.
 * True as well where that cannot be told, which costs a capture the time of that walk. */
bool ga_clr_other_tools_may_want_heap(uint64_t provider);

#endif
