#include "rules/expected_growth.h"

#include "base/text.h"

enum ga_expected_growth ga_expected_growth_of(const char *holder) {
    static const struct {
        const char *start;
        enum ga_expected_growth kind;
    } known[] = {
        {"Xunit.", GA_EXPECTED_TEST_RUNNER},
        {"NUnit.", GA_EXPECTED_TEST_RUNNER},
        {"TUnit.", GA_EXPECTED_TEST_RUNNER},
        {"Microsoft.Testing.", GA_EXPECTED_TEST_RUNNER},
        {"Microsoft.TestPlatform.", GA_EXPECTED_TEST_RUNNER},
        {"Microsoft.VisualStudio.TestPlatform.", GA_EXPECTED_TEST_RUNNER},
        {"System.Buffers.ArrayPool<", GA_EXPECTED_POOL},
        {"System.Buffers.SharedArrayPool<", GA_EXPECTED_POOL},
    };
    /* A longer name says that it leads to something else, such as the user's listeners. */
    if (strcmp(holder, "System.Diagnostics.Tracing.NativeRuntimeEventSource.Log") == 0)
        return GA_EXPECTED_TRACING;
    for (size_t i = 0; i < GA_COUNT_OF(known); i++) {
        if (ga_starts_with(holder, known[i].start))
            return known[i].kind;
    }
    return GA_EXPECTED_NONE;
}

bool ga_expected_growth_is_test_host(const char *command) {
    return command != NULL && ga_starts_with(command, "testhost");
}
