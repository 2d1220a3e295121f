/* Where a process's memory and its pauses go. An account is a kind, an item of that kind, perhaps a
 * name, a count and a value. Every enum value here is stored in files, and never changes. */
#ifndef GA_SPOOL_ACCOUNTS_H
#define GA_SPOOL_ACCOUNTS_H

#include <stdint.h>

/* A value is in bytes, unless it is a time, which is in microseconds. */
enum ga_account_kind {
    GA_ACCOUNT_PART = 0,       /* by ga_part_kind; they add up to resident memory */
    GA_ACCOUNT_LIMIT = 1,      /* by ga_limit_item */
    GA_ACCOUNT_HEAP = 2,       /* by ga_heap_item; resident or not */
    GA_ACCOUNT_MALLOC = 3,     /* by ga_malloc_item; the same */
    GA_ACCOUNT_NATIVE = 4,     /* the blocks that a holder's objects point at */
    GA_ACCOUNT_BLOCKS = 5,     /* the blocks of one size that none points at */
    GA_ACCOUNT_THREADS = 6,    /* named by their method, with their resident stacks */
    GA_ACCOUNT_ASSEMBLIES = 7, /* by ga_assembly_item, and by name */
    GA_ACCOUNT_WASTE = 8,      /* by ga_waste_kind, and by holder */
    GA_ACCOUNT_SEARCHED = 9,   /* by ga_waste_kind: one of those that not every walk looks for */
    GA_ACCOUNT_PAUSES = 10,    /* by ga_pause_cause: the time so far */
    GA_ACCOUNT_LONGEST = 11,   /* the same for the longest unusual pause; the count is its number */
    GA_ACCOUNT_CAUSER = 12,    /* by ga_pause_cause: a holder, and how much it has of the cause */
    GA_ACCOUNT_TIME = 13,      /* by ga_time_item */
    GA_ACCOUNT_KIND_COUNT
};

enum ga_part_kind {
    GA_PART_LIVE,
    GA_PART_GARBAGE, /* in a spool, it includes the live objects */
    GA_PART_FREE,
    GA_PART_GC_RESERVE,
    GA_PART_MALLOC_USED,
    GA_PART_MALLOC_FREE,
    GA_PART_STACKS,
    GA_PART_CODE,
    GA_PART_FILES,
    GA_PART_OTHER,
    GA_PART_COUNT
};

enum ga_limit_item {
    GA_LIMIT_OF_CGROUP,
    GA_LIMIT_OF_HEAP
};

/* The first five are free space, and the first three of those are by generation. */
enum ga_heap_item {
    GA_HEAP_FREE_LARGE = 3,
    GA_HEAP_FREE_PINNED,
    GA_HEAP_OBJECTS
};

enum ga_malloc_item {
    GA_MALLOC_USED,
    GA_MALLOC_FREE,
    GA_MALLOC_ARENAS,
    GA_MALLOC_UNREAD, /* its headers did not add up, so it counts as used */
    GA_MALLOC_FOREIGN /* named by the library that has replaced malloc */
};

enum ga_assembly_item {
    GA_ASSEMBLY_LOADED,
    GA_ASSEMBLY_GENERATED,
    GA_ASSEMBLY_COLLECTIBLE,
    GA_ASSEMBLY_CONTEXT /* load contexts, named by their class */
};

enum ga_waste_kind {
    GA_WASTE_STRINGS,
    GA_WASTE_CAPACITY,
    GA_WASTE_BOXES,
    GA_WASTE_PINNED_GAPS, /* this and the rest are free space that a holder's objects keep open */
    GA_WASTE_LARGE_GAPS,
    GA_WASTE_OLD_GAPS,
    GA_WASTE_COUNT
};

enum ga_pause_cause {
    GA_PAUSE_PROMOTION,
    GA_PAUSE_SCANNED_ARRAY,
    GA_PAUSE_SYNC_BLOCKS,
    GA_PAUSE_HANDLES,
    GA_PAUSE_SUSPENSION,
    GA_PAUSE_FULL_COLLECTION,
    GA_PAUSE_UNEXPLAINED,
    GA_PAUSE_CAUSE_COUNT
};

enum ga_time_item {
    GA_TIME_WATCHED,    /* the count is of the pauses in it */
    GA_TIME_USUAL_PAUSE /* before the longest */
};

/* A process has a trouble with pauses if they take more than one in so many of its seconds. */
#define GA_PAUSED_FRACTION 10

/* What a walk notes of one object. The converter adds it to an account of the object's holder. */
enum ga_charge_kind {
    GA_CHARGE_DUPLICATE = 0,   /* a string; the key is the address of the first like it */
    GA_CHARGE_COLLECTION = 1,  /* the amount is its count of items */
    GA_CHARGE_GAP = 2,         /* the amount is the free space before it */
    GA_CHARGE_NATIVE = 3,      /* it points at a block of malloc; the key is that address */
    GA_CHARGE_SYNC_BLOCKS = 4, /* it has one, and stands for this amount of objects that do */
    GA_CHARGE_KIND_COUNT
};

/* The names that SQL and JSON use. The second is NULL for an item that there is not. */
const char *ga_account_kind_name(enum ga_account_kind kind);
const char *ga_account_item_name(enum ga_account_kind kind, uint64_t item);

#endif
