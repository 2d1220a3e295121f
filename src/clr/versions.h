/* The runtime's private layouts are known, and tested, for these versions. Later ones get the
 * supported way to roots, and the layouts of the newest, each behind its checks. */
#ifndef GA_CLR_VERSIONS_H
#define GA_CLR_VERSIONS_H

#include "clr/method_table.h"

#define GA_CLR_NEWEST_TESTED 10

static inline bool ga_clr_is_collectible(unsigned version, ga_clr_class class) {
    return ga_clr_has_table(class) &&
           ga_clr_table(class)->flags & (version == 8 ? 0x10000000 : 0x00200000);
}

/* Where the address of a class's loader module is stored. A class is freed with that module. */
static inline uint64_t ga_clr_loader_module_slot(unsigned version, ga_clr_class class) {
    return version == 8 ? (uint64_t)&ga_clr_table(class)->module
                        : ga_clr_table(class)->auxiliary + GA_CLR_WORD;
}

#endif
