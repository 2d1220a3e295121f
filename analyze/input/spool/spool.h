/* Reads a spool (spool/format.h) into a heap. */
#ifndef GA_INPUT_SPOOL_SPOOL_H
#define GA_INPUT_SPOOL_SPOOL_H

#include "graph/heap.h"
#include "input/common/file.h"

/* Damage gives an error with its offset. What is merely missing or inconsistent, such as a name or
 * a reference to no object, is counted in the heap's warnings. */
bool ga_spool_read(const struct ga_input_file *file, struct ga_heap *heap, struct ga_error *error);

/* The same in the least memory, from a file that ga_input_file_open mapped: the heap has no
 * addresses or samples. */
bool ga_spool_read_for_census(const struct ga_input_file *file, struct ga_heap *heap,
                              struct ga_error *error);

#endif
