/* The patterns that the heap of any runtime can show. */
#include "rules/evidence.h"

static bool is_dead(const struct ga_evidence *seen) {
    return seen->is_dead;
}

/* The framework's own collections, with its own contents, are nothing that a user could empty. */
static bool is_collection(const struct ga_evidence *seen) {
    if (!ga_evidence_concerns_user(seen))
        return false;
    for (size_t i = seen->below; i <= seen->end && i < seen->count; i++) {
        ga_type_id type = seen->links[i].type;
        if (type != GA_NONE && seen->traits->types[type].collection &&
            (i < seen->end || !ga_traits_can_hold(seen->heap, seen->traits, seen->links[i].object,
                                                  seen->links[i].field)))
            return true;
    }
    return false;
}

/* The holder's list of the user's own nodes has old ones, and young ones at one of its ends. */
static bool is_own_list(const struct ga_evidence *seen) {
    if (seen->below >= seen->count || seen->end != seen->below)
        return false;
    for (size_t i = seen->below; i + 1 < seen->count; i++) {
        if (seen->links[i].flags & GA_STEP_CROSSES)
            return seen->links[i + 1].type == seen->links[i].type;
    }
    return seen->extends_old_list;
}

static bool is_own_array(const struct ga_evidence *seen) {
    return seen->below < seen->count && seen->links[seen->below].flags & GA_STEP_CROSSES &&
           ga_evidence_type(seen, seen->below)->flags & GA_TYPE_ARRAY &&
           ga_evidence_concerns_user(seen) && (seen->root == NULL || seen->root->name != NULL);
}

const struct ga_pattern ga_patterns_of_garbage[] = {
    {"dead-holder", .also = is_dead,
     .advice =
         "The object that has this field is garbage, but it is old, so what it points at survives "
         "until its own generation is collected. Clear the field before you drop the object.",
     .is_users = ga_evidence_holder_may_be_users,
     .foreign_advice =
         "The object that has this field is garbage, but it is old, so what it points at survives "
         "until its own generation is collected. Reuse such objects, or let them go sooner."},
    {0},
};

const struct ga_pattern ga_patterns_of_collections[] = {
    {"growing-collection", .also = is_collection, .advice = GA_COLLECTION_ADVICE,
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {"growing-collection", .also = is_own_list,
     .advice = "This linked list is taking in new nodes. Unlink each when it is done with, or give "
               "the list a limit.",
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {"growing-collection", .also = is_own_array,
     .advice = "This old array is being filled with new objects. Clear each slot when its object "
               "is done with.",
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {0},
};
