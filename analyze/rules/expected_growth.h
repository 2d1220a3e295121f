/* Holders that grow by design, and are no leak for that. */
#ifndef GA_RULES_EXPECTED_GROWTH_H
#define GA_RULES_EXPECTED_GROWTH_H

#include <stdbool.h>

enum ga_expected_growth {
    GA_EXPECTED_NONE,
    GA_EXPECTED_TEST_RUNNER, /* it keeps a record of each test */
    GA_EXPECTED_TRACING,     /* the runtime describes its events there, once a session listens */
    GA_EXPECTED_POOL,        /* the runtime limits and trims it */
};

/* Of a field, or of a root that is named after a type. */
enum ga_expected_growth ga_expected_growth_of(const char *holder);

/* Whether a program, which may be NULL, is the one that `dotnet test` runs tests in. */
bool ga_expected_growth_is_test_host(const char *command);

#endif
