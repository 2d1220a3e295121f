/* Whose a .NET assembly is, by where it lies and by the application's deps.json. */
#ifndef GA_RULES_ASSEMBLIES_H
#define GA_RULES_ASSEMBLIES_H

#include "graph/heap.h"

/* Zeroed, it stands for an application with no deps.json. */
struct ga_assemblies {
    struct ga_map listed;   /* an origin, by the hash of an assembly's name */
    struct ga_map packages; /* has the hashes of their names */
};

/* Fails on text that is no deps.json. */
bool ga_assemblies_read_deps(struct ga_assemblies *assemblies, const char *json, size_t length,
                             struct ga_error *error);

/* `path` is the assembly's file, or its name if it has none. The result's name is from `names`,
 * and NULL when memory runs out. */
struct ga_assembly ga_assemblies_judge(const struct ga_assemblies *assemblies, const char *path,
                                       struct ga_names *names);

void ga_assemblies_free(struct ga_assemblies *assemblies);

#endif
