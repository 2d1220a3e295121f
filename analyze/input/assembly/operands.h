/* What is known of the values on a method's evaluation stack and in its variables, as its IL is
 * read once from start to end: which fields and parameters each may have come from. */
#ifndef GA_INPUT_ASSEMBLY_OPERANDS_H
#define GA_INPUT_ASSEMBLY_OPERANDS_H

#include "base/array.h"
#include "base/map.h"

/* How a value stands to what it came from. */
enum ga_reach {
    GA_REACH_SAME,
    GA_REACH_PART,   /* one of its entries */
    GA_REACH_BEYOND, /* some other object that it leads to */
    GA_REACH_RESULT, /* what adding or removing returned: for an immutable one, its next version */
};

struct ga_provenance {
    uint32_t number : 29; /* of a tracked field, or of a parameter */
    uint32_t is_parameter : 1;
    uint32_t reach : 2;
};

enum ga_operand_form {
    GA_OPERAND_VALUE,
    GA_OPERAND_NULL,
    GA_OPERAND_NEW,     /* an object that this method made */
    GA_OPERAND_EMPTY,   /* the same, of a collection that is not filled */
    GA_OPERAND_ADDRESS, /* of the field or of the entry, or of a field of a struct there */
    GA_OPERAND_LOCAL_ADDRESS,
};

#define GA_MOST_PROVENANCES 6

/* Zeroed, nothing is known of it. */
struct ga_il_value {
    struct ga_provenance from[GA_MOST_PROVENANCES];
    uint8_t count;
    uint8_t form;
    uint32_t local; /* that it was loaded from or is the address of, plus one */
};

/* Both leave out what does not fit. The second adds all of `other`'s, at no nearer a reach. */
void ga_il_value_add(struct ga_il_value *value, struct ga_provenance provenance);
void ga_il_value_join(struct ga_il_value *value, const struct ga_il_value *other,
                      enum ga_reach least);

#define GA_OPERANDS_DEPTH 64

/* Zero it to start. Running out of memory sets `failed`. */
struct ga_operands {
    struct ga_il_value stack[GA_OPERANDS_DEPTH];
    size_t depth;
    bool is_cut_off; /* no path leads here from the instruction before */
    struct ga_map variable_numbers;
    GA_ARRAY(struct ga_il_value) variables;
    struct ga_map branches; /* by target: where its stack starts in `saved` */
    GA_ARRAY(struct ga_il_value) saved;
    bool failed;
};

/* Before each method. */
void ga_operands_reset(struct ga_operands *operands);

/* Nothing is known of what lies below the stack, such as the exception at the start of a handler.
 */
void ga_operands_push(struct ga_operands *operands, struct ga_il_value value);
struct ga_il_value ga_operands_pop(struct ga_operands *operands);

/* A variable has every provenance that it was given so far. Its key is any number. */
struct ga_il_value ga_operands_load(const struct ga_operands *operands, uint64_t key);
void ga_operands_store(struct ga_operands *operands, uint64_t key, const struct ga_il_value *value);

/* The first keeps the stack for a later offset, and the second, called at each, merges that in. */
void ga_operands_branch(struct ga_operands *operands, uint32_t target);
void ga_operands_arrive(struct ga_operands *operands, uint32_t offset);

void ga_operands_free(struct ga_operands *operands);

#endif
