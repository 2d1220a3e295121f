#include "capture/trigger/newly_kept.h"

static uint64_t known_or(uint64_t figure, uint64_t fallback) {
    return figure == GA_UNKNOWN ? fallback : figure;
}

static uint64_t kept_of(const struct ga_collection *collection) {
    return known_or(collection->kept_bytes, known_or(collection->promoted_bytes, 0));
}

/* Taking off the whole size of the condemned generations would hide a leak behind the work in
 * flight that was promoted earlier. So only what was kept earlier is taken off, up to that size. */
uint64_t ga_novelty_bytes(const struct ga_novelty *novelty,
                          const struct ga_collection *collection) {
    uint64_t condemned = known_or(novelty->previous.gen_bytes[0], 0);
    uint64_t earlier = kept_of(&novelty->previous);
    if (collection->gen > 0) {
        condemned += known_or(novelty->previous.gen_bytes[1], UINT64_MAX / 2);
        earlier = earlier > novelty->kept_in_gen1 ? earlier : novelty->kept_in_gen1;
    }
    uint64_t stale = earlier < condemned ? earlier : condemned;
    return kept_of(collection) > stale ? kept_of(collection) - stale : 0;
}

void ga_novelty_record(struct ga_novelty *novelty, const struct ga_collection *collection) {
    uint64_t bytes = ga_novelty_bytes(novelty, collection);
    uint64_t earlier = kept_of(&novelty->previous);
    novelty->kept_in_gen1 = (collection->gen > 0 ? 0 : novelty->kept_in_gen1) + bytes;
    /* A full collection's kept bytes may leave out an old holder that only a stack reaches. What
     * was in gen0 before it is in gen1 all the same. */
    if (collection->gen >= GA_GEN_OLDEST && kept_of(collection) < earlier &&
        known_or(novelty->previous.gen_bytes[0], 0) >= earlier)
        novelty->kept_in_gen1 = earlier;
    novelty->previous = *collection;
}
