/* A holder that covers collections of several types is named once for each. */
#include "support/analyzed.h"

#define GENERIC "System.Collections.Generic."
#define LIST GENERIC "List<Shop.Row>"
#define QUEUE GENERIC "Queue<Shop.Row>"
#define TABLE "System.Collections.Hashtable"
#define SERVICES GENERIC "Dictionary<System.String, System.Object>"
#define ROW " | _items | Shop.Row[] | [] | *Shop.Row"
#define TEXT " | _buckets | System.Object[] | [] | *System.String | next | *System.String"

static ga_object_id add_services(struct ga_analyzed *t, const char *name) {
    ga_object_id services = ga_analyzed_path(t, GA_NONE, SERVICES);
    ga_build_static(&t->builder, "Shop.App", name, services);
    return ga_analyzed_path(t, services, "_entries | " SERVICES "+Entry[]");
}

static void each_collection_in_a_container_is_named(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id entries = add_services(t, "Services");
    ga_analyzed_path(t, entries,
                     "value | " LIST ROW " | _name | *System.String | next | *System.String");
    ga_analyzed_path(t, entries, "value | " QUEUE ROW " | _name | *System.String");
    ga_analyzed_path(t, add_services(t, "Other"), "value | " LIST ROW);
    assert_findings(t, "held Shop.App.Services as " LIST ": 96 in 3\n"
                       "held Shop.App.Services as " QUEUE ": 64 in 2\n"
                       "held Shop.App.Other: 32 in 1\n");
    assert_string_equal(t->analysis.conclusions.findings.items[0].pattern, "growing-collection");
}

static ga_object_id add_variables(struct ga_analyzed *t) {
    return ga_analyzed_path(t, ga_analyzed_rooted(t, "Shop.Scope"), "_all | Shop.Variable[]");
}

static void each_collection_of_a_field_is_named(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id variables = add_variables(t);
    ga_analyzed_path(t, variables, "[] | Shop.Variable | _value | " LIST ROW);
    ga_analyzed_path(t, variables, "[] | Shop.Variable | _value | " TABLE TEXT);
    assert_findings(t, "held Shop.Variable._value as " TABLE ": 64 in 2\n"
                       "held Shop.Variable._value as " LIST ": 32 in 1\n");
    assert_contains(ga_analyzed_chain(t, t->analysis.conclusions.findings.items),
                    "Shop.Variable ._value HOLDER");
}

static void two_ways_to_fill_one_interface_are_one_holder(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id variables = add_variables(t);
    ga_analyzed_path(t, variables, "[] | Shop.Variable | _rows | " LIST ROW);
    ga_analyzed_path(t, variables, "[] | Shop.Variable | _rows | " QUEUE ROW);
    assert_findings(t, "held Shop.Variable._rows: 64 in 2\n");
}

static void young_collections_are_only_the_contents(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id entries = add_services(t, "Parsed");
    ga_analyzed_path(t, entries, "value | *" LIST);
    ga_analyzed_path(t, entries, "value | *" TABLE);
    assert_findings(t, "held Shop.App.Parsed: 64 in 2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(each_collection_in_a_container_is_named),
        ga_analyzed_test(each_collection_of_a_field_is_named),
        ga_analyzed_test(two_ways_to_fill_one_interface_are_one_holder),
        ga_analyzed_test(young_collections_are_only_the_contents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
