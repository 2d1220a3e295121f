/* Runs a program as if this process were not in between: same descriptors, same signals, same end.
 * From the start on, this process takes signals only inside these functions. */
#ifndef GA_CLI_CAPTURING_CHILD_H
#define GA_CLI_CAPTURING_CHILD_H

#include "base/error.h"

#include <signal.h>

struct ga_child {
    pid_t pid;
    sigset_t watched;
    int wait_status;
    int start_status; /* after a failed start: 127 if the program is missing, else 126 */
};

/* `words` ends with NULL. The program gets this process's environment. */
bool ga_child_start(struct ga_child *child, const char *const *words, struct ga_error *error);

/* Passes signals on until the program has ended. */
void ga_child_wait(struct ga_child *child);

/* Afterwards: sleeps a moment. False if a signal asks this process to stop. */
bool ga_child_pause(const struct ga_child *child, unsigned milliseconds);

/* Gives the program's exit status, or dies of the signal that it died of. */
int ga_child_exit_alike(const struct ga_child *child);

#endif
