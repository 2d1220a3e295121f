#include "render/metrics.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "base/units.h"
#include "cli/output.h"
#include "cli/save.h"
#include "cli/server.h"
#include "process/interrupts.h"
#include "query/folder.h"

#include <poll.h>

#define LEAST_EVERY_US 100000

struct exporter {
    const struct ga_arguments *arguments;
    struct ga_names problems; /* of the last round, which are not told again */
    size_t shown;             /* these two count its processes */
    size_t ended;
};

static bool tell_new_problems(struct exporter *exporter, const struct ga_fleet *fleet,
                              struct ga_names *problems) {
    for (size_t i = 0; i < fleet->problems.count; i++) {
        size_t told = exporter->problems.strings.count;
        if (ga_names_add(&exporter->problems, fleet->problems.items[i]) == NULL ||
            ga_names_add(problems, fleet->problems.items[i]) == NULL)
            return false;
        if (exporter->problems.strings.count > told)
            ga_output_message("%s", fleet->problems.items[i]);
    }
    return true;
}

static void fill(struct ga_text *out, void *context) {
    struct exporter *exporter = context;
    const char *const *folders = exporter->arguments->operands.items;
    size_t count = exporter->arguments->operands.count;
    struct ga_fleet *fleets = calloc(count, sizeof *fleets);
    struct ga_names problems = {0};
    bool ok = fleets != NULL;
    exporter->shown = exporter->ended = 0;
    for (size_t i = 0; ok && i < count; i++) {
        ok = ga_fleet_judge(folders[i], ga_clock_read_us(CLOCK_REALTIME), &fleets[i]) &&
             tell_new_problems(exporter, &fleets[i], &problems);
        exporter->shown += fleets[i].processes.count;
        exporter->ended += fleets[i].skipped[GA_FLEET_ENDED];
    }
    if (ok)
        ga_render_metrics(out, fleets, count);
    out->failed |= !ok;
    for (size_t i = 0; fleets != NULL && i < count; i++)
        ga_fleet_free(&fleets[i]);
    free(fleets);
    ga_names_free(&exporter->problems);
    exporter->problems = problems;
}

static int write_once(struct exporter *exporter) {
    struct ga_text text = {0};
    fill(&text, exporter);
    if (ga_arguments_has(exporter->arguments, "out"))
        return ga_save_quietly(exporter->arguments, "out", &text);
    int status = ga_output_write(stdout, &text);
    if (exporter->shown == 0 && exporter->ended > 0)
        ga_output_message("every process here ended over 15 minutes ago, and so has no series; "
                          "`genaware leaks` still gives its verdict");
    return status;
}

/* A disk that fills is no reason to give up, once the file has been written at all. */
static int write_repeatedly(struct exporter *exporter, uint64_t every_us) {
    int status = write_once(exporter);
    for (uint64_t written_us = ga_clock_us();
         status == GA_EXIT_DONE && ga_interrupts_count() == 0;) {
        uint64_t left_ms = ga_excess(every_us, ga_clock_us() - written_us) / 1000;
        if (left_ms > 0) {
            poll(NULL, 0, (int)ga_least(left_ms, GA_INTERRUPTS_POLL_MS));
            continue;
        }
        write_once(exporter);
        written_us = ga_clock_us();
    }
    return status;
}

static int serve(struct exporter *exporter, union ga_server_address address) {
    struct ga_server_page page = {"/metrics", GA_METRICS_MEDIA_TYPE, fill, exporter};
    struct ga_error error;
    return ga_server_run(address, &page, &error) ? GA_EXIT_DONE : ga_output_failure(&error);
}

static bool read_flags(const struct ga_arguments *arguments, uint64_t *every_us,
                       union ga_server_address *address, struct ga_error *error) {
    const char *listen = ga_arguments_value(arguments, "listen");
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"out", "listen", NULL}, error) ||
        !ga_arguments_number(arguments, "every", ga_units_parse_time, every_us, error))
        return false;
    if (ga_arguments_has(arguments, "every") && !ga_arguments_has(arguments, "out"))
        return ga_fail(error, "--every needs --out FILE, the file to write again and again");
    if (*every_us < LEAST_EVERY_US)
        return ga_fail(error, "--every: the least is %s", ga_units_time(LEAST_EVERY_US).text);
    for (size_t i = 0; i < arguments->operands.count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(arguments->operands.items[i], arguments->operands.items[j]) == 0)
                return ga_fail(error, "%s is named twice", arguments->operands.items[i]);
        }
    }
    return listen == NULL || ga_server_parse_address(listen, address, error) ||
           ga_fail(error, "--listen: %s", error->text);
}

/* A folder that goes away later is only reported, but at the start it is more likely a mistake. */
static bool check_folders(const struct ga_arguments *arguments, struct ga_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        struct ga_folder nothing = {0};
        ok = ga_folder_list(arguments->operands.items[i], "", &nothing, error);
        ga_folder_free(&nothing);
    }
    return ok;
}

static int run_metrics(const struct ga_arguments *arguments) {
    struct ga_error error;
    uint64_t every_us = GA_UNKNOWN;
    union ga_server_address address = {0};
    if (!read_flags(arguments, &every_us, &address, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (!check_folders(arguments, &error))
        return ga_output_failure(&error);

    struct exporter exporter = {.arguments = arguments};
    bool listens = ga_arguments_has(arguments, "listen");
    int status;
    if (listens || ga_arguments_has(arguments, "every")) {
        ga_interrupts_catch();
        status = listens ? serve(&exporter, address) : write_repeatedly(&exporter, every_us);
    } else {
        status = write_once(&exporter);
        if (status == GA_EXIT_DONE && exporter.problems.strings.count > 0)
            status = GA_EXIT_FAILED;
    }
    ga_names_free(&exporter.problems);
    return status;
}

const struct ga_command ga_command_metrics = {
    .name = "metrics",
    .operands = "FOLDER...",
    .summary = "give the verdicts to Prometheus",
    .description = "Prints the verdict on each process of a folder in the format of Prometheus, "
                   "with its leaks, its largest holders, the parts of its memory and the time left "
                   "until its limit. A process has series until 15 minutes after it ends.",
    .example = "metrics captures --listen 9464",
    .options =
        (const struct ga_option[]){
            {.name = "listen",
             .value = "ADDRESS",
             .help = "serve /metrics on this port of loopback, or as in 0.0.0.0:9464"},
            {.name = "out",
             .value = "FILE",
             .help = "write to this file, for the node exporter's textfile collector"},
            {.name = "every", .value = "TIME", .help = "keep running, and write it this often"},
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_metrics,
};
