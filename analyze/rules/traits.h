/* What the names of types and fields say about them: whose they are, and what part they play. */
#ifndef GA_RULES_TRAITS_H
#define GA_RULES_TRAITS_H

#include "graph/link.h"
#include "rules/origin.h"
#include "rules/runtime.h"

struct ga_type_traits {
    ga_type_id namesake; /* the first type that has this name */
    uint8_t origin;      /* enum ga_origin */
    uint8_t role;        /* enum ga_role */
    bool collection;     /* one of the base library's, or derived from one */
    bool part;           /* a node, a segment or a table inside such a collection */
    bool boxed;          /* a struct */
    bool user_method;    /* its `method` is the user's */
};

struct ga_traits {
    const struct ga_rules *rules;
    struct ga_type_traits *types; /* by type */
    bool *can_hold;               /* by field: step 1 of the holder rule accepts it */
};

bool ga_traits_compute(const struct ga_heap *heap, struct ga_traits *traits);
void ga_traits_free(struct ga_traits *traits);

/* Whether a reference in this field of this object can be a holder. The field may be GA_NONE. */
bool ga_traits_can_hold(const struct ga_heap *heap, const struct ga_traits *traits,
                        ga_object_id source, ga_field_id field);

/* For a local of an async method, which lies inside the runtime's task object: its name. Else
 * NULL. The method is that of the field's owner. */
const char *ga_traits_hoisted_name(const struct ga_heap *heap, const struct ga_field *field);

/* The user's method that an object stands for, or else its type if that is the user's, or NULL.
 * *is_method says which. */
const char *ga_traits_user_name(const struct ga_heap *heap, const struct ga_traits *traits,
                                ga_object_id object, bool *is_method);

/* The link of a thread's current execution context, or `count`. */
size_t ga_traits_current_context(const struct ga_traits *traits, const struct ga_link *links,
                                 size_t count);

/* Whether the first part of a field's path is `word`, in any case and after any underscore. False
 * for NULL. */
bool ga_traits_field_is(const char *path, const char *word);

/* Whether `target` belongs to the insides of a collection or a delegate, given the type and field
 * that lead to it, and whether their object is itself internal. */
bool ga_traits_is_internal(const struct ga_heap *heap, const struct ga_traits *traits,
                           ga_type_id source, bool source_is_internal, ga_field_id field,
                           ga_type_id target);

/* What stands for the insides of a collection or a delegate, when `exit` is the field that leaves
 * them. With GA_NONE, a word that fits every exit. */
const char *ga_traits_folded_field(const struct ga_heap *heap, ga_type_id container,
                                   ga_field_id exit);

#endif
