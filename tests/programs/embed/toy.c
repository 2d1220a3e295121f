#include "toy.h"

#include <stdlib.h>

#define MOST 5000
#define YOUNG_SIZE 1000

struct link {
    const void *object; /* NULL for a root */
    const void *slot;
    const void *target;
    const char *name;
    uint32_t kind;
};

static struct genaware_object objects[MOST];
static struct link links[MOST];
static size_t object_count;
static size_t link_count;
static char nursery[MOST][YOUNG_SIZE];
static size_t young_count;

static struct genaware_object *add(const void *address, size_t bytes, uint32_t gen_before) {
    if (object_count == MOST)
        abort();
    objects[object_count] = (struct genaware_object){.struct_size = sizeof objects[0],
                                                     .address = address,
                                                     .bytes = bytes,
                                                     .gen_before = gen_before,
                                                     .gen = GENAWARE_GEN_OLD};
    return &objects[object_count++];
}

static void add_link(struct link link) {
    if (link_count == MOST)
        abort();
    links[link_count++] = link;
}

void *toy_young(const char *type_name) {
    add(nursery[young_count], YOUNG_SIZE, GENAWARE_GEN_YOUNG)->type_name = type_name;
    return nursery[young_count++];
}

struct genaware_object *toy_old(const void *address, size_t bytes, const char *c_type) {
    struct genaware_object *object = add(address, bytes, GENAWARE_GEN_OLD);
    object->c_type = c_type;
    toy_root(GENAWARE_ROOT_STACK, NULL, address, "main");
    return object;
}

void toy_reference(const void *object, const void *slot, const void *target, const char *name) {
    add_link((struct link){object, slot, target, name, 0});
}

void toy_root(uint32_t kind, const void *variable, const void *target, const char *name) {
    add_link((struct link){NULL, variable, target, name, kind});
}

static void walk_objects(struct genaware_walk *walk, void *context) {
    (void)context;
    for (size_t i = object_count; i-- > 0;)
        genaware_add_object(walk, &objects[i]);
}

static void walk_references(struct genaware_walk *walk, void *context, const void *object) {
    (void)context;
    for (const struct link *link = links; link < links + link_count; link++) {
        if (link->object == object)
            genaware_add_reference(walk, (uintptr_t)link->slot - (uintptr_t)object, link->target,
                                   link->name);
    }
}

static void walk_roots(struct genaware_walk *walk, void *context) {
    (void)context;
    for (const struct link *link = links; link < links + link_count; link++) {
        if (link->object == NULL)
            genaware_add_root(walk, link->kind, link->slot, link->target, link->name);
    }
}

struct genaware_host toy_host(void) {
    return (struct genaware_host){.struct_size = sizeof(struct genaware_host),
                                  .name = "toy",
                                  .walk_objects = walk_objects,
                                  .walk_references = walk_references,
                                  .walk_roots = walk_roots};
}

struct genaware_collection toy_collection(void) {
    return (struct genaware_collection){.struct_size = sizeof(struct genaware_collection),
                                        .promoted_bytes = young_count * YOUNG_SIZE};
}

struct genaware *toy_collect(const struct genaware_host *host) {
    struct genaware *heap = genaware_start(host);
    struct genaware_collection collection = toy_collection();
    genaware_collected(heap, &collection);
    return heap;
}
