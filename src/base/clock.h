#ifndef GA_BASE_CLOCK_H
#define GA_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t ga_clock_read_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

/* Monotonic. */
static inline uint64_t ga_clock_us(void) {
    return ga_clock_read_us(CLOCK_MONOTONIC);
}

static inline struct timespec ga_clock_timespec(uint64_t microseconds) {
    return (struct timespec){(time_t)(microseconds / 1000000),
                             (long)(microseconds % 1000000) * 1000};
}

#endif
