/* The arithmetic of sampling. Whatever is kept with a chance p counts 1/p times, and p never
 * depends on what comes later, so sums have no bias. */
#ifndef GA_SAMPLING_CHANCE_H
#define GA_SAMPLING_CHANCE_H

#include <stdatomic.h>
#include <stdint.h>

/* Evenly in [0, 1). Threads may share a state. */
double ga_chance_draw(_Atomic uint64_t *state);

/* The chance that an object of this size is sampled, if each byte is with a chance of 1/mean. */
double ga_chance_of_size(uint64_t size, uint64_t mean);

/* Keeps all of a burst of up to `burst` events, and in the long run a tenth of that each second.
 * Threads that race on one may miscount, which changes chances but not their fairness. */
struct ga_limiter {
    double burst;
    _Atomic double recent; /* events, which fade over ten seconds */
    _Atomic uint64_t last_us;
};

/* Counts an event, and gives the chance with which to keep it. */
double ga_limiter_chance(struct ga_limiter *limiter, uint64_t now_us);

/* Chooses `most` out of `count` items, or all if there are no more, each with the same chance. */
struct ga_choice {
    uint64_t count;
    uint64_t most;
    uint64_t position;
};

/* `turn` starts at a random number, and goes up by one each time. An item is then chosen at fairly
 * regular turns, but with no period that a program could keep step with. */
struct ga_choice ga_choice_start(uint64_t count, uint64_t most, uint64_t turn);

/* For each item in turn: how many it counts for, which is 0 unless it is chosen. */
double ga_choice_next(struct ga_choice *choice);

#endif
