/* Builds a heap in a few lines:
 *
 *     struct ga_builder b = {0};
 *     ga_object_id cache = ga_build_old(&b, "Shop.Cache", 24);
 *     ga_build_static(&b, "Shop.Program", "Cache", cache);
 *     ga_build_ref(&b, cache, "_last", ga_build_young(&b, "Shop.Row", 40));
 *     struct ga_heap *heap = ga_build_finish(&b);
 *     ...
 *     ga_build_free(&b);
 *
 * Ids count from 0 in the order of the calls. Anything else, such as an object's space or a type's
 * base, is set directly in `heap`. A failure fails the test. */
#ifndef GA_SUPPORT_HEAP_BUILDER_H
#define GA_SUPPORT_HEAP_BUILDER_H

#include "graph/heap.h"

struct ga_built_ref {
    ga_object_id source;
    ga_object_id target;
    ga_field_id field;
};

struct ga_builder {
    struct ga_heap heap;
    size_t object_capacity;
    GA_ARRAY(struct ga_built_ref) refs;
    struct ga_map types_by_name;
};

/* Finds or adds a type. A name that ends in "[]" makes an array of one reference an element, and
 * one that ends in " (closure)" or " (state machine)" gets that flag and its method. */
ga_type_id ga_build_type(struct ga_builder *builder, const char *name);

/* Finds or adds a field. `owner` may be NULL. A field of an array type is an element. */
ga_field_id ga_build_field(struct ga_builder *builder, const char *owner, const char *name,
                           uint32_t flags);

ga_object_id ga_build_object(struct ga_builder *builder, const char *type, uint64_t size,
                             unsigned gen_before, unsigned gen, bool survivor);

/* An object in gen2, and a survivor that went from gen0 to gen1. */
ga_object_id ga_build_old(struct ga_builder *builder, const char *type, uint64_t size);
ga_object_id ga_build_young(struct ga_builder *builder, const char *type, uint64_t size);

/* A reference by a field that the source's type declares; a NULL field is unknown. References may
 * come in any order, and those of one source keep theirs. */
void ga_build_ref(struct ga_builder *builder, ga_object_id source, const char *field,
                  ga_object_id target);

/* The same by any field, such as one of a base class. */
void ga_build_ref_by(struct ga_builder *builder, ga_object_id source, ga_field_id field,
                     ga_object_id target);

/* `name` may be NULL. */
ga_root_id ga_build_root(struct ga_builder *builder, enum ga_root_kind kind, const char *name,
                         ga_object_id object);
ga_root_id ga_build_inferred_root(struct ga_builder *builder, ga_object_id object);

/* A root named "owner.field". */
ga_root_id ga_build_static(struct ga_builder *builder, const char *owner, const char *field,
                           ga_object_id object);

/* Gives an object a target method, and makes its type a delegate. */
void ga_build_call(struct ga_builder *builder, ga_object_id object, const char *method);

/* The checked heap, which the builder owns. Call it once, last. */
struct ga_heap *ga_build_finish(struct ga_builder *builder);

void ga_build_free(struct ga_builder *builder);

/* The object that a reference belongs to. Logarithmic. */
ga_object_id ga_test_ref_source(const struct ga_heap *heap, ga_ref_id ref);

#endif
