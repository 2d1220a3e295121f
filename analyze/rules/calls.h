/* What a call does to the object that it is made on, judged by the name of the method. */
#ifndef GA_RULES_CALLS_H
#define GA_RULES_CALLS_H

#include <stdbool.h>

enum ga_call_effect {
    GA_CALL_ADDS = 1,
    GA_CALL_REMOVES = 2,
    GA_CALL_GIVES_VIEW =
        4, /* the result stands for the same contents, as a channel's writer does */
    GA_CALL_GIVES_PART = 8, /* the result, or an out parameter, is one of its entries */
    GA_CALL_SETS = 16,      /* it adds its last argument, unless that is null */
    GA_CALL_STORES = 32,    /* its second argument, at the address that is its first */
    GA_CALL_ON_ANY_ARGUMENT = 64,
};

/* The names are as in metadata. A static method acts on its first argument. */
unsigned ga_call_effects(const char *type, const char *method, bool is_static);

/* Whether a type is one of the framework's collections, or an interface of those. */
bool ga_call_is_of_collection(const char *type);

#endif
