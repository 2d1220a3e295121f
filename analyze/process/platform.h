/* A C library and a processor. A portable installation has a folder for each, named as .NET names
 * it, with a program and a hook; beside the folders is a loader (src/clr/loader.c) for each
 * processor. Any other installation has one hook, for the program's own platform. */
#ifndef GA_PROCESS_PLATFORM_H
#define GA_PROCESS_PLATFORM_H

#include "base/error.h"

#include <limits.h>
#include <stddef.h>

struct ga_platform {
    const char *name;
    const char *loader;
    unsigned elf_machine;
    bool is_musl;
};

extern const struct ga_platform ga_platforms[];
extern const size_t ga_platform_count;

/* NULL for a processor that genaware does not support. */
const struct ga_platform *ga_platform_find(unsigned elf_machine, bool is_musl);

/* The top folder of this installation. False unless it is a portable one. */
bool ga_platform_locate_top(char top[PATH_MAX]);

bool ga_platform_locate_hook(const struct ga_platform *platform, char path[PATH_MAX],
                             struct ga_error *error);

/* What the variables name as the profiler. The runtime takes the second on arm64. */
struct ga_profiler_paths {
    char usual[PATH_MAX];
    char arm64[PATH_MAX];
};

/* Those of this installation; or, if `copy` is not NULL, of its copy in that folder. */
bool ga_platform_locate_profilers(const char *copy, struct ga_profiler_paths *paths,
                                  struct ga_error *error);

#endif
