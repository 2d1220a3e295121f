/* `why`, `types`, `edges` and `sql`, and what every command makes of a damaged dump. */
#include "support/session.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define LIST "System.Collections.Generic.List<Shop.Row>"

/* Rows: three in a list, one in a field and one dead. */
static void save_shop(struct ga_session *s) {
    ga_object_id cart = ga_analyzed_rooted(&s->heap, "Shop.Cart");
    ga_object_id rows = ga_analyzed_path(&s->heap, cart, "_rows | " LIST " | _items | Shop.Row[]");
    for (int i = 0; i < 3; i++)
        ga_analyzed_path(&s->heap, rows, "[] | *Shop.Row");
    ga_analyzed_path(&s->heap, cart, "_last | *Shop.Row | Name | *System.String");
    ga_analyzed_path(&s->heap, GA_NONE, "Shop.Row");
    ga_session_save(s, "a.db");
}

static void why_groups_by_chain_and_counts_garbage_apart(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    assert_string_equal(ga_session_output(s, "why", "a.db", "row"),
                        "Shop.Row: 160 B in 5 objects.\n"
                        "\n"
                        "1. Shop.Cart._rows holds 96 B in 3 objects (60%)\n"
                        "\n"
                        "     static App.Root\n"
                        "     Cart\n"
                        "       ._rows                          <- the holder\n"
                        "     List<Row>\n"
                        "       []\n"
                        "     Row\n"
                        "\n"
                        "   If it holds too much: A collection keeps all that is added to it. "
                        "Remove each item when it is\n"
                        "   done with, or give the collection a limit.\n"
                        "\n"
                        "2. Shop.Cart._last holds 32 B in 1 object (20%)\n"
                        "\n"
                        "     static App.Root\n"
                        "     Cart\n"
                        "       ._last                          <- the holder\n"
                        "     Row\n"
                        "\n"
                        "   If it holds too much: Clear this field when the work is done, or keep "
                        "the data somewhere\n"
                        "   shorter-lived.\n"
                        "\n"
                        "Garbage, which no root reaches: 32 B in 1 object (20%).\n");
}

static void why_merges_chains_that_fold_alike(void **state) {
    struct ga_session *s = *state;
    ga_object_id queue =
        ga_analyzed_path(&s->heap, ga_analyzed_rooted(&s->heap, "Shop.Cart"),
                         "_queue | System.Collections.Concurrent.ConcurrentQueue<T>");
#define SEGMENT "System.Collections.Concurrent.ConcurrentQueueSegment<T>"
    ga_analyzed_path(&s->heap, queue,
                     "_head | " SEGMENT " | _slots | " SEGMENT "+Slot[] | Item | Shop.Row");
    ga_analyzed_path(&s->heap, queue,
                     "_tail | " SEGMENT " | _slots | " SEGMENT "+Slot[] | Item | Shop.Row");
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "why", "a.db", "Row"), "holds 64 B in 2 objects (100%)");
    assert_contains(ga_session_output(s, "why", "a.db", "Row", "--full"),
                    "2. Shop.Cart._queue holds 32 B in 1 object (50%)");
}

static void why_keeps_a_dictionarys_keys_and_values_apart(void **state) {
    struct ga_session *s = *state;
#define WORDS "System.Collections.Generic.Dictionary<System.String, System.String>"
    ga_object_id entries = ga_analyzed_path(&s->heap, ga_analyzed_rooted(&s->heap, WORDS),
                                            "_entries | " WORDS "+Entry[]");
    ga_analyzed_path(&s->heap, entries, "key | System.String");
    ga_analyzed_path(&s->heap, entries, "value | System.String");
    ga_session_save(s, "a.db");
    const char *text = ga_session_output(s, "why", "a.db", "string");
    assert_contains(text, "       [key]\n     String\n");
    assert_contains(text, "       [value]\n     String\n");
}

static void why_finds_every_object_by_its_address(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    ga_session_alter("a.db", "UPDATE objects SET address = 0xA000 + 64 * id");
    const char *const types[] = {"Shop.Cart", LIST,       "Shop.Row[]",    "Shop.Row", "Shop.Row",
                                 "Shop.Row",  "Shop.Row", "System.String", "Shop.Row"};
    for (unsigned i = 0; i < GA_COUNT_OF(types); i++) {
        unsigned address = 0xA000 + 64 * (i + 1);
        char typed[4][32];
        char expected[100];
        snprintf(typed[0], sizeof typed[0], "0x%x", address);
        snprintf(typed[1], sizeof typed[1], "%u", address + 31);
        snprintf(typed[2], sizeof typed[2], "%016X", address);
        snprintf(typed[3], sizeof typed[3], "0x%x", address + 32);
        snprintf(expected, sizeof expected, "%s at 0x%x: 32 B", types[i], address);
        for (int spelling = 0; spelling < 3; spelling++)
            assert_contains(ga_session_output(s, "why", "a.db", typed[spelling]), expected);
        assert_refused(s, 2, "no object in the dump is at", "why", "a.db", typed[3]);
    }
    assert_contains(ga_session_output(s, "why", "a.db", "0xa1c0"),
                    "retaining 64 B, held by Shop.Cart._last.\n");
    assert_contains(ga_session_output(s, "why", "a.db", "0xa240"), "It is garbage");
    assert_refused(s, 2, "no object in the dump is at", "why", "a.db", "0");
}

static void a_type_is_found_as_people_type_it(void **state) {
    struct ga_session *s = *state;
#define MAP "System.Collections.Generic.Dictionary<System.Int32, " LIST ">"
    static const char *const cases[][2] = {
        {"byte[]", "System.Byte[]"},
        {"BYTE[]", "System.Byte[]"},
        {"string", "System.String"},
        {"Other.String", "Other.String"},
        {"shop.row", "Shop.Row"},
        {"row[]", "Shop.Row[]"},
        {"Arrow", "Shop.Arrow"},
        {"dictionary", MAP},
        {"Dictionary`2", MAP},
        {"Dictionary<,>", MAP},
        {"Dictionary<int,List<Row>>", MAP},
        {"Dictionary<int, List>", MAP},
        {"entry[]", MAP "+Entry[]"},
        {"Dictionary.Entry[]", MAP "+Entry[]"},
        {"List<Row>", LIST},
        {"list<string>", "System.Collections.Generic.List<System.String>"},
        {"Task", "System.Threading.Tasks.Task"},
        {"Task<int>", "System.Threading.Tasks.Task<System.Int32>"},
        {"Load (closure)", "Shop.Cart.Load (closure)"},
        {"\xd1\x87\xd0\xb5\xd0\xba", "Shop.\xd0\xa7\xd0\xb5\xd0\xba"},
    };
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++)
        ga_build_old(&s->heap.builder, cases[i][1], 32);
    ga_session_save(s, "a.db");
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        char expected[200];
        snprintf(expected, sizeof expected, "\"type\": \"%s\",", cases[i][1]);
        assert_contains(ga_session_output(s, "why", "a.db", cases[i][0], "--json"), expected);
    }
    assert_refused(s, 2,
                   "'List' is ambiguous; name one of these:\n"
                   "      32 B  '" LIST "'\n"
                   "      32 B  'System.Collections.Generic.List<System.String>'\n",
                   "why", "a.db", "List");
    assert_refused(s, 2, "the nearest:\n      32 B  Shop.Arrow\n", "why", "a.db", "Arorw");
    assert_refused(s, 2, "the nearest:\n      32 B  'Shop.Cart.Load (closure)'\n", "why", "a.db",
                   "Cart");
    assert_refused(s, 2, "'genaware types --all' lists", "why", "a.db", "Zeppelin");
    assert_refused(s, 2, "no object in the dump has the type ''", "why", "a.db", "");
}

static void types_and_edges_are_tables(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    assert_string_equal(ga_session_output(s, "types", "a.db", "--sort", "retained"),
                        "Objects  Bytes  Retained  gen0   gen1  gen2  Type\n"
                        "      1   32 B     256 B     -      -  32 B  Shop.Cart\n"
                        "      5  160 B     160 B     -  128 B  32 B  Shop.Row\n"
                        "      1   32 B     160 B     -      -  32 B  " LIST "\n"
                        "      1   32 B     128 B     -      -  32 B  Shop.Row[]\n"
                        "      1   32 B      32 B     -   32 B     -  System.String\n"
                        "\n"
                        "The heap has 288 B in 9 objects of 5 types.\n"
                        "32 B of it is garbage that a later collection will free.\n");
    assert_refused(s, 2, "'size' is not one of bytes, objects, retained", "types", "a.db",
                   "--sort=size");
    assert_contains(ga_session_output(s, "edges", "a.db"),
                    "Refs  Bytes  Gen     Field -> target\n"
                    "   3   96 B  2 -> 0  Shop.Row[] -> Row\n"
                    "   1   32 B  2 -> 0  Shop.Cart._last -> Row\n"
                    "\n"
                    "4 references in 2 fields.");
}

static void sql_prints_every_kind_of_value(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    const char *sql = "SELECT -1 AS a, 0.1 AS a, NULL AS n, x'00ff' AS b,"
                      " CAST(x'41ff001b' AS TEXT) AS t, '=1,\"' AS f; -- and\n"
                      "SELECT 1e999 AS i, '' AS e; SELECT 1 AS none WHERE 0";
    assert_string_equal(ga_session_output(s, "sql", "a.db", sql),
                        " a    a     n  b        t              f\n"
                        "-1  0.1  NULL  x'00ff'  A\\xff\\x00\\x1b  =1,\"\n"
                        "\n"
                        "    i  e\n"
                        "1e999\n"
                        "\n"
                        "none\n");
    assert_string_equal(ga_session_output(s, "sql", "a.db", sql, "--csv"),
                        "a,a,n,b,t,f\n"
                        "-1,0.1,,00ff,A\\xff\\x00\\x1b,\"'=1,\"\"\"\n"
                        "\n"
                        "i,e\n"
                        "1e999,\"\"\n"
                        "\n"
                        "none\n");
    assert_string_equal(ga_session_output(s, "sql", "a.db", sql, "--json"),
                        "[\n"
                        "  {\"a\": -1, \"a:2\": 0.1, \"n\": null, \"b\": \"00ff\", "
                        "\"t\": \"A\\ufffd\\u0000\\u001b\", \"f\": \"=1,\\\"\"},\n"
                        "  {\"i\": 1e999, \"e\": \"\"}\n"
                        "]\n");
    assert_string_equal(ga_session_output(s, "sql", "a.db", "SELECT 1 WHERE 0", "--json"), "[]\n");
}

static void sql_only_reads(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    static const char *const refused[] = {
        "DELETE FROM objects",          "SELECT 1; DROP TABLE refs",  "CREATE TEMP TABLE t(a)",
        "ATTACH 'b.db' AS b",           "VACUUM INTO 'b.db'",         "VACUUM",
        "SELECT load_extension('./b')", "PRAGMA user_version = 7",    "PRAGMA query_only = 0",
        "PRAGMA journal_mode = WAL",    "PRAGMA writable_schema = 1", "ANALYZE",
    };
    for (size_t i = 0; i < GA_COUNT_OF(refused); i++) {
        assert_refused(s, 2, "sql only reads", "sql", "a.db", refused[i]);
        assert_string_equal(ga_text_string(&s->out), "");
    }
    assert_int_equal(ga_scratch_count(&s->scratch), 1);
    const char *inspections = "PRAGMA integrity_check; PRAGMA user_version;"
                              "SELECT count(*) n FROM pragma_table_info('warnings')";
    assert_string_equal(ga_session_output(s, "sql", "a.db", "--csv", inspections),
                        "integrity_check\nok\n\nuser_version\n1\n\nn\n2\n");
    assert_refused(s, 2, "no such table: object; the dump has objects, ", "sql", "a.db",
                   "SELECT * FROM object");
    assert_refused(s, 2, "the query is empty", "sql", "a.db", " ; ");
}

static void rows_that_would_never_end_are_refused(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    ga_session_alter("a.db", "UPDATE chain_groups SET parent_id = id");
    assert_refused(s, 3, "damaged: a chain does not end at a root", "why", "a.db", "Row");
    ga_session_alter("a.db", "UPDATE findings SET holders = '[1]'");
    assert_refused(s, 3, "damaged: the holders", "report", "a.db");
    ga_session_alter("a.db", "DROP TABLE warnings; CREATE VIEW warnings AS WITH RECURSIVE"
                             " w(text) AS (SELECT '' UNION ALL SELECT '' FROM w)"
                             " SELECT text, 1 AS rowid FROM w");
    assert_refused(s, 3, "a.db is damaged", "report", "a.db");
}

/* Changes bytes that are in use, since most of a small dump is padding. */
static void random_damage_is_read_or_refused(void **state) {
    struct ga_session *s = *state;
    save_shop(s);
    int file = open("a.db", O_RDWR);
    require(file >= 0);
    uint32_t size = (uint32_t)lseek(file, 0, SEEK_END);
    struct ga_random random = ga_random_seed(7);
    unsigned refusals = 0;
    for (int round = 0; round < 300; round++) {
        off_t offset = 0;
        uint8_t original = 0;
        while (original == 0) {
            offset = ga_random_below(&random, size);
            require(pread(file, &original, 1, offset) == 1);
        }
        uint8_t changed = (uint8_t)ga_random_next(&random);
        require(pwrite(file, &changed, 1, offset) == 1);
        const char *const commands[][4] = {{"report", "a.db", "--all"},
                                           {"report", "a.db", "--json"},
                                           {"why", "a.db", "Row"},
                                           {"types", "a.db"},
                                           {"edges", "a.db"}};
        for (size_t i = 0; i < GA_COUNT_OF(commands); i++) {
            int status = ga_session_run_words(s, commands[i]);
            assert_int_equal(status != 0, s->err.bytes.count > 0);
            refusals += status == 3;
        }
        require(pwrite(file, &original, 1, offset) == 1);
    }
    close(file);
    assert_true(refusals > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(why_groups_by_chain_and_counts_garbage_apart),
        ga_session_test(why_merges_chains_that_fold_alike),
        ga_session_test(why_keeps_a_dictionarys_keys_and_values_apart),
        ga_session_test(why_finds_every_object_by_its_address),
        ga_session_test(a_type_is_found_as_people_type_it),
        ga_session_test(types_and_edges_are_tables),
        ga_session_test(sql_prints_every_kind_of_value),
        ga_session_test(sql_only_reads),
        ga_session_test(rows_that_would_never_end_are_refused),
        ga_session_test(random_damage_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
