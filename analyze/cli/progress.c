#include "cli/progress.h"

#include "base/clock.h"
#include "capture/thread.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define SECOND_US 1000000
#define CLEAR_LINE "\r\x1b[K"

/* A job in the background would draw over the shell's prompt. */
static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw(const struct ga_progress *progress) {
    if (progress->activity[0] == '\0' || is_in_background())
        return;
    char line[sizeof progress->activity + 48];
    int length = snprintf(line, sizeof line, "genaware: %s (%" PRIu64 " s)", progress->activity,
                          (ga_clock_us() - progress->start_us) / SECOND_US);
    /* A line that wraps cannot be redrawn. */
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 &&
        length >= window.ws_col)
        length = window.ws_col - 1;
    fprintf(stderr, CLEAR_LINE "%.*s", length, line);
}

static void *tick(void *argument) {
    struct ga_progress *progress = argument;
    pthread_mutex_lock(&progress->lock);
    while (!progress->ending) {
        uint64_t seconds = (ga_clock_us() - progress->start_us) / SECOND_US + 1;
        if (!ga_thread_wait_until(&progress->ended, &progress->lock,
                                  progress->start_us + seconds * SECOND_US))
            draw(progress);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

bool ga_progress_begin(struct ga_progress *progress) {
    *progress = (struct ga_progress){.start_us = ga_clock_us(), .lock = PTHREAD_MUTEX_INITIALIZER};
    ga_thread_init_condition(&progress->ended);
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal != NULL && strcmp(terminal, "dumb") == 0))
        return false;
    /* Signals stay with the caller, which may be waiting for one. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    progress->shown = pthread_create(&progress->ticker, NULL, tick, progress) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return progress->shown;
}

void ga_progress_say(struct ga_progress *progress, const char *format, ...) {
    if (!progress->shown)
        return;
    pthread_mutex_lock(&progress->lock);
    va_list values;
    va_start(values, format);
    vsnprintf(progress->activity, sizeof progress->activity, format, values);
    va_end(values);
    draw(progress);
    pthread_mutex_unlock(&progress->lock);
}

void ga_progress_end(struct ga_progress *progress) {
    if (!progress->shown)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->ending = true;
    pthread_cond_signal(&progress->ended);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->ticker, NULL);
    progress->shown = false;
    if (!is_in_background())
        fputs(CLEAR_LINE, stderr);
}
