#include "sampling/chance.h"

#define FADE_US 10e6

/* SplitMix64. */
double ga_chance_draw(_Atomic uint64_t *state) {
    uint64_t value = atomic_fetch_add_explicit(state, 0x9E3779B97F4A7C15U, memory_order_relaxed);
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return (double)((value ^ value >> 31) >> 11) * 0x1p-53;
}

/* 1 - (1 - 1/mean)^size by squaring, since the hook does without libm. */
double ga_chance_of_size(uint64_t size, uint64_t mean) {
    double missed = 1;
    double factor = 1 - 1 / (double)mean;
    for (; size > 0; size /= 2) {
        missed *= size % 2 ? factor : 1;
        factor *= factor;
    }
    return 1 - missed;
}

double ga_limiter_chance(struct ga_limiter *limiter, uint64_t now_us) {
    uint64_t last_us = atomic_exchange(&limiter->last_us, now_us);
    double elapsed = now_us > last_us ? (double)(now_us - last_us) : 0;
    double recent = limiter->recent / (1 + elapsed / FADE_US) + 1;
    limiter->recent = recent;
    return recent > limiter->burst ? limiter->burst / recent : 1;
}
