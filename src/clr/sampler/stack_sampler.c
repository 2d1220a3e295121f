#include "clr/sampler/stack_sampler.h"

#include "base/clock.h"
#include "clr/profiler/collector_cpu.h"
#include "clr/sampler/frames.h"
#include "sampling/chance.h"

#include <stdio.h>

/* CPU time that no sample has caught after this many intervals' worth is counted as just that. */
#define UNSEEN_INTERVALS 20

/* A thread that waits now used its CPU time somewhere else, so that is carried to a sample in which
 * it runs. One sample takes no more than its interval, or a label would get what came before it. */
static uint64_t weigh_cpu(struct ga_clr_thread_table *thread_table,
                          struct ga_clr_thread_table_entry *member, uint64_t elapsed_ns) {
    uint64_t cpu_ns = ga_clr_thread_cpu_ns(member->tid);
    uint64_t unsampled_ns = cpu_ns > member->accounted_ns && !member->collecting_since_ns
                                ? cpu_ns - member->accounted_ns
                                : 0;
    if (unsampled_ns > UNSEEN_INTERVALS * elapsed_ns && !member->has_selected_itself) {
        thread_table->unseen_ns += unsampled_ns - elapsed_ns;
        member->accounted_ns += unsampled_ns - elapsed_ns;
    }
    bool has_run = cpu_ns != member->seen_ns;
    member->seen_ns = cpu_ns;
    if (unsampled_ns == 0 || !has_run || !ga_clr_thread_is_running(member->tid))
        return 0;
    return unsampled_ns < elapsed_ns ? unsampled_ns : elapsed_ns;
}

static enum ga_thread_group group_of(const struct ga_clr_thread_table_entry *member) {
    return member->matches_pattern || member->has_selected_itself ? GA_THREADS_SELECTED
                                                                  : GA_THREADS_OTHER;
}

static uint64_t elapsed_for(const struct ga_clr_thread_table_entry *member,
                            const struct ga_round *round) {
    return member->tid ? round->elapsed_us[group_of(member)] * 1000 : 0;
}

/* Before the suspension, which makes every thread wait. True if any is due. */
static bool plan(struct ga_clr_stack_sampler *stack_sampler, const struct ga_round *round) {
    struct ga_clr_thread_table *thread_table = stack_sampler->thread_table;
    bool any = false;
    pthread_mutex_lock(&thread_table->lock);
    for (size_t i = 0; i < thread_table->count; i++) {
        struct ga_clr_thread_table_entry *member = &thread_table->members[i];
        uint64_t elapsed_ns = elapsed_for(member, round);
        member->due_cpu_ns = stack_sampler->wants_cpu && elapsed_ns
                                 ? weigh_cpu(thread_table, member, elapsed_ns)
                                 : 0;
        any |= member->due_cpu_ns > 0 || (stack_sampler->wants_wall && elapsed_ns > 0);
    }
    pthread_mutex_unlock(&thread_table->lock);
    return any;
}

static void add(struct ga_clr_stack_sampler *stack_sampler, struct ga_sample *sample,
                enum ga_sample_kind kind, double nanoseconds) {
    sample->kind = kind;
    sample->value = nanoseconds;
    if (nanoseconds > 0)
        ga_queue_add(stack_sampler->queue, sample);
}

struct due {
    uint64_t cpu_ns;
    uint64_t wall_ns;
    unsigned class; /* a few running or selected threads are not lost among many others */
};

/* False if nothing is. It may have selected itself since the plan, or stopped. */
static bool find_due(const struct ga_clr_stack_sampler *stack_sampler,
                     const struct ga_clr_thread_table_entry *member, const struct ga_round *round,
                     bool suspended, struct due *due) {
    uint64_t elapsed_ns = elapsed_for(member, round);
    due->cpu_ns = suspended && elapsed_ns ? member->due_cpu_ns : 0;
    due->wall_ns = stack_sampler->wants_wall ? elapsed_ns : 0;
    due->class = 2 * group_of(member) + (due->cpu_ns > 0);
    return due->cpu_ns > 0 || due->wall_ns > 0;
}

static void sample_threads(struct ga_clr_stack_sampler *stack_sampler, const struct ga_round *round,
                           bool suspended) {
    struct ga_clr_thread_table *thread_table = stack_sampler->thread_table;
    struct ga_sample sample = {
        .time_us = ga_clock_us(), .depth = 1, .frames = {GA_CLR_FRAME_PAUSED}};
    struct ga_choice choices[GA_CLR_ROUND_CLASSES] = {0};
    struct due due;
    pthread_mutex_lock(&thread_table->lock);
    for (size_t i = 0; i < thread_table->count; i++) {
        if (find_due(stack_sampler, &thread_table->members[i], round, suspended, &due))
            choices[due.class].count++;
    }
    for (size_t i = 0; i < GA_COUNT_OF(choices); i++)
        choices[i] = ga_choice_start(choices[i].count, GA_CLR_ROUND_THREADS, stack_sampler->turn);
    stack_sampler->turn++;
    for (size_t i = 0; i < thread_table->count; i++) {
        struct ga_clr_thread_table_entry *member = &thread_table->members[i];
        if (!find_due(stack_sampler, member, round, suspended, &due))
            continue;
        /* Chosen or not: the weight of those that are stands for the others. */
        member->accounted_ns += due.cpu_ns;
        double weight = ga_choice_next(&choices[due.class]);
        if (weight == 0)
            continue;
        if (suspended)
            ga_clr_frames_take(thread_table->info, member->thread, &sample);
        memcpy(sample.thread, member->name, sizeof sample.thread);
        memcpy(sample.label, member->label, sizeof sample.label);
        add(stack_sampler, &sample, GA_SAMPLE_CPU, weight * (double)due.cpu_ns);
        add(stack_sampler, &sample, GA_SAMPLE_WALL, weight * (double)due.wall_ns);
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_stack_sampler_settle(struct ga_clr_stack_sampler *stack_sampler) {
    if (!stack_sampler->wants_cpu)
        return;
    struct ga_clr_thread_table *thread_table = stack_sampler->thread_table;
    uint64_t total_us = ga_clr_collector_cpu_us();
    pthread_mutex_lock(&thread_table->lock);
    uint64_t collector_ns =
        thread_table->collector_ns + (total_us - stack_sampler->collector_cpu_us) * 1000;
    uint64_t unseen_ns = thread_table->unseen_ns;
    thread_table->collector_ns = 0;
    thread_table->unseen_ns = 0;
    pthread_mutex_unlock(&thread_table->lock);
    stack_sampler->collector_cpu_us = total_us;

    struct ga_sample sample = {
        .time_us = ga_clock_us(), .depth = 1, .frames = {GA_CLR_FRAME_UNSEEN}};
    add(stack_sampler, &sample, GA_SAMPLE_CPU, (double)unseen_ns);
    sample.frames[0] = GA_CLR_FRAME_COLLECTOR;
    snprintf(sample.thread, sizeof sample.thread, "GC");
    add(stack_sampler, &sample, GA_SAMPLE_CPU, (double)collector_ns);
}

uint64_t ga_clr_stack_sampler_run(struct ga_clr_stack_sampler *stack_sampler,
                                  const struct ga_round *round) {
    if (round->elapsed_us[GA_THREADS_OTHER] > 0)
        ga_clr_stack_sampler_settle(stack_sampler);
    if (!plan(stack_sampler, round))
        return 0;
    /* No lock of ours is held here: a thread that waited for one could keep this from ending. It
     * fails during a collection. */
    uint64_t start_us = ga_clock_us();
    bool suspended = ga_clr_info_suspend(stack_sampler->thread_table->info);
    sample_threads(stack_sampler, round, suspended);
    if (!suspended)
        return 0;
    ga_clr_info_resume(stack_sampler->thread_table->info);
    return ga_clock_us() - start_us + 1;
}
