#include "spool/facts.h"

#include "base/array.h"

#include <string.h>

#define NAME_OF(names, index) ((uint64_t)(index) < GA_COUNT_OF(names) ? (names)[index] : "other")

struct ga_collection ga_collection_unknown(void) {
    struct ga_collection collection;
    memset(&collection, 0xFF, sizeof collection);
    return collection;
}

const char *ga_root_kind_name(enum ga_root_kind kind) {
    static const char *const names[] = {"static",        "thread-static",  "handle",
                                        "pinned-handle", "counted-handle", "stack",
                                        "finalizer",     "other"};
    return NAME_OF(names, kind);
}

const char *ga_trigger_kind_name(enum ga_trigger_kind kind) {
    static const char *const names[] = {"none",     "threshold", "spike", "growth",
                                        "snapshot", "steady",    "leak",  "pauses"};
    return NAME_OF(names, kind);
}

/* The codes are those of CoreCLR's GCStart event. */
const char *ga_collection_reason_name(uint64_t reason) {
    static const char *const names[] = {"allocation",
                                        "induced",
                                        "low-memory",
                                        "empty",
                                        "large-allocation",
                                        "out-of-space",
                                        "large-out-of-space",
                                        "induced-optimized",
                                        "stress",
                                        "low-memory-blocking",
                                        "induced-compacting",
                                        "low-memory-host",
                                        "provisional-full",
                                        "low-memory-host-blocking",
                                        "background-tuning",
                                        "large-background-tuning",
                                        "background-stepping",
                                        "induced-aggressive"};
    return NAME_OF(names, reason);
}
