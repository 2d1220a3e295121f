/* genaware for a generational collector that is written in C or C++. See genaware(3).
 *
 * The host calls genaware_start once, and genaware_collected at the end of each collection. When
 * one is worth capturing, genaware clones the process, and the host's callbacks describe the heap
 * in that clone while the host runs on.
 *
 * Every struct starts with `struct_size`, which the host sets to the size that it was compiled
 * with. Zero the rest before you fill it in: members are only ever added at the end, and zero is
 * always their default. No struct or string is used after the call that it was passed to.
 *
 * No function aborts, installs a signal handler in the host, or changes errno. */
#ifndef GENAWARE_H
#define GENAWARE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

struct genaware;      /* one watched heap */
struct genaware_walk; /* one capture; valid until the callback that got it returns */

/* Generations are ages. A collector with two uses YOUNG and OLD. A higher number counts as OLD. */
#define GENAWARE_GEN_YOUNG 0U
#define GENAWARE_GEN_MIDDLE 1U
#define GENAWARE_GEN_OLD 2U

/* A flag of the host: call the callbacks inside genaware_collected, not in a clone. This is for a
 * heap that a clone cannot see as it was (MAP_SHARED, MADV_DONTFORK), and for callbacks that need
 * malloc or a lock. The pause then includes the walk, and a callback's crash is the host's. */
#define GENAWARE_HOST_WALK_IN_PROCESS 1U

/* The callbacks run in a copy of the process that has only the thread that called
 * genaware_collected. They may read and write any private memory: the host never sees the writes.
 * They must not take a lock that another thread might have held, and so must not use malloc, stdio
 * or the dynamic linker's functions. They must not use the host's file descriptors, wait for a
 * thread, throw or longjmp. One that crashes, or reports nothing for 20 seconds, fails the capture
 * and nothing else. */
struct genaware_host {
    size_t struct_size;
    const char *name; /* of the runtime, for reports: "mylang 2.1" */
    void *context;    /* passed to the callbacks */
    uint64_t flags;

    /* Calls genaware_add_object for each object, in any order, and for old garbage too. */
    void (*walk_objects)(struct genaware_walk *walk, void *context);
    /* Calls genaware_add_reference for each reference that keeps something alive in the object at
     * this address. It is called once for each object, after walk_objects has returned. */
    void (*walk_references)(struct genaware_walk *walk, void *context, const void *object);
    /* Calls genaware_add_root for each root. The remembered set is not a root. */
    void (*walk_roots)(struct genaware_walk *walk, void *context);
};

struct genaware_collection {
    size_t struct_size;
    uint64_t gen;            /* the oldest generation that was collected */
    uint64_t promoted_bytes; /* of the objects that it kept and that were younger than OLD */
    uint64_t pause_ns;

    /* Optional: the size of each generation now. The trigger needs it to see the heap grow. */
    uint64_t gen_bytes[3];
    /* Optional: the part of promoted_bytes that stacks reach through young objects only. The
     * trigger leaves it out, as work in flight. */
    uint64_t in_flight_bytes;
};

/* A flag of an object: it is one of the runtime's lists or tables, or a part of one. The report
 * then blames the member or the variable that holds it, not its insides. */
#define GENAWARE_OBJECT_CONTAINER 1U

struct genaware_object {
    size_t struct_size;
    const void *address; /* as references have it, after the collection */
    uint64_t bytes;      /* as promoted_bytes counts them */
    uint32_t gen_before; /* before this collection... */
    uint32_t gen;        /* ...and after it */

    /* At least one of these two. `c_type` is the C type at `address`, "struct session" or the name
     * of a typedef, and gives references their names through debug information. `type_name` is what
     * reports call the type, and is `c_type` if it is NULL. */
    const char *c_type;
    const char *type_name;
    uint64_t flags;

    /* Optional, for a callback or a closure: the function that it calls, or else a name for it. */
    void (*function)(void);
    const char *function_name;
};

/* Kinds of root. */
#define GENAWARE_ROOT_GLOBAL 0U    /* a variable that lasts as long as the program */
#define GENAWARE_ROOT_STACK 1U     /* a local or a temporary: work in flight */
#define GENAWARE_ROOT_HANDLE 2U    /* a handle that code outside the heap has to release */
#define GENAWARE_ROOT_FINALIZER 3U /* an object that waits for its finalizer */

/* Starts watching a heap. NULL if no GENAWARE_ variable is set, or after a problem, which is told
 * on stderr. The next two accept NULL, so a host need not check. */
struct genaware *genaware_start(const struct genaware_host *host);

/* Call it at the end of each collection, while the heap is whole and nothing changes it. Calls for
 * one heap must not overlap. In a forked child it starts to watch that process. */
void genaware_collected(struct genaware *heap, const struct genaware_collection *collection);

/* Ends the watch and its thread, after a bounded wait for a capture that is under way. `heap` must
 * not be used again. exit() does this for a host that has not. */
void genaware_stop(struct genaware *heap);

/* Each of these three belongs in one of the callbacks. What makes no sense, such as objects that
 * overlap or a reference to no object, is dropped and counted in a warning. */
void genaware_add_object(struct genaware_walk *walk, const struct genaware_object *object);

/* `offset` is where the object stores the reference, in bytes. It is not used if there is a `name`.
 * A NULL target is ignored. */
void genaware_add_reference(struct genaware_walk *walk, size_t offset, const void *target,
                            const char *name);

/* `variable` is the address that stores the root, or NULL. For a global with no `name`, it gives
 * the name through debug information. A NULL target is ignored. */
void genaware_add_root(struct genaware_walk *walk, uint32_t kind, const void *variable,
                       const void *target, const char *name);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif
