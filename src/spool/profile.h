/* A profile: sampled stacks. It is the file genaware.<pid>.profile, and also a record of a spool.
 *
 * It is encoded like a spool (format.h): the magic, the version, then records of varints and texts.
 * Texts and nodes have numbers below 2^24, with gaps, and may be used before they are defined; one
 * marked ? is stored plus one, with 0 for none. Every value here is stored, and never changes.
 *
 * A reader refuses a cycle, a stack of over 256 frames, a number that is defined twice and a node
 * that never is. A spool whose profile is unreadable is converted without it, with a warning. */
#ifndef GA_SPOOL_PROFILE_H
#define GA_SPOOL_PROFILE_H

#define GA_PROFILE_MAGIC "GAPROFI\n"
#define GA_PROFILE_VERSION 1

enum ga_sample_kind {
    /* Estimated bytes, and as the count objects, of all that was allocated. */
    GA_SAMPLE_ALLOC = 0,
    /* The same for what has survived a collection and is still there. Each record is one sampled
     * object, with its age and its tracking id. `alloc` turns both on. */
    GA_SAMPLE_LIVE = 1,
    /* Nanoseconds of CPU time, and of elapsed time. Their count is 0. */
    GA_SAMPLE_CPU = 2,
    GA_SAMPLE_WALL = 3,
    /* Estimated throws, as the value and the count. The detail is the type, and the note the
     * message. */
    GA_SAMPLE_EXCEPTIONS = 4,
    /* Estimated nanoseconds of waiting, and as the count waits. The detail is the owning thread. */
    GA_SAMPLE_LOCKS = 5,
    GA_SAMPLE_KIND_COUNT
};

enum ga_alloc_method {
    GA_ALLOC_NONE = 0,
    GA_ALLOC_RANDOM = 1, /* each byte has the same chance: the estimates have no bias */
    GA_ALLOC_TICKS = 2,  /* at a fixed distance, which can lock onto a program's period */
};

enum ga_profile_record {
    GA_PROFILE_END = 1,
    /* The first record: pid, Unix time in ms of its end, the microseconds that it covers, a bit for
     * each ga_sample_kind that was on, ga_alloc_method, and two texts: runtime, command. */
    GA_PROFILE_HEADER = 2,
    /* Number, text. */
    GA_PROFILE_TEXT = 3,
    /* A frame of a stack: number, its caller's node?, text. */
    GA_PROFILE_NODE = 4,
    /* Kind; the innermost node?; four texts?: thread, label, detail, note; value, count, and the
     * samples that they rest on; age in collections; tracking id (see GA_SPOOL_TRACKED) or 0.
     * Records with equal keys add up. One with no node stands for the stacks that were dropped, so
     * that totals hold. In a spool, a live record may have age 0: it is for the findings only. */
    GA_PROFILE_SAMPLES = 5,
    /* In a spool only, and counted among the samples too: one sample of the seconds before the
     * trigger. Microseconds before it, and then as GA_PROFILE_SAMPLES. */
    GA_PROFILE_RECENT = 6,
    /* Kind, the samples that were lost to a full buffer, and those whose stacks were trimmed from
     * the table. Both are in the record with no node. */
    GA_PROFILE_LOSSES = 7,
    /* How often threads were suspended for their stacks, and the total and the longest time in
     * microseconds. */
    GA_PROFILE_SUSPENSIONS = 8,
};

/* The text of a .NET method is four parts with this between them: its type as in metadata
 * ("Shop.Cache`1+<Load>d__3"), that type's generic parameters with commas ("TRow"), its own name,
 * and its own generic parameters. That of a type has the last two empty. Any other is shown as it
 * is. */
#define GA_PROFILE_SEPARATOR "\x1f"

/* A deeper stack keeps its innermost frames, below one that says so. */
#define GA_PROFILE_DEPTH_MAX 128

/* "alloc", "live", "cpu", "wall", "exceptions" or "locks". */
static inline const char *ga_sample_kind_name(enum ga_sample_kind kind) {
    static const char *const names[] = {"alloc", "live", "cpu", "wall", "exceptions", "locks"};
    return names[kind];
}

#endif
