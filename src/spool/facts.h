/* What the hook records about collections and captures. The same structs travel through the spool
 * and the dump to the report. Every enum value here is stored in files, and never changes. */
#ifndef GA_SPOOL_FACTS_H
#define GA_SPOOL_FACTS_H

#include <stdint.h>

/* A figure that was not measured: NULL in SQL and null in JSON. */
#define GA_UNKNOWN UINT64_MAX

/* Ages, from 0. Larger objects and other special spaces count as the oldest. */
#define GA_GEN_OLDEST 2

enum ga_space {
    GA_SPACE_ORDINARY = 0,
    GA_SPACE_LARGE = 1,
    GA_SPACE_PINNED = 2,
    GA_SPACE_FROZEN = 3,
    GA_SPACE_COUNT
};

enum ga_root_kind {
    GA_ROOT_STATIC = 0,        /* named "Shop.Catalog._rows" */
    GA_ROOT_THREAD_STATIC = 1, /* the same */
    GA_ROOT_HANDLE = 2,        /* a strong GC handle */
    GA_ROOT_PINNED_HANDLE = 3,
    GA_ROOT_COUNTED_HANDLE = 4, /* a reference-counted handle of COM interop */
    GA_ROOT_STACK = 5,          /* named by its method, "Shop.Program.Main", where that is known */
    GA_ROOT_FINALIZER = 6,      /* the queue of objects whose finalizers are due */
    GA_ROOT_OTHER = 7,          /* the runtime's own, and frozen objects */
    GA_ROOT_KIND_COUNT
};

/* One collection. Any member but `number` and `gen` may be GA_UNKNOWN.
 *
 * A history also has readings, taken when the process's size changes with no collection. In one,
 * `gen` is GA_UNKNOWN, `number` and `heap_bytes` are the latest collection's (0 and GA_UNKNOWN
 * before the first), and only `time_us`, `rss_bytes`, `assemblies` and `gc_cpu_us` are its own. */
struct ga_collection {
    uint64_t number;
    uint64_t time_us; /* of its start, since the hook was loaded */
    uint64_t gen;
    uint64_t reason;     /* the runtime's code; see ga_collection_reason_name */
    uint64_t background; /* 0 or 1 */
    uint64_t pause_us;
    uint64_t promoted_bytes;
    uint64_t kept_bytes;                   /* promoted, less the work in flight on stacks */
    uint64_t heap_bytes;                   /* this and the rest are as after the collection */
    uint64_t gen_bytes[GA_GEN_OLDEST + 1]; /* ordinary objects only */
    uint64_t large_bytes;
    uint64_t pinned_bytes;
    uint64_t rss_bytes;  /* of the process, read within the second before */
    uint64_t assemblies; /* how many are loaded */
    uint64_t trigger;    /* the ga_trigger_kind that it was captured for */
    /* The CPU time that the collector's own threads have used so far, read with rss_bytes. The
     * workstation collector has only one, for background collections. */
    uint64_t gc_cpu_us;
};

/* What a process had used at a capture, and was allowed. Any member may be GA_UNKNOWN. */
struct ga_usage {
    uint64_t allocated_bytes; /* since it was first watched */
    uint64_t cgroup_limit;    /* of the cgroup that has least room */
    uint64_t cgroup_room;
    uint64_t heap_limit;
};

#define GA_USAGE_UNKNOWN ((struct ga_usage){GA_UNKNOWN, GA_UNKNOWN, GA_UNKNOWN, GA_UNKNOWN})

enum ga_trigger_kind {
    GA_TRIGGER_NONE = 0,
    GA_TRIGGER_THRESHOLD = 1, /* one that the user set */
    GA_TRIGGER_SPIKE = 2,     /* automatic: one collection kept unusually much */
    GA_TRIGGER_GROWTH = 3,    /* automatic: the heap has grown */
    GA_TRIGGER_SNAPSHOT = 4,  /* the user asked for it */
    GA_TRIGGER_STEADY = 5,    /* automatic: collection after collection keeps much, for good */
    GA_TRIGGER_LEAK = 6,      /* a census, which becomes a dump only if it confirms a leak */
    GA_TRIGGER_PAUSES = 7,    /* automatic: pauses take much of the time, or one was unusual */
    GA_TRIGGER_KIND_COUNT
};

/* A collection of which nothing is known yet. */
struct ga_collection ga_collection_unknown(void);

/* The names that SQL and JSON use. Never NULL. */
const char *ga_root_kind_name(enum ga_root_kind kind);
const char *ga_trigger_kind_name(enum ga_trigger_kind kind);
const char *ga_collection_reason_name(uint64_t reason);

#endif
