/* Children that the application cannot notice. They send no signal when they end, so the runtime's
 * SIGCHLD handling never sees them, and only a wait with __WALL finds them. */
#ifndef GA_CAPTURE_CLONE_CHILD_H
#define GA_CAPTURE_CLONE_CHILD_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Like fork, but with no atfork handlers, and the child has every signal blocked. */
pid_t ga_child_clone(void);

/* Runs a function in a child that shares this memory, which needs none committed, and waits for it.
 * The calling thread must have its signals blocked. Returns its status as ga_child_reap does, or -1
 * with errno set if it did not start. */
int ga_child_run_shared(int (*function)(void *), void *argument, uint64_t *cpu_us);

/* First in a new child: closes every descriptor but stderr and these two (-1 for none). A copy of a
 * socket, a pipe or a locked file would keep it open after the application has closed it. */
void ga_child_close_descriptors(int keep, int also_keep);

/* Then: drops the application's signal handlers, terminal and working folder, and volunteers for
 * the OOM killer. Every signal stays blocked. */
void ga_child_prepare(void);

/* In a clone, after the walk: unmaps the application's large private mappings, whose pages would be
 * copied, and its files other than code, since a mapping keeps a file's lock. Mappings that contain
 * one of the addresses stay. */
void ga_child_unmap_application(const void *const *keep, size_t keep_count);

/* Waits for a child, and returns its status as waitpid gives it; 0 if someone else reaped it.
 * Adds the CPU time of the child and of its own children to *cpu_us. */
int ga_child_reap(pid_t pid, uint64_t *cpu_us);

#endif
