/* The collections that keep a count beside an array; see dotnet/walk/fills.h. */
#ifndef GA_DOTNET_NAMES_COUNTED_H
#define GA_DOTNET_NAMES_COUNTED_H

#include "dotnet/names/metadata.h"
#include "dotnet/registry.h"

/* If the class is one, remembers where the two are, for later walks. */
void ga_clr_counted_learn(struct ga_clr_registry *registry, struct ga_clr_metadata *metadata,
                          ga_clr_class class, const struct ga_clr_class_info *info,
                          const char *name);

/* The same for every class that is loaded, before a first walk. It frees the metadata. */
void ga_clr_counted_learn_all(struct ga_clr_registry *registry, struct ga_clr_metadata metadata);

#endif
