#include "analysis/traits.h"

#include "base/text.h"

#include <strings.h>

/* Deeper hierarchies exist only in damaged input. */
#define MAX_BASES 32

static bool in_collection_namespace(const char *name) {
    return ga_starts_with(name, "System.Collections.") ||
           ga_starts_with(name, "System.Threading.Channels.");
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

static bool is_part(const char *name) {
    return in_collection_namespace(name) &&
           (is_nested(name) || ga_starts_with(name, "System.Collections.Generic.LinkedListNode<") ||
            ga_starts_with(name, "System.Collections.Concurrent.ConcurrentQueueSegment<"));
}

static bool is_collection(const struct ga_heap *heap, ga_type_id id) {
    if (heap->types.items[id].flags & GA_TYPE_ARRAY)
        return false;
    for (int depth = 0; id != GA_NONE && depth < MAX_BASES; depth++) {
        const char *name = heap->types.items[id].name;
        if (in_collection_namespace(name))
            return !ga_starts_with(name, "System.Collections.Generic.KeyValuePair<");
        id = heap->types.items[id].base;
    }
    return false;
}

static struct ga_type_traits traits_of_type(const struct ga_heap *heap, ga_type_id id) {
    const struct ga_type *type = &heap->types.items[id];
    if (type->flags & GA_TYPE_CONTAINER)
        return (struct ga_type_traits){
            .namesake = id, .origin = GA_ORIGIN_SYSTEM, .collection = true, .part = true};
    return (struct ga_type_traits){
        .namesake = id,
        .origin = ga_origin_of_type(heap, id),
        .collection = is_collection(heap, id),
        .part = is_part(type->name),
        .boxed = type->base != GA_NONE && !(type->flags & GA_TYPE_STATE_MACHINE) &&
                 strcmp(heap->types.items[type->base].name, "System.ValueType") == 0,
        .user_method = ga_origin_is_users_method(&heap->origins, type->method),
    };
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
    /* The compiler's awaiters and builders are not variables that the user could clear. */
    if (owner->method != NULL && field->leaf_owner != GA_NONE &&
        ga_starts_with(heap->types.items[field->leaf_owner].name,
                       "System.Runtime.CompilerServices."))
        return false;
    if (ga_traits_hoisted_name(heap, field) != NULL)
        return ga_origin_of_name(&heap->origins, owner->method) != GA_ORIGIN_SYSTEM;
    const struct ga_type_traits *declarer = &traits->types[field->owner];
    /* As with a CancellationTokenSource, what tells is who has the token. */
    if (strcmp(owner->name, "Microsoft.Extensions.Configuration.ConfigurationReloadToken") == 0)
        return false;
    /* The runtime keeps a static of a struct type in a box, which is no object of the user's. */
    return declarer->origin != GA_ORIGIN_SYSTEM &&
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
    traits->types = calloc(heap->types.count + 1, sizeof *traits->types);
    traits->can_hold = calloc(heap->fields.count + 1, sizeof *traits->can_hold);
    if (traits->types == NULL || traits->can_hold == NULL)
        return false;
    for (ga_type_id id = 0; id < heap->types.count; id++)
        traits->types[id] = traits_of_type(heap, id);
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
    ga_type_id type = heap->type[source];
    return traits->types[type].origin != GA_ORIGIN_SYSTEM &&
           !(heap->types.items[type].flags & (GA_TYPE_ARRAY | GA_TYPE_DELEGATE));
}

const char *ga_traits_user_name(const struct ga_heap *heap, const struct ga_traits *traits,
                                ga_object_id object, bool *is_method) {
    ga_type_id id = heap->type[object];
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
               strcmp(heap->types.items[target].name, GA_SUBSCRIBERS_TYPE) == 0;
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
