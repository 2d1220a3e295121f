#include "capture/trigger/newly_kept.h"

static uint64_t known_or(uint64_t figure, uint64_t fallback) {
    return figure == GA_UNKNOWN ? fallback : figure;
}

static uint64_t kept_of(const struct ga_collection *collection) {
    return known_or(collection->kept_bytes, known_or(collection->promoted_bytes, 0));
}

/* Taking off the whole size of the condemned generations would hide a leak behind the work in
 * flight that was promoted earlier. So only what was kept earlier is taken off, up to that size. */
uint64_t ga_newly_kept_bytes(const struct ga_newly_kept *newly_kept,
                             const struct ga_collection *collection) {
    uint64_t condemned = known_or(newly_kept->previous.gen_bytes[0], 0);
    uint64_t earlier = kept_of(&newly_kept->previous);
    if (collection->gen > 0) {
        condemned += known_or(newly_kept->previous.gen_bytes[1], UINT64_MAX / 2);
        earlier = earlier > newly_kept->kept_in_gen1 ? earlier : newly_kept->kept_in_gen1;
    }
    uint64_t stale = earlier < condemned ? earlier : condemned;
    return kept_of(collection) > stale ? kept_of(collection) - stale : 0;
}

void ga_newly_kept_record(struct ga_newly_kept *newly_kept,
                          const struct ga_collection *collection) {
    uint64_t bytes = ga_newly_kept_bytes(newly_kept, collection);
    uint64_t earlier = kept_of(&newly_kept->previous);
    newly_kept->kept_in_gen1 = (collection->gen > 0 ? 0 : newly_kept->kept_in_gen1) + bytes;
    /* A full collection's kept bytes may leave out an old holder that only a stack reaches. What
     * was in gen0 before it is in gen1 all the same. */
    if (collection->gen >= GA_GEN_OLDEST && kept_of(collection) < earlier &&
        known_or(newly_kept->previous.gen_bytes[0], 0) >= earlier)
        newly_kept->kept_in_gen1 = earlier;
    newly_kept->previous = *collection;
}
