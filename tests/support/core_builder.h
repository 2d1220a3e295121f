/* Builds a small core file, of a process that has .NET 10.0.12 mapped and nothing else. */
#ifndef GA_SUPPORT_CORE_BUILDER_H
#define GA_SUPPORT_CORE_BUILDER_H

#include "base/pages.h"

#define GA_BUILT_CORE_PID 4242
#define GA_BUILT_CORE_BUILD_ID "twenty bytes of id.."

/* The runtime's image. The core has its first two pages, in a segment each, and its mapping has a
 * third. */
#define GA_BUILT_CORE_IMAGE 0x7F0000000000

/* With a `path` that is not of libcoreclr.so, it is a single-file program. With `has_long_count`,
 * the number of segments is where it would be if it were too large for the header. */
void ga_core_build(const char *path, bool has_long_count, struct ga_pages *bytes);

#endif
