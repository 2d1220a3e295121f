/* A built heap and its analysis, for tests of the findings. */
#ifndef GA_SUPPORT_ANALYZED_H
#define GA_SUPPORT_ANALYZED_H

#include "analysis/analysis.h"
#include "base/text.h"
#include "support/heap_builder.h"
#include "support/test.h"

struct ga_analyzed {
    struct ga_builder builder;
    struct ga_analysis analysis;
    struct ga_text text;
};

/* For cmocka: the state is a zeroed struct ga_analyzed. */
int ga_analyzed_setup(void **state);
int ga_analyzed_teardown(void **state);
#define ga_analyzed_test(name)                                                                     \
    cmocka_unit_test_setup_teardown(name, ga_analyzed_setup, ga_analyzed_teardown)

/* Finishes the builder, unless that is done, and analyses its heap. Returns the first finding, or
 * NULL with none. */
const struct ga_finding *ga_analyzed_run(struct ga_analyzed *test);

/* Leaves it zeroed, ready for another heap. */
void ga_analyzed_free(struct ga_analyzed *test);

/* Builds a path down from `from`, or from nothing if that is GA_NONE, and returns its last object.
 * Its words alternate between a field and a type, which "*" in front makes young:
 * "_items | System.Object[] | [] | *Shop.Row". With no `from`, a type comes first. Each object has
 * 32 bytes. */
ga_object_id ga_analyzed_path(struct ga_analyzed *test, ga_object_id from, const char *path);

/* A new old object that the static Shop.App.Root holds. */
ga_object_id ga_analyzed_rooted(struct ga_analyzed *test, const char *type);

/* The demo's leak: Shop.Owner.leak, on the stack of Shop.App.Main, holds a list of 1,001 young
 * nodes, all but the last with an array of 1,024 bytes. */
void ga_analyzed_leak_list(struct ga_analyzed *test);

/* These two are valid until the next call of either.
 * One line for each: "held Shop.A._x + Shop.B._y: 64 in 2\n". */
const char *ga_analyzed_list(struct ga_analyzed *test, const ga_finding_list *findings);

/* One line for each step: "Shop.Node .Next x3", then " as FOLDED_FIELD", " calls METHOD",
 * " HOLDER", " CROSSES" and " INTERNAL" where they apply. */
const char *ga_analyzed_chain(struct ga_analyzed *test, const struct ga_finding *finding);

/* Analyses the heap, and compares its findings with a list as above. */
#define assert_findings(test, expected)                                                            \
    do {                                                                                           \
        ga_analyzed_run(test);                                                                     \
        assert_string_equal(ga_analyzed_list(test, &(test)->analysis.conclusions.findings),        \
                            expected);                                                             \
    } while (0)

#endif
