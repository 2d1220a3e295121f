#include "support/test.h"

#include <inttypes.h>

void ga_test_fail(const char *file, int line, const char *message) {
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void ga_test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (text == NULL || strstr(text, part) == NULL) {
        print_error("expected \"%s\" in:\n", part);
        ga_test_fail(file, line, text ? text : "(null)");
    }
}

struct ga_random ga_random_seed(uint64_t seed) {
    const char *chosen = getenv("GA_TEST_SEED");
    if (chosen != NULL)
        seed = strtoull(chosen, NULL, 0);
    print_message("seed %" PRIu64 "\n", seed);
    return (struct ga_random){seed};
}

/* SplitMix64. */
uint64_t ga_random_next(struct ga_random *random) {
    uint64_t value = random->state += 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

uint32_t ga_random_below(struct ga_random *random, uint32_t limit) {
    return (uint32_t)((ga_random_next(random) >> 32) * limit >> 32);
}
