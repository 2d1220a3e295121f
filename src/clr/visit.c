#include "clr/visit.h"

#include "base/files.h"
#include "capture/request.h"
#include "capture/thread.h"
#include "clr/census.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define POLL_MS 200
#define SNAPSHOT_ATTEMPTS 3

/* The runtime serves attach requests one after another, so only `busy` is shared with the thread.
 */
static struct visit {
    atomic_bool busy;
    struct ga_clr_hook *hook;
    struct ga_request request;
    int leash;
} visit;

static void refuse(const struct ga_request *request, const char *reason) {
    struct ga_journal journal = {
        .path = request->settings.journal, .pid = (uint64_t)getpid(), .silent = true};
    ga_journal_problem(&journal, "%s", reason);
}

static short poll_leash(int milliseconds) {
    struct pollfd leash = {.fd = visit.leash, .events = POLLIN};
    return (short)(poll(&leash, 1, milliseconds) > 0 ? leash.revents : 0);
}

/* A forced collection can be answered by a background one that is already under way. */
static void take_snapshot(struct ga_watch *watch) {
    for (int attempt = 0; attempt < SNAPSHOT_ATTEMPTS && !ga_watch_has_fired(watch); attempt++) {
        if (!ga_clr_info_force_gc(visit.hook->info))
            break;
    }
    if (!ga_watch_has_fired(watch))
        refuse(&visit.request,
               "the runtime did not make the full collection that it was asked for");
}

static void end_visit(void) {
    int leash = visit.leash;
    if (poll_leash(0) & POLLHUP) {
        const char *path = visit.request.settings.out;
        int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        ga_request_remove_folder(folder, AT_FDCWD, path);
        ga_files_close(&folder);
    }
    /* In this order, since the program may send the next request as soon as the leash closes. */
    visit.busy = false;
    close(leash);
}

static void *serve(void *unused) {
    (void)unused;
    struct ga_clr_hook *hook = visit.hook;
    struct ga_error error;
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-visit");
    if (ga_clr_hook_start_session(hook, GA_CLR_ATTACHED, &visit.request.settings, &error)) {
        struct ga_watch *watch = hook->sessions[GA_CLR_ATTACHED].collections.watch;
        ga_watch_announce(watch);
        if (visit.request.settings.snapshot)
            take_snapshot(watch);
        while (!visit.request.settings.snapshot && !ga_watch_is_spent(watch) &&
               poll_leash(POLL_MS) == 0)
            continue;
        ga_clr_hook_stop_session(hook, GA_CLR_ATTACHED);
    } else {
        refuse(&visit.request, error.text);
    }
    end_visit();
    return NULL;
}

static void start_serving(void) {
    pthread_t thread;
    if (ga_thread_start(&thread, serve, NULL))
        return;
    refuse(&visit.request, "the process cannot start a thread");
    end_visit();
}

static bool prepare(struct ga_clr_hook *hook, struct ga_com *unknown, struct ga_error *error) {
    visit.hook = hook;
    visit.leash = ga_request_connect(&visit.request);
    if (visit.leash < 0)
        return ga_fail_errno(error, "the process cannot reach %s", visit.request.settings.out);
    if (hook->info != NULL || ga_clr_hook_open(hook, unknown, &visit.request.settings, error))
        return true;
    ga_files_close(&visit.leash);
    return false;
}

bool ga_clr_visit_accept(struct ga_clr_hook *hook, struct ga_com *unknown, const void *request,
                         size_t length) {
    struct ga_error error;
    if (atomic_exchange(&visit.busy, true)) {
        struct ga_request second;
        ga_request_parse(&second, request, length, &error);
        refuse(&second, "another `genaware attach` or `snapshot` is at work in this process");
        return false;
    }
    bool is_first = hook->info == NULL;
    if (!ga_request_parse(&visit.request, request, length, &error) ||
        !prepare(hook, unknown, &error)) {
        refuse(&visit.request, error.text);
        visit.busy = false;
        return false;
    }
    if (!is_first)
        start_serving();
    return true;
}

void ga_clr_visit_resume(struct ga_clr_hook *hook) {
    ga_clr_hook_count_modules(
        hook, (int64_t)ga_clr_census_take(hook->info, hook->version, &hook->registry));
    start_serving();
}
