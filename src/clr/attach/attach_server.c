#include "clr/attach/attach_server.h"

#include "base/files.h"
#include "capture/request.h"
#include "capture/thread.h"
#include "clr/attach/attach_scan.h"
#include "dotnet/names/counted.h"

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
struct service {
    atomic_bool busy;
    enum ga_clr_session_kind kind;
    struct ga_clr_hook *hook;
    struct ga_request request;
    int leash;
};

static struct service attach_service;
static struct service snapshot_service;
static struct service *first_visit;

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

static bool is_called_off(const struct service *service, int milliseconds) {
    return poll(&(struct pollfd){.fd = service->leash, .events = POLLIN}, 1, milliseconds) > 0;
}

/* A forced collection can be answered by a background one that is already under way. */
static void take_snapshot(struct service *service, struct ga_watch *watch) {
    for (int attempt = 0; attempt < SNAPSHOT_ATTEMPTS && !ga_watch_has_fired(watch); attempt++) {
        if (!ga_clr_info_force_gc(service->hook->info))
            break;
    }
    if (!ga_watch_has_fired(watch))
        refuse(&service->request,
               "the runtime did not make the full collection that it was asked for");
}

static void run_session(struct service *service) {
    struct ga_clr_hook *hook = service->hook;
    struct ga_error error;
    ga_clr_counted_learn_all(
        &hook->registry,
        (struct ga_clr_metadata){.ask = &ga_clr_info_reflection, .info = hook->info});
    pthread_mutex_lock(&turn);
    bool started =
        ga_clr_hook_start_session(hook, service->kind, &service->request.settings, &error);
    pthread_mutex_unlock(&turn);
    if (!started) {
        refuse(&service->request, error.text);
        return;
    }
    struct ga_watch *watch = hook->sessions[service->kind].collections.watch;
    ga_watch_announce(watch);
    if (service->kind == GA_CLR_SNAPSHOT)
        take_snapshot(service, watch);
    while (service->kind == GA_CLR_ATTACHED && !ga_watch_is_spent(watch) &&
           !is_called_off(service, POLL_MS))
        continue;
    /* The wait for its captures must not hold up the other kind of request. */
    ga_watch_close(watch);
    pthread_mutex_lock(&turn);
    ga_clr_hook_stop_session(hook, service->kind);
    pthread_mutex_unlock(&turn);
}

/* The program goes on converting after the hook is idle, and may be killed at any point. */
static void *serve(void *argument) {
    struct service *service = argument;
    int leash = service->leash;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", service->request.settings.out);
    pthread_detach(pthread_self());
    pthread_setname_np(pthread_self(), "genaware-visit");
    run_session(service);
    /* In this order, since the program may send the next request as soon as it hears. */
    service->busy = false;
    send(leash, GA_REQUEST_IDLE, 1, MSG_NOSIGNAL);
    while (poll(&(struct pollfd){.fd = leash}, 1, -1) < 0 && errno == EINTR)
        continue;
    remove_folder(folder);
    close(leash);
    return NULL;
}

static void start_serving(struct service *service) {
    pthread_t thread;
    if (ga_thread_start(&thread, serve, service))
        return;
    refuse(&service->request, "the process cannot start a thread");
    ga_files_close(&service->leash);
    service->busy = false;
}

static bool prepare(struct service *service, struct ga_com *unknown, struct ga_error *error) {
    const struct ga_settings *settings = &service->request.settings;
    service->leash = ga_request_connect(&service->request);
    if (service->leash < 0) {
        /* Nobody listens: the program was killed while this process was stopped. */
        if (errno == ECONNREFUSED)
            remove_folder(settings->out);
        return ga_fail_errno(error, "the process cannot reach %s", settings->out);
    }
    if (service->hook->info != NULL || ga_clr_hook_open(service->hook, unknown, settings, error))
        return true;
    ga_files_close(&service->leash);
    return false;
}

bool ga_clr_attach_server_accept(struct ga_clr_hook *hook, struct ga_com *unknown,
                                 const void *request, size_t length) {
    struct ga_error error;
    struct ga_request asked;
    if (!ga_request_parse(&asked, request, length, &error)) {
        refuse(&asked, error.text);
        return false;
    }
    struct service *service = asked.settings.snapshot ? &snapshot_service : &attach_service;
    if (atomic_exchange(&service->busy, true)) {
        refuse(&asked, asked.settings.snapshot
                           ? "another `genaware snapshot` is at work in this process"
                           : "another `genaware attach` is at work in this process");
        return false;
    }
    bool is_first = hook->info == NULL;
    service->kind = asked.settings.snapshot ? GA_CLR_SNAPSHOT : GA_CLR_ATTACHED;
    service->hook = hook;
    if (!ga_request_parse(&service->request, request, length, &error) ||
        !prepare(service, unknown, &error)) {
        refuse(&asked, error.text);
        service->busy = false;
        return false;
    }
    if (is_first)
        first_visit = service;
    else
        start_serving(service);
    return true;
}

void ga_clr_attach_server_resume(struct ga_clr_hook *hook) {
    ga_clr_hook_count_modules(
        hook, (int64_t)ga_clr_attach_scan_take(hook->info, hook->version, &hook->registry));
    start_serving(first_visit);
}
