/* Splits a process's resident memory into parts. It runs in a clone, which has the same private
 * pages as the process had, and in which no thread can unmap what is being read.
 *
 * The kernel gives the resident size of each mapping. Those that adjoin a region of the heap are
 * the collector's, and one that ends with a thread's control block is a stack. */
#ifndef GA_CAPTURE_MEMORY_RESIDENT_H
#define GA_CAPTURE_MEMORY_RESIDENT_H

#include "capture/mappings.h"
#include "capture/memory/malloc_heaps.h"

/* A zeroed one has measured nothing, and writes nothing. */
struct ga_resident {
    bool is_measured;
    struct ga_mappings mappings;
    struct ga_malloc_heaps malloc;
    const char *allocator; /* the library that has replaced malloc, or NULL */
    uint64_t parts[GA_PART_COUNT];
    uint64_t in_regions;

    /* The walk adds to the first, and takes from the others the threads that it writes. */
    uint64_t free_in_regions;
    uint64_t other_threads;
    uint64_t other_stacks;
};

/* Before the walk has read or given back any page. The regions are in order of address. */
void ga_resident_measure(struct ga_resident *resident, const struct ga_spool_region *regions,
                         size_t count);

/* Whether a mapping, which may be NULL, has code that the runtime compiled or loaded. */
bool ga_resident_is_managed_code(const struct ga_mapping *mapping);

/* Writes its accounts, and frees it. */
void ga_resident_finish(struct ga_resident *resident, struct ga_spool_writer *spool);

#endif
