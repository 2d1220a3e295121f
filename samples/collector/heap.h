/* The collector's insides, which watch.c shows to genaware. */
#ifndef GC_HEAP_H
#define GC_HEAP_H

#include "gc.h"

#include <stdint.h>

struct gc_list {
    void **items;
    size_t count;
    size_t capacity;
};

struct gc_heap {
    char *nursery;
    size_t nursery_used;
    struct gc_header *old; /* the newest first */
    size_t old_bytes;
    size_t old_limit; /* a major collection starts above it */
    struct gc_list globals;
    struct gc_list locals;
    struct gc_list remembered; /* old objects that may point into the nursery */
    struct gc_list grey;       /* objects that are still to be scanned */
    size_t collections;
    size_t allocated;
};

/* The object's pointer with this number, or NULL after the last. */
void **gc_pointer(const struct gc_header *object, size_t number);

void gc_watch_start(struct gc_heap *heap);
void gc_watch_collected(const struct gc_heap *heap, bool major, size_t promoted, uint64_t pause_ns);

#endif
