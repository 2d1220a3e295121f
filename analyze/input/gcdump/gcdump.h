/* Reads a .gcdump, of PerfView or of dotnet-gcdump. Every node of the file becomes an object and
 * every type a type. What is lost or damaged becomes a warning, as long as there are objects. */
#ifndef GA_INPUT_GCDUMP_GCDUMP_H
#define GA_INPUT_GCDUMP_GCDUMP_H

#include "graph/heap.h"
#include "input/common/file.h"

bool ga_gcdump_read(const struct ga_input_file *file, struct ga_heap *heap, struct ga_error *error);

#endif
