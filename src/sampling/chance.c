#include "sampling/chance.h"

#define FADE_US 10e6

/* Its fraction, times 2 to the 64th. */
#define GOLDEN_RATIO 0x9E3779B97F4A7C15U

/* SplitMix64. */
double ga_chance_draw(_Atomic uint64_t *state) {
    uint64_t value = atomic_fetch_add_explicit(state, GOLDEN_RATIO, memory_order_relaxed);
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

struct ga_choice ga_choice_start(uint64_t count, uint64_t most, uint64_t turn) {
    return (struct ga_choice){count, most < count ? most : count,
                              (turn * GOLDEN_RATIO >> 32) * count >> 32};
}

/* At even steps through the items, so that the weights add up to the count exactly. */
double ga_choice_next(struct ga_choice *choice) {
    choice->position += choice->most;
    if (choice->position < choice->count)
        return 0;
    choice->position -= choice->count;
    return (double)choice->count / (double)choice->most;
}
