#include "input/spool/ages.h"

#include "base/numbers.h"

static int compare_regions(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_spool_region *)a)->start,
                    ((const struct ga_spool_region *)b)->start);
}

static int compare_runs(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_spool_survivors *)a)->new_start,
                    ((const struct ga_spool_survivors *)b)->new_start);
}

static int locate_address(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct ga_spool_region *region = item;
    return address < region->start ? -1 : address - region->start >= region->length;
}

struct ga_spool_ages ga_spool_ages_start(struct ga_spool_records *records) {
    ga_array_sort(&records->regions[0], compare_regions);
    ga_array_sort(&records->regions[1], compare_regions);
    ga_array_sort(&records->survivors, compare_runs);
    return (struct ga_spool_ages){.records = records};
}

/* Lowers *length to the distance for which the answer holds. */
static const struct ga_spool_region *find_region(const ga_region_list *list, uint64_t address,
                                                 uint64_t *length) {
    const struct ga_spool_region *region =
        list->count
            ? bsearch(&address, list->items, list->count, sizeof *list->items, locate_address)
            : NULL;
    *length = region ? ga_least(*length, region->start + region->length - address) : 0;
    return region;
}

void ga_spool_ages_advance(struct ga_spool_ages *ages, uint64_t address) {
    const struct ga_spool_records *records = ages->records;
    const struct ga_spool_survivors *runs = records->survivors.items;
    size_t count = records->survivors.count;
    while (ages->run < count && runs[ages->run].new_start + runs[ages->run].length <= address)
        ages->run++;
    const struct ga_spool_survivors *run = ages->run < count ? &runs[ages->run] : NULL;
    bool survived = run != NULL && run->new_start <= address;
    uint64_t length = (run ? run->new_start + (survived ? run->length : 0) : UINT64_MAX) - address;
    const struct ga_spool_region *before =
        find_region(&records->regions[0],
                    survived ? address - run->new_start + run->old_start : address, &length);
    const struct ga_spool_region *after = find_region(&records->regions[1], address, &length);
    struct ga_age age = {.gen = after ? after->gen : GA_GEN_UNKNOWN,
                         .space = after ? after->space : GA_SPACE_ORDINARY};
    /* The special spaces may not be listed before, and do not age. */
    age.gen_before =
        before ? before->gen : (age.space != GA_SPACE_ORDINARY ? age.gen : GA_GEN_UNKNOWN);
    age.survivor = survived && age.gen_before < GA_GEN_OLDEST;
    ages->age = age;
    ages->end = address + length;
}
