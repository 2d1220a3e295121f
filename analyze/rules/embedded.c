/* A runtime that is written in C. It marks its own containers, so no type is known by name. */
#include "rules/evidence.h"

#include <string.h>

static bool is_callback(const struct ga_evidence *seen) {
    return seen->root == NULL && seen->start < seen->count &&
           ga_heap_call_method(seen->heap, seen->links[seen->start].object) != NULL;
}

/* Several slots of an array that is a member or a variable point at young objects. */
static bool fills_array(const struct ga_evidence *seen) {
    return ga_evidence_is_plain_field(seen) && seen->edges > 1 &&
           strstr(seen->root ? seen->root->name : ga_evidence_field(seen, seen->start)->name,
                  "[]") != NULL;
}

static const struct ga_pattern patterns[] = {
    {.table = ga_patterns_of_garbage},
    {"finalizer-backlog", .also = ga_evidence_is_finalizer_queue,
     .advice = "These objects are waiting for their finalizers. Make sure that finalizers are run, "
               "and that none is slow or blocks."},
    {"callback-context", .also = is_callback,
     .advice = "A callback that is still registered keeps its context alive. Unregister it when "
               "the work is done, or keep less in the context."},
    {"unfreed-handle", .also = ga_evidence_is_handle,
     .advice = "A handle keeps its target alive until it is released. Release each one when its "
               "object is done with."},
    {.table = ga_patterns_of_collections},
    {"growing-collection", .also = fills_array,
     .advice =
         "This array is taking in new objects. Clear each slot when its object is done with."},
    {"old-to-young-field", .also = ga_evidence_is_plain_field,
     .advice = "Set it to NULL when the work is done, or keep the data somewhere shorter-lived."},
    {0},
};

/* Its oldest generation may have any number. */
const struct ga_rules ga_rules_embedded = {.types = &(const struct ga_type_rule){0},
                                           .owned_lists = &(const struct ga_owned_list){0},
                                           .patterns = patterns,
                                           .any_type = "void *"};
