/* Arithmetic on sizes and counts. */
#ifndef GA_BASE_NUMBERS_H
#define GA_BASE_NUMBERS_H

#include <stdint.h>

static inline uint64_t ga_least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* By how much `a` exceeds `b`; 0 if it does not. */
static inline uint64_t ga_excess(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

#endif
