/* Reads any file that can become a dump, telling its kind by its content. */
#ifndef GA_INPUT_INPUT_H
#define GA_INPUT_INPUT_H

#include "graph/heap.h"

bool ga_input_read(const char *path, struct ga_heap *heap, struct ga_error *error);

#endif
