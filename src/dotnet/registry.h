/* The classes and threads that exist, as the runtime's callbacks report them. */
#ifndef GA_DOTNET_REGISTRY_H
#define GA_DOTNET_REGISTRY_H

#include "capture/keys.h"
#include "dotnet/method_table.h"

#include <pthread.h>
#include <stdatomic.h>

struct ga_clr_loaded_class {
    ga_clr_class class;
    ga_clr_module loader_module; /* it is freed with this module; 0 unless it is collectible */
};

/* Where a collection has its array, and the number of elements that are in use. */
struct ga_clr_counted_class {
    uint32_t array_offset; /* 0 where the count does not tell how much of an array is filled */
    uint32_t count_offset;
    uint32_t removed_offset; /* of a count to subtract, or 0 */
};

/* The functions take the lock. Hold it while cloning, so that the clone's copy is whole. */
struct ga_clr_registry {
    const struct ga_memory *memory; /* that they are in */
    pthread_mutex_t lock;
    struct ga_pages classes;        /* struct ga_clr_loaded_class */
    struct ga_pages threads;        /* ga_clr_thread */
    struct ga_keys counted_classes; /* none is collectible */
    struct ga_pages counted;        /* struct ga_clr_counted_class, by the number of the key */
    _Atomic uint64_t ended_threads;
    _Atomic uint64_t lost;             /* for want of memory, or of a layout */
    atomic_bool lacks_earlier_classes; /* those from before an attach */
};

void ga_clr_registry_add_class(struct ga_clr_registry *registry, unsigned version,
                               ga_clr_class class);
void ga_clr_registry_remove_module(struct ga_clr_registry *registry, ga_clr_module module);
void ga_clr_registry_add_thread(struct ga_clr_registry *registry, ga_clr_thread thread);
void ga_clr_registry_remove_thread(struct ga_clr_registry *registry, ga_clr_thread thread);

void ga_clr_registry_add_counted(struct ga_clr_registry *registry, ga_clr_class class,
                                 struct ga_clr_counted_class counted);

/* NULL for any other class. For a walk, which has the lock or its own copy. */
const struct ga_clr_counted_class *ga_clr_registry_counted(const struct ga_clr_registry *registry,
                                                           ga_clr_class class);

enum ga_clr_listing {
    GA_CLR_LASTING_CLASSES,   /* those that contain references, and are never unloaded */
    GA_CLR_REFERRING_STRUCTS, /* those that contain references */
    GA_CLR_ALL_STRUCTS
};

/* Appends the ga_clr_class of each. */
bool ga_clr_registry_list(struct ga_clr_registry *registry, enum ga_clr_listing listing,
                          struct ga_pages *list);

#endif
