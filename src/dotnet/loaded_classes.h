/* Finds the classes that no callback reported: after an attach, and in a core file. */
#ifndef GA_DOTNET_LOADED_CLASSES_H
#define GA_DOTNET_LOADED_CLASSES_H

#include "dotnet/registry.h"

/* Adds those of each ga_clr_module, of which the first is the runtime's own library. They come from
 * each Module's private tables, which are found by their content; the registry notes a table that
 * is not found. */
void ga_clr_loaded_classes_find(struct ga_clr_registry *registry, unsigned version,
                                const struct ga_pages *modules);

#endif
