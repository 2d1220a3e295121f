/* What every unit test includes. */
#ifndef GA_SUPPORT_TEST_H
#define GA_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Fails the test unless the condition holds. Unlike cmocka's own assertions, it lets the static
 * analyzer see that the code after it is not reached. */
#define require(condition) ga_test_assert_ok(!!(condition), #condition, __FILE__, __LINE__)

/* Fails the test with the error's text unless the call succeeds. */
#define assert_ok(call, error) ga_test_assert_ok(call, (error).text, __FILE__, __LINE__)
#define assert_contains(text, part) ga_test_assert_contains(text, part, __FILE__, __LINE__)

void ga_test_fail(const char *file, int line, const char *message) __attribute__((noreturn));
void ga_test_assert_contains(const char *text, const char *part, const char *file, int line);

static inline void ga_test_assert_ok(int ok, const char *message, const char *file, int line) {
    if (!ok)
        ga_test_fail(file, line, message);
}

/* A seeded source of random numbers. The seed is printed, and GA_TEST_SEED replaces it. */
struct ga_random {
    uint64_t state;
};

struct ga_random ga_random_seed(uint64_t seed);
uint64_t ga_random_next(struct ga_random *random);
uint32_t ga_random_below(struct ga_random *random, uint32_t limit);

#endif
