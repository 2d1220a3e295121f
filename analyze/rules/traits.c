#include "rules/traits.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

/* Deeper hierarchies exist only in damaged input. */
#define MAX_BASES 32

enum ga_role ga_rules_role_of(const struct ga_rules *rules, const char *name) {
    const struct ga_type_rule *rule = rules->types;
    while (rule->type != NULL && fnmatch(rule->type, name, 0) != 0)
        rule++;
    return rule->role;
}

static bool is_nested(const char *name) {
    int depth = 0;
    for (const char *at = name; *at != '\0'; at++) {
        depth += (*at == '<') - (*at == '>');
        if (*at == '+' && depth == 0)
            return true;
    }
    return false;
}

static bool is_collection(const struct ga_heap *heap, const struct ga_traits *traits,
                          ga_type_id id) {
    if (heap->types.items[id].flags & GA_TYPE_ARRAY)
        return false;
    for (int depth = 0; id != GA_NONE && depth < MAX_BASES; depth++) {
        if (traits->types[id].role == GA_ROLE_COLLECTION || traits->types[id].role == GA_ROLE_PART)
            return true;
        id = heap->types.items[id].base;
    }
    return false;
}

static struct ga_type_traits traits_of_type(const struct ga_heap *heap,
                                            const struct ga_traits *traits, ga_type_id id) {
    const struct ga_type *type = &heap->types.items[id];
    enum ga_role role = traits->types[id].role;
    if (type->flags & GA_TYPE_CONTAINER)
        return (struct ga_type_traits){
            .namesake = id, .origin = GA_ORIGIN_SYSTEM, .collection = true, .part = true};
    return (struct ga_type_traits){
        .namesake = id,
        .origin = ga_origin_of_type(heap, id),
        .role = role,
        .collection = is_collection(heap, traits, id),
        .part = role == GA_ROLE_PART || (role == GA_ROLE_COLLECTION && is_nested(type->name)),
        .boxed = type->base != GA_NONE && !(type->flags & GA_TYPE_STATE_MACHINE) &&
                 traits->types[type->base].role == GA_ROLE_STRUCT,
        .user_method = ga_origin_is_users_method(&heap->origins, type->method),
    };
}

size_t ga_traits_current_context(const struct ga_traits *traits, const struct ga_link *links,
                                 size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (links[i].type != GA_NONE && traits->types[links[i].type].role == GA_ROLE_CONTEXT &&
            links[i - 1].type != GA_NONE && traits->types[links[i - 1].type].role == GA_ROLE_THREAD)
            return i;
    }
    return count;
}

const char *ga_traits_hoisted_name(const struct ga_heap *heap, const struct ga_field *field) {
    if (field->owner == GA_NONE)
        return NULL;
    const struct ga_type *owner = &heap->types.items[field->owner];
    if (owner->method == NULL || owner->flags & (GA_TYPE_CLOSURE | GA_TYPE_STATE_MACHINE))
        return NULL;
    const char *dot = strchr(field->name, '.');
    return dot ? dot + 1 : NULL;
}

static bool field_can_hold(const struct ga_heap *heap, const struct ga_traits *traits,
                           const struct ga_field *field) {
    /* A struct in an array or in a collection's node is an element like any other, whoever
     * declared it. The field to change is the one that holds the collection. */
    if (field->owner == GA_NONE || field->flags & GA_FIELD_ELEMENT)
        return false;
    const struct ga_type *owner = &heap->types.items[field->owner];
    if (owner->method != NULL && field->leaf_owner != GA_NONE &&
        traits->types[field->leaf_owner].role == GA_ROLE_AWAITER)
        return false;
    if (ga_traits_hoisted_name(heap, field) != NULL)
        return ga_origin_of_name(&heap->origins, owner->method) != GA_ORIGIN_SYSTEM;
    const struct ga_type_traits *declarer = &traits->types[field->owner];
    /* The runtime keeps a static of a struct type in a box, which is no object of the user's. */
    return declarer->origin != GA_ORIGIN_SYSTEM && declarer->role != GA_ROLE_TOKEN &&
           (!declarer->boxed || field->flags & GA_FIELD_STATIC);
}

static bool find_namesakes(const struct ga_heap *heap, struct ga_traits *traits) {
    struct ga_map first = {0};
    bool ok = true;
    for (ga_type_id id = 0; ok && id < heap->types.count; id++) {
        uint64_t key = (uintptr_t)heap->types.items[id].name;
        ga_type_id known = ga_map_get(&first, key);
        if (known != GA_NONE)
            traits->types[id].namesake = known;
        else
            ok = ga_map_put(&first, key, id);
    }
    ga_map_free(&first);
    return ok;
}

bool ga_traits_compute(const struct ga_heap *heap, struct ga_traits *traits) {
    traits->rules = ga_rules_of(heap);
    traits->types = calloc(heap->types.count + 1, sizeof *traits->types);
    traits->can_hold = calloc(heap->fields.count + 1, sizeof *traits->can_hold);
    if (traits->types == NULL || traits->can_hold == NULL)
        return false;
    for (ga_type_id id = 0; id < heap->types.count; id++)
        traits->types[id].role = ga_rules_role_of(traits->rules, heap->types.items[id].name);
    for (ga_type_id id = 0; id < heap->types.count; id++)
        traits->types[id] = traits_of_type(heap, traits, id);
    for (ga_field_id id = 0; id < heap->fields.count; id++)
        traits->can_hold[id] = field_can_hold(heap, traits, &heap->fields.items[id]);
    return find_namesakes(heap, traits);
}

void ga_traits_free(struct ga_traits *traits) {
    free(traits->types);
    free(traits->can_hold);
    *traits = (struct ga_traits){0};
}

bool ga_traits_can_hold(const struct ga_heap *heap, const struct ga_traits *traits,
                        ga_object_id source, ga_field_id field) {
    if (field != GA_NONE)
        return traits->can_hold[field];
    ga_type_id type = ga_heap_type(heap, source);
    return traits->types[type].origin != GA_ORIGIN_SYSTEM &&
           !(heap->types.items[type].flags & (GA_TYPE_ARRAY | GA_TYPE_DELEGATE));
}

const char *ga_traits_user_name(const struct ga_heap *heap, const struct ga_traits *traits,
                                ga_object_id object, bool *is_method) {
    ga_type_id id = ga_heap_type(heap, object);
    const struct ga_type *type = &heap->types.items[id];
    *is_method = true;
    if (type->flags & GA_TYPE_DELEGATE) {
        const char *method = ga_heap_call_method(heap, object);
        return ga_origin_is_users_method(&heap->origins, method) ? method : NULL;
    }
    if (traits->types[id].user_method)
        return type->method;
    *is_method = false;
    if (traits->types[id].origin != GA_ORIGIN_USER)
        return NULL;
    /* An array is named after its elements, as it is chance which of the two is young. */
    return type->element != GA_NONE ? heap->types.items[type->element].name : type->name;
}

bool ga_traits_field_is(const char *path, const char *word) {
    if (path == NULL)
        return false;
    path += *path == '_';
    return strcspn(path, ".") == strlen(word) && strncasecmp(path, word, strlen(word)) == 0;
}

static bool field_is(const struct ga_heap *heap, ga_field_id field, const char *word) {
    return ga_traits_field_is(ga_heap_field_name(heap, field), word);
}

bool ga_traits_is_internal(const struct ga_heap *heap, const struct ga_traits *traits,
                           ga_type_id source, bool source_is_internal, ga_field_id field,
                           ga_type_id target) {
    uint32_t source_flags = heap->types.items[source].flags;
    if (source_flags & GA_TYPE_DELEGATE)
        return field_is(heap, field, "invocationList") ||
               traits->types[target].role == GA_ROLE_SUBSCRIBERS;
    if (!source_is_internal && !traits->types[source].collection)
        return false;
    if (field != GA_NONE && traits->can_hold[field])
        return false;
    if (traits->types[target].part)
        return true;
    if (source_flags & GA_TYPE_ARRAY || field_is(heap, field, "key") ||
        field_is(heap, field, "value") || field_is(heap, field, "item"))
        return false;
    return traits->types[target].collection || heap->types.items[target].flags & GA_TYPE_ARRAY;
}

const char *ga_traits_folded_field(const struct ga_heap *heap, ga_type_id container,
                                   ga_field_id exit) {
    const struct ga_type *type = &heap->types.items[container];
    if (type->flags & GA_TYPE_DELEGATE)
        return "[subscriber]";
    const char *keyed = strstr(type->name, "Dictionary<");
    if (keyed == NULL || keyed > strchr(type->name, '<'))
        return "[]";
    if (field_is(heap, exit, "key"))
        return "[key]";
    return field_is(heap, exit, "value") ? "[value]" : "[entry]";
}
