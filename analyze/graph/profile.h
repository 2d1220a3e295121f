/* Sampled stacks as plain data: what a profile, a spool and a dump are read into. What the figures
 * of each kind mean is in spool/profile.h. Names are untrusted, valid UTF-8, and belong to `names`.
 */
#ifndef GA_GRAPH_PROFILE_H
#define GA_GRAPH_PROFILE_H

#include "base/names.h"
#include "spool/profile.h"

/* A stack is its innermost frame: an index into `frames`, or GA_NONE for one that was dropped. */
typedef uint32_t ga_stack_id;

/* No stack has more frames. */
#define GA_STACK_DEPTH_LIMIT 256

/* Shown in place of the frames of GA_NONE. */
#define GA_STACK_DROPPED "(stack dropped)"

struct ga_frame {
    ga_stack_id caller; /* an earlier frame, or GA_NONE */
    uint32_t depth;     /* 1 for the outermost */
    const char *name;
    bool users; /* by its namespace, or in a heap's profile by its assembly */
};

struct ga_profile_sample {
    enum ga_sample_kind kind;
    ga_stack_id stack;
    const char *thread; /* these four may be NULL */
    const char *label;
    const char *detail;
    const char *note;
    uint64_t value;
    uint64_t count;
    uint64_t samples;
    uint64_t age;
    uint64_t tracking_id;
    uint64_t before_us; /* of a recent one: how long before the trigger */
    uint32_t object;    /* of a live one in a capture, else GA_NONE */
};

typedef GA_ARRAY(struct ga_profile_sample) ga_sample_list;

struct ga_sample_losses {
    uint64_t lost;    /* to a full buffer */
    uint64_t trimmed; /* from the table of stacks */
};

struct ga_profile {
    uint32_t sources; /* how many profiles were added up here; 0 if there is none */
    uint64_t pid;     /* this and the next three are of the one that ended last */
    uint64_t unix_time_ms;
    const char *runtime;
    const char *command;
    uint64_t duration_us;
    uint32_t kinds; /* a bit for each that was sampled */
    enum ga_alloc_method alloc_method;
    struct ga_sample_losses losses[GA_SAMPLE_KIND_COUNT];
    uint64_t suspensions;
    uint64_t suspended_us;
    uint64_t longest_suspension_us;

    GA_ARRAY(struct ga_frame) frames; /* no two have the same caller and name */
    ga_sample_list samples;
    ga_sample_list recent; /* counted in `samples` too */

    struct ga_names names;
    struct ga_map name_numbers;
    struct ga_map frame_numbers;
};

static inline bool ga_profile_has(const struct ga_profile *profile, enum ga_sample_kind kind) {
    return (profile->kinds >> kind & 1) != 0;
}

/* "bytes", "nanoseconds" or "count". */
const char *ga_sample_kind_unit(enum ga_sample_kind kind);

/* "random", "ticks", or NULL. */
const char *ga_alloc_method_name(enum ga_alloc_method method);

/* A sum that stops at what SQL and JSON can hold, since the terms come from a file. */
static inline uint64_t ga_profile_sum(uint64_t a, uint64_t b) {
    return a > INT64_MAX || b > INT64_MAX - a ? INT64_MAX : a + b;
}

/* Adds the value, the count and the samples, and keeps the greater age. */
void ga_sample_add(struct ga_profile_sample *sum, const struct ga_profile_sample *term);

/* Adds the members of `header` from `pid` to `alloc_method`. Its names must be the profile's. */
void ga_profile_add_source(struct ga_profile *profile, const struct ga_profile *header);

/* Finds or adds a frame. The name must be from the profile's pool, and the caller less deep than
 * the limit. GA_NONE when memory runs out. */
ga_stack_id ga_profile_add_frame(struct ga_profile *profile, ga_stack_id caller, const char *name);

/* Fills `names`, innermost first, and returns how many; there is always one. */
size_t ga_profile_frames(const struct ga_profile *profile, ga_stack_id stack,
                         const char *names[GA_STACK_DEPTH_LIMIT]);

/* The innermost of the user's methods, or else the innermost frame. */
const char *ga_profile_method(const struct ga_profile *profile, ga_stack_id stack);

void ga_profile_free(struct ga_profile *profile);

#endif
