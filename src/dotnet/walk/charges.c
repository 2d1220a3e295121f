#include "dotnet/walk/charges.h"

#include "base/units.h"

#include <string.h>

#define MOST_BYTES ((uint64_t)64 * 1024 * 1024)
#define LEAST_MEASURED_GAP 16384

#define MOST_STRING_SLOTS (1U << 20)
#define HEAP_BYTES_A_SLOT 512
#define STRING_PROBES 4

struct string {
    uint64_t hash;
    uint64_t address : 63;
    uint64_t has_copies : 1;
};

void ga_clr_charges_begin(struct ga_clr_charges *charges) {
    const struct ga_pages *list = &charges->scan->gc_state->regions;
    const struct ga_spool_region *regions = list->bytes;
    uint64_t bytes = 0;
    for (size_t i = 0; i < GA_PAGES_COUNT(list, *regions); i++)
        bytes += regions[i].length;
    size_t slots = 1024;
    while (slots < MOST_STRING_SLOTS && slots < bytes / HEAP_BYTES_A_SLOT)
        slots *= 2;
    if (charges->scan->walk->seeks_waste)
        ga_pages_extend(&charges->strings, slots * sizeof(struct string));
    ga_spool_open_memory(&charges->records, &charges->encoded, UINT64_MAX);
}

void ga_clr_charges_add(struct ga_clr_charges *charges, enum ga_charge_kind kind, uint64_t address,
                        uint64_t key, uint64_t amount) {
    if (charges->encoded.length > MOST_BYTES) {
        charges->dropped++;
        return;
    }
    GA_SPOOL_PUT_ALL(&charges->records, GA_SPOOL_CHARGE, kind,
                     ga_spool_zigzag(address - charges->last_address),
                     ga_spool_zigzag(key - address), amount);
    charges->last_address = address;
}

static void clear_word(void *words, uint64_t offset) {
    if (offset / GA_CLR_WORD < 64)
        *(uint64_t *)words &= ~((uint64_t)1 << offset / GA_CLR_WORD);
}

uint64_t ga_clr_charges_pointer_words(const struct ga_clr_method_table *table) {
    /* The size includes the header word of the next object. */
    uint64_t count = table->base_size / GA_CLR_WORD - 1;
    if (ga_clr_component_size(table) != 0)
        return 0;
    uint64_t words = (count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX) - 1;
    ga_clr_for_each_slot(table, table->base_size, clear_word, &words);
    return words;
}

void ga_clr_charges_note_pointers(struct ga_clr_charges *charges, uint64_t address,
                                  const uint8_t *object, uint64_t words) {
    for (; words != 0; words &= words - 1) {
        uint64_t value = ((const uint64_t *)object)[__builtin_ctzll(words)];
        struct ga_malloc_block *block =
            value >> 32 ? ga_malloc_heaps_find(&charges->scan->resident.malloc, value) : NULL;
        if (block != NULL) {
            block->is_owned = true;
            ga_clr_charges_add(charges, GA_CHARGE_NATIVE, address, value, block->size);
        }
    }
}

/* Of the length and the characters. What follows them in the last word is zeros. */
static uint64_t hash_of(const uint8_t *object) {
    const uint64_t *words = (const uint64_t *)object + 1;
    uint64_t hash = 0;
    uint64_t bytes = sizeof(uint32_t) + sizeof(uint16_t) * (uint64_t) * (const uint32_t *)words;
    for (uint64_t i = 0; i * GA_CLR_WORD < bytes; i++)
        hash = ga_map_hash(hash + words[i] + i);
    return hash;
}

/* The table is bounded, so a string that has had no copy yet makes room for a newer one. */
static void look_up_next_string(struct ga_clr_charges *charges) {
    struct string *strings = charges->strings.bytes;
    size_t slots = GA_PAGES_COUNT(&charges->strings, *strings);
    uint64_t hash = charges->next_string.hash;
    uint64_t address = charges->next_string.address;
    struct string *room = NULL;
    for (uint64_t probe = 0; address != 0 && probe < STRING_PROBES; probe++) {
        struct string *known = &strings[(hash + probe) & (slots - 1)];
        if (known->address != 0 && known->hash == hash) {
            known->has_copies = true;
            ga_clr_charges_add(charges, GA_CHARGE_DUPLICATE, address, known->address,
                               charges->next_string.size);
            return;
        }
        room = known->has_copies ? room : known;
        if (known->address == 0)
            break;
    }
    if (room != NULL)
        *room = (struct string){hash, address & INT64_MAX, false};
}

void ga_clr_charges_note_string(struct ga_clr_charges *charges, uint64_t address,
                                const uint8_t *object, uint64_t size) {
    const struct string *strings = charges->strings.bytes;
    size_t slots = GA_PAGES_COUNT(&charges->strings, *strings);
    if (slots == 0)
        return;
    look_up_next_string(charges);
    charges->next_string.hash = hash_of(object);
    charges->next_string.address = address;
    charges->next_string.size = size;
    __builtin_prefetch(&strings[charges->next_string.hash & (slots - 1)]);
}

void ga_clr_charges_note_collection(struct ga_clr_charges *charges, uint64_t address,
                                    const uint8_t *object,
                                    const struct ga_clr_counted_class *counted) {
    int64_t count = *(const int32_t *)(object + counted->count_offset);
    if (counted->removed_offset != 0)
        count -= *(const int32_t *)(object + counted->removed_offset);
    if (count >= 0)
        ga_clr_charges_add(charges, GA_CHARGE_COLLECTION, address, address, (uint64_t)count);
}

void ga_clr_charges_note_free(struct ga_clr_charges *charges, const struct ga_spool_region *region,
                              uint64_t address, uint64_t size) {
    struct ga_resident *resident = &charges->scan->resident;
    unsigned item = region->space == GA_SPACE_LARGE
                        ? GA_HEAP_FREE_LARGE
                        : (region->space == GA_SPACE_PINNED ? GA_HEAP_FREE_PINNED : region->gen);
    uint64_t in_memory = resident->is_measured && size >= LEAST_MEASURED_GAP
                             ? ga_mappings_resident(address, size)
                             : size;
    charges->heap[item] += size;
    charges->gap += in_memory;
    resident->free_in_regions += in_memory;
}

void ga_clr_charges_finish(struct ga_clr_charges *charges) {
    struct ga_clr_scan *scan = charges->scan;
    struct ga_spool_writer *spool = &scan->walk->spool;
    look_up_next_string(charges);
    if (!ga_spool_flush(&charges->records))
        scan->out_of_memory = true;
    else if (charges->encoded.length > 0)
        ga_spool_add_bytes(spool, charges->encoded.bytes, charges->encoded.length);
    for (unsigned item = 0; item <= GA_HEAP_OBJECTS; item++)
        ga_spool_add_account(spool, GA_ACCOUNT_HEAP, item, 0, charges->heap[item], NULL);
    if (charges->strings.length > 0)
        ga_spool_add_account(spool, GA_ACCOUNT_SEARCHED, GA_WASTE_STRINGS, 1, 0, NULL);
    if (scan->walk->seeks_waste && scan->registry->counted.length > 0)
        ga_spool_add_account(spool, GA_ACCOUNT_SEARCHED, GA_WASTE_CAPACITY, 1, 0, NULL);
    if (charges->dropped > 0)
        ga_spool_add_warning(
            spool,
            "Waste and native memory are too low: %s objects were past the limit of what is noted.",
            ga_units_count(charges->dropped).text);
    ga_pages_free(&charges->encoded);
    ga_pages_free(&charges->strings);
}
