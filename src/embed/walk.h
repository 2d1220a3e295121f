/* Drives a host's callbacks, checks what they report, and writes it to the spool. No malloc. */
#ifndef GA_EMBED_WALK_H
#define GA_EMBED_WALK_H

#include "capture/runtime.h"
#include "embed/genaware.h"

/* The context of the two functions below. */
struct ga_embed_gc_state {
    struct genaware_host host;
    const char *debug_dir; /* may be NULL */
    uint32_t gen;          /* of the collection that is being captured */
    atomic_bool walking;   /* the host's callbacks are running in this process */
};

/* For struct ga_runtime. The walk writes names too, so the second has nothing to do. */
bool ga_embed_walk(void *context, struct ga_walk *capture, struct ga_error *error);
bool ga_embed_name_keys(void *context, struct ga_walk *capture, struct ga_spool_writer *names,
                        struct ga_error *error);

#endif
