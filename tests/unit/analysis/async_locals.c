/* A finding below a thread's execution context is named after the AsyncLocal's field. */
#include "support/analyzed.h"

#define LOCAL "System.Threading.AsyncLocal<T>"
#define THREAD "held System.Threading.Thread.t_currentThread"

/* The last object of a path that starts at the running thread's context. */
static ga_object_id below_context(struct ga_analyzed *t, const char *path) {
    ga_object_id thread = ga_build_old(&t->builder, "System.Threading.Thread", 32);
    ga_build_root(&t->builder, GA_ROOT_THREAD_STATIC, "System.Threading.Thread.t_currentThread",
                  thread);
    ga_object_id context =
        ga_analyzed_path(t, thread, "_executionContext | System.Threading.ExecutionContext");
    return ga_analyzed_path(t, context, path);
}

static ga_object_id static_local(struct ga_analyzed *t, const char *owner, const char *field) {
    ga_object_id local = ga_build_old(&t->builder, LOCAL, 24);
    ga_build_static(&t->builder, owner, field, local);
    return local;
}

static void a_value_in_a_field_is_matched_with_its_key_by_name(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id map = below_context(t, "m_localValues | System.Map");
    ga_build_ref(&t->builder, map, "_key1", static_local(t, "Shop.Audit", "s_trail"));
    ga_build_ref(&t->builder, map, "_key2", static_local(t, "Shop.Audit", "s_user"));
    ga_analyzed_path(t, map, "_value1 | *Shop.Row");
    ga_analyzed_path(t, map, "_value2 | System.String");
    assert_findings(t, THREAD " -> Shop.Audit.s_trail: 32 in 1\n");
}

static void a_value_in_an_array_is_matched_with_the_key_before_it(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id pairs = below_context(t, "m_localValues | System.Map | _pairs | System.Pair[]");
    ga_object_id tracer = ga_analyzed_rooted(t, "Shop.Tracer");
    ga_build_ref(&t->builder, pairs, "key", static_local(t, "Shop.Audit", "s_user"));
    ga_analyzed_path(t, pairs, "value | System.String");
    ga_build_ref(&t->builder, pairs, "key", ga_analyzed_path(t, tracer, "_spans | " LOCAL));
    ga_analyzed_path(t, pairs, "value | *System.Byte[]");
    ga_build_ref(&t->builder, pairs, "key", static_local(t, "Shop.Audit", "s_trail"));
    assert_findings(t, THREAD " -> Shop.Tracer._spans: 32 in 1\n");
}

static void in_librarys_local(struct ga_analyzed *t, const char *path) {
    ga_object_id map = below_context(t, "m_localValues | System.Map");
    ga_build_ref(&t->builder, map, "_item0.key", static_local(t, "System.Activity", "s_current"));
    ga_analyzed_path(t, map, path);
}

static void a_librarys_local_is_named_only_with_nothing_of_the_users(void **state) {
    struct ga_analyzed *t = *state;
    in_librarys_local(t, "_item0.value | *System.Activity | _tag | *Shop.Row");
    assert_findings(t, THREAD " -> Shop.Row: 64 in 2\n");
    ga_analyzed_free(t);
    in_librarys_local(t, "_item0.value | *System.Activity");
    assert_findings(t, THREAD " -> System.Activity.s_current: 32 in 1\n");
}

static void a_local_that_no_field_holds_leaves_the_users_type(void **state) {
    struct ga_analyzed *t = *state;
    ga_object_id map = below_context(t, "m_localValues | System.Map");
    ga_analyzed_path(t, map, "_key1 | " LOCAL);
    ga_analyzed_path(t, map, "_value1 | *Shop.Row");
    assert_findings(t, THREAD " -> Shop.Row: 32 in 1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(a_value_in_a_field_is_matched_with_its_key_by_name),
        ga_analyzed_test(a_value_in_an_array_is_matched_with_the_key_before_it),
        ga_analyzed_test(a_librarys_local_is_named_only_with_nothing_of_the_users),
        ga_analyzed_test(a_local_that_no_field_holds_leaves_the_users_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
