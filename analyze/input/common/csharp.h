/* Turns the names in .NET metadata into the names in the source, undoing what the C# compiler
 * generates. Each function appends to a text. A name of no known form stays as it is. */
#ifndef GA_INPUT_COMMON_CSHARP_H
#define GA_INPUT_COMMON_CSHARP_H

#include "base/text.h"

#include <stdint.h>

struct ga_csharp_type {
    const char *name;             /* "Shop.Cache`1+Entry", "Shop.Cart+<Load>d__3" */
    const char *sample_method;    /* one of a closure's methods, "<Load>b__0"; may be NULL */
    const char *const *arguments; /* as they should read */
    size_t argument_count;
};

/* "Shop.Cache<Shop.Row>+Entry", "Shop.Cart.Load (state machine)". Returns GA_TYPE_CLOSURE,
 * GA_TYPE_STATE_MACHINE or 0, and for those two appends the source method to `method`, if known. */
uint32_t ga_csharp_type_name(const struct ga_csharp_type *type, struct ga_text *text,
                             struct ga_text *method);

/* "Shop.Cart.Load", "Shop.Cart.Load (lambda)"; without type arguments, since code is shared. */
void ga_csharp_method_name(const char *type_name, const char *name, struct ga_text *text);

struct ga_csharp_frame {
    const char *type;            /* "Shop.Cache`1+<Load>d__3`1" */
    const char *type_parameters; /* "TRow,TKey" */
    const char *method;          /* "" to name the type alone */
    const char *method_parameters;
};

/* A method with its generic parameters: "Shop.Cache<TRow>.Load<TKey>". */
void ga_csharp_frame_name(const struct ga_csharp_frame *frame, struct ga_text *text);

/* A property for its backing field, a local for the field that it was hoisted to, and so on. */
void ga_csharp_field_name(const char *name, struct ga_text *text);

#endif
