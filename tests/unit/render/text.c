/* The text of `report` and `check`, from a built heap through its dump. */
#include "spool/history.h"
#include "support/session.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DICTIONARY "System.Collections.Generic.Dictionary<System.Int32, Shop.Row>"

/* A static that holds one object. */
static void hold(struct ga_session *s, const char *field, uint64_t bytes, bool young) {
    struct ga_builder *b = &s->heap.builder;
    ga_build_static(b, "Shop.App", field,
                    (young ? ga_build_young : ga_build_old)(b, "Shop.Blob", bytes));
}

static void work_in_flight(struct ga_session *s, uint64_t bytes) {
    struct ga_builder *b = &s->heap.builder;
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Work", ga_build_young(b, "Shop.Draft", bytes));
}

static void assert_before(const char *text, const char *first, const char *second) {
    assert_contains(text, first);
    assert_contains(strstr(text, first), second);
}

static void the_report_of_a_leaked_list(void **state) {
    struct ga_session *s = *state;
    struct ga_builder *b = &s->heap.builder;
    ga_analyzed_leak_list(&s->heap);
    work_in_flight(s, 940000);
    hold(s, "Small", 100, true);
    hold(s, "Smaller", 40, true);
    b->heap.capture.trigger_text = "It promoted more than 1.5 MB.";
    require(ga_heap_warn(&b->heap, "3 types have no name."));
    ga_session_save(s, "a.db");
    ga_session_alter("a.db", "UPDATE findings SET advice = 'Clear it.'");

    assert_string_equal(
        ga_session_output(s, "report", "a.db"),
        "Collection 66 (gen1) promoted 2.00 MB. 1.06 MB of it is held by one field.\n"
        "It promoted more than 1.5 MB.\n"
        "Process: pid 4242, .NET 10.0.0, heap of 2.00 MB in 2,005 objects, paused 2.50 ms.\n"
        "\n"
        "Warning: 3 types have no name.\n"
        "\n"
        "1. Shop.Owner.leak holds 1.06 MB in 2,001 objects (53%)\n"
        "\n"
        "     stack of App.Main\n"
        "     Owner                             gen2\n"
        "       .leak                           <- older object points at younger\n"
        "     Node                              gen0 -> gen1\n"
        "       .prev  x 1,000\n"
        "     Node                              gen0 -> gen1\n"
        "       .weight\n"
        "     Byte[]                            gen0 -> gen1\n"
        "\n"
        "   Objects:  1,000 x Byte[] (1.02 MB)\n"
        "             1,001 x Node (32.0 KB)\n"
        "\n"
        "   Clear it.\n"
        "   See every path: genaware why a.db Shop.Node\n"
        "\n"
        "2 smaller findings: 140 B (--all lists every one).\n"
        "In flight on stacks: 940 KB (normal).\n");
    const char *all = ga_session_output(s, "report", "a.db", "--all");
    assert_before(all, "3. Shop.App.Smaller holds 40 B in 1 object (<1%)", "4. stack");
    assert_null(strstr(all, "smaller findings"));
}

static void a_collections_insides_fold_and_keep_the_crossing(void **state) {
    struct ga_session *s = *state;
    ga_analyzed_path(&s->heap, ga_analyzed_rooted(&s->heap, "Shop.Cart"),
                     "_by | " DICTIONARY " | _entries | " DICTIONARY
                     "+Entry[] | value | *Shop.Row");
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "report", "a.db"),
                    "     static App.Root\n"
                    "     Cart                              gen2\n"
                    "       ._by                            <- the holder\n"
                    "     Dictionary<Int32, Row>            gen2\n"
                    "       [value]                         <- older object points at younger\n"
                    "     Row                               gen0 -> gen1\n");
    assert_contains(ga_session_output(s, "report", "a.db", "--full"),
                    "       ._entries\n"
                    "     Dictionary<Int32, Row>+Entry[]    gen2\n"
                    "       .value                          <- older object points at younger\n");
    assert_null(strstr(ga_session_output(s, "report", "a.db", "--json"), "\"_entries\""));
    assert_contains(ga_session_output(s, "report", "a.db", "--json", "--full"), "\"_entries\"");
}

static void subscribers_are_counted(void **state) {
    struct ga_session *s = *state;
    ga_object_id list =
        ga_analyzed_path(&s->heap, ga_analyzed_rooted(&s->heap, "Shop.Theme"),
                         "Changed | *System.Action | _invocationList | *System.Object[]");
    for (int i = 0; i < 4; i++) {
        ga_object_id entry = ga_analyzed_path(&s->heap, list, "[] | *System.Action");
        ga_build_call(&s->heap.builder, entry, i == 0 ? "Shop.Menu.Redraw" : "Shop.View.Repaint");
        if (i > 0)
            ga_analyzed_path(&s->heap, entry, "_target | *Shop.View");
    }
    ga_session_save(s, "a.db");
    const char *text = ga_session_output(s, "report", "a.db");
    assert_before(text, "       [subscriber]\n", "     Action calling View.Repaint ");
    assert_contains(text, "   Methods:  3 x Shop.View.Repaint\n"
                          "             1 x Shop.Menu.Redraw\n");
}

static void names_cannot_drive_the_terminal_or_the_shell(void **state) {
    struct ga_session *s = *state;
    struct ga_builder *b = &s->heap.builder;
    ga_object_id owner = ga_analyzed_rooted(&s->heap, "Shop.\xe5\x95\x86\xe5\x93\x81");
    ga_build_ref(b, owner, "a\nb\xc2\x9b", ga_build_young(b, "X\x1b[2J'$(id)", 32));
    require(ga_heap_warn(&b->heap, "Bell \a"));
    ga_session_save(s, "-it's.db");

    const char *text = ga_session_output(s, "report", "--", "-it's.db");
    assert_contains(text, "Warning: Bell \\x07\n");
    assert_contains(text, "     \xe5\x95\x86\xe5\x93\x81                              gen2\n"
                          "       .a\\nb\\u009b                     <- older");
    assert_contains(text, "genaware why -- '-it'\\''s.db' $'X\\033[2J\\047$(id)'\n");
    assert_null(strpbrk(text, "\x1b\a"));
    text = ga_session_output(s, "report", "--json", "--", "-it's.db");
    assert_contains(text, "\"field\": \"a\\nb\\u009b\"");
    assert_null(strpbrk(text, "\x1b\a"));
}

static void nothing_but_work_in_flight_is_called_normal(void **state) {
    struct ga_session *s = *state;
    work_in_flight(s, 500000);
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "report", "a.db"),
                    "promoted 500 KB. All of it is work in flight, which is normal.\n");
    assert_contains(ga_session_output(s, "check", "a.db", "--max-bytes=1"), "Passed");
}

static void save_old_leak(struct ga_session *s, const char *path, uint64_t gen,
                          enum ga_trigger_kind trigger) {
    hold(s, "Archive", 30000000, false);
    hold(s, "Tables", 1000000, false);
    hold(s, "Recent", 20000, true);
    s->heap.builder.heap.capture =
        (struct ga_capture_info){.collection = 9, .gen = gen, .trigger = trigger};
    ga_session_save(s, path);
}

static void retainers_lead_for_growth_and_follow_for_a_full_collection(void **state) {
    struct ga_session *s = *state;
    save_old_leak(s, "growth.db", 0, GA_TRIGGER_GROWTH);
    save_old_leak(s, "full.db", 2, GA_TRIGGER_THRESHOLD);
    save_old_leak(s, "young.db", 0, GA_TRIGGER_THRESHOLD);
    const char *archive = "1. Shop.App.Archive retains 30.0 MB in 1 object (97% of the heap)\n";
    const char *recent = "1. Shop.App.Recent holds 20.0 KB";
    assert_before(ga_session_output(s, "report", "growth.db"), archive, recent);
    assert_before(ga_session_output(s, "report", "full.db"), recent, archive);
    assert_null(strstr(ga_session_output(s, "report", "young.db"), archive));
}

static void the_gate_counts_a_retainer_only_if_it_explains_growth(void **state) {
    struct ga_session *s = *state;
    save_old_leak(s, "growth.db", 0, GA_TRIGGER_GROWTH);
    save_old_leak(s, "full.db", 2, GA_TRIGGER_THRESHOLD);
    assert_int_equal(ga_session_run(s, "check", "growth.db", "--max-bytes", "256KB"), 1);
    assert_contains(ga_text_string(&s->out), "Shop.App.Archive retains 30.0 MB");
    assert_null(strstr(ga_text_string(&s->out), "Tables"));
    assert_string_equal(
        ga_session_output(s, "check", "full.db", "--max-bytes", "20000"),
        "Passed: the largest finding in 1 dump is 20.0 KB, and the limit is 20.0 KB.\n");
    assert_int_equal(ga_session_run(s, "check", "full.db", "--max-bytes", "19999"), 1);
}

static void write_history(const char *path, struct ga_summary summary) {
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    require(file >= 0 && ga_history_write_summary(file, &summary));
    close(file);
}

static void a_folder_with_no_dump_must_show_that_the_trigger_had_its_chance(void **state) {
    struct ga_session *s = *state;
    assert_refused(s, 3, "no dump and no history", "check", ".", "--max-bytes=1MB");
    write_history("genaware.1.history", (struct ga_summary){.collections = 20});
    assert_refused(s, 3, "had no chance in the 20 collections", "check", ".", "--max-bytes=1MB");
    write_history("genaware.2.history", (struct ga_summary){.collections = 80, .eligible = 48});
    assert_string_equal(ga_session_output(s, "check", ".", "--max-bytes=1MB"),
                        "Passed: nothing triggered in 100 collections.\n");
    write_history("genaware.3.history", (struct ga_summary){.eligible = 1, .triggered = 1});
    assert_refused(s, 3, "the trigger fired", "check", ".", "--max-bytes=1MB");
    assert_string_equal(ga_text_string(&s->out), "");

    work_in_flight(s, 100);
    ga_session_save(s, "genaware.3.40.db");
    assert_contains(ga_session_output(s, "check", ".", "--max-bytes=1MB"), "Passed");
    write_history("genaware.3.history", (struct ga_summary){.eligible = 2, .triggered = 2});
    assert_refused(s, 3, "lacks 1 of the dumps", "check", ".", "--max-bytes=1MB");
}

static void save_collection(struct ga_session *s, const char *path, uint64_t number) {
    hold(s, "Tables", 20000, true);
    s->heap.builder.heap.capture =
        (struct ga_capture_info){.collection = number, .trigger = GA_TRIGGER_THRESHOLD};
    ga_session_save(s, path);
}

static void a_capture_of_start_up_alone_does_not_pass_for_the_whole_run(void **state) {
    struct ga_session *s = *state;
    save_collection(s, "genaware.1.1.db", 1);
    write_history("genaware.1.history", (struct ga_summary){.collections = 1, .triggered = 1});
    assert_contains(ga_session_output(s, "check", ".", "--max-bytes=1MB"), "Passed");
    write_history("genaware.1.history", (struct ga_summary){.collections = 90, .triggered = 1});
    assert_refused(s, 3, "only of the first of 90 collections", "check", ".", "--max-bytes=1MB");
    assert_int_equal(ga_session_run(s, "check", ".", "--max-bytes=1KB"), 1);
    save_collection(s, "genaware.1.40.db", 40);
    assert_contains(ga_session_output(s, "check", ".", "--max-bytes=1MB"), "Passed");
}

static void a_huge_scanned_array_is_listed(void **state) {
    struct ga_session *s = *state;
    struct ga_builder *b = &s->heap.builder;
    ga_type_id type = ga_build_type(b, "Shop.Row[]");
    ga_object_id array =
        ga_build_old(b, "Shop.Row[]", b->heap.types.items[type].header_size + 8000000);
    ga_build_static(b, "Shop.Grid", "Cells", array);
    ga_analyzed_path(&s->heap, array, "[] | *Shop.Row");
    ga_session_save(s, "a.db");
    assert_contains(ga_session_output(s, "report", "a.db"),
                    "   Shop.Grid.Cells: 1,000,000 slots in 1 x Row[], with 1 young reference\n");
}

static void what_recurs_outranks_what_is_large_once_or_always_tiny(void **state) {
    struct ga_session *s = *state;
    require(mkdir("fleet", 0700) == 0);
    const char *const paths[] = {"fleet/genaware.1.5.db", "fleet/genaware.2.5.db", "fleet/own.db"};
    for (int i = 0; i < 3; i++) {
        hold(s, "Noise", 200, true);
        hold(s, "Warm", i == 0 ? 9000000 : 50, true);
        if (i > 0)
            hold(s, "Leak", i * 300000, true);
        work_in_flight(s, 1000000);
        require(ga_heap_warn(&s->heap.builder.heap, "Roots were guessed."));
        ga_session_save(s, paths[i]);
    }
    ga_session_alter("fleet/application.db", "CREATE TABLE t(a)");

    const char *text = ga_session_output(s, "report", "fleet");
    assert_contains(text, "Warning: Roots were guessed. (3 dumps)\n");
    assert_before(text,
                  "1. Shop.App.Leak holds 600 KB in 1 object\n"
                  "   In 2 of 3 dumps, 900 KB in all; shown at its largest, in fleet/own.db\n",
                  "2. Shop.App.Warm holds 9.00 MB");
    assert_contains(text, "1 other finding: 600 B in all (--all lists every one).\n"
                          "In flight on stacks: 3.00 MB in all (normal).\n");

    require(truncate(paths[0], 5000) == 0);
    assert_refused(s, 3, "fleet/genaware.1.5.db is truncated", "report", "fleet");
    assert_contains(ga_text_string(&s->out), "In 2 of 2 dumps");
    assert_refused(s, 3, "is truncated", "check", "fleet", "--max-bytes=1MB");
    assert_refused(s, 1, "is truncated", "check", "fleet", "--max-bytes=1KB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_session_test(the_report_of_a_leaked_list),
        ga_session_test(a_collections_insides_fold_and_keep_the_crossing),
        ga_session_test(subscribers_are_counted),
        ga_session_test(names_cannot_drive_the_terminal_or_the_shell),
        ga_session_test(nothing_but_work_in_flight_is_called_normal),
        ga_session_test(retainers_lead_for_growth_and_follow_for_a_full_collection),
        ga_session_test(the_gate_counts_a_retainer_only_if_it_explains_growth),
        ga_session_test(a_folder_with_no_dump_must_show_that_the_trigger_had_its_chance),
        ga_session_test(a_capture_of_start_up_alone_does_not_pass_for_the_whole_run),
        ga_session_test(a_huge_scanned_array_is_listed),
        ga_session_test(what_recurs_outranks_what_is_large_once_or_always_tiny),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
