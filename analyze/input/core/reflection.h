/* Answers the questions of naming (dotnet/names/reflection.h) from a core. */
#ifndef GA_INPUT_CORE_REFLECTION_H
#define GA_INPUT_CORE_REFLECTION_H

#include "dotnet/names/reflection.h"
#include "input/core/dac.h"

/* Some assemblies, and the path of the first. */
struct ga_core_assemblies {
    uint64_t count;
    char first[GA_CLR_MODULE_PATH_SIZE];
};

/* Set `dac`, and pass the address of `interface` with ga_core_reflection. */
struct ga_core_reflector {
    struct ga_com interface;
    const struct ga_dac *dac;
    struct ga_core_assemblies missing;    /* their metadata is neither in the core nor in a file */
    struct ga_core_assemblies unverified; /* see ga_core_memory_is_unverified */
};

extern const struct ga_clr_reflection ga_core_reflection;

#endif
