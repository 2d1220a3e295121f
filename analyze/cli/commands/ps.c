#include "base/units.h"
#include "cli/output.h"
#include "process/target.h"
#include "render/json/json.h"
#include "render/text/table.h"

#include <dirent.h>

typedef GA_ARRAY(struct ga_target) target_list;

static int compare_pids(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_target *)a)->pid, ((const struct ga_target *)b)->pid);
}

static bool find_targets(target_list *targets, struct ga_error *error) {
    DIR *processes = opendir("/proc");
    if (processes == NULL)
        return ga_fail_errno(error, "cannot read /proc");
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(processes)) != NULL;) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid <= 0)
            continue;
        struct ga_target target;
        struct ga_error unreachable;
        bool listed =
            ga_target_open(pid, &target, &unreachable) && target.is_dotnet && !target.is_clone;
        ga_target_close(&target);
        ok = !listed || ga_array_push(targets, target) || ga_fail_memory(error);
    }
    closedir(processes);
    ga_array_sort(targets, compare_pids);
    return ok;
}

static const char *state_of(const struct ga_target *target) {
    struct ga_error reason;
    if (!ga_target_check(target, &reason))
        return "no-diagnostics";
    return target->has_hook ? "hooked" : "ready";
}

static int print_json(const target_list *targets) {
    struct ga_json json = {0};
    ga_json_start(&json);
    ga_json_open(&json, "processes", '[');
    for (size_t i = 0; i < targets->count; i++) {
        const struct ga_target *target = &targets->items[i];
        ga_json_open_line(&json, NULL, '{');
        ga_json_number(&json, "pid", (uint64_t)target->pid);
        ga_json_number(&json, "uid", target->uid);
        ga_json_number(&json, "rss_bytes", target->rss_bytes);
        ga_json_string(&json, "runtime", target->runtime[0] ? target->runtime : NULL);
        ga_json_string(&json, "state", state_of(target));
        ga_json_string(&json, "command", target->command);
        ga_json_close(&json, '}');
    }
    ga_json_close(&json, ']');
    ga_json_close(&json, '}');
    return ga_output_write(stdout, &json.text);
}

static int print_table(const target_list *targets) {
    if (targets->count == 0) {
        ga_output_message("no .NET process is running that this user can look into");
        return GA_EXIT_DONE;
    }
    struct ga_page page = ga_output_page(stdout);
    struct ga_table table = ga_table_with_heading(
        (const char *const[]){"pid", "memory", ".NET", "state", "command", NULL});
    for (size_t i = 0; i < targets->count; i++) {
        const struct ga_target *target = &targets->items[i];
        ga_table_cell(&table, GA_RIGHT, "%d", (int)target->pid);
        ga_table_cell(&table, GA_RIGHT, "%s", ga_units_size(target->rss_bytes).text);
        ga_table_cell(&table, GA_LEFT, "%s", target->runtime[0] ? target->runtime : "-");
        ga_table_cell(&table, GA_LEFT, "%s", state_of(target));
        ga_table_cell(&table, GA_LEFT, "%s", target->command);
    }
    ga_table_finish(&table, &page);
    return ga_output_write(stdout, &page.text);
}

static int run_ps(const struct ga_arguments *arguments) {
    target_list targets = {0};
    struct ga_error error;
    int status;
    if (!find_targets(&targets, &error))
        status = ga_output_failure(&error);
    else
        status = ga_arguments_has(arguments, "json") ? print_json(&targets) : print_table(&targets);
    ga_array_free(&targets);
    return status;
}

const struct ga_command ga_command_ps = {
    .name = "ps",
    .operands = "",
    .summary = "list the running .NET processes",
    .description = "Lists the .NET processes that this user can look into, in containers too. One "
                   "that is ready or hooked "
                   "can be given to attach and snapshot. It only reads /proc.",
    .example = "ps",
    .options = (const struct ga_option[]){GA_OPTION_JSON, {0}},
    .run = run_ps,
};
