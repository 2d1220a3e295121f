#include "cli/capturing/attach_client.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/units.h"
#include "cli/output.h"
#include "process/interrupts.h"

#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#define SILENT_ROUNDS 20

/* A history that is being written may be unreadable for a moment. */
static void show_history(struct ga_attach_client *client,
                         const struct ga_attach_client_plan *plan) {
    int fd = plan->follow && client->history_name
                 ? ga_staging_open(&client->staging, client->history_name)
                 : -1;
    struct ga_history history = {0};
    struct ga_error ignored;
    if (fd >= 0 && ga_history_read(ga_files_path_of(fd).text, &history, &ignored))
        plan->follow(client, &history, plan->context);
    ga_history_free(&history);
    ga_files_close(&fd);
}

static void follow(struct ga_attach_client *client, const struct ga_attach_client_plan *plan) {
    struct ga_text journal = {0};
    size_t position = 0;
    struct pollfd leash = {.fd = client->staging.leash_fd, .events = POLLIN};
    int last_interrupt = plan->outlasts_interrupt ? 2 : 1;
    unsigned rounds_since_interrupt = 0;
    uint64_t started_us = ga_clock_us();
    for (bool over = false; !over;) {
        if (ga_interrupts_count() > 0 ||
            (plan->duration_us > 0 && ga_clock_us() - started_us >= plan->duration_us))
            shutdown(client->staging.leash_fd, SHUT_WR);
        if (poll(&leash, 1, GA_INTERRUPTS_POLL_MS) > 0)
            leash.fd = -1;
        if (ga_interrupts_count() >= last_interrupt)
            break;
        /* If the process has ended, its clone may still be writing. */
        over = leash.fd < 0 && flock(client->staging.journal_fd, LOCK_EX | LOCK_NB) == 0;
        if (!over && ga_interrupts_count() > 0 && ++rounds_since_interrupt == SILENT_ROUNDS)
            ga_output_message("waiting for process %d, which is capturing or stopped; interrupt "
                              "again to leave now",
                              (int)client->target.pid);
        show_history(client, plan);
        /* Making a dump takes long. If that ends this program, the hook removes the spool. */
        ga_interrupts_set_fatal(last_interrupt);
        ga_attach_client_take_entries(client, &journal, &position);
        ga_interrupts_set_fatal(0);
    }
    show_history(client, plan);
    ga_text_free(&journal);
}

static bool prepare_folder(const char *out, struct ga_error *error) {
    return ((out == NULL || ga_files_make_folder(out)) &&
            access(out ? out : ".", W_OK | X_OK) == 0) ||
           ga_fail_errno(error, "cannot write to %s", out ? out : "the current folder (see --out)");
}

static bool send_request(struct ga_attach_client *client, const char *verb,
                         struct ga_error *error) {
    struct ga_text settings = {0};
    for (size_t i = 0; i < client->setup.variables.count; i++) {
        const struct ga_variable *variable = &client->setup.variables.items[i];
        ga_text_format(&settings, "%s=%s", variable->name, variable->value);
        ga_text_add_bytes(&settings, "", 1);
    }
    bool ok = (!settings.failed || ga_fail_memory(error)) &&
              ga_staging_request(&client->staging, verb, &settings, error);
    ga_text_free(&settings);
    return ok;
}

static int visit_target(struct ga_attach_client *client, const struct ga_attach_client_plan *plan) {
    struct ga_error error;
    const char *wanted = client->setup.settings.cmd;
    if (wanted != NULL && strstr(client->target.command, wanted) == NULL) {
        ga_error_set(&error, "the command line of process %d does not contain '%s' (--cmd)",
                     (int)client->target.pid, wanted);
        return ga_output_failure(&error);
    }
    if (!ga_target_check(&client->target, &error) || !prepare_folder(client->out, &error))
        return ga_output_failure(&error);
    ga_interrupts_catch();
    bool accepted = ga_staging_create(&client->staging, &client->target, &error) &&
                    send_request(client, plan->verb, &error);
    if (accepted)
        follow(client, plan);
    int status = accepted ? plan->conclude(client, plan->context) : ga_output_failure(&error);
    ga_staging_remove(&client->staging);
    return status;
}

int ga_attach_client_run(const struct ga_arguments *arguments,
                         const struct ga_attach_client_plan *plan) {
    struct ga_attach_client client = {.shows_report = plan->shows_report};
    struct ga_error error;
    const char *operand = arguments->operands.items[0];
    uint64_t pid = 0;
    int status;
    if (!ga_units_parse_count(operand, &pid, &error) || pid == 0 || pid > INT_MAX) {
        status = ga_output_usage(arguments->command,
                                 "'%s' is not a process id; `genaware ps` lists them", operand);
    } else if (!ga_setup_read(arguments, &client.setup, &error)) {
        status = ga_output_usage(arguments->command, "%s", error.text);
    } else {
        client.out = client.setup.settings.out;
        status = ga_target_open((pid_t)pid, &client.target, &error) ? visit_target(&client, plan)
                                                                    : ga_output_failure(&error);
        ga_target_close(&client.target);
    }
    ga_setup_free(&client.setup);
    ga_text_free(&client.outcome);
    ga_array_free(&client.dumps);
    return status;
}
