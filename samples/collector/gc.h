/* A small generational collector for one thread.
 *
 * Objects are allocated in a nursery. A minor collection copies those that are reachable into the
 * old space, where a major collection marks and sweeps them. Objects move, so a pointer that is
 * needed after an allocation has to be in a root, and every store of a pointer into an object goes
 * through GC_SET. Running out of memory ends the program. */
#ifndef GC_H
#define GC_H

#include <stdbool.h>
#include <stddef.h>

struct gc_type {
    const char *name; /* as in C: "struct session" */
    size_t size;
    size_t pointers[4]; /* their offsets, ended by 0 */
    size_t function;    /* the offset of a function pointer, or 0 */
    bool is_vector;     /* all that follows `size` is pointers */
};

/* The first member of every object. */
struct gc_header {
    const struct gc_type *type;
    size_t bytes;
    struct gc_header *link; /* in the nursery, the copy; in the old space, the next object */
    size_t promoted_in;     /* the number of that collection */
    bool marked;
    bool remembered;
};

void gc_start(void);

/* A zeroed object with `extra` bytes after its type's size. */
void *gc_new(const struct gc_type *type, size_t extra);

/* The write barrier. `value` must not allocate. */
#define GC_SET(object, member, value) ((object)->member = (value), gc_remember(&(object)->header))
void gc_remember(struct gc_header *object);

/* Each takes the address of a pointer to an object. */
void gc_add_global(void *variable);
void gc_push_local(void *variable);
void gc_pop_locals(size_t count);

/* Between two pieces of work, when little is alive: collects if the nursery is half full. */
void gc_idle(void);

/* All bytes that were ever allocated. */
size_t gc_allocated(void);

#endif
