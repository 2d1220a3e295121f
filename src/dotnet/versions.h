/* What differs between versions of the runtime, beyond layouts.h. A later version than the tests
 * cover gets what its contract states, and else the layouts of the newest, each behind its checks.
 */
#ifndef GA_DOTNET_VERSIONS_H
#define GA_DOTNET_VERSIONS_H

#include "dotnet/layouts.h"
#include "dotnet/method_table.h"

#define GA_CLR_NEWEST_TESTED 11

static inline bool ga_clr_is_collectible(unsigned version,
                                         const struct ga_clr_method_table *table) {
    return table->flags & (version == 8 ? 0x10000000 : 0x00200000);
}

/* Where the address of a class's loader module is stored. A class is freed with that module. */
static inline uint64_t ga_clr_loader_module_slot(unsigned version, ga_clr_class class,
                                                 const struct ga_clr_method_table *table) {
    uint64_t offset = ga_clr_layouts.class.loader_module;
    return version == 8 ? class + offsetof(struct ga_clr_method_table, module)
                        : table->auxiliary + (offset == GA_CLR_UNSTATED ? GA_CLR_WORD : offset);
}

/* The EEClass, which instantiations over reference types share, and the table that owns it. 0 if
 * the two do not point at each other. */
static inline uint64_t ga_clr_shared_class(struct ga_peek *peek, ga_clr_class class,
                                           ga_clr_class *canonical) {
    uint64_t link = ga_clr_table(peek->memory, class)->class_or_canonical;
    *canonical = link & 3 ? link & ~(uint64_t)3 : class;
    uint64_t shared =
        ga_peek_word(peek, *canonical + offsetof(struct ga_clr_method_table, class_or_canonical));
    return ga_peek_word(peek, shared + ga_clr_layouts.class.table) == *canonical ? shared : 0;
}

#endif
