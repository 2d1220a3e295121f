#include "capture/clone/job_variable.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EACH_NUMBER(DO)                                                                            \
    DO(setup->journal.pid)                                                                         \
    DO(setup->keep_spool)                                                                          \
    DO(setup->dumps_leaks)                                                                         \
    DO(has_told_of_census)                                                                         \
    DO(job->collection.number)                                                                     \
    DO(job->trigger)                                                                               \
    DO(job->takes_census)                                                                          \
    DO(job->disk_allowance)                                                                        \
    DO(job->disk_estimate)                                                                         \
    DO(job->spool_fd)                                                                              \
    DO(job->spool_is_linked)                                                                       \
    DO(job->walk.value_bytes)                                                                      \
    DO(job->walk.spool.written)                                                                    \
    DO(job->walk.spool.object_count)                                                               \
    DO(job->walk.spool.ref_count)                                                                  \
    DO(setup->summary)                                                                             \
    DO(setup->jobs)                                                                                \
    DO(job->collection.heap_bytes)

struct ga_job_variable ga_job_variable_write(const struct ga_job *job) {
    const struct ga_capture_setup *setup = job->setup;
    bool has_told_of_census = job->takes_census && atomic_load(setup->has_told_of_census);
    struct ga_job_variable variable;
#define FORMAT(number) "%" PRIu64 " "
#define ARGUMENT(number) (uint64_t)(number),
    snprintf(variable.text, sizeof variable.text, GA_JOB_VARIABLE "=" EACH_NUMBER(FORMAT) ":%s",
             EACH_NUMBER(ARGUMENT) setup->journal.path ? setup->journal.path : "");
    return variable;
}

bool ga_job_variable_read(const char *value, const char *spool_path, struct ga_job *job,
                          struct ga_capture_setup *setup, struct ga_error *error) {
    bool has_told_of_census;
    char *rest = (char *)value;
#define READ(number) (number) = (__typeof__(number))strtoull(rest, &rest, 10);
    EACH_NUMBER(READ)
    atomic_store(setup->has_told_of_census, has_told_of_census);
    const char *colon = strchr(rest, ':');
    setup->journal.path = colon != NULL && colon[1] != '\0' ? colon + 1 : NULL;
    job->setup = setup;
    return (colon != NULL && ga_output_adopt(&setup->output, spool_path)) ||
           ga_fail(error, GA_JOB_VARIABLE " is for the hook to set; unset it");
}
