/* What a file is, by its first bytes. */
#ifndef GA_INPUT_COMMON_KIND_H
#define GA_INPUT_COMMON_KIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GA_NETTRACE_MAGIC "Nettrace"
#define GA_SERIALIZATION_MAGIC "\x14\0\0\0!FastSerialization.1"

enum ga_input_kind {
    GA_INPUT_OTHER,
    GA_INPUT_GZIP,
    GA_INPUT_SPOOL,
    GA_INPUT_PROFILE,
    GA_INPUT_NETTRACE,
    GA_INPUT_GCDUMP
};

/* A file that ends inside a signature counts as that kind, and so is reported as truncated. */
enum ga_input_kind ga_input_kind_of(const uint8_t *bytes, size_t length);

/* For a kind with no heap: what follows the file's name in a message, with what to do. */
const char *ga_input_kind_explain(const uint8_t *bytes, size_t length);

#endif
