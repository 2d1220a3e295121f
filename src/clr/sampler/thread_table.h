/* The managed threads, as the samplers know them: names, labels, and the CPU time not yet sampled.
 * A thread's id is safe to use while the lock is held, because its end waits for that lock. */
#ifndef GA_CLR_SAMPLER_THREAD_TABLE_H
#define GA_CLR_SAMPLER_THREAD_TABLE_H

#include "clr/profiler/info.h"
#include "sampling/sample.h"

#include <pthread.h>

/* Threads past this many are not sampled, and their CPU time is not counted. */
#define GA_CLR_THREAD_TABLE_MAX 8192

struct ga_clr_thread_table_entry {
    ga_clr_thread thread;
    uint32_t tid; /* 0 until it has started */
    bool matches_pattern;
    bool has_selected_itself;
    uint64_t accounted_ns; /* of its CPU time */
    uint64_t collecting_since_ns;

    uint64_t seen_ns;    /* its CPU time at the last round */
    uint64_t due_cpu_ns; /* what its sample in this round will weigh */

    char name[GA_THREAD_NAME_SIZE];
    char label[GA_LABEL_SIZE];
};

struct ga_clr_thread_table {
    pthread_mutex_t lock;
    struct ga_com *info;
    char pattern[256]; /* empty for none */
    struct ga_pages memory;
    struct ga_clr_thread_table_entry *members;
    size_t count;
    size_t hand;           /* where the search for room goes on, once it is full */
    uint64_t collector_ns; /* CPU time that its threads have spent collecting, not yet sampled */
    uint64_t unseen_ns;    /* the same, for what no sample caught */
};

/* All of these take the lock. */
bool ga_clr_thread_table_create(struct ga_clr_thread_table *thread_table, struct ga_com *info,
                                const char *pattern);

/* A thread that was there before the thread table has used CPU time that is none of its business.
 */
void ga_clr_thread_table_add(struct ga_clr_thread_table *thread_table, ga_clr_thread thread,
                             bool is_new);
void ga_clr_thread_table_remove(struct ga_clr_thread_table *thread_table, ga_clr_thread thread);
void ga_clr_thread_table_rename(struct ga_clr_thread_table *thread_table, ga_clr_thread thread,
                                const char *name);

/* These are for the current thread. A NULL label ends its selection. */
void ga_clr_thread_table_select(struct ga_clr_thread_table *thread_table, const char *label);
void ga_clr_thread_table_sign(struct ga_clr_thread_table *thread_table, struct ga_sample *sample);
void ga_clr_thread_table_set_collecting(struct ga_clr_thread_table *thread_table, bool collecting);

/* The kernel's id for the thread with this ManagedThreadId, or 0. */
uint64_t ga_clr_thread_table_tid_of(struct ga_clr_thread_table *thread_table, uint64_t managed_id);

/* The name of a thread, by the kernel's id for it. */
void ga_clr_thread_table_name_of(struct ga_clr_thread_table *thread_table, uint64_t tid,
                                 char name[GA_THREAD_NAME_SIZE]);

void ga_clr_thread_table_free(struct ga_clr_thread_table *thread_table);

#endif
