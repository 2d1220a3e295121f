#include "support/heap_builder.h"

#include "base/text.h"
#include "support/test.h"

static const char *pool_bytes(struct ga_builder *builder, const char *text, size_t length) {
    const char *pooled = ga_names_add_bytes(&builder->heap.names, text, length);
    require(pooled != NULL);
    return pooled;
}

static const char *pool(struct ga_builder *builder, const char *text) {
    return text ? pool_bytes(builder, text, strlen(text)) : NULL;
}

static void recognise_generated(struct ga_builder *builder, struct ga_type *type,
                                const char *suffix, uint32_t flag) {
    if (ga_ends_with(type->name, suffix)) {
        type->flags |= flag;
        type->method = pool_bytes(builder, type->name, strlen(type->name) - strlen(suffix));
    }
}

static ga_type_id find_or_add_type(struct ga_builder *builder, const char *pooled_name,
                                   ga_type_id element) {
    ga_type_id id = ga_map_get(&builder->types_by_name, (uintptr_t)pooled_name);
    if (id != GA_NONE)
        return id;
    struct ga_type type = {.name = pooled_name, .base = GA_NONE, .element = element};
    if (element != GA_NONE) {
        type.flags = GA_TYPE_ARRAY;
        type.element_size = 8;
        type.element_refs = 1;
        type.header_size = 24;
    }
    recognise_generated(builder, &type, " (closure)", GA_TYPE_CLOSURE);
    recognise_generated(builder, &type, " (state machine)", GA_TYPE_STATE_MACHINE);
    id = builder->heap.types.count;
    require(ga_array_push(&builder->heap.types, type));
    require(ga_map_put(&builder->types_by_name, (uintptr_t)pooled_name, id));
    return id;
}

ga_type_id ga_build_type(struct ga_builder *builder, const char *name) {
    size_t innermost = strlen(name);
    while (innermost > 2 && strncmp(name + innermost - 2, "[]", 2) == 0)
        innermost -= 2;
    ga_type_id id = GA_NONE;
    for (size_t length = innermost; length <= strlen(name); length += 2)
        id = find_or_add_type(builder, pool_bytes(builder, name, length), id);
    return id;
}

ga_field_id ga_build_field(struct ga_builder *builder, const char *owner, const char *name,
                           uint32_t flags) {
    struct ga_heap *heap = &builder->heap;
    struct ga_field field = {.name = pool(builder, name),
                             .owner = owner ? ga_build_type(builder, owner) : GA_NONE,
                             .flags = flags};
    field.leaf_owner = field.owner;
    if (owner != NULL && heap->types.items[field.owner].flags & GA_TYPE_ARRAY) {
        field.flags |= GA_FIELD_ELEMENT;
        if (strcmp(name, "[]") != 0)
            field.leaf_owner = heap->types.items[field.owner].element;
    }
    for (ga_field_id id = 0; id < heap->fields.count; id++) {
        const struct ga_field *known = &heap->fields.items[id];
        if (known->name == field.name && known->owner == field.owner && known->flags == field.flags)
            return id;
    }
    require(ga_array_push(&heap->fields, field));
    return heap->fields.count - 1;
}

static void *resized(void *items, size_t count, size_t item_size) {
    void *larger = realloc(items, count * item_size);
    require(larger != NULL);
    return larger;
}

ga_object_id ga_build_object(struct ga_builder *builder, const char *type, uint64_t size,
                             unsigned gen_before, unsigned gen, bool survivor) {
    struct ga_heap *heap = &builder->heap;
    if (heap->object_count == builder->object_capacity) {
        size_t capacity = builder->object_capacity * 2 + 16;
        heap->plain_addresses =
            resized(heap->plain_addresses, capacity, sizeof *heap->plain_addresses);
        heap->size.small = resized(heap->size.small, capacity, sizeof *heap->size.small);
        heap->size.large = resized(heap->size.large, capacity, sizeof *heap->size.large);
        heap->type.items = resized(heap->type.items, capacity, sizeof(uint32_t));
        heap->age = resized(heap->age, capacity, sizeof *heap->age);
        builder->object_capacity = capacity;
    }
    ga_object_id id = heap->object_count++;
    heap->plain_addresses[id] =
        id ? heap->plain_addresses[id - 1] + (ga_heap_size(heap, id - 1) | 7) + 1 : 0x7F0000000000;
    heap->type.count = id;
    ga_sizes_set(&heap->size, id, size);
    ga_ids_set(&heap->type, id, ga_build_type(builder, type));
    heap->type.count = heap->object_count;
    heap->age[id] = (struct ga_age){.gen = gen, .gen_before = gen_before, .survivor = survivor};
    return id;
}

ga_object_id ga_build_old(struct ga_builder *builder, const char *type, uint64_t size) {
    return ga_build_object(builder, type, size, GA_GEN_OLDEST, GA_GEN_OLDEST, false);
}

ga_object_id ga_build_young(struct ga_builder *builder, const char *type, uint64_t size) {
    return ga_build_object(builder, type, size, 0, 1, true);
}

void ga_build_ref_by(struct ga_builder *builder, ga_object_id source, ga_field_id field,
                     ga_object_id target) {
    require(source < builder->heap.object_count);
    require(ga_array_push(&builder->refs, (struct ga_built_ref){source, target, field}));
}

void ga_build_ref(struct ga_builder *builder, ga_object_id source, const char *field,
                  ga_object_id target) {
    const char *owner = builder->heap.types.items[ga_heap_type(&builder->heap, source)].name;
    ga_field_id id = field ? ga_build_field(builder, owner, field, 0) : GA_NONE;
    ga_build_ref_by(builder, source, id, target);
}

ga_root_id ga_build_root(struct ga_builder *builder, enum ga_root_kind kind, const char *name,
                         ga_object_id object) {
    struct ga_root root = {kind, object, pool(builder, name), GA_NONE, false};
    require(ga_array_push(&builder->heap.roots, root));
    return builder->heap.roots.count - 1;
}

ga_root_id ga_build_inferred_root(struct ga_builder *builder, ga_object_id object) {
    ga_root_id id = ga_build_root(builder, GA_ROOT_STACK, NULL, object);
    builder->heap.roots.items[id].inferred = true;
    return id;
}

ga_root_id ga_build_static(struct ga_builder *builder, const char *owner, const char *field,
                           ga_object_id object) {
    const char *name = ga_names_format(&builder->heap.names, "%s.%s", owner, field);
    require(name != NULL);
    ga_root_id id = ga_build_root(builder, GA_ROOT_STATIC, name, object);
    builder->heap.roots.items[id].field =
        ga_build_field(builder, owner, field, GA_FIELD_STATIC | GA_FIELD_ROOTED);
    return id;
}

void ga_build_call(struct ga_builder *builder, ga_object_id object, const char *method) {
    struct ga_heap *heap = &builder->heap;
    heap->types.items[ga_heap_type(heap, object)].flags |= GA_TYPE_DELEGATE;
    require(ga_array_push(&heap->calls, (struct ga_call){object, pool(builder, method)}));
}

static int compare_calls(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_call *)a)->object, ((const struct ga_call *)b)->object);
}

static void lay_out_refs(struct ga_builder *builder) {
    struct ga_heap *heap = &builder->heap;
    heap->ref_count = builder->refs.count;
    heap->first_ref = calloc(heap->object_count + 1, sizeof *heap->first_ref);
    heap->ref_target = calloc(heap->ref_count + 1, sizeof *heap->ref_target);
    require(heap->first_ref && heap->ref_target &&
            ga_ids_new(&heap->ref_field, heap->ref_count, 0));
    for (size_t i = 0; i < builder->refs.count; i++)
        heap->first_ref[builder->refs.items[i].source]++;
    for (ga_object_id object = 0; object < heap->object_count; object++)
        heap->first_ref[object + 1] += heap->first_ref[object];
    for (size_t i = builder->refs.count; i-- > 0;) {
        const struct ga_built_ref *built = &builder->refs.items[i];
        ga_ref_id ref = --heap->first_ref[built->source];
        heap->ref_target[ref] = built->target;
        ga_ids_set(&heap->ref_field, ref, built->field);
    }
}

struct ga_heap *ga_build_finish(struct ga_builder *builder) {
    struct ga_heap *heap = &builder->heap;
    lay_out_refs(builder);
    ga_array_free(&builder->refs);
    ga_array_sort(&heap->calls, compare_calls);
    struct ga_error error;
    assert_ok(ga_heap_check(heap, &error), error);
    return heap;
}

void ga_build_free(struct ga_builder *builder) {
    ga_heap_free(&builder->heap);
    ga_array_free(&builder->refs);
    ga_map_free(&builder->types_by_name);
    *builder = (struct ga_builder){0};
}

ga_object_id ga_test_ref_source(const struct ga_heap *heap, ga_ref_id ref) {
    ga_object_id low = 0;
    ga_object_id high = heap->object_count;
    while (high - low > 1) {
        ga_object_id middle = low + (high - low) / 2;
        if (heap->first_ref[middle] <= ref)
            low = middle;
        else
            high = middle;
    }
    return low;
}
