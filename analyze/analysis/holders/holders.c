#include "analysis/holders/holders.h"

/* The search for a telling type runs for every handle, so it stays close to the root. */
#define SEARCH_OBJECTS 48
#define SEARCH_REFS 12

static const char *const root_words[GA_ROOT_KIND_COUNT] = {
    [GA_ROOT_STATIC] = "static",
    [GA_ROOT_THREAD_STATIC] = "thread static",
    [GA_ROOT_HANDLE] = "GC handle",
    [GA_ROOT_PINNED_HANDLE] = "pinned GC handle",
    [GA_ROOT_COUNTED_HANDLE] = "reference-counted GC handle",
    [GA_ROOT_STACK] = "stack",
    [GA_ROOT_FINALIZER] = "finalizer queue",
    [GA_ROOT_OTHER] = "runtime root",
};

const char *ga_root_describe(const struct ga_root *root, struct ga_names *names) {
    const char *word = root_words[root->kind];
    if (root->name == NULL)
        return word;
    if (root->kind == GA_ROOT_OTHER)
        return root->name;
    return ga_names_format(names, root->kind == GA_ROOT_STACK ? "%s of %s" : "%s %s", word,
                           root->name);
}

/* The name is from the context's pool, or NULL. */
static ga_holder_id intern(struct ga_holders *holders, struct ga_holder holder) {
    uint64_t key = (uintptr_t)holder.name;
    ga_holder_id id = ga_map_get(&holders->by_name, key);
    if (id != GA_NONE)
        return id;
    id = holders->all.count;
    holder.base = holder.base == GA_HOLDER_UNKNOWN ? id : holder.base;
    if (holder.name != NULL && ga_array_push(&holders->all, holder) &&
        ga_map_put(&holders->by_name, key, id))
        return id;
    holders->failed = true;
    return GA_HOLDER_UNKNOWN;
}

bool ga_holders_init(struct ga_analysis_context *context, struct ga_holders *holders) {
    *holders = (struct ga_holders){.context = context};
    holders->by_field = ga_analysis_context_new_ids(context->heap->fields.count);
    holders->by_type = ga_analysis_context_new_ids(context->heap->types.count);
    const char *unknown = ga_names_add(context->names, "no reported root");
    intern(holders, (struct ga_holder){.name = unknown, .owner = GA_NONE, .vague = true});
    return holders->by_field != NULL && holders->by_type != NULL && !holders->failed;
}

void ga_holders_free(struct ga_holders *holders) {
    ga_array_free(&holders->all);
    ga_map_free(&holders->by_name);
    ga_map_free(&holders->by_root);
    ga_map_free(&holders->by_collection);
    free(holders->by_field);
    free(holders->by_type);
    *holders = (struct ga_holders){0};
}

static ga_holder_id intern_member(struct ga_holders *holders, const char *name,
                                  enum ga_holder_kind kind, ga_type_id owner) {
    bool users =
        name != NULL && ga_origin_of_name(&holders->context->heap->origins, name) == GA_ORIGIN_USER;
    return intern(holders,
                  (struct ga_holder){
                      .name = name, .kind = kind, .owner = owner, .users = users, .vague = !users});
}

static const char *name_field(const struct ga_analysis_context *context,
                              const struct ga_field *field) {
    const struct ga_type *owner = &context->heap->types.items[field->owner];
    const char *hoisted = ga_traits_hoisted_name(context->heap, field);
    if (hoisted != NULL)
        return ga_names_format(context->names, "%s (state machine).%s", owner->method, hoisted);
    if (strcmp(field->name, "[]") == 0)
        return ga_names_add(context->names, owner->name);
    return ga_names_format(context->names, "%s.%s", owner->name, field->name);
}

ga_holder_id ga_holders_of_field(struct ga_holders *holders, ga_object_id source,
                                 ga_field_id field) {
    const struct ga_analysis_context *context = holders->context;
    const struct ga_heap *heap = context->heap;
    if (field != GA_NONE && heap->fields.items[field].owner != GA_NONE) {
        const struct ga_field *known = &heap->fields.items[field];
        if (holders->by_field[field] == GA_NONE)
            holders->by_field[field] = intern_member(
                holders, name_field(context, known),
                strcmp(known->name, "[]") == 0 ? GA_HOLDER_TYPE : GA_HOLDER_FIELD, known->owner);
        return holders->by_field[field];
    }
    ga_type_id type = ga_heap_type(heap, source);
    if (holders->by_type[type] == GA_NONE)
        holders->by_type[type] =
            intern_member(holders, ga_names_add(context->names, heap->types.items[type].name),
                          GA_HOLDER_TYPE, type);
    return holders->by_type[type];
}

ga_holder_id ga_holders_of_collection(struct ga_holders *holders, ga_holder_id base,
                                      ga_type_id type) {
    ga_holder_id id = ga_map_get(&holders->by_collection, ga_map_pair(base, type));
    if (id != GA_NONE)
        return id;
    struct ga_holder holder = holders->all.items[base];
    holder.name = ga_names_format(holders->context->names, "%s as %s", holder.name,
                                  holders->context->heap->types.items[type].name);
    holder.owner = GA_NONE;
    id = intern(holders, holder);
    holders->failed |= !ga_map_put(&holders->by_collection, ga_map_pair(base, type), id);
    return id;
}

/* The nearest of the user's types or methods, or else the object's own type. */
static const char *find_telling_name(const struct ga_analysis_context *context,
                                     ga_object_id start) {
    const struct ga_heap *heap = context->heap;
    ga_object_id queue[SEARCH_OBJECTS] = {start};
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        ga_object_id object = queue[next];
        bool is_method;
        const char *name = ga_traits_user_name(heap, &context->traits, object, &is_method);
        if (name != NULL)
            return name;
        ga_ref_id first = heap->first_ref[object];
        for (ga_ref_id ref = first; ref < heap->first_ref[object + 1] &&
                                    ref - first < SEARCH_REFS && count < SEARCH_OBJECTS;
             ref++) {
            if (ga_heap_ref_counts(heap, ref))
                queue[count++] = heap->ref_target[ref];
        }
    }
    return heap->types.items[ga_heap_type(heap, start)].name;
}

static ga_holder_id name_root(struct ga_holders *holders, const struct ga_root *root,
                              const char *subject) {
    const struct ga_analysis_context *context = holders->context;
    if (root->name != NULL && ga_root_is_static(root)) {
        ga_type_id owner =
            root->field == GA_NONE ? GA_NONE : context->heap->fields.items[root->field].owner;
        return intern_member(holders, ga_names_add(context->names, root->name),
                             context->traits.rules->has_classes ? GA_HOLDER_FIELD : GA_HOLDER_ROOT,
                             owner);
    }
    struct ga_holder holder = {.owner = GA_NONE, .vague = true};
    holder.kind = ga_root_is_handle(root)           ? GA_HOLDER_HANDLE
                  : root->kind == GA_ROOT_STACK     ? GA_HOLDER_STACK
                  : root->kind == GA_ROOT_FINALIZER ? GA_HOLDER_FINALIZER
                                                    : GA_HOLDER_ROOT;
    if (subject == root->name) {
        const char *description = ga_root_describe(root, context->names);
        holder.name = description ? ga_names_add(context->names, description) : NULL;
    } else {
        holder.name = ga_names_format(context->names, "%s %s %s", root_words[root->kind],
                                      ga_root_is_handle(root) ? "to" : "->", subject);
        holder.users = ga_origin_of_name(&context->heap->origins, subject) == GA_ORIGIN_USER;
        holder.vague = !holder.users;
    }
    return intern(holders, holder);
}

ga_holder_id ga_holders_of_root(struct ga_holders *holders, ga_root_id id, ga_object_id below) {
    const struct ga_root *root = &holders->context->heap->roots.items[id];
    const char *subject = root->name;
    if (subject == NULL && root->kind != GA_ROOT_STACK)
        subject = find_telling_name(holders->context, below);
    /* Addresses leave the top bits of a word free. */
    uint64_t key = ((uint64_t)(uintptr_t)subject << 5) | root->kind << 1 | (root->name != NULL);
    ga_holder_id holder = ga_map_get(&holders->by_root, key);
    if (holder == GA_NONE) {
        holder = name_root(holders, root, subject);
        holders->failed |= !ga_map_put(&holders->by_root, key, holder);
    }
    return holder;
}
