/* `genaware import --census`: adds the census of a spool to a process's file of them. */
#ifndef GA_CLI_CAPTURING_CENSUS_H
#define GA_CLI_CAPTURING_CENSUS_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

struct ga_census_outcome {
    uint64_t collection;
    bool is_only_census; /* no trigger asked for the spool */
    bool wants_dump; /* it is the first to confirm a leak, which it is recorded to have a dump of */
    struct ga_text alarm; /* one line, once for each leak, for the caller to free */
};

/* Creates the file if it is missing. Callers with one file must take turns. An alarm that
 * `is_unasked` goes to a service's log, and waits until the process has run for a minute, or 15 s
 * if its memory limit is near: before that, what grows is most often start-up. */
bool ga_census_import(const char *spool_path, const char *census_path, const char *symbols_or_null,
                      bool is_unasked, struct ga_census_outcome *outcome, struct ga_error *error);

#endif
