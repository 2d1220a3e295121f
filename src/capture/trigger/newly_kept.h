/* What a collection kept that no earlier one had. A leak's objects are kept again by every
 * collection until they are old, and only the first time is news. A zeroed one has seen nothing. */
#ifndef GA_CAPTURE_TRIGGER_NEWLY_KEPT_H
#define GA_CAPTURE_TRIGGER_NEWLY_KEPT_H

#include "spool/facts.h"

struct ga_newly_kept {
    struct ga_collection previous;
    uint64_t kept_in_gen1; /* since it was last collected */
};

/* For the blocking collection that follows those recorded. */
uint64_t ga_newly_kept_bytes(const struct ga_newly_kept *newly_kept,
                             const struct ga_collection *collection);

void ga_newly_kept_record(struct ga_newly_kept *newly_kept, const struct ga_collection *collection);

#endif
