/* Memory that is laid out as the runtime's heap is, for the adapter's walk: MethodTables, and one
 * region of objects. Each lies at a fixed address, between pages that cannot be read. */
#ifndef GA_SUPPORT_CLR_HEAP_H
#define GA_SUPPORT_CLR_HEAP_H

#include "base/text.h"
#include "dotnet/walk/scan.h"

#define GA_CLR_HEAP_TABLES ((uint64_t)0x200000000000)
#define GA_CLR_HEAP_TABLES_SIZE GA_PAGE_SIZE
#define GA_CLR_HEAP_OBJECTS (GA_CLR_HEAP_TABLES + 2 * GA_PAGE_SIZE)

struct ga_clr_heap {
    size_t capacity; /* for objects, in whole pages */
    size_t tables_used;
    struct ga_spool_region region;
    struct ga_clr_registry registry;
    bool in_clone;
    uint64_t value_limit; /* with one, the text starts with the offset and length of each content */
    bool is_copied;       /* the walk reads a copy at another address, as it would a core file */
    ga_clr_class root;    /* System.Object */

    /* What the latest walk wrote: a line for each object, as "0+32 type 1: 8=64", with its offset
     * in the region, its size, and the offsets and values of its references. Then "fill 0: 7". */
    struct ga_text text;
    struct ga_error error;
};

/* There is one at a time. Its region is empty. */
void ga_clr_heap_create(struct ga_clr_heap *heap, size_t capacity);
void ga_clr_heap_free(struct ga_clr_heap *heap);

/* The words of the GC descriptor come from the table downward, so the count is the first. */
ga_clr_class ga_clr_heap_add_class(struct ga_clr_heap *heap, uint32_t base_size,
                                   uint16_t component_size, const int64_t *descriptor,
                                   size_t words);

/* Appends a zeroed object of this size to the region. Its second word is `length`. */
uint64_t *ga_clr_heap_add_object(struct ga_clr_heap *heap, ga_clr_class class, uint64_t size,
                                 uint32_t length);

/* One object of each shape, all of whose words after the length are their own offsets. */
void ga_clr_heap_add_every_shape(struct ga_clr_heap *heap);

/* The walk's result. Aborts if it wrote an object outside the region, or a slot outside its object.
 */
bool ga_clr_heap_walk(struct ga_clr_heap *heap);

#endif
