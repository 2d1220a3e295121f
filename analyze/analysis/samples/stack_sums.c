#include "analysis/samples/stack_sums.h"

#include <string.h>

static int compare_texts(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static int compare_apart_from_stack(const struct ga_stack_sum *a, const struct ga_stack_sum *b,
                                    unsigned keys) {
    const char *left[] = {a->method, a->sum.thread, a->sum.label, a->sum.detail, a->sum.note};
    const char *right[] = {b->method, b->sum.thread, b->sum.label, b->sum.detail, b->sum.note};
    for (size_t i = 0; i < GA_COUNT_OF(left); i++) {
        int order = compare_texts(left[i], right[i]);
        if (order != 0)
            return order;
    }
    return keys & GA_BY_AGE ? GA_ORDER(a->sum.age, b->sum.age) : 0;
}

static int compare_keys(const void *left, const void *right, void *keys) {
    const struct ga_stack_sum *a = left;
    const struct ga_stack_sum *b = right;
    int order = compare_apart_from_stack(a, b, *(const unsigned *)keys);
    return order != 0 ? order : GA_ORDER(a->sum.stack, b->sum.stack);
}

static int compare_values(const void *left, const void *right, void *keys) {
    int order = GA_ORDER(((const struct ga_stack_sum *)right)->sum.value,
                         ((const struct ga_stack_sum *)left)->sum.value);
    return order != 0 ? order : compare_keys(left, right, keys);
}

static void merge_neighbours(ga_stack_sums *sums, unsigned keys) {
    size_t kept = 0;
    uint64_t heaviest = 0;
    for (size_t i = 0; i < sums->count; i++) {
        struct ga_stack_sum next = sums->items[i];
        struct ga_stack_sum *last = &sums->items[kept > 0 ? kept - 1 : 0];
        if (kept == 0 || compare_apart_from_stack(last, &next, keys) != 0 ||
            ((keys & GA_BY_STACK) && last->sum.stack != next.sum.stack)) {
            sums->items[kept++] = next;
            heaviest = next.sum.value;
            continue;
        }
        ga_sample_add(&last->sum, &next.sum);
        last->least_age = next.least_age < last->least_age ? next.least_age : last->least_age;
        if (next.sum.value > heaviest) {
            heaviest = next.sum.value;
            last->sum.stack = next.sum.stack;
        }
    }
    sums->count = kept;
}

bool ga_stack_sums_make(const struct ga_profile *profile, const ga_sample_list *samples,
                        unsigned keys, ga_stack_sums *sums) {
    if (samples->count == 0)
        return true;
    if (!ga_array_reserve(sums, samples->count))
        return false;
    for (size_t i = 0; i < samples->count; i++) {
        struct ga_profile_sample sample = samples->items[i];
        sample.thread = keys & GA_BY_THREAD ? sample.thread : NULL;
        sample.label = keys & GA_BY_LABEL ? sample.label : NULL;
        sample.detail = keys & GA_BY_DETAIL ? sample.detail : NULL;
        sample.note = keys & GA_BY_DETAIL ? sample.note : NULL;
        sums->items[sums->count++] =
            (struct ga_stack_sum){sample, ga_profile_method(profile, sample.stack), sample.age};
    }
    qsort_r(sums->items, sums->count, sizeof *sums->items, compare_keys, &keys);
    /* Which stack of a method is the heaviest shows only once each stack has been added up. */
    merge_neighbours(sums, keys | GA_BY_STACK);
    merge_neighbours(sums, keys);
    qsort_r(sums->items, sums->count, sizeof *sums->items, compare_values, &keys);
    return true;
}
