/* A fuzz target is tests/fuzz/NAME.c, and defines the first two functions. scripts/fuzz finds it by
 * itself, and links it with the product and with tests/support. A crash, a leak, a sanitizer's
 * report, a hang or a large allocation is a failure. */
#ifndef GA_FUZZ_FUZZ_H
#define GA_FUZZ_FUZZ_H

#include "graph/heap.h"
#include "input/common/file.h"

/* Calls ga_fuzz_add_seed with each of a few valid inputs. */
void ga_fuzz_make_seeds(void);

void ga_fuzz_try(const uint8_t *bytes, size_t length);

void ga_fuzz_add_seed(const void *bytes, size_t length);

/* Aborts with the text unless the condition holds. */
void ga_fuzz_require(bool condition, const char *text);

/* All that a reader's ga_fuzz_try needs. A refusal must have a message. A heap must be valid, and
 * go through the analysis; some of them also go through the dump's writer, which is slow. */
void ga_fuzz_try_reader(bool (*reader)(const struct ga_input_file *, struct ga_heap *,
                                       struct ga_error *),
                        const uint8_t *bytes, size_t length);

#endif
