#include "spool/accounts.h"

#include <stddef.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define WASTE                                                                                      \
    NAMES("duplicate-strings", "spare-capacity", "boxes", "pinned-gaps", "large-gaps", "old-gaps")
#define CAUSES                                                                                     \
    NAMES("promotion", "scanned-array", "sync-blocks", "handles", "suspension", "full-collection", \
          "unexplained")

static const struct {
    const char *name;
    const char *const *items;
} kinds[GA_ACCOUNT_KIND_COUNT] = {
    {"part", NAMES("live", "garbage", "free", "gc-reserve", "malloc-used", "malloc-free", "stacks",
                   "code", "files", "other")},
    {"limit", NAMES("cgroup", "heap")},
    {"heap", NAMES("free-gen0", "free-gen1", "free-gen2", "free-large", "free-pinned", "objects")},
    {"malloc", NAMES("used", "free", "arenas", "unread", "foreign")},
    {"native", NAMES("blocks")},
    {"blocks", NAMES("unowned")},
    {"threads", NAMES("stacks")},
    {"assemblies", NAMES("loaded", "generated", "collectible", "context")},
    {"waste", WASTE},
    {"searched", WASTE},
    {"pauses", CAUSES},
    {"longest-pause", CAUSES},
    {"pause-holder", CAUSES},
    {"time", NAMES("watched", "usual-pause")},
};

const char *ga_account_kind_name(enum ga_account_kind kind) {
    return kinds[kind].name;
}

const char *ga_account_item_name(enum ga_account_kind kind, uint64_t item) {
    const char *const *name = kinds[kind].items;
    for (; item > 0 && *name != NULL; item--)
        name++;
    return *name;
}
