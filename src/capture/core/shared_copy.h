/* A private copy of the memory that a process shares only with itself, for a core dump.
 *
 * A runtime maps its code and its own data twice through a memfd, so that no page is both writable
 * and executable. A clone does not freeze such memory. It would soon point at what the application
 * allocated after the clone, and a debugger would then fail to walk stacks. */
#ifndef GA_CAPTURE_CORE_SHARED_COPY_H
#define GA_CAPTURE_CORE_SHARED_COPY_H

#include "base/pages.h"

#include <stdint.h>

/* Fills an empty buffer, without malloc. False if some of that memory is not in it, as when there
 * is more than `limit` bytes of it. */
bool ga_shared_copy_take(struct ga_pages *copy, uint64_t limit);

/* Puts what the copy has of this range over `bytes`, which were read from `address` since. */
void ga_shared_copy_apply(const struct ga_pages *copy, uint64_t address, void *bytes, size_t size);

#endif
