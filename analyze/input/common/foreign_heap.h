/* What the readers of .nettrace and .gcdump files share in building a heap. */
#ifndef GA_INPUT_COMMON_FOREIGN_HEAP_H
#define GA_INPUT_COMMON_FOREIGN_HEAP_H

#include "graph/heap.h"
#include "input/common/file.h"

/* No object is as large, or lies as high. Below these, sums fit into SQLite's integers. */
#define GA_FOREIGN_SIZE_LIMIT ((uint64_t)1 << 38)
#define GA_FOREIGN_ADDRESS_LIMIT ((uint64_t)1 << 62)

struct ga_capture_info ga_foreign_unknown_capture(void);

/* Makes room for so many objects and references, with unknown ages, and leaves the counts at 0. */
bool ga_foreign_allocate(const struct ga_input_file *file, uint64_t objects, uint64_t refs,
                         struct ga_heap *heap, struct ga_error *error);

/* Adds a field that has no owner. The name must be static. False when memory runs out. */
bool ga_foreign_add_field(struct ga_heap *heap, const char *name, uint32_t flags, ga_field_id *id);

struct ga_foreign_range {
    uint64_t start;
    uint64_t end;
    unsigned generation; /* as the runtime counts: 3 is the large object heap, and 4 the pinned */
};

typedef GA_ARRAY(struct ga_foreign_range) ga_foreign_range_list;

/* Sorts the ranges. Gives each object in one its generation, before and after alike, and tells
 * whether there was any. */
bool ga_foreign_set_ages(struct ga_heap *heap, ga_foreign_range_list *ranges);

/* Says what such a file cannot tell. False when memory runs out. */
bool ga_foreign_warn_of_format(struct ga_heap *heap, const char *format, bool has_generations);

#endif
