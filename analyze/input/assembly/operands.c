#include "input/assembly/operands.h"

#include <string.h>

/* Branches inside an expression are few, and leave little on the stack. */
#define MOST_SAVED 65536

void ga_il_value_add(struct ga_il_value *value, struct ga_provenance provenance) {
    for (size_t i = 0; i < value->count; i++) {
        const struct ga_provenance *known = &value->from[i];
        if (known->number == provenance.number && known->is_parameter == provenance.is_parameter &&
            known->reach == provenance.reach)
            return;
    }
    if (value->count < GA_MOST_PROVENANCES)
        value->from[value->count++] = provenance;
}

void ga_il_value_join(struct ga_il_value *value, const struct ga_il_value *other,
                      enum ga_reach least) {
    for (size_t i = 0; i < other->count; i++) {
        struct ga_provenance provenance = other->from[i];
        provenance.reach = provenance.reach < least ? least : provenance.reach;
        ga_il_value_add(value, provenance);
    }
}

void ga_operands_reset(struct ga_operands *operands) {
    operands->depth = operands->variables.count = operands->saved.count = 0;
    operands->is_cut_off = false;
    /* Clearing would take as long as the largest method needed, for each that follows. */
    ga_map_free(&operands->variable_numbers);
    ga_map_free(&operands->branches);
}

void ga_operands_push(struct ga_operands *operands, struct ga_il_value value) {
    if (operands->depth == GA_OPERANDS_DEPTH)
        memmove(operands->stack, operands->stack + 1, --operands->depth * sizeof value);
    operands->stack[operands->depth++] = value;
}

struct ga_il_value ga_operands_pop(struct ga_operands *operands) {
    return operands->depth > 0 ? operands->stack[--operands->depth] : (struct ga_il_value){0};
}

struct ga_il_value ga_operands_load(const struct ga_operands *operands, uint64_t key) {
    uint32_t number = ga_map_get(&operands->variable_numbers, key);
    return number < operands->variables.count ? operands->variables.items[number]
                                              : (struct ga_il_value){0};
}

void ga_operands_store(struct ga_operands *operands, uint64_t key,
                       const struct ga_il_value *value) {
    bool is_telling = value->form == GA_OPERAND_ADDRESS || value->form == GA_OPERAND_NEW;
    if (value->count == 0 && !is_telling)
        return;
    uint32_t number = ga_map_number(&operands->variable_numbers, key);
    if (number >= operands->variables.count &&
        (number > operands->variables.count ||
         !ga_array_push(&operands->variables, (struct ga_il_value){0}))) {
        operands->failed = true;
        return;
    }
    struct ga_il_value *variable = &operands->variables.items[number];
    ga_il_value_join(variable, value, GA_REACH_SAME);
    variable->form = is_telling ? value->form : GA_OPERAND_VALUE;
}

/* Stacks that meet are as deep as each other, but for what lies below, so their tops are aligned.
 */
static void merge(struct ga_il_value *into, size_t depth, const struct ga_il_value *other,
                  size_t other_depth) {
    while (depth > 0 && other_depth > 0) {
        struct ga_il_value *value = &into[--depth];
        ga_il_value_join(value, &other[--other_depth], GA_REACH_SAME);
        if (value->form != other[other_depth].form)
            value->form = GA_OPERAND_VALUE;
        if (value->local != other[other_depth].local)
            value->local = 0;
    }
}

/* A saved stack follows a value whose `count` is its depth. */
void ga_operands_branch(struct ga_operands *operands, uint32_t target) {
    size_t start = ga_map_get(&operands->branches, target);
    if (start != GA_NONE) {
        struct ga_il_value *saved = &operands->saved.items[start];
        merge(saved + 1, saved->count, operands->stack, operands->depth);
        return;
    }
    start = operands->saved.count;
    if (operands->depth == 0 || start > MOST_SAVED)
        return;
    if (!ga_array_reserve(&operands->saved, start + 1 + operands->depth) ||
        !ga_map_put(&operands->branches, target, (uint32_t)start)) {
        operands->failed = true;
        return;
    }
    struct ga_il_value *saved = &operands->saved.items[start];
    *saved = (struct ga_il_value){.count = (uint8_t)operands->depth};
    memcpy(saved + 1, operands->stack, operands->depth * sizeof *saved);
    operands->saved.count += 1 + operands->depth;
}

void ga_operands_arrive(struct ga_operands *operands, uint32_t offset) {
    uint32_t start = ga_map_get(&operands->branches, offset);
    const struct ga_il_value *saved = start == GA_NONE ? NULL : &operands->saved.items[start];
    if (operands->is_cut_off)
        operands->depth = saved != NULL ? saved->count : 0;
    if (saved != NULL && operands->is_cut_off)
        memcpy(operands->stack, saved + 1, operands->depth * sizeof *saved);
    else if (saved != NULL)
        merge(operands->stack, operands->depth, saved + 1, saved->count);
    operands->is_cut_off = false;
}

void ga_operands_free(struct ga_operands *operands) {
    ga_operands_reset(operands);
    ga_array_free(&operands->variables);
    ga_array_free(&operands->saved);
}
