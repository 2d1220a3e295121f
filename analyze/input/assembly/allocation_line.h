/* The source line at which a sampled object was made. */
#ifndef GA_INPUT_ASSEMBLY_ALLOCATION_LINE_H
#define GA_INPUT_ASSEMBLY_ALLOCATION_LINE_H

#include "graph/heap.h"
#include "input/assembly/assembly_file.h"

struct ga_allocation_line {
    struct ga_source_line at; /* its method is NULL if the place is in none of the files */
    bool is_inlined;          /* it is in a method that the place's calls */
};

/* `type` is the object's, as a heap names it. The texts go to the pool. False when memory runs out.
 */
bool ga_allocation_line_find(const struct ga_assembly_file *files, size_t file_count,
                             struct ga_il_place place, const char *type, struct ga_names *names,
                             struct ga_allocation_line *result);

#endif
