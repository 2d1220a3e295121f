/* Runs a host's callbacks in a clone, so that one that crashes or hangs fails the capture with a
 * message. It takes over the process's signals, and must never be used in the host itself. */
#ifndef GA_EMBED_GUARD_H
#define GA_EMBED_GUARD_H

#include <stdint.h>

/* Calls the function. Returns NULL if it returned, or else what happened to it: "crashed with
 * SIGSEGV". It counts as hung while *progress stays the same. */
const char *ga_guard_run(void (*function)(void *), void *argument,
                         const volatile uint64_t *progress);

/* Makes ga_guard_run return this static text. Outside of it, does nothing. */
void ga_guard_escape(const char *what_happened);

#endif
