/* Which fields of the insides of a collection have its entries, and which are its own bookkeeping.
 */
#ifndef GA_RULES_ENTRIES_H
#define GA_RULES_ENTRIES_H

#include <stdbool.h>

enum ga_entry_part {
    GA_ENTRY_NONE,
    GA_ENTRY_KEY,
    GA_ENTRY_ITEM,       /* or a key's value */
    GA_ENTRY_ARRAY,      /* leads to an array, whose numbers are entries too */
    GA_ENTRY_UNRELATED,  /* leads to no entries, or to those that come later */
    GA_ENTRY_NEXT,       /* below -1 in an entry that was removed */
    GA_ENTRY_COUNT,      /* this and the next are in the collection itself */
    GA_ENTRY_FREE_COUNT, /* to subtract */
};

/* The field may be NULL. */
enum ga_entry_part ga_entries_part_of(const char *field);

#endif
