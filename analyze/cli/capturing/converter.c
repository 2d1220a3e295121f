#include "cli/capturing/converter.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/units.h"
#include "capture/clone/convert.h"
#include "capture/clone/headroom.h"
#include "capture/clone/job_variable.h"
#include "capture/thread.h"
#include "cli/capturing/census.h"
#include "cli/commands/import.h"
#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#define NICENESS 5

/* Whichever thread ends the job takes this, and keeps it. It is also held to change the job. */
static pthread_mutex_t job_lock = PTHREAD_MUTEX_INITIALIZER;

static int status_of(const struct ga_job *job) {
    return atomic_load(job->setup->has_told_of_census) ? GA_CONVERT_TOLD_OF_CENSUS : GA_EXIT_DONE;
}

/* Returns when the conversion has to stop: true for SIGTERM, and false if memory is short. */
static bool await_reason_to_stop(struct ga_error *reason) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, GA_CONVERT_PARENT_ENDED);
    sigaddset(&awaited, GA_CONVERT_GO_ON_ALONE);
    for (bool is_alone = false;;) {
        struct ga_headroom headroom = ga_headroom_measure("");
        if (headroom.bytes < GA_HEADROOM_RESERVE)
            return ga_fail(reason, "its conversion was stopped with only %s of memory left %s",
                           ga_units_size(headroom.bytes).text, headroom.limited);
        struct timespec rest = ga_clock_timespec((uint64_t)ga_headroom_poll_ms(headroom) * 1000);
        int number = sigtimedwait(&awaited, NULL, &rest);
        is_alone |= number == GA_CONVERT_GO_ON_ALONE;
        /* The clone was killed, and the hook reports that. */
        if (number == GA_CONVERT_PARENT_ENDED && !is_alone)
            _exit(GA_EXIT_FAILED);
        if (number == SIGTERM) {
            ga_error_set(reason, "its conversion was stopped by SIGTERM");
            return true;
        }
    }
}

static void *stop_in_time(void *argument) {
    struct ga_job *job = argument;
    struct ga_error reason;
    bool is_told_to = await_reason_to_stop(&reason);
    pthread_mutex_lock(&job_lock);
    if (is_told_to && ga_job_is_only_census(job))
        ga_job_remove_spool(job);
    else
        ga_job_keep_spool(job, reason.text);
    _exit(status_of(job));
}

/* The history file stands for the process, so its two kinds of lock are the queues. A census does
 * not wait for a dump, which takes several times as long. */
static int await_turn(const struct ga_job *job, bool is_census) {
    int turn =
        open(ga_output_history_path(&job->setup->output).text, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    if (turn >= 0 && is_census)
        fcntl(turn, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK});
    else if (turn >= 0)
        flock(turn, LOCK_EX);
    return turn;
}

/* True if it confirmed a leak that has had no dump yet. */
static bool take_census(const struct ga_job *job) {
    const struct ga_capture_setup *setup = job->setup;
    struct ga_census_outcome outcome = {0};
    struct ga_error error;
    int turn = await_turn(job, true);
    bool ok =
        ga_convert_check_census_fit(job, &error) &&
        ga_census_import(job->spool_is_linked ? ga_job_path(job, "spool").text
                                              : ga_files_path_of(job->spool_fd).text,
                         ga_output_census_path(&setup->output).text, NULL, true, &outcome, &error);
    ga_files_close(&turn);
    const char *alarm = ga_text_string(&outcome.alarm);
    if (!ok)
        ga_job_tell_of_no_census(job, error.text);
    else if (alarm[0] != '\0')
        ga_journal_say("%.*s", (int)strcspn(alarm, "\n"), alarm);
    ga_text_free(&outcome.alarm);
    return ok && outcome.wants_dump;
}

/* The estimate can be too low, and GENAWARE_DISK is a promise. */
static bool write_dump(const struct ga_job *job, struct ga_error *error) {
    uint64_t allowed = job->disk_allowance - job->walk.spool.written;
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    if (allowed < before.rlim_cur)
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){allowed, before.rlim_max});
    struct ga_conversion conversion = {
        .summary = job->setup->summary, .jobs = job->setup->jobs, .beside_application = true};
    bool ok = ga_import_file(ga_job_path(job, "spool").text, ga_job_path(job, "db").text,
                             conversion, error);
    setrlimit(RLIMIT_FSIZE, &before);
    return ok;
}

static void publish(const struct ga_job *job, bool is_of_leak) {
    const struct ga_capture_setup *setup = job->setup;
    if (!setup->keep_spool)
        unlink(ga_job_path(job, "spool").text);
    struct ga_path path = ga_job_path(job, "db.completed");
    int marker = ga_files_create(path.text);
    if (marker < 0)
        ga_journal_problem(&setup->journal, "cannot create %s: %s", path.text, strerror(errno));
    ga_files_close(&marker);
    path = ga_job_path(job, "db");
    if (!ga_journal_add(&setup->journal, GA_JOURNAL_DUMP, path.text) && !is_of_leak)
        ga_journal_say("wrote %s; `genaware report` reads it", path.text);
}

/* With the lock held. The turn lasts until this process ends. */
static void make_dump(struct ga_job *job) {
    struct ga_error error;
    bool is_of_leak = ga_job_is_only_census(job);
    /* From here on it is a capture like any other, whose spool is worth keeping. */
    job->trigger = GA_TRIGGER_NONE;
    bool ok = ga_job_link_spool(job, &error);
    pthread_mutex_unlock(&job_lock);
    await_turn(job, false);
    ok = ok && ga_convert_check_fit(job, &error) && write_dump(job, &error);
    pthread_mutex_lock(&job_lock);
    if (ok)
        publish(job, is_of_leak);
    else
        ga_job_keep_spool(job, error.text);
}

int ga_converter_run(const char *job_variable, const char *spool_path) {
    static atomic_bool has_told_of_census;
    static struct ga_capture_setup setup = {.has_told_of_census = &has_told_of_census};
    static struct ga_job job;
    struct ga_error error;
    if (!ga_job_variable_read(job_variable, spool_path, &job, &setup, &error))
        return ga_output_failure(&error);
    /* That thread keeps the application's priority, since it guards the application's memory. */
    if (!ga_thread_start(&(pthread_t){0}, stop_in_time, &job)) {
        ga_convert_give_up(&job);
        return status_of(&job);
    }
    (void)!nice(NICENESS);
    bool confirms_leak = job.takes_census && take_census(&job);
    pthread_mutex_lock(&job_lock);
    if (!ga_job_is_only_census(&job) || (confirms_leak && setup.dumps_leaks))
        make_dump(&job);
    else
        ga_job_remove_spool(&job);
    return status_of(&job);
}
