/* The callbacks that keep the hook informed, once it is the process's profiler. */
#ifndef GA_CLR_PROFILER_CALLBACKS_H
#define GA_CLR_PROFILER_CALLBACKS_H

#include "clr/profiler/hook.h"

/* Of ICorProfilerCallback11. */
#define GA_CLR_CALLBACK_COUNT 98

/* Puts them in their slots, bound to this hook. */
void ga_clr_callbacks_install(struct ga_clr_hook *hook,
                              ga_com_function table[GA_CLR_CALLBACK_COUNT]);

#endif
