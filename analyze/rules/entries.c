#include "rules/entries.h"

#include "rules/traits.h"

/* As ga_traits_field_is takes them. */
static const struct {
    const char *field;
    enum ga_entry_part part;
} parts[] = {
    {"key", GA_ENTRY_KEY},        {"value", GA_ENTRY_ITEM},     {"val", GA_ENTRY_ITEM},
    {"item", GA_ENTRY_ITEM},      {"items", GA_ENTRY_ARRAY},    {"array", GA_ENTRY_ARRAY},
    {"keys", GA_ENTRY_ARRAY},     {"nodes", GA_ENTRY_ARRAY},    {"locks", GA_ENTRY_UNRELATED},
    {"tail", GA_ENTRY_UNRELATED}, {"prev", GA_ENTRY_UNRELATED}, {"next", GA_ENTRY_NEXT},
    {"size", GA_ENTRY_COUNT},     {"count", GA_ENTRY_COUNT},    {"freeCount", GA_ENTRY_FREE_COUNT},
};

enum ga_entry_part ga_entries_part_of(const char *field) {
    for (size_t i = 0; i < GA_COUNT_OF(parts); i++) {
        if (ga_traits_field_is(field, parts[i].field))
            return parts[i].part;
    }
    return GA_ENTRY_NONE;
}
