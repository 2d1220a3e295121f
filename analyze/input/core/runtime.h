/* Which .NET a core file says that it is of. Nothing here is believed further than to choose among
 * the runtimes that the user has. */
#ifndef GA_INPUT_CORE_RUNTIME_H
#define GA_INPUT_CORE_RUNTIME_H

#include "input/core/elf_core.h"

#define GA_CORE_RUNTIME_FILE "libcoreclr.so"
#define GA_CORE_FRAMEWORK_FOLDER "/shared/Microsoft.NETCore.App/"
#define GA_CORE_BUILD_ID_MAX 32

/* Follows the file's name in a message. */
#define GA_CORE_HAS_NO_HEAP                                                                        \
    "is a core dump without the whole heap: take one with `dotnet-dump collect`, or with "         \
    "DOTNET_DbgMiniDumpType set to 2 (heap) or 4 (full)"

struct ga_core_runtime {
    const struct ga_core_mapping
        *image;               /* the first of libcoreclr.so, or of a single-file program */
    uint64_t variables_start; /* the writable part of the image, not all of which need be there */
    uint64_t variables_end;
    uint8_t build_id[GA_CORE_BUILD_ID_MAX]; /* of libcoreclr.so, in either case */
    size_t build_id_size;
    unsigned major; /* 0 if the core does not tell */
    char name[48];  /* ".NET 10.0.12" */
};

bool ga_core_runtime_find(const struct ga_core *core, struct ga_core_runtime *runtime,
                          struct ga_error *error);

/* Sets the major and the name from some bytes of libcoreclr.so, if they have its version. */
bool ga_core_runtime_read_version(struct ga_core_runtime *runtime, const void *bytes,
                                  size_t length);

/* The address of the first such bytes, from `from` on, among the image's variables; or 0. */
uint64_t ga_core_runtime_search(const struct ga_core *core, const struct ga_core_runtime *runtime,
                                uint64_t from, const void *bytes, size_t size);

#endif
