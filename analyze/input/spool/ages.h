/* The generations of a spool's objects, before the collection and after it. */
#ifndef GA_INPUT_SPOOL_AGES_H
#define GA_INPUT_SPOOL_AGES_H

#include "input/spool/records.h"

/* The age of all from the last address up to `end`. */
struct ga_spool_ages {
    const struct ga_spool_records *records;
    size_t run; /* the first of the survivors that does not lie below */
    uint64_t end;
    struct ga_age age;
};

/* Sorts the records' regions and survivors. */
struct ga_spool_ages ga_spool_ages_start(struct ga_spool_records *records);

/* For the function below. */
void ga_spool_ages_advance(struct ga_spool_ages *ages, uint64_t address);

/* Addresses must come in order. */
static inline struct ga_age ga_spool_ages_at(struct ga_spool_ages *ages, uint64_t address) {
    if (address >= ages->end)
        ga_spool_ages_advance(ages, address);
    return ages->age;
}

#endif
