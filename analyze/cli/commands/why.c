#include "base/units.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "query/objects/type_search.h"
#include "render/text/lists.h"

#include <errno.h>

enum {
    CANDIDATES_SHOWN = 20
};

static int list_candidates(const char *typed, const struct ga_type_matches *matches) {
    size_t count = matches->types.count;
    if (count == 0)
        ga_output_message("no object in the dump has the type '%s'; 'genaware types --all' lists "
                          "those that are there",
                          typed);
    else if (matches->only_near)
        ga_output_message("no object in the dump has the type '%s'; the nearest:", typed);
    else
        ga_output_message("'%s' is ambiguous; name one of these:", typed);

    struct ga_page page = ga_output_page(stderr);
    for (size_t i = 0; i < count && i < CANDIDATES_SHOWN; i++) {
        ga_page_add(&page, "%10s ", ga_units_size(matches->types.items[i]->bytes).text);
        ga_page_shell_word(&page, matches->types.items[i]->name);
        ga_page_end_line(&page);
    }
    if (count > CANDIDATES_SHOWN)
        ga_page_line(&page, "and %zu smaller", count - CANDIDATES_SHOWN);
    ga_output_write(stderr, &page.text);
    return GA_EXIT_USAGE;
}

static int read_type(const struct ga_dump *dump, const char *typed, bool full, struct ga_why *why) {
    struct ga_type_list list = {0};
    struct ga_type_matches matches = {0};
    struct ga_error error;
    bool ok = ga_type_list_read(dump, GA_TYPES_BY_BYTES, &list, &error) &&
              (ga_type_search(&list, typed, &matches) || ga_fail_memory(&error));
    int status = GA_EXIT_DONE;
    if (ok && (matches.only_near || matches.types.count != 1))
        status = list_candidates(typed, &matches);
    else if (!ok || !ga_why_read_type(dump, matches.types.items[0], full, why, &error))
        status = ga_output_failure(&error);
    ga_array_free(&matches.types);
    ga_type_list_free(&list);
    return status;
}

/* SQL prints addresses in decimal, and debuggers in hexadecimal, often with no 0x. */
static int read_address(const struct ga_dump *dump, const char *typed, bool full,
                        struct ga_why *why) {
    bool is_number = false;
    for (int base = 10; base <= 16 && why->type == NULL; base += 6) {
        char *end;
        errno = 0;
        uint64_t address = strtoull(typed, &end, base);
        if (*end != '\0' || errno != 0)
            continue;
        is_number = true;
        struct ga_error error;
        if (!ga_why_read_address(dump, address, full, why, &error))
            return ga_output_failure(&error);
    }
    if (!is_number)
        return read_type(dump, typed, full, why);
    if (why->type != NULL)
        return GA_EXIT_DONE;
    ga_output_message("no object in the dump is at %s; addresses are those just after the "
                      "captured collection",
                      typed);
    return GA_EXIT_USAGE;
}

static int print(const struct ga_why *why, struct ga_detail detail, bool as_json) {
    if (as_json) {
        struct ga_json json = {0};
        ga_render_why_json(&json, why);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_why(&page, why, detail);
    return ga_output_write(stdout, &page.text);
}

static int run_why(const struct ga_arguments *arguments) {
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    const char *typed = arguments->operands.items[1];
    struct ga_operand file;
    struct ga_why why = {0};
    struct ga_error error;
    int status;
    if (!ga_operand_open(&file, arguments, 0, &error))
        status = ga_output_failure(&error);
    else if (typed[0] >= '0' && typed[0] <= '9')
        status = read_address(&file.dump, typed, detail.full, &why);
    else
        status = read_type(&file.dump, typed, detail.full, &why);
    if (status == GA_EXIT_DONE)
        status = print(&why, detail, ga_arguments_has(arguments, "json"));
    ga_why_free(&why);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_why = {
    .name = "why",
    .operands = "DUMP TYPE|ADDRESS",
    .summary = "show what holds the instances of a type, or one object",
    .description = "Groups the instances of a type by the chain that holds them. The type may be "
                   "in any case, use C# keywords, and go without its namespace or its generic "
                   "arguments. An address, in hexadecimal or decimal, gives one object's chain.",
    .example = "why genaware.4242.66.db 'byte[]'",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show every group"},
            GA_OPTION_FULL,
            GA_OPTION_JSON,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run_why,
};
