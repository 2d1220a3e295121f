/* Whether the process's limits on address space, descriptors and tasks leave room for the hook. An
 * application that meets one of them usually dies. Nothing here uses malloc. */
#ifndef GA_CAPTURE_CLONE_LIMITS_H
#define GA_CAPTURE_CLONE_LIMITS_H

#include "base/error.h"

/* How many times what the hook takes has to be left. At its start an application has yet to take
 * its own share, and nothing tells how large that will be. */
enum ga_limits_margin {
    GA_LIMITS_WHILE_RUNNING = 2,
    GA_LIMITS_AT_START = 10
};

bool ga_limits_check(enum ga_limits_margin margin, struct ga_error *error);

#endif
