/* What a collection kept that no earlier one had. A leak's objects are kept again by every
 * collection until they are old, and only the first time is news. A zeroed one has seen nothing. */
#ifndef GA_CAPTURE_TRIGGER_NEWLY_KEPT_H
#define GA_CAPTURE_TRIGGER_NEWLY_KEPT_H

#include "spool/facts.h"

struct ga_novelty {
    struct ga_collection previous;
    uint64_t kept_in_gen1; /* since it was last collected */
};

/* For the blocking collection that follows those recorded. */
uint64_t ga_novelty_bytes(const struct ga_novelty *novelty, const struct ga_collection *collection);

void ga_novelty_record(struct ga_novelty *novelty, const struct ga_collection *collection);

#endif
