/* The state of one walk, shared by its parts. All of it follows the rules of ga_runtime.walk. */
#ifndef GA_DOTNET_WALK_SCAN_H
#define GA_DOTNET_WALK_SCAN_H

#include "base/peek.h"
#include "capture/memory/resident.h"
#include "capture/runtime.h"
#include "dotnet/gc_state.h"
#include "dotnet/registry.h"
#include "dotnet/versions.h"

/* What a ga_key means. */
enum ga_clr_key_kind {
    GA_CLR_KEY_CLASS,
    GA_CLR_KEY_FUNCTION,
    GA_CLR_KEY_CODE,    /* an address in a method */
    GA_CLR_KEY_STATIC,  /* a class, and the field's token as the detail */
    GA_CLR_KEY_GENERIC, /* a module, and the token of a generic class that is not instantiated */
    GA_CLR_KEY_CALLER,  /* a return address, which may be in no method */
    GA_CLR_KEY_CONTINUATION, /* a class, and the label of its code or GA_NONE */
};

struct ga_clr_scan {
    struct ga_walk *walk;
    const struct ga_clr_gc_state *gc_state;
    const struct ga_clr_registry *registry;
    unsigned version; /* the runtime's major one */
    struct ga_peek peek;
    bool out_of_memory;

    struct ga_keys loader_modules; /* the collectible ones... */
    struct ga_pages loaders; /* ...and the address of each one's LoaderAllocator object, or 0 */
    struct ga_pages fills;
    struct ga_resident resident;
    struct ga_keys thread_storage; /* the arrays of thread statics that are reported as roots */
};

/* Each gives GA_NONE when memory runs out, and remembers that. */
static inline uint32_t ga_clr_scan_number(struct ga_clr_scan *scan, struct ga_keys *keys,
                                          struct ga_key key) {
    uint32_t number = ga_keys_add(keys, key);
    scan->out_of_memory |= number == GA_NONE;
    return number;
}

static inline uint32_t ga_clr_scan_label(struct ga_clr_scan *scan, enum ga_clr_key_kind kind,
                                         uint64_t value) {
    return value ? ga_clr_scan_number(scan, &scan->walk->labels, (struct ga_key){value, kind, 0})
                 : GA_NONE;
}

static inline const struct ga_clr_method_table *ga_clr_scan_table(const struct ga_clr_scan *scan,
                                                                  ga_clr_class class) {
    return ga_clr_table(scan->peek.memory, class);
}

static inline bool ga_clr_scan_is_collectible(const struct ga_clr_scan *scan, ga_clr_class class) {
    return ga_clr_is_collectible(scan->version, ga_clr_scan_table(scan, class));
}

/* The word at an address, or 0 if it cannot be read. */
static inline uint64_t ga_clr_scan_word(struct ga_clr_scan *scan, uint64_t address) {
    return ga_peek_word(&scan->peek, address);
}

/* The object that the word at an address refers to, or 0 if that is not in the heap. */
static inline uint64_t ga_clr_scan_object(struct ga_clr_scan *scan, uint64_t address) {
    uint64_t object = ga_clr_scan_word(scan, address);
    return ga_clr_gc_state_in_heap(scan->gc_state, object) ? object : 0;
}

#endif
