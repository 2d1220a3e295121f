/* What the runtime reports about the captured collection, gathered in the pause for the walk. */
#ifndef GA_DOTNET_GC_STATE_H
#define GA_DOTNET_GC_STATE_H

#include "dotnet/method_table.h"
#include "spool/writer.h"

struct ga_clr_root {
    uint64_t address;
    ga_clr_function function; /* of a stack root, or 0 */
    enum ga_root_kind kind;
};

struct ga_clr_dependent {
    uint64_t key;
    uint64_t value;
};

struct ga_clr_frame {
    ga_clr_function function;
    struct ga_arch_registers registers;
};

struct ga_clr_weak_root {
    uint64_t handle;
    uint64_t address;
};

/* The caller provides the locking. Running out of memory is remembered in `incomplete`. */
struct ga_clr_gc_state {
    struct ga_pages regions_before; /* struct ga_spool_region */
    struct ga_pages regions;        /* the same after the collection, in order of address */
    struct ga_pages survivors;      /* struct ga_spool_survivors */
    struct ga_pages roots;          /* struct ga_clr_root */
    struct ga_pages dependents;     /* struct ga_clr_dependent */
    struct ga_pages frames;         /* struct ga_clr_frame, of the thread that collects */
    struct ga_pages weak_roots;     /* struct ga_clr_weak_root, if they are wanted */
    bool wants_weak_roots;
    bool has_all_stack_roots; /* as a debugger lists them, so no stack needs to be searched */
    ga_clr_thread thread;
    bool incomplete;
};

/* With the arguments of the runtime's callbacks. */
void ga_clr_gc_state_add_survivors(struct ga_clr_gc_state *gc_state, uint32_t count,
                                   const uint64_t *old_starts, const uint64_t *new_starts,
                                   const uint64_t *lengths);
void ga_clr_gc_state_add_roots(struct ga_clr_gc_state *gc_state, uint32_t count,
                               const uint64_t *objects, const uint32_t *kinds,
                               const uint32_t *flags, const uint64_t *ids);
void ga_clr_gc_state_add_dependents(struct ga_clr_gc_state *gc_state, uint32_t count,
                                    const uint64_t *keys, const uint64_t *values);

/* Call it when all are there. */
void ga_clr_gc_state_order_regions(struct ga_clr_gc_state *gc_state);

/* Whether the address is in the heap after the collection. */
bool ga_clr_gc_state_in_heap(const struct ga_clr_gc_state *gc_state, uint64_t address);

void ga_clr_gc_state_free(struct ga_clr_gc_state *gc_state);

#endif
