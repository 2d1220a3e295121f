/* Spools in memory, for tests of the reader. */
#ifndef GA_SUPPORT_RANDOM_SPOOL_H
#define GA_SUPPORT_RANDOM_SPOOL_H

#include "base/text.h"
#include "graph/heap.h"
#include "spool/writer.h"
#include "support/test.h"

/* Starts a spool of .NET's syntax in `bytes`. There is one writer, so finish one before the next.
 */
struct ga_spool_writer *ga_test_spool_begin(struct ga_pages *bytes);
void ga_test_spool_end(struct ga_spool_writer *writer);

/* Writes a spool with every kind of record, and appends what ga_test_spool_describe should make of
 * the heap that is read from it. */
void ga_random_spool(struct ga_random *random, uint32_t object_count, struct ga_pages *bytes,
                     struct ga_text *expected);

/* A line for each object and each root. */
void ga_test_spool_describe(const struct ga_heap *heap, struct ga_text *text);

#endif
