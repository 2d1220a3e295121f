/* The types, fields and methods that an assembly's tokens stand for. They go by name, so that one
 * is the same wherever it is defined or mentioned, and with whatever type arguments. */
#ifndef GA_INPUT_ASSEMBLY_MEMBERS_H
#define GA_INPUT_ASSEMBLY_MEMBERS_H

#include "base/names.h"
#include "base/text.h"
#include "input/assembly/metadata.h"

struct ga_member {
    uint64_t key;     /* the same for overloads that have as many parameters */
    const char *type; /* "Shop.Cache`1+Entry" */
    const char *name;
    uint32_t arguments; /* of a method, with `this` */
    bool has_this;
    bool has_value; /* a method returns something; a field is of no primitive type */
};

/* Set the first, and zero the rest. What cannot be read is named "", also for lack of memory, which
 * sets `failed`. Names need not be UTF-8. */
struct ga_members {
    const struct ga_metadata *metadata;
    struct ga_map numbers; /* by token */
    GA_ARRAY(struct ga_member) known;
    struct ga_names names;
    struct ga_text text;
    bool failed;
};

/* Of a definition, a reference or an instantiation. A type has only `type`, and the signature of an
 * indirect call no names. */
struct ga_member ga_members_get(struct ga_members *members, ga_token token);

/* The key that a method would have in another type. */
uint64_t ga_member_key_in(const struct ga_member *member, const char *type);

/* The names of the base class and the interfaces in which a method of this assembly may be
 * declared too. Returns how many, which is 0 unless it is virtual. */
size_t ga_members_other_declarers(struct ga_members *members, ga_token method, const char **types,
                                  size_t most);

/* Each appends the name that a heap has for one of this assembly's: "Shop.Cache._rows", with no
 * type arguments, and "Shop.Cart.Load (lambda)". */
void ga_members_name_field(struct ga_members *members, ga_token field, struct ga_text *text);
void ga_members_name_method(struct ga_members *members, ga_token method, struct ga_text *text);

void ga_members_free(struct ga_members *members);

#endif
