/* The objects that a host reports, put into the order that a spool needs. No malloc. A zeroed
 * list is empty, and freeing `entries` frees it. */
#ifndef GA_EMBED_OBJECT_LIST_H
#define GA_EMBED_OBJECT_LIST_H

#include "spool/writer.h"

/* No process has memory above it. */
#define GA_CENSUS_ADDRESS_LIMIT ((uint64_t)1 << 57)

struct ga_object_list_entry {
    uint64_t address;
    uint64_t size;
    uint32_t type;
    uint32_t label; /* or GA_NONE */
    uint8_t gen_before;
    uint8_t gen;
};

struct ga_object_list {
    struct ga_pages entries;
    uint64_t remembered; /* the address of the latest entry whose number is a power of two... */
    uint64_t repeats;    /* ...and how often it has come again */
};

static inline size_t ga_object_list_count(const struct ga_object_list *objects) {
    return GA_PAGES_COUNT(&objects->entries, struct ga_object_list_entry);
}

/* This and the sort are false when memory runs out. */
bool ga_object_list_add(struct ga_object_list *objects, const struct ga_object_list_entry *entry);

/* Whether the host is going round a cycle, and would go on until memory is full. */
bool ga_object_list_is_cycling(const struct ga_object_list *objects);

/* By address. Entries with one address keep their order. */
bool ga_object_list_sort(struct ga_object_list *objects);

/* The rest need a sorted list. This one returns how many entries it dropped. */
uint64_t ga_object_list_drop_overlaps(struct ga_object_list *objects);

/* Writes the regions and runs of survivors that give each object its generations, for a collection
 * of `gen`. */
void ga_object_list_write_ages(const struct ga_object_list *objects, uint32_t gen,
                               struct ga_spool_writer *spool);

#endif
