/* Writes a sample store as a profile (spool/profile.h). */
#ifndef GA_SAMPLING_ENCODE_H
#define GA_SAMPLING_ENCODE_H

#include "sampling/sample_store.h"
#include "spool/writer.h"

/* How far back a capture's recent samples go. */
#define GA_RECENT_US 5000000

struct ga_suspensions {
    uint64_t count;
    uint64_t total_us;
    uint64_t longest_us;
};

struct ga_profile_facts {
    uint64_t pid;
    uint64_t unix_time_ms;
    uint64_t duration_us;
    uint32_t kinds;
    enum ga_alloc_method alloc_method;
    const char *runtime;
    const char *command;
    struct ga_suspensions suspensions;
    uint64_t collections; /* that have finished; ages count up to it */

    /* For a capture, else 0 and NULL: its moment, and whether an object was alive at it. */
    uint64_t captured_us;
    bool (*was_alive)(const void *context, uint64_t handle);
    const void *context;
};

/* The caller flushes the writer. */
void ga_sample_store_encode(const struct ga_sample_store *store,
                            const struct ga_profile_facts *facts, struct ga_spool_writer *out);

#endif
