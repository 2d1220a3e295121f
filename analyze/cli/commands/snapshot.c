#include "capture/request.h"
#include "cli/capturing/attach_client.h"
#include "cli/output.h"
#include "process/interrupts.h"

#include <unistd.h>

static int print_path(struct ga_attach_client *client, void *context) {
    (void)context;
    if (client->core != NULL && client->setup.settings.core_only) {
        printf("%s\n", client->core);
        return GA_EXIT_DONE;
    }
    if (client->core != NULL)
        ga_output_message("wrote the core dump %s, which holds values", client->core);
    if (client->dumps.count == 0) {
        if (client->outcome.bytes.count == 0)
            ga_output_message("%s before the snapshot was taken",
                              ga_interrupts_count() > 0 ? "interrupted" : "the process ended");
        return GA_EXIT_FAILED;
    }
    printf("%s\n", client->dumps.items[0]);
    return GA_EXIT_DONE;
}

static int run_snapshot(const struct ga_arguments *arguments) {
    static const char *const triggers[] = {"gen",   "after", "bytes", "kept",
                                           "pause", "heap",  "count", "every"};
    for (size_t i = 0; i < GA_COUNT_OF(triggers); i++) {
        if (ga_arguments_has(arguments, triggers[i]))
            ga_output_message("warning: --%s is ignored, as a snapshot is taken at once; `genaware "
                              "attach` waits for a trigger",
                              triggers[i]);
    }
    if (ga_arguments_has(arguments, "sample"))
        ga_output_message("warning: --sample is ignored; a snapshot has the samples of a `genaware "
                          "run` or `attach` that is sampling the process");
    return ga_attach_client_run(
        arguments, &(struct ga_attach_client_plan){.verb = GA_REQUEST_SNAPSHOT,
                                                   .shows_report = isatty(STDOUT_FILENO),
                                                   .conclude = print_path});
}

const struct ga_command ga_command_snapshot = {
    .name = "snapshot",
    .operands = "PID",
    .summary = "capture a running process now",
    .description = "Forces a full collection in a running .NET process, captures it, and prints "
                   "the path of the dump once that is "
                   "whole. On a terminal it first shows the report. The process is paused for that "
                   "collection, which takes longer the more "
                   "objects are alive.",
    .example = "snapshot 4242 --out dumps",
    .least_operands = 1,
    .most_operands = 1,
    .takes_settings = true,
    .run = run_snapshot,
};
