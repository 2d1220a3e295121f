#include "clr/attach/attach_server.h"

#include "base/files.h"
#include "capture/request.h"
#include "capture/thread.h"
#include "clr/attach/attach_scan.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define POLL_MS 200
#define SNAPSHOT_ATTEMPTS 3

/* The runtime serves attach requests one after another, so only `busy` is shared with the thread.
 */
struct visit {
    atomic_bool busy;
    enum ga_clr_session_kind kind;
    struct ga_clr_hook *hook;
    struct ga_request request;
    int leash;
};

static struct visit attach_visit;
static struct visit snapshot_visit;
static struct visit *first_visit;

/* Held to start or stop a session. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void refuse(const struct ga_request *request, const char *reason) {
    struct ga_journal journal = {
        .path = request->settings.journal, .pid = (uint64_t)getpid(), .silent = true};
    ga_journal_problem(&journal, "%s", reason);
}

static void remove_folder(const char *path) {
    int folder = open(path, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    ga_request_remove_folder(folder, AT_FDCWD, path);
    ga_files_close(&folder);
}

static bool is_called_off(const struct visit *visit, int milliseconds) {
    return poll(&(struct pollfd){.fd = visit->leash, .events = POLLIN}, 1, milliseconds) > 0;
}

/* A forced collection can be answered by a background one that is already under way. */
static void take_snapshot(struct visit *visit, struct ga_watch *watch) {
    for (int attempt = 0; attempt < SNAPSHOT_ATTEMPTS && !ga_watch_has_fired(watch); attempt++) {
        if (!ga_clr_info_force_gc(visit->hook->info))
            break;
    }
    if (!ga_watch_has_fired(watch))
        refuse(&visit->request,
               "the runtime did not make the full collection that it was asked for");
}

static void run_session(struct visit *visit) {
    struct ga_clr_hook *hook = visit->hook;
    struct ga_error error;
    pthread_mutex_lock(&turn);
    bool started = ga_clr_hook_start_session(hook, visit->kind, &visit->request.settings, &error);
    pthread_mutex_unlock(&turn);
    if (!started) {
        refuse(&visit->request, error.text);
        return;
    }
    struct ga_watch *watch = hook->sessions[visit->kind].collections.watch;
    ga_watch_announce(watch);
    if (visit->kind == GA_CLR_SNAPSHOT)
        take_snapshot(visit, watch);
    while (visit->kind == GA_CLR_ATTACHED && !ga_watch_is_spent(watch) &&
           !is_called_off(visit, POLL_MS))
        continue;
    /* The wait for its captures must not hold up the other kind of visit. */
    ga_watch_close(watch);
    pthread_mutex_lock(&turn);
    ga_clr_hook_stop_session(hook, visit->kind);
    pthread_mutex_unlock(&turn);
}

/* The program goes on converting after the hook is idle, and may be killed at any point. */
static void *serve(void *argument) {
    struct visit *visit = argument;
    int leash = visit->leash;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", visit->request.settings.out);
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-visit");
    run_session(visit);
    /* In this order, since the program may send the next request as soon as it hears. */
    visit->busy = false;
    send(leash, GA_REQUEST_IDLE, 1, MSG_NOSIGNAL);
    while (poll(&(struct pollfd){.fd = leash}, 1, -1) < 0 && errno == EINTR)
        continue;
    remove_folder(folder);
    close(leash);
    return NULL;
}

static void start_serving(struct visit *visit) {
    pthread_t thread;
    if (ga_thread_start(&thread, serve, visit))
        return;
    refuse(&visit->request, "the process cannot start a thread");
    ga_files_close(&visit->leash);
    visit->busy = false;
}

static bool prepare(struct visit *visit, struct ga_com *unknown, struct ga_error *error) {
    const struct ga_settings *settings = &visit->request.settings;
    visit->leash = ga_request_connect(&visit->request);
    if (visit->leash < 0) {
        /* Nobody listens: the program was killed while this process was stopped. */
        if (errno == ECONNREFUSED)
            remove_folder(settings->out);
        return ga_fail_errno(error, "the process cannot reach %s", settings->out);
    }
    if (visit->hook->info != NULL || ga_clr_hook_open(visit->hook, unknown, settings, error))
        return true;
    ga_files_close(&visit->leash);
    return false;
}

bool ga_clr_visit_accept(struct ga_clr_hook *hook, struct ga_com *unknown, const void *request,
                         size_t length) {
    struct ga_error error;
    struct ga_request asked;
    if (!ga_request_parse(&asked, request, length, &error)) {
        refuse(&asked, error.text);
        return false;
    }
    struct visit *visit = asked.settings.snapshot ? &snapshot_visit : &attach_visit;
    if (atomic_exchange(&visit->busy, true)) {
        refuse(&asked, asked.settings.snapshot
                           ? "another `genaware snapshot` is at work in this process"
                           : "another `genaware attach` is at work in this process");
        return false;
    }
    bool is_first = hook->info == NULL;
    visit->kind = asked.settings.snapshot ? GA_CLR_SNAPSHOT : GA_CLR_ATTACHED;
    visit->hook = hook;
    if (!ga_request_parse(&visit->request, request, length, &error) ||
        !prepare(visit, unknown, &error)) {
        refuse(&asked, error.text);
        visit->busy = false;
        return false;
    }
    if (is_first)
        first_visit = visit;
    else
        start_serving(visit);
    return true;
}

void ga_clr_visit_resume(struct ga_clr_hook *hook) {
    ga_clr_hook_count_modules(
        hook, (int64_t)ga_clr_census_take(hook->info, hook->version, &hook->registry));
    start_serving(first_visit);
}
