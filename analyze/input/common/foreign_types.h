/* The types of a .nettrace or a .gcdump.
 *
 * The runtime's events name a nested type without its namespace or its outer type: "Entry[K,V]".
 * The parts of the framework's collections get theirs back from the objects that point at them. The
 * framework's other nested types, told by their module, read "System.?+Name", so that none passes
 * for the user's. */
#ifndef GA_INPUT_COMMON_FOREIGN_TYPES_H
#define GA_INPUT_COMMON_FOREIGN_TYPES_H

#include "graph/heap.h"

/* As a module: the name is not that of a .NET type. */
#define GA_FOREIGN_AS_IT_IS UINT64_MAX

struct ga_foreign_type {
    const char *name; /* in the runtime's form */
    uint64_t module;
};

struct ga_foreign_types {
    struct ga_heap *heap;
    GA_ARRAY(struct ga_foreign_type) all; /* as the heap's */
    struct ga_names raw_names;
};

/* Adds a type to the heap, as yet with no name. GA_NONE when memory runs out. */
ga_type_id ga_foreign_types_add(struct ga_foreign_types *types, const char *name, uint64_t module);

/* Names them all, once the heap has its objects and references. False when memory runs out. */
bool ga_foreign_types_name(struct ga_foreign_types *types);

void ga_foreign_types_free(struct ga_foreign_types *types);

#endif
