/* Samples the stacks of threads, for `cpu` and `wall`, from a thread of the hook. */
#ifndef GA_CLR_SAMPLER_STACK_SAMPLER_H
#define GA_CLR_SAMPLER_STACK_SAMPLER_H

#include "clr/sampler/thread_table.h"
#include "sampling/encode.h"
#include "sampling/schedule.h"

/* A round takes the stacks of at most this many threads of each class: those that are selected or
 * not, and among each, those that are due for `cpu` or only for `wall`. */
#define GA_CLR_ROUND_THREADS 64
#define GA_CLR_ROUND_CLASSES (2 * GA_THREAD_GROUP_COUNT)

struct ga_clr_stack_sampler {
    struct ga_clr_thread_table *thread_table;
    struct ga_queue *queue;
    bool wants_cpu;
    bool wants_wall;
    uint64_t collector_cpu_us; /* that has been sampled */
    uint64_t turn;             /* see ga_choice_start */
};

/* Suspends the runtime once, unless no thread is due. Returns how long that took, or 0. */
uint64_t ga_clr_stack_sampler_run(struct ga_clr_stack_sampler *stack_sampler,
                                  const struct ga_round *round);

/* Adds the CPU time that has no stack, such as the collector's, since the last time. A round of the
 * other threads does so too. */
void ga_clr_stack_sampler_settle(struct ga_clr_stack_sampler *stack_sampler);

#endif
