/* All that the collector needs to work with genaware. */
#include "heap.h"

#include <genaware.h>
#include <string.h>

static struct genaware *watch;

/* The nursery is empty after a collection, so every object is in the old space. */
static void walk_objects(struct genaware_walk *walk, void *context) {
    const struct gc_heap *heap = context;
    for (const struct gc_header *at = heap->old; at != NULL; at = at->link) {
        bool was_young = at->promoted_in == heap->collections;
        struct genaware_object object = {
            .struct_size = sizeof object,
            .address = at,
            .bytes = at->bytes,
            .gen_before = was_young ? GENAWARE_GEN_YOUNG : GENAWARE_GEN_OLD,
            .gen = GENAWARE_GEN_OLD,
            .c_type = at->type->name,
            .flags = at->type->is_vector ? GENAWARE_OBJECT_CONTAINER : 0,
        };
        if (at->type->function != 0)
            memcpy(&object.function, (const char *)at + at->type->function, sizeof object.function);
        genaware_add_object(walk, &object);
    }
}

static void walk_references(struct genaware_walk *walk, void *context, const void *object) {
    (void)context;
    void **pointer;
    for (size_t i = 0; (pointer = gc_pointer(object, i)) != NULL; i++)
        genaware_add_reference(walk, (const char *)pointer - (const char *)object, *pointer, NULL);
}

static void add_roots(struct genaware_walk *walk, uint32_t kind, const struct gc_list *roots) {
    for (size_t i = 0; i < roots->count; i++)
        genaware_add_root(walk, kind, roots->items[i], *(void **)roots->items[i], NULL);
}

static void walk_roots(struct genaware_walk *walk, void *context) {
    const struct gc_heap *heap = context;
    add_roots(walk, GENAWARE_ROOT_GLOBAL, &heap->globals);
    add_roots(walk, GENAWARE_ROOT_STACK, &heap->locals);
}

void gc_watch_start(struct gc_heap *heap) {
    watch = genaware_start(&(struct genaware_host){
        .struct_size = sizeof(struct genaware_host),
        .name = "sample collector",
        .context = heap,
        .walk_objects = walk_objects,
        .walk_references = walk_references,
        .walk_roots = walk_roots,
    });
}

void gc_watch_collected(const struct gc_heap *heap, bool major, size_t promoted,
                        uint64_t pause_ns) {
    genaware_collected(watch, &(struct genaware_collection){
                                  .struct_size = sizeof(struct genaware_collection),
                                  .gen = major ? GENAWARE_GEN_OLD : GENAWARE_GEN_YOUNG,
                                  .promoted_bytes = promoted,
                                  .pause_ns = pause_ns,
                                  .gen_bytes[GENAWARE_GEN_OLD] = heap->old_bytes,
                              });
}
