/* Dumps of random heaps against the same rows put in through libsqlite3 one by one, with the
 * summaries worked out in SQL. */
#include "store/schema.h"
#include "support/dump_fixture.h"

static sqlite3_stmt *prepare(sqlite3 *database, const char *sql) {
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(database, sql, -1, &statement, NULL) != SQLITE_OK)
        ga_test_fail(__FILE__, __LINE__, sqlite3_errmsg(database));
    return statement;
}

/* Binds the numbers after a text, if there is one. */
static void insert(sqlite3_stmt *statement, const char *text, const uint64_t *numbers, int count) {
    if (text != NULL)
        sqlite3_bind_text(statement, 1, text, -1, SQLITE_STATIC);
    for (int i = 0; i < count; i++)
        sqlite3_bind_int64(statement, i + 1 + (text != NULL), (int64_t)numbers[i]);
    require(sqlite3_step(statement) == SQLITE_DONE);
    sqlite3_reset(statement);
}

/* An id from the heap's: GA_NONE wraps around to 0. */
#define ID "nullif((? + 1) & 0xFFFFFFFF, 0)"

static void insert_objects(sqlite3 *oracle, const struct ga_heap *heap,
                           const struct ga_analysis *analysis) {
    sqlite3_stmt *statement = prepare(
        oracle, "INSERT INTO objects(id, address, type_id, size, gen, gen_before, space, live,"
                " parent_id, dominator_id, retained, finding_id, group_id) VALUES(" ID ", ?, " ID
                ", ?, nullif(?, 3), nullif(?, 3), ?, ?, " ID ", " ID ", ?, " ID ", " ID ")");
    for (ga_object_id id = 0; id < heap->object_count; id++) {
        uint64_t row[] = {id,
                          ga_heap_address(heap, id),
                          ga_heap_type(heap, id),
                          ga_heap_size(heap, id),
                          heap->age[id].gen,
                          heap->age[id].gen_before,
                          heap->age[id].space,
                          ga_paths_is_live(&analysis->paths, id),
                          analysis->paths.parent[id],
                          analysis->dominators.dominator[id],
                          ga_sizes_get(&analysis->dominators.retained, id),
                          ga_ids_get(&analysis->finding_of, id),
                          ga_ids_get(&analysis->groups.of_object, id)};
        insert(statement, NULL, row, GA_COUNT_OF(row));
    }
    sqlite3_finalize(statement);
}

static void insert_refs(sqlite3 *oracle, const struct ga_heap *heap) {
    sqlite3_stmt *statement = prepare(oracle, "INSERT INTO refs VALUES(" ID ", ?, " ID ", " ID ")");
    for (ga_ref_id ref = 0; ref < heap->ref_count; ref++) {
        ga_object_id source = ga_test_ref_source(heap, ref);
        uint64_t row[] = {source, ref - heap->first_ref[source], heap->ref_target[ref],
                          ga_heap_field(heap, ref)};
        insert(statement, NULL, row, GA_COUNT_OF(row));
    }
    sqlite3_finalize(statement);
}

static void insert_names(sqlite3 *oracle, const struct ga_heap *heap) {
    sqlite3_stmt *type = prepare(oracle, "INSERT INTO types(name) VALUES(?)");
    sqlite3_stmt *field = prepare(oracle, "INSERT INTO fields(name, type_id) VALUES(?, " ID ")");
    sqlite3_stmt *method = prepare(oracle, "INSERT INTO methods(name) VALUES(?)");
    sqlite3_stmt *call =
        prepare(oracle, "INSERT INTO delegates SELECT " ID ", max(id) FROM methods");
    for (size_t i = 0; i < heap->types.count; i++)
        insert(type, heap->types.items[i].name, NULL, 0);
    for (size_t i = 0; i < heap->fields.count; i++)
        insert(field, heap->fields.items[i].name, &(uint64_t){heap->fields.items[i].owner}, 1);
    for (size_t i = 0; i < heap->calls.count; i++) {
        insert(method, heap->calls.items[i].method, NULL, 0);
        insert(call, NULL, &(uint64_t){heap->calls.items[i].object}, 1);
    }
    sqlite3_finalize(type);
    sqlite3_finalize(field);
    sqlite3_finalize(method);
    sqlite3_finalize(call);
}

static const char summaries[] =
    "INSERT INTO cross_gen_edges SELECT src_id, dst_id, field_id FROM refs"
    " JOIN objects s ON s.id = src_id JOIN objects d ON d.id = dst_id"
    " WHERE s.gen_before > d.gen_before ORDER BY src_id, slot;"

    "INSERT INTO cross_gen_fields SELECT src_type, owner, field, dst_type, src_gen, dst_gen,"
    " sum(refs), count(*), sum(size) FROM (SELECT st.name AS src_type, field_id, o.name AS owner,"
    "  f.name AS field, dt.name AS dst_type, s.gen_before AS src_gen, d.gen_before AS dst_gen,"
    "  count(*) AS refs, d.size AS size FROM cross_gen_edges"
    "  JOIN objects s ON s.id = src_id JOIN types st ON st.id = s.type_id"
    "  JOIN objects d ON d.id = dst_id JOIN types dt ON dt.id = d.type_id"
    "  LEFT JOIN fields f ON f.id = field_id LEFT JOIN types o ON o.id = f.type_id"
    "  GROUP BY src_type, field_id, src_gen, dst_id)"
    " GROUP BY src_type, field_id, dst_type, src_gen, dst_gen;"

    "WITH RECURSIVE above(id, type_id, at) AS (SELECT id, type_id, dominator_id FROM objects"
    "  UNION ALL SELECT a.id, a.type_id, o.dominator_id FROM above a JOIN objects o ON o.id = at"
    "  WHERE o.type_id != a.type_id)"
    " INSERT INTO type_stats SELECT name, gen, space, count(*), sum(size),"
    " sum(retained * (objects.id IN (SELECT id FROM above WHERE at IS NULL))), sum(live),"
    " sum(live * size), type_id FROM objects JOIN types ON types.id = type_id"
    " GROUP BY type_id, gen, space";

static sqlite3 *write_oracle(const struct ga_heap *heap, const struct ga_analysis *analysis) {
    sqlite3 *oracle = ga_database_open(":memory:");
    ga_database_execute(oracle, "BEGIN");
    for (const char *const *statement = ga_dump_schema; *statement != NULL; statement++)
        ga_database_execute(oracle, *statement);
    insert_objects(oracle, heap, analysis);
    insert_refs(oracle, heap);
    insert_names(oracle, heap);
    ga_database_execute(oracle, summaries);
    ga_database_execute(oracle, "COMMIT");
    return oracle;
}

static void assert_same(sqlite3 *dump, sqlite3 *oracle) {
    static const char *const queries[] = {
        "SELECT * FROM objects",
        "SELECT * FROM refs",
        "SELECT type_id, id FROM objects INDEXED BY objects_by_type WHERE type_id > 0",
        "SELECT dst_id, src_id, slot FROM refs INDEXED BY refs_by_dst WHERE dst_id > 0",
        "SELECT object_id, name FROM delegates JOIN methods ON id = method_id ORDER BY 1",
        "SELECT * FROM cross_gen_edges",
        "SELECT * FROM cross_gen_refs ORDER BY 1, 5, 4",
        "SELECT * FROM cross_gen_fields ORDER BY 1, 2, 3, 4, 5, 6, 7, 8, 9",
        "SELECT * FROM type_stats ORDER BY 1, 2, 3",
    };
    assert_intact(dump);
    for (size_t i = 0; i < GA_COUNT_OF(queries); i++) {
        struct ga_text expected = {0};
        ga_database_print(oracle, queries[i], &expected);
        assert_rows(dump, queries[i], ga_text_string(&expected));
        ga_text_free(&expected);
    }
}

static void compare_and_free(struct ga_dump_fixture *fixture) {
    struct ga_error error;
    assert_ok(ga_dump_fixture_write(fixture, &error), error);
    assert_int_equal(ga_scratch_count(&fixture->scratch), 1);
    sqlite3 *dump = ga_database_open(fixture->scratch.path);
    sqlite3 *oracle = write_oracle(&fixture->builder.heap, &fixture->analysis);
    assert_same(dump, oracle);

    static const char changes[] =
        "DELETE FROM refs WHERE src_id % 3 = 0; DELETE FROM objects WHERE id % 5 = 0;"
        "UPDATE objects SET type_id = 1, size = size << 20 WHERE id % 7 = 0;"
        "INSERT INTO refs SELECT id, -1, id, NULL FROM objects;"
        "CREATE INDEX by_size ON objects(size)";
    ga_database_execute(dump, changes);
    ga_database_execute(oracle, changes);
    assert_same(dump, oracle);
    sqlite3_close(dump);
    sqlite3_close(oracle);
    ga_dump_fixture_free(fixture);
}

static void compare_random_heap(struct ga_random *random, uint32_t object_count) {
    struct ga_dump_fixture fixture = {0};
    struct ga_heap *heap = ga_random_heap(&fixture.builder, random, object_count);
    for (ga_object_id object = 0; object < object_count; object++) {
        if (ga_random_below(random, 40) == 0)
            heap->age[object].gen_before = GA_GEN_UNKNOWN;
        if (ga_random_below(random, 40) == 0)
            heap->age[object].gen = GA_GEN_UNKNOWN;
    }
    ga_dump_fixture_prepare(&fixture);
    struct ga_chain_node group = {.parent = GA_NONE, .type = "root", .holder = "root"};
    struct ga_group_example example = {.type = GA_NONE, .object = GA_NONE};
    while (fixture.analysis.groups.tree.count < 299)
        assert_true(ga_array_push(&fixture.analysis.groups.tree, group) &&
                    ga_array_push(&fixture.analysis.groups.examples, example));
    for (ga_object_id object = 0; object < object_count; object++) {
        ga_ids_set(&fixture.analysis.finding_of, object, ga_random_below(random, 3) - 1);
        ga_ids_set(&fixture.analysis.groups.of_object, object,
                   ga_random_below(random, fixture.analysis.groups.tree.count + 1) - 1);
    }
    compare_and_free(&fixture);
}

static void random_heaps_match_and_can_be_changed(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(340);
    for (uint32_t count = 0; count < 3000; count += 1 + count / 4)
        compare_random_heap(&random, count);
    compare_random_heap(&random, 40000);
}

/* The sort by target cannot hold all the references to such a target at once. */
static void many_references_to_few_objects_match(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(50);
    struct ga_dump_fixture fixture = {0};
    struct ga_builder *b = &fixture.builder;
    for (int i = 0; i < 6; i++)
        ga_build_object(b, "Row[]", 24, i % 3, 2, false);
    for (int i = 0; i < 5000; i++)
        ga_build_ref(b, ga_random_below(&random, 6), "[]", i % 2 ? 3 : ga_random_below(&random, 6));
    ga_build_finish(b);
    ga_dump_fixture_prepare(&fixture);
    compare_and_free(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_heaps_match_and_can_be_changed),
        cmocka_unit_test(many_references_to_few_objects_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
