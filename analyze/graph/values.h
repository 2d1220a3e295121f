/* The values of a heap that was captured with them: the first bytes of its objects, and how they
 * read. */
#ifndef GA_GRAPH_VALUES_H
#define GA_GRAPH_VALUES_H

#include "base/array.h"
#include "spool/format.h"

#include <stdint.h>

struct ga_heap;

/* Where the objects of a type, or the elements of an array type, have a value. */
struct ga_value_place {
    uint32_t type;
    uint32_t offset;
    uint32_t field; /* GA_NONE where the object or the element is the value */
    enum ga_primitive kind;
};

struct ga_values {
    bool are_kept;
    uint64_t left_out;                      /* objects */
    GA_ARRAY(uint8_t) contents;             /* as in GA_SPOOL_CONTENTS, and checked */
    GA_ARRAY(struct ga_value_place) places; /* by type, and then by offset */
};

enum ga_value_form {
    GA_VALUE_INTEGER,
    GA_VALUE_REAL,
    GA_VALUE_TEXT,
    GA_VALUE_STRING /* a text that is the whole object; `integer` is its length before any cut */
};

struct ga_value {
    uint32_t object;
    uint32_t position; /* among the object's values */
    uint32_t element;  /* GA_NONE outside an array; the same for the next */
    uint32_t slot;     /* how many of the array's references come before the element */
    uint32_t field;
    enum ga_value_form form;
    int64_t integer;
    double real;
    const char *text; /* UTF-8, until the visit returns */
};

/* What is missing from the values. */
struct ga_value_cuts {
    uint64_t strings;
    uint64_t objects; /* arrays too */
};

/* Visits the values of the live and the dead, in order of object. */
struct ga_value_cuts ga_values_visit(const struct ga_heap *heap,
                                     void (*visit)(void *context, const struct ga_value *value),
                                     void *context);

void ga_values_free(struct ga_values *values);

#endif
