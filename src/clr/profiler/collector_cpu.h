/* The CPU time of threads, and of the garbage collector's own threads in particular. */
#ifndef GA_CLR_PROFILER_COLLECTOR_CPU_H
#define GA_CLR_PROFILER_COLLECTOR_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* All that the server and background collectors' threads have used. It may list the process's
 * threads, so it is not for a pause. */
uint64_t ga_clr_collector_cpu_us(void);

/* Of a thread of this process; 0 if it has ended. */
uint64_t ga_clr_thread_cpu_ns(uint32_t tid);

/* Whether it is running or could be, as against waiting. */
bool ga_clr_thread_is_running(uint32_t tid);

/* The kernel's name for it, which has at most 15 bytes; empty if it has ended. */
void ga_clr_thread_short_name(uint32_t tid, char name[16]);

#endif
