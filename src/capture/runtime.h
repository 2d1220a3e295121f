/* All that src/capture knows of a runtime. */
#ifndef GA_CAPTURE_RUNTIME_H
#define GA_CAPTURE_RUNTIME_H

#include "arch/stack.h"
#include "capture/keys.h"
#include "spool/writer.h"

#include <stdatomic.h>

enum ga_cancel {
    GA_CANCEL_NONE,
    GA_CANCEL_UNLOAD,
    GA_CANCEL_EXIT
};

#define GA_VALUE_LIMIT 500000000

/* One capture's output. The walk numbers types and labels; naming defines them. */
struct ga_walk {
    uint64_t collection; /* its number; set for naming */
    struct ga_spool_writer spool;
    struct ga_keys types;
    struct ga_keys labels;
    const struct ga_stack *stack; /* that the walk runs on */
    bool in_clone;        /* the memory is a private copy, which the walk should give back */
    bool seeks_waste;     /* it may take the time to compare strings and to look at collections */
    uint64_t value_limit; /* on the bytes of values; 0 for none at all */
    uint64_t value_bytes; /* as they count toward that, after the walk */
    atomic_int cancelled; /* a ga_cancel; naming stops using the runtime once it is set */
};

struct ga_runtime {
    void *context;
    const char *name; /* ".NET 10.0.12" */
    const char *gc_mode;
    enum ga_spool_syntax syntax;
    bool walks_in_process; /* its heap cannot be walked in a clone */

    /* The CPU time of the collector's own threads so far. May be NULL; never called in a pause. */
    uint64_t (*collector_cpu_us)(void);

    /* These two are for GENAWARE_COLLECT, and both NULL where collections cannot be forced. The
     * second gives the memory that the heap has taken, which rises with allocation; 0 if unknown.
     */
    void (*collect)(void *context);
    uint64_t (*heap_extent)(void *context);

    /* The limit on the heap, given that of the cgroup. Either may be GA_UNKNOWN. May be NULL. It
     * runs under the rules of `walk`. */
    uint64_t (*heap_limit)(void *context, uint64_t cgroup_limit);

    /* Writes regions, survivors, roots and objects. It runs in a clone with one thread, or else in
     * the pause, and may use no malloc, lock or code of the runtime. */
    bool (*walk)(void *context, struct ga_walk *walk, struct ga_error *error);

    /* Writes types, fields and labels to `names`, on a thread of the hook while the application
     * runs. */
    bool (*name_keys)(void *context, struct ga_walk *walk, struct ga_spool_writer *names,
                      struct ga_error *error);
};

#endif
