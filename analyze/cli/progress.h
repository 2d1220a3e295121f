/* A line on stderr that says what long work is doing, and for how long. It is drawn only on a
 * terminal, and is gone when the work ends. */
#ifndef GA_CLI_PROGRESS_H
#define GA_CLI_PROGRESS_H

#include "base/error.h"

#include <pthread.h>
#include <stdint.h>

struct ga_progress {
    bool shown;
    bool ending;
    uint64_t start_us;
    char activity[96];
    pthread_t ticker;
    pthread_mutex_t lock;
    pthread_cond_t ended;
};

/* False, and the other calls do nothing, if there is no terminal to draw on or no thread to be had.
 * Until ga_progress_end, `progress` must not move, and nothing else should write to stderr. */
bool ga_progress_begin(struct ga_progress *progress);

/* The text is ASCII, and is not escaped. */
void ga_progress_say(struct ga_progress *progress, const char *format, ...) GA_PRINTF(2);

/* Also takes a zeroed `progress`. */
void ga_progress_end(struct ga_progress *progress);

#endif
