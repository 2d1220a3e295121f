/* What the walk notes of single objects, beside their references: see ga_charge_kind. No value and
 * no hash of one leaves this module. */
#ifndef GA_DOTNET_WALK_CHARGES_H
#define GA_DOTNET_WALK_CHARGES_H

#include "dotnet/walk/scan.h"

/* Set `scan`, and zero the rest. */
struct ga_clr_charges {
    struct ga_clr_scan *scan;
    struct ga_spool_writer records; /* kept in memory until the objects are written */
    struct ga_pages encoded;
    struct ga_pages strings;
    struct {
        uint64_t hash;
        uint64_t address; /* 0 for none */
        uint64_t size;
    } next_string; /* it waits for its part of the table to reach the cache */
    uint64_t last_address;
    uint64_t dropped;
    uint64_t gap; /* the free space since the last object */
    uint64_t sync_blocks;
    uint64_t heap[GA_HEAP_OBJECTS + 1];
};

void ga_clr_charges_begin(struct ga_clr_charges *charges);

/* A bit for each of the first 64 words of an object of this class that may be a native pointer. */
uint64_t ga_clr_charges_pointer_words(const struct ga_clr_method_table *table);

/* Each takes an object's address and its bytes. */
void ga_clr_charges_note_pointers(struct ga_clr_charges *charges, uint64_t address,
                                  const uint8_t *object, uint64_t words);
void ga_clr_charges_note_string(struct ga_clr_charges *charges, uint64_t address,
                                const uint8_t *object, uint64_t size);
void ga_clr_charges_note_collection(struct ga_clr_charges *charges, uint64_t address,
                                    const uint8_t *object,
                                    const struct ga_clr_counted_class *counted);

void ga_clr_charges_note_free(struct ga_clr_charges *charges, const struct ga_spool_region *region,
                              uint64_t address, uint64_t size);

void ga_clr_charges_add(struct ga_clr_charges *charges, enum ga_charge_kind kind, uint64_t address,
                        uint64_t key, uint64_t amount);

/* For every object but the first of a region. Its header is the four bytes before it. */
static inline void ga_clr_charges_note_object(struct ga_clr_charges *charges, uint64_t address,
                                              const uint8_t *object) {
    enum {
        LEAST_GAP = 1024,
        HAS_INDEX = 0x08000000,
        INDEX_IS_HASH = 0x04000000,
        ONE_IN = 16
    };
    if (charges->gap >= LEAST_GAP)
        ga_clr_charges_add(charges, GA_CHARGE_GAP, address, address, charges->gap);
    charges->gap = 0;
    if ((((const uint32_t *)object)[-1] & (HAS_INDEX | INDEX_IS_HASH)) == HAS_INDEX &&
        ++charges->sync_blocks % ONE_IN == 0)
        ga_clr_charges_add(charges, GA_CHARGE_SYNC_BLOCKS, address, address, ONE_IN);
}

/* After the objects. */
void ga_clr_charges_finish(struct ga_clr_charges *charges);

#endif
