/* Whose an assembly is, and whose a name. */
#include "rules/assemblies.h"
#include "rules/origin.h"
#include "support/analyzed.h"

static const char deps[] =
    "\xEF\xBB\xBF{\"targets\": {\"net\": {}, \"net/linux-x64\": {"
    "\"Shop/1\": {\"runtime\": {\"Shop.dll\": {}, \"Microsoft.Shop.dll\": {}}},"
    "\"Logs/4\": {\"runtime\": {\"lib/net8.0/Logs.Core.dll\": {}},"
    "             \"runtimeTargets\": {\"runtimes/unix/lib/Journal.dll\": {}}},"
    "\"More/2\": {\"runtime\": {\"System.Text.Json.dll\": {}, \"System.Reactive.dll\": {}}},"
    "\"runtimepack.App/8\": {\"runtime\": {\"System.Web.dll\": {}, \"WindowsBase.dll\": {}}}}},"
    "\"libraries\": {\"Shop/1\": {\"type\": \"project\"}, \"Logs/4\": {\"type\": \"package\"},"
    "\"More/2\": {\"type\": \"package\"}, \"runtimepack.App/8\": {\"type\": \"runtimepack\"}}}";

static void an_assembly_goes_by_its_place_and_by_the_list_of_packages(void **state) {
    (void)state;
    static const struct {
        const char *path;
        enum ga_origin origin;
    } examples[] = {
        {"/dotnet/shared/Microsoft.NETCore.App/8.0.1/System.Web.dll", GA_ORIGIN_SYSTEM},
        {"/dotnet/shared/Microsoft.AspNetCore.App/8.0.1/Kestrel.dll", GA_ORIGIN_FRAMEWORK},
        {"/app/System.Web.dll", GA_ORIGIN_SYSTEM},
        {"/app/WindowsBase.dll", GA_ORIGIN_FRAMEWORK},
        {"/app/System.Text.Json.dll", GA_ORIGIN_SYSTEM},
        {"/app/System.Reactive.dll", GA_ORIGIN_LIBRARY},
        {"/app/Logs.Core.dll", GA_ORIGIN_LIBRARY},
        {"/app/runtimes/unix/lib/Journal.dll", GA_ORIGIN_LIBRARY},
        {"/app/Logs.Adapter.dll", GA_ORIGIN_LIBRARY},
        {"/app/LogsOfMine.dll", GA_ORIGIN_USER},
        {"/srv/shared/Shop.dll", GA_ORIGIN_USER},
        {"/app/Microsoft.Shop.dll", GA_ORIGIN_USER},
        {"Microsoft.GeneratedCode", GA_ORIGIN_FRAMEWORK},
        {"System.Private.CoreLib.dll", GA_ORIGIN_SYSTEM},
    };
    struct ga_assemblies assemblies = {0};
    struct ga_names names = {0};
    struct ga_error error;
    assert_ok(ga_assemblies_read_deps(&assemblies, deps, strlen(deps), &error), error);
    for (size_t i = 0; i < GA_COUNT_OF(examples); i++) {
        if (ga_assemblies_judge(&assemblies, examples[i].path, &names).origin != examples[i].origin)
            fail_msg("%s", examples[i].path);
    }
    assert_string_equal(ga_assemblies_judge(&assemblies, "/a/Shop.Web.dll", &names).name,
                        "Shop.Web");
    for (size_t length = 0; length < strlen(deps); length++)
        assert_false(ga_assemblies_read_deps(&assemblies, deps, length, &error));
    ga_names_free(&names);
    ga_assemblies_free(&assemblies);
}

static void put_in(struct ga_analyzed *t, const char *type, const char *assembly,
                   enum ga_origin origin) {
    ga_type_id id = ga_build_type(&t->builder, type);
    t->builder.heap.types.items[id].assembly = (struct ga_assembly){assembly, origin};
}

static void build_logger(struct ga_analyzed *t, const char *mine) {
    ga_analyzed_path(t, ga_analyzed_rooted(t, "Logs.Logger"),
                     "_sinks | Logs.Sink[] | [] | *Logs.Sink | _owner | *Microsoft.Shop.Cart");
    put_in(t, "Logs.Logger", "Logs", GA_ORIGIN_LIBRARY);
    put_in(t, "Logs.Sink", "Logs", GA_ORIGIN_LIBRARY);
    put_in(t, "Microsoft.Shop.Cart", "Shop", GA_ORIGIN_USER);
    put_in(t, "Microsoft.Web.Server", "Microsoft.Web", GA_ORIGIN_FRAMEWORK);
    put_in(t, "System.String", "System.Private.CoreLib", GA_ORIGIN_SYSTEM);
    t->builder.heap.mine = mine;
    require(ga_origin_decide(&t->builder.heap));
}

static void a_librarys_field_holds_but_is_not_the_users(void **state) {
    struct ga_analyzed *t = *state;
    build_logger(t, NULL);
    assert_findings(t, "held Logs.Logger._sinks -> Microsoft.Shop.Cart: 64 in 2\n");
}

static void a_name_goes_by_its_class_or_else_by_its_neighbours(void **state) {
    struct ga_analyzed *t = *state;
    build_logger(t, NULL);
    const struct ga_map *origins = &t->builder.heap.origins;
    assert_int_equal(ga_origin_of_name(origins, "Logs.Sink.Emit (lambda)"), GA_ORIGIN_LIBRARY);
    assert_int_equal(ga_origin_of_name(origins, "Logs.Text.Writer.Add"), GA_ORIGIN_LIBRARY);
    assert_int_equal(ga_origin_of_name(origins, "Microsoft.Shop.Cart+Row[]"), GA_ORIGIN_USER);
    assert_int_equal(ga_origin_of_name(origins, "Microsoft.Other.Run"), GA_ORIGIN_FRAMEWORK);
    assert_int_equal(ga_origin_of_name(origins, "Program.Main"), GA_ORIGIN_USER);
}

static void mine_replaces_the_choice_but_never_takes_the_base_library(void **state) {
    struct ga_analyzed *t = *state;
    build_logger(t, "logs, System.*");
    const struct ga_map *origins = &t->builder.heap.origins;
    assert_int_equal(ga_origin_of_name(origins, "Microsoft.Shop.Cart"), GA_ORIGIN_LIBRARY);
    assert_int_equal(ga_origin_of_name(origins, "System.String"), GA_ORIGIN_SYSTEM);
    assert_findings(t, "held Logs.Logger._sinks: 64 in 2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_assembly_goes_by_its_place_and_by_the_list_of_packages),
        ga_analyzed_test(a_librarys_field_holds_but_is_not_the_users),
        ga_analyzed_test(a_name_goes_by_its_class_or_else_by_its_neighbours),
        ga_analyzed_test(mine_replaces_the_choice_but_never_takes_the_base_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
