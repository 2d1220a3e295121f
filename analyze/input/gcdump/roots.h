/* The roots of a .gcdump, which it has as a tree of nodes with no size: "[.NET Roots]" leads to
 * "[static vars]", and that to "[static var Shop.Catalog.s_rows]". Those nodes stay in the heap, so
 * that its counts are the file's, but what they point at becomes a root, and their own references
 * count for nothing. */
#ifndef GA_INPUT_GCDUMP_ROOTS_H
#define GA_INPUT_GCDUMP_ROOTS_H

#include "input/gcdump/records.h"

/* `top` is the file's root as an object. The heap's types are the file's. False when memory runs
 * out. */
bool ga_gcdump_roots(const struct ga_gcdump *dump, ga_object_id top, struct ga_heap *heap);

#endif
