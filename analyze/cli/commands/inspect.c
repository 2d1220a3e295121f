#include "base/units.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/subject.h"
#include "render/json/inspection.h"
#include "render/text/inspection.h"

#define MOST_LISTED 1000

static bool read_limit(const struct ga_arguments *arguments, const char *flag, uint64_t most,
                       uint64_t *value, struct ga_error *error) {
    return ga_arguments_number(arguments, flag, ga_units_parse_count, value, error) &&
           ((*value >= 1 && *value <= most) ||
            ga_fail(error, "--%s: write a number from 1 to %s", flag, ga_units_count(most).text));
}

static bool read_subject(const struct ga_dump *dump, const struct ga_subject *subject,
                         struct ga_inspection *inspection, struct ga_error *error) {
    if (subject->type != NULL)
        return ga_inspection_read_type(dump, subject->type->name, inspection, error);
    return subject->holder != NULL
               ? ga_inspection_read_holder(dump, subject->holder, inspection, error)
               : ga_inspection_read_object(dump, subject->object, inspection, error);
}

static int print(const struct ga_inspection *inspection, const struct ga_value_summary *values,
                 bool as_json) {
    if (as_json) {
        struct ga_json json = {0};
        ga_render_inspection_json(&json, inspection, values);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    ga_render_inspection(&page, inspection, values);
    return ga_output_write(stdout, &page.text);
}

static int run_inspect(const struct ga_arguments *arguments) {
    struct ga_inspection inspection = {.most_instances = 3, .most_entries = 5, .depth = 1};
    struct ga_error error;
    if (!read_limit(arguments, "depth", GA_INSPECTION_MOST_DEPTH, &inspection.depth, &error) ||
        !read_limit(arguments, "top", MOST_LISTED, &inspection.most_instances, &error) ||
        !read_limit(arguments, "entries", MOST_LISTED, &inspection.most_entries, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_operand file;
    struct ga_subject subject = {0};
    struct ga_value_summary values;
    int status = GA_EXIT_FAILED;
    bool ok = ga_operand_open(&file, arguments, 0, &error) &&
              ga_dump_require_objects(&file.dump, "inspect", &error) &&
              ga_values_read_summary(&file.dump, &values, &error);
    if (ok)
        status = ga_subject_find(&file.dump, arguments->operands.items[1], true, &subject);
    if (status == GA_EXIT_DONE && (ok = read_subject(&file.dump, &subject, &inspection, &error)))
        status = print(&inspection, &values, ga_arguments_has(arguments, "json"));
    ga_inspection_free(&inspection);
    ga_subject_free(&subject);
    ga_operand_close(&file);
    return ok ? status : ga_output_failure(&error);
}

const struct ga_command ga_command_inspect = {
    .name = "inspect",
    .operands = "DUMP TYPE|HOLDER|ADDRESS",
    .summary = "show what is in an object: its fields, entries and values",
    .description = "Walks down from the largest instances of a type, from what a holder holds, or "
                   "from one object. It shows each field with what it retains, and a collection's "
                   "count and first entries. Strings and numbers show if the dump was captured "
                   "with --values.",
    .example = "inspect genaware.4242.66.db Cache.Rows --depth 2",
    .options =
        (const struct ga_option[]){
            {.name = "depth", .value = "N", .help = "how many references to follow (default: 1)"},
            {.name = "top", .value = "N", .help = "how many instances to show (default: 3)"},
            {.name = "entries",
             .value = "N",
             .help = "how many entries of each collection (default: 5)"},
            {.name = "values", .help = "show the strings and numbers of a core dump"},
            GA_OPTION_JSON,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run_inspect,
};
