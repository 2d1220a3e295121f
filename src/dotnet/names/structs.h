/* Finds the class of a field whose type is a struct. Asking the runtime to resolve a signature may
 * load types, which has crashed applications. So the field is matched against the structs that are
 * loaded already, by shape: a name, and the shapes of its type arguments, all references alike. */
#ifndef GA_DOTNET_NAMES_STRUCTS_H
#define GA_DOTNET_NAMES_STRUCTS_H

#include "dotnet/names/metadata.h"
#include "dotnet/registry.h"

struct ga_clr_structs {
    const struct ga_memory *memory;
    struct ga_clr_metadata *metadata;
    struct ga_pages classes;
    struct ga_map by_shape;
};

bool ga_clr_structs_index(struct ga_clr_structs *structs, struct ga_clr_metadata *metadata,
                          struct ga_clr_registry *registry, enum ga_clr_listing listing);

/* The struct that a field of `owner` with this signature has; 0 unless it was listed. */
ga_clr_class ga_clr_structs_find(struct ga_clr_structs *structs,
                                 const struct ga_clr_class_info *owner, struct ga_reader signature);

/* Whether a field's signature names a struct or an enum that has no type arguments. */
bool ga_clr_structs_is_value_type(struct ga_reader signature);

void ga_clr_structs_free(struct ga_clr_structs *structs);

#endif
