/* What a file is that has no heap to read, by its first bytes. */
#ifndef GA_INPUT_COMMON_KIND_H
#define GA_INPUT_COMMON_KIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GA_GZIP_MAGIC "\x1F\x8B"
#define GA_NETTRACE_MAGIC "Nettrace"
#define GA_SERIALIZATION_MAGIC "\x14\0\0\0!FastSerialization.1"

/* The format before NetTrace, which starts as a .gcdump does. */
bool ga_input_kind_is_netperf(const uint8_t *bytes, size_t length);

/* What follows the file's name in a message, with what to do. */
const char *ga_input_kind_explain(const uint8_t *bytes, size_t length);

#endif
