#include "dotnet/walk/contents.h"

#include "base/numbers.h"

/* What the converter keeps for an object, beside its bytes. */
#define BYTES_AN_OBJECT 16

/* An object's size includes the header word of the next. */
static uint64_t length_of(const struct ga_clr_method_table *table, uint64_t components) {
    uint64_t most =
        table->base_size < GA_CLR_SMALLEST_OBJECT ? GA_SPOOL_CHARACTERS_MAX : GA_SPOOL_ELEMENTS_MAX;
    return ga_least(table->base_size + ga_clr_component_size(table) * ga_least(components, most) -
                        GA_CLR_WORD - GA_SPOOL_CONTENTS_START,
                    GA_SPOOL_CONTENTS_MAX);
}

struct progress {
    uint64_t last_address;
    uint64_t left_out;
};

/* It stops at what is no object, and leaves the telling to the walk of the objects. */
static void write_region(struct ga_clr_scan *scan, const struct ga_spool_region *region,
                         struct progress *progress) {
    struct ga_walk *walk = scan->walk;
    const uint8_t *first = ga_memory_at(scan->peek.memory, region->start, region->length);
    for (uint64_t at = 0, size; first != NULL && region->length - at >= GA_CLR_SMALLEST_OBJECT;
         at += size) {
        const uint8_t *object = first + at;
        const struct ga_clr_method_table *table =
            ga_peek_at(&scan->peek, *(const uint64_t *)object & ~(GA_CLR_WORD - 1), sizeof *table);
        if (table == NULL || table->base_size < GA_CLR_SMALLEST_OBJECT - 2)
            return;
        size = ga_clr_object_size(object, table);
        if (size > region->length - at)
            return;
        if (ga_clr_is_free_space(table))
            continue;
        if (walk->value_bytes >= walk->value_limit && region->space != GA_SPACE_LARGE) {
            progress->left_out++;
            continue;
        }
        uint64_t length = length_of(table, *(const uint32_t *)(object + GA_CLR_WORD));
        GA_SPOOL_PUT_ALL(&walk->spool, length,
                         ga_spool_zigzag(region->start + at - progress->last_address));
        ga_spool_add_bytes(&walk->spool, object + GA_SPOOL_CONTENTS_START, length);
        progress->last_address = region->start + at;
        walk->value_bytes += BYTES_AN_OBJECT + length;
    }
}

void ga_clr_contents_write(struct ga_clr_scan *scan) {
    const struct ga_spool_region *regions = scan->gc_state->regions.bytes;
    struct progress progress = {0};
    ga_spool_put(&scan->walk->spool, GA_SPOOL_CONTENTS);
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->gc_state->regions, *regions); i++)
        write_region(scan, &regions[i], &progress);
    GA_SPOOL_PUT_ALL(&scan->walk->spool, 0, progress.left_out);
}
