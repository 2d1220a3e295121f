#include "input/common/foreign_types.h"

#include "input/common/foreign_names.h"

/* Parts are looked for in so many objects of a type, and so many references of each. */
#define MOST_SAMPLES 32
#define MOST_REFS 16

ga_type_id ga_foreign_types_add(struct ga_foreign_types *types, const char *name, uint64_t module) {
    struct ga_foreign_type type = {ga_names_add(&types->raw_names, name), module};
    bool ok =
        type.name != NULL && ga_array_push(&types->all, type) &&
        ga_array_push(&types->heap->types, (struct ga_type){.base = GA_NONE, .element = GA_NONE});
    return ok ? (ga_type_id)types->all.count - 1 : GA_NONE;
}

/* The length of the namespace's first word, or 0. */
static size_t first_word(const char *name) {
    size_t length = strcspn(name, ".+<[");
    return name[length] == '.' ? length : 0;
}

static bool lacks_outer(const struct ga_foreign_type *type) {
    return type->module != GA_FOREIGN_AS_IT_IS && type->name[strcspn(type->name, ".+[")] != '+' &&
           first_word(type->name) == 0;
}

/* The same arguments, whether or not either is an array. */
static bool share_arguments(const char *a, const char *b) {
    a += strcspn(a, "[");
    b += strcspn(b, "[");
    size_t length = strlen(a);
    while (length >= 2 && strncmp(a + length - 2, "[]", 2) == 0)
        length -= 2;
    return length > 0 && strncmp(a, b, length) == 0;
}

static bool is_collection(const char *name) {
    return (ga_starts_with(name, "System.Collections.") ||
            ga_starts_with(name, "System.Runtime.CompilerServices.ConditionalWeakTable")) &&
           strchr(name, '[') != NULL;
}

struct kinship {
    ga_type_id outer; /* a collection's own id; GA_NONE if unknown */
    uint32_t samples;
};

typedef GA_ARRAY(ga_object_id) object_list;

static bool claim_parts(const struct ga_foreign_types *types, ga_object_id object,
                        struct kinship *kin, object_list *found) {
    const struct ga_heap *heap = types->heap;
    ga_type_id outer = kin[ga_heap_type(heap, object)].outer;
    const struct ga_foreign_type *collection = &types->all.items[outer];
    ga_ref_id first = heap->first_ref[object];
    for (ga_ref_id ref = first; ref < heap->first_ref[object + 1] && ref - first < MOST_REFS;
         ref++) {
        ga_type_id id = ga_heap_type(heap, heap->ref_target[ref]);
        const struct ga_foreign_type *part = &types->all.items[id];
        if (kin[id].samples == MOST_SAMPLES || part->module != collection->module ||
            !lacks_outer(part) || part->name[0] == '<' ||
            !share_arguments(collection->name, part->name))
            continue;
        kin[id].outer = kin[id].outer == GA_NONE ? outer : kin[id].outer;
        kin[id].samples++;
        if (!ga_array_push(found, heap->ref_target[ref]))
            return false;
    }
    return true;
}

static bool find_outers(const struct ga_foreign_types *types, struct kinship *kin) {
    const struct ga_heap *heap = types->heap;
    for (ga_type_id id = 0; id < types->all.count; id++)
        kin[id].outer = is_collection(types->all.items[id].name) ? id : GA_NONE;
    object_list samples = {0};
    bool ok = true;
    for (ga_object_id object = 0; ok && object < heap->object_count; object++) {
        struct kinship *of_type = &kin[ga_heap_type(heap, object)];
        if (of_type->outer == GA_NONE || of_type->samples == MOST_SAMPLES)
            continue;
        /* An empty collection has no parts to show, and so does not count. */
        size_t known = samples.count;
        ok = claim_parts(types, object, kin, &samples);
        of_type->samples += samples.count > known || object % MOST_SAMPLES == 0;
    }
    for (size_t i = 0; ok && i < samples.count; i++)
        ok = claim_parts(types, samples.items[i], kin, &samples);
    ga_array_free(&samples);
    return ok;
}

/* A majority vote on the first word of a module's namespaces. */
struct vote {
    const char *name;
    uint64_t lead;
};

static bool count_votes(const struct ga_foreign_types *types, struct ga_map *by_module,
                        struct vote *votes) {
    for (size_t i = 0; i < types->all.count; i++) {
        const struct ga_foreign_type *type = &types->all.items[i];
        size_t length = first_word(type->name);
        if (length == 0)
            continue;
        if (ga_map_get(by_module, type->module) == GA_NONE &&
            !ga_map_put(by_module, type->module, (uint32_t)i))
            return false;
        struct vote *vote = &votes[ga_map_get(by_module, type->module)];
        vote->name = vote->lead == 0 ? type->name : vote->name;
        vote->lead += strncmp(vote->name, type->name, length + 1) == 0 ? 1 : -1;
    }
    return true;
}

/* `neighbour` is a name with the usual namespace of the type's module, or "". */
static void write_outer(const struct ga_foreign_types *types, ga_type_id id, ga_type_id outer,
                        const char *neighbour, struct ga_text *text) {
    if (outer != GA_NONE) {
        const char *name = types->all.items[outer].name;
        size_t length = strcspn(name, "`[");
        /* The outer type takes all of the arguments. */
        ga_text_format(text, "%.*s`%u+", (int)length, name, UINT16_MAX);
    } else if (ga_starts_with(neighbour, "System.") || ga_starts_with(neighbour, "Microsoft.") ||
               types->all.items[id].name[0] == '<') {
        ga_text_format(text, "%.*s?+", *neighbour ? (int)first_word(neighbour) + 1 : 0, neighbour);
    }
}

static bool link_elements(struct ga_heap *heap) {
    struct ga_map by_name = {0};
    bool ok = true;
    for (ga_type_id id = 0; ok && id < heap->types.count; id++)
        ok = ga_map_put(&by_name, (uintptr_t)heap->types.items[id].name, id);
    for (ga_type_id id = 0; ok && id < heap->types.count; id++) {
        struct ga_type *type = &heap->types.items[id];
        if (!(type->flags & GA_TYPE_ARRAY))
            continue;
        const char *element = ga_names_add_bytes(&heap->names, type->name,
                                                 (size_t)(strrchr(type->name, '[') - type->name));
        type->element = ga_map_get(&by_name, (uintptr_t)element);
        ok = element != NULL;
    }
    ga_map_free(&by_name);
    return ok;
}

bool ga_foreign_types_name(struct ga_foreign_types *types) {
    struct ga_heap *heap = types->heap;
    struct kinship *kin = calloc(types->all.count + 1, sizeof *kin);
    struct vote *votes = calloc(types->all.count + 1, sizeof *votes);
    struct ga_map by_module = {0};
    struct ga_text text = {0};
    bool ok = kin && votes && find_outers(types, kin) && count_votes(types, &by_module, votes);
    for (ga_type_id id = 0; ok && id < types->all.count; id++) {
        const struct ga_foreign_type *raw = &types->all.items[id];
        struct ga_type *type = &heap->types.items[id];
        uint32_t vote = ga_map_get(&by_module, raw->module);
        const char *neighbour = vote == GA_NONE ? NULL : votes[vote].name;
        ga_text_truncate(&text, 0);
        if (lacks_outer(raw))
            write_outer(types, id, kin[id].outer, neighbour ? neighbour : "", &text);
        ga_text_add(&text, raw->name);
        if (raw->module == GA_FOREIGN_AS_IT_IS)
            type->name = ga_names_add(&heap->names, raw->name);
        else
            ok = !text.failed && ga_foreign_name_type(ga_text_string(&text), &heap->names, type);
        ok = ok && type->name != NULL;
    }
    free(kin);
    free(votes);
    ga_map_free(&by_module);
    ga_text_free(&text);
    return ok && link_elements(heap);
}

void ga_foreign_types_free(struct ga_foreign_types *types) {
    ga_array_free(&types->all);
    ga_names_free(&types->raw_names);
    *types = (struct ga_foreign_types){0};
}
