#include "analysis/patterns/evidence.h"

#include <fnmatch.h>

const struct ga_type *ga_evidence_type(const struct ga_evidence *seen, size_t i) {
    static const struct ga_type gap = {.name = ""};
    ga_type_id type = seen->links[i].type;
    return type == GA_NONE ? &gap : &seen->context->heap->types.items[type];
}

const struct ga_field *ga_evidence_field(const struct ga_evidence *seen, size_t i) {
    static const struct ga_field none = {.name = "", .owner = GA_NONE};
    ga_field_id field = seen->links[i].field;
    return field == GA_NONE ? &none : &seen->context->heap->fields.items[field];
}

static bool is_users(const struct ga_evidence *seen, size_t i) {
    bool is_method;
    return seen->links[i].object != GA_NONE &&
           !(ga_evidence_type(seen, i)->flags & GA_TYPE_ARRAY) &&
           !seen->context->traits.types[seen->links[i].type].boxed &&
           ga_traits_user_name(seen->context->heap, &seen->context->traits, seen->links[i].object,
                               &is_method) != NULL;
}

bool ga_evidence_gather(const struct ga_analysis_context *context, const struct ga_shape *shape,
                        const struct ga_finding *finding, struct ga_evidence *seen) {
    *seen = (struct ga_evidence){
        .context = context,
        .finding = finding,
        .shape = shape,
        .links = shape->builder.links,
        .count = shape->builder.count,
    };
    if (shape->root_flags & GA_STEP_HOLDER) {
        seen->root = shape->root;
    } else {
        while (seen->start < seen->count && !(seen->links[seen->start].flags & GA_STEP_HOLDER))
            seen->start++;
        if (seen->start == seen->count)
            return false;
        seen->below = seen->start + 1;
    }
    seen->end = seen->below;
    while (seen->end < seen->count && !is_users(seen, seen->end))
        seen->end++;
    return true;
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
        if (strcmp(ga_evidence_type(seen, i)->name, GA_SUBSCRIBERS_TYPE) == 0)
            return true;
    }
    return ga_evidence_passes_field(seen, "_invocationList");
}

ga_object_id ga_evidence_follow(const struct ga_evidence *seen, size_t i, const char *field) {
    const struct ga_heap *heap = seen->context->heap;
    ga_object_id object = i < seen->count ? seen->links[i].object : GA_NONE;
    if (object == GA_NONE)
        return GA_NONE;
    for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++) {
        const char *name = ga_heap_field_name(heap, heap->ref_field[ref]);
        if (name != NULL && strcmp(name, field) == 0)
            return heap->ref_target[ref];
    }
    return GA_NONE;
}

bool ga_evidence_calls_user(const struct ga_evidence *seen, size_t i, const char *field,
                            bool otherwise) {
    const struct ga_heap *heap = seen->context->heap;
    const char *method = ga_heap_call_method(heap, ga_evidence_follow(seen, i, field));
    return method ? ga_origin_is_users_method(&heap->origins, method) : otherwise;
}

bool ga_evidence_holder_is_users(const struct ga_evidence *seen) {
    const struct ga_root *root = seen->root;
    if (root != NULL)
        return root->kind != GA_ROOT_OTHER && root->name != NULL &&
               ga_origin_of_name(&seen->context->heap->origins, root->name) == GA_ORIGIN_USER;
    ga_type_id owner = ga_evidence_field(seen, seen->start)->owner;
    return owner != GA_NONE && (seen->context->traits.types[owner].origin == GA_ORIGIN_USER ||
                                seen->context->traits.types[owner].user_method);
}

bool ga_evidence_holder_is_foreign(const struct ga_evidence *seen) {
    bool is_declared = seen->root != NULL ? seen->root->name != NULL
                                          : ga_evidence_field(seen, seen->start)->owner != GA_NONE;
    return is_declared && !ga_evidence_holder_is_users(seen);
}

bool ga_evidence_concerns_user(const struct ga_evidence *seen) {
    return seen->end < seen->count || ga_evidence_holder_is_users(seen);
}
