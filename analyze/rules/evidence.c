#include "rules/evidence.h"

#include <fnmatch.h>
#include <string.h>

/* An application has a few meters, watchers or handlers for its whole life. With this many, it
 * makes them as it goes. */
#define MANY 32

const struct ga_type *ga_evidence_type(const struct ga_evidence *seen, size_t i) {
    static const struct ga_type gap = {.name = ""};
    ga_type_id type = seen->links[i].type;
    return type == GA_NONE ? &gap : &seen->heap->types.items[type];
}

const struct ga_field *ga_evidence_field(const struct ga_evidence *seen, size_t i) {
    static const struct ga_field none = {.name = "", .owner = GA_NONE};
    ga_field_id field = seen->links[i].field;
    return field == GA_NONE ? &none : &seen->heap->fields.items[field];
}

static bool is_users(const struct ga_evidence *seen, size_t i) {
    bool is_method;
    return seen->links[i].object != GA_NONE &&
           !(ga_evidence_type(seen, i)->flags & GA_TYPE_ARRAY) &&
           !seen->traits->types[seen->links[i].type].boxed &&
           ga_traits_user_name(seen->heap, seen->traits, seen->links[i].object, &is_method) != NULL;
}

static bool has_many(const struct ga_evidence *seen, const char *name) {
    const struct ga_heap *heap = seen->heap;
    ga_type_id type = 0;
    while (type < heap->types.count && strcmp(heap->types.items[type].name, name) != 0)
        type++;
    uint32_t count = 0;
    for (ga_object_id object = 0;
         type < heap->types.count && object < heap->object_count && count < MANY; object++)
        count += seen->traits->types[ga_heap_type(heap, object)].namesake == type;
    return count == MANY;
}

static bool fits(const struct ga_pattern *row, const struct ga_evidence *seen) {
    size_t first = row->through ? ga_evidence_find(seen, seen->start, row->through) : 0;
    return (row->through == NULL || first < seen->end) &&
           (row->then == NULL || ga_evidence_find(seen, first + 1, row->then) < seen->end) &&
           (row->field == NULL || ga_evidence_passes_field(seen, row->field)) &&
           (row->also == NULL || row->also(seen)) &&
           (row->many == NULL || has_many(seen, row->many));
}

// NOLINTNEXTLINE(misc-no-recursion): over the tables, which do not include themselves
static const struct ga_pattern *first_fit(const struct ga_pattern *row,
                                          const struct ga_evidence *seen) {
    const struct ga_pattern *found = NULL;
    for (; found == NULL && (row->id != NULL || row->table != NULL); row++) {
        if (fits(row, seen))
            found = row->table ? first_fit(row->table, seen) : row;
    }
    return found;
}

const char *ga_evidence_match(struct ga_evidence seen, const char **advice) {
    *advice = NULL;
    if (seen.top_flags & GA_STEP_HOLDER) {
        seen.root = seen.top;
    } else {
        while (seen.start < seen.count && !(seen.links[seen.start].flags & GA_STEP_HOLDER))
            seen.start++;
        if (seen.start == seen.count)
            return NULL;
        seen.below = seen.start + 1;
    }
    seen.end = seen.below;
    while (seen.end < seen.count && !is_users(&seen, seen.end))
        seen.end++;
    const struct ga_pattern *row = first_fit(seen.traits->rules->patterns, &seen);
    if (row != NULL)
        *advice = row->is_users == NULL || row->is_users(&seen) ? row->advice : row->foreign_advice;
    return *advice ? row->id : NULL;
}

size_t ga_evidence_find(const struct ga_evidence *seen, size_t from, const char *pattern) {
    while (from < seen->end && fnmatch(pattern, ga_evidence_type(seen, from)->name, 0) != 0)
        from++;
    while (from + 1 < seen->end && seen->links[from + 1].type == seen->links[from].type)
        from++;
    return from < seen->end ? from : seen->end;
}

bool ga_evidence_passes(const struct ga_evidence *seen, const char *pattern) {
    return ga_evidence_find(seen, seen->start, pattern) < seen->end;
}

bool ga_evidence_passes_field(const struct ga_evidence *seen, const char *name) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (strcmp(ga_evidence_field(seen, i)->name, name) == 0)
            return true;
    }
    return false;
}

bool ga_evidence_passes_event(const struct ga_evidence *seen) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (seen->links[i].type != GA_NONE &&
            seen->traits->types[seen->links[i].type].role == GA_ROLE_SUBSCRIBERS)
            return true;
    }
    return ga_evidence_passes_field(seen, "_invocationList");
}

ga_object_id ga_evidence_follow(const struct ga_evidence *seen, size_t i, const char *field) {
    const struct ga_heap *heap = seen->heap;
    ga_object_id object = i < seen->count ? seen->links[i].object : GA_NONE;
    if (object == GA_NONE)
        return GA_NONE;
    for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
        const char *name = ga_heap_field_name(heap, ga_heap_field(heap, ref));
        if (name != NULL && strcmp(name, field) == 0)
            return heap->ref_target[ref];
    }
    return GA_NONE;
}

bool ga_evidence_calls_user(const struct ga_evidence *seen, size_t i, const char *field,
                            bool otherwise) {
    const struct ga_heap *heap = seen->heap;
    const char *method = ga_heap_call_method(heap, ga_evidence_follow(seen, i, field));
    return method ? ga_origin_is_users_method(&heap->origins, method) : otherwise;
}

bool ga_evidence_holder_is_users(const struct ga_evidence *seen) {
    const struct ga_root *root = seen->root;
    if (root != NULL)
        return root->kind != GA_ROOT_OTHER && root->name != NULL &&
               ga_origin_of_name(&seen->heap->origins, root->name) == GA_ORIGIN_USER;
    ga_type_id owner = ga_evidence_field(seen, seen->start)->owner;
    return owner != GA_NONE && (seen->traits->types[owner].origin == GA_ORIGIN_USER ||
                                seen->traits->types[owner].user_method);
}

bool ga_evidence_holder_may_be_users(const struct ga_evidence *seen) {
    bool is_declared = seen->root != NULL ? seen->root->name != NULL
                                          : ga_evidence_field(seen, seen->start)->owner != GA_NONE;
    return !is_declared || ga_evidence_holder_is_users(seen);
}

bool ga_evidence_concerns_user(const struct ga_evidence *seen) {
    return seen->end < seen->count || ga_evidence_holder_is_users(seen);
}

bool ga_evidence_is_finalizer_queue(const struct ga_evidence *seen) {
    return seen->top != NULL && seen->top->kind == GA_ROOT_FINALIZER;
}

bool ga_evidence_is_handle(const struct ga_evidence *seen) {
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->edges > 1 &&
           (seen->links[0].type == GA_NONE ||
            seen->traits->types[seen->links[0].type].role != GA_ROLE_STATICS) &&
           (seen->top_flags & GA_STEP_CROSSES || seen->end == 0);
}

bool ga_evidence_is_plain_field(const struct ga_evidence *seen) {
    if (seen->root != NULL)
        return seen->top_flags & GA_STEP_CROSSES && seen->root->kind == GA_ROOT_STATIC &&
               ga_evidence_holder_is_users(seen);
    ga_type_id owner = ga_evidence_field(seen, seen->start)->owner;
    return seen->links[seen->start].flags & GA_STEP_CROSSES && owner != GA_NONE &&
           seen->traits->types[owner].origin == GA_ORIGIN_USER;
}

bool ga_pattern_is_needless(const char *id) {
    static const char *const patterns[] = {"old-to-young-field", "dead-holder", "pooled-array",
                                           "callback-context"};
    for (size_t i = 0; id != NULL && i < GA_COUNT_OF(patterns); i++) {
        if (strcmp(id, patterns[i]) == 0)
            return true;
    }
    return false;
}
