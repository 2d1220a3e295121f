#include "base/units.h"
#include "capture/request.h"
#include "cli/capturing/attach_client.h"
#include "cli/capturing/outcome.h"
#include "cli/output.h"

#include <inttypes.h>
#include <sys/socket.h>

#define ROW "%10s  %9s  %-10s  %8s  %9s  %9s  %9s  %9s"

struct display {
    bool started;
    uint64_t last_blocking; /* the highest numbers shown; a background one ends after later ones */
    uint64_t last_background;
};

static void add_collection(struct ga_page *page, const struct ga_collection *collection) {
    char gen[32];
    snprintf(gen, sizeof gen, "gen%" PRIu64 "%s", collection->gen,
             collection->background == 1 ? " (bg)" : "");
    ga_page_add(
        page, ROW, ga_units_count(collection->number).text, ga_units_time(collection->time_us).text,
        gen, ga_units_time(collection->pause_us).text,
        ga_units_size(collection->promoted_bytes).text, ga_units_size(collection->kept_bytes).text,
        ga_units_size(collection->heap_bytes).text,
        collection->rss_bytes == GA_UNKNOWN ? "-" : ga_units_size(collection->rss_bytes).text);
    if (collection->trigger != GA_TRIGGER_NONE)
        ga_page_styled(page, GA_STYLE_ALERT, "  <- captured");
    ga_page_end_line(page);
}

static void show_collections(struct ga_attach_client *client, const struct ga_history *history,
                             void *context) {
    struct display *display = context;
    struct ga_page page = ga_output_page(stdout);
    if (!display->started) {
        ga_output_message("watching process %d; Ctrl-C leaves it", (int)client->target.pid);
        ga_page_styled(&page, GA_STYLE_STRONG, ROW, "collection", "time", "generation", "pause",
                       "promoted", "kept", "heap", "RSS");
        ga_page_end_line(&page);
    }
    display->started = true;
    for (size_t i = 0; i < history->collections.count; i++) {
        const struct ga_collection *collection = &history->collections.items[i];
        uint64_t *last =
            collection->background == 1 ? &display->last_background : &display->last_blocking;
        if (collection->gen != GA_UNKNOWN && collection->number > *last) {
            add_collection(&page, collection);
            *last = collection->number;
        }
    }
    ga_output_write(stdout, &page.text);
    /* A reader that has left, as `head` does, ends the attach like Ctrl-C. */
    if (fflush(stdout) != 0)
        shutdown(client->staging.leash_fd, SHUT_WR);
}

static int summarise(struct ga_attach_client *client, void *context) {
    (void)context;
    if (client->history_name == NULL)
        return GA_EXIT_FAILED;
    ga_attach_client_keep_history(client);
    ga_outcome_tell(&client->outcome, &client->setup.settings, NULL);
    return client->failed ? GA_EXIT_FAILED : GA_EXIT_DONE;
}

static int run_attach(const struct ga_arguments *arguments) {
    struct display display = {0};
    struct ga_attach_client_plan plan = {.verb = GA_REQUEST_ATTACH,
                                         .outlasts_interrupt = true,
                                         .follow = show_collections,
                                         .conclude = summarise,
                                         .context = &display};
    struct ga_error error;
    if (!ga_arguments_number(arguments, "for", ga_units_parse_time, &plan.duration_us, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (ga_arguments_has(arguments, "for") && plan.duration_us == 0)
        return ga_output_usage(arguments->command, "--for: the time must be more than 0");
    if (plan.duration_us > 0)
        plan.verb = GA_REQUEST_STAY;
    return ga_attach_client_run(arguments, &plan);
}

const struct ga_command ga_command_attach = {
    .name = "attach",
    .operands = "PID",
    .summary = "watch a running process, and say whether it leaks",
    .description =
        "Arms a running .NET process with the same flags as run, and shows its "
        "collections as they happen. It leaves after --for, or without that when its "
        "captures are done, or on Ctrl-C. The hook is then idle again, and the verdict is "
        "printed on stderr. --after counts from the attach.",
    .example = "attach 4242 --for 10m",
    .options =
        (const struct ga_option[]){{.name = "for", .value = "TIME", .help = "watch for this long"},
                                   {0}},
    .least_operands = 1,
    .most_operands = 1,
    .takes_settings = true,
    .run = run_attach,
};
