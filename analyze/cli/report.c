#include "render/report.h"
#include "cli/output.h"
#include "dump/folder.h"

static bool add_operand(struct ga_fleet *fleet, const char *path) {
    if (!ga_folder_exists(path))
        return ga_fleet_add_dump(fleet, path);
    size_t known = fleet->reports.count + fleet->unreadable.count;
    if (!ga_fleet_add_folder(fleet, path))
        return false;
    struct ga_error error;
    ga_error_set(&error, "%s is a folder with no dump in it", path);
    return fleet->reports.count + fleet->unreadable.count > known ||
           ga_fleet_add_unreadable(fleet, path, error.text);
}

static int print_text(const struct ga_fleet *fleet, struct ga_detail detail) {
    struct ga_page page = ga_output_page(stdout);
    if (fleet->reports.count == 1)
        ga_render_report(&page, &fleet->reports.items[0], detail);
    else
        ga_render_fleet(&page, fleet, detail);
    return ga_output_write(stdout, &page.text);
}

/* The shape follows from the operands alone, so that a script can rely on it. */
static int print_json(const struct ga_fleet *fleet, const struct ga_arguments *arguments) {
    struct ga_json json = {0};
    if (arguments->operands.count == 1 && !ga_folder_exists(arguments->operands.items[0]))
        ga_render_report_json(&json, &fleet->reports.items[0]);
    else
        ga_render_fleet_json(&json, fleet);
    return ga_output_write(stdout, &json.text);
}

static int run_report(const struct ga_arguments *arguments) {
    struct ga_detail detail = {.all = ga_arguments_has(arguments, "all"),
                               .full = ga_arguments_has(arguments, "full")};
    struct ga_fleet fleet = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++)
        ok = add_operand(&fleet, arguments->operands.items[i]);
    if (!detail.full)
        ga_fleet_fold(&fleet);

    int status = GA_EXIT_FAILED;
    if (!ok || !ga_fleet_rank(&fleet))
        status = ga_output_no_memory();
    else if (fleet.reports.count > 0)
        status = ga_arguments_has(arguments, "json") ? print_json(&fleet, arguments)
                                                     : print_text(&fleet, detail);
    for (size_t i = 0; i < fleet.unreadable.count; i++) {
        ga_output_message("%s", fleet.unreadable.items[i].message);
        status = GA_EXIT_FAILED;
    }
    ga_fleet_free(&fleet);
    return status;
}

const struct ga_command ga_command_report = {
    .name = "report",
    .operands = "DUMP|FOLDER...",
    .summary = "show what held the survivors, and which field to change",
    .description = "Shows the findings of a dump, each with the chain that holds it and the place "
                   "where an older object points at a younger. With several dumps or a folder, "
                   "ranks the findings across them, with what recurs first.",
    .example = "report genaware.4242.66.db",
    .options =
        (const struct ga_option[]){
            {.name = "all", .help = "show small findings and those on stacks too"},
            GA_OPTION_FULL,
            GA_OPTION_JSON,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_report,
};
