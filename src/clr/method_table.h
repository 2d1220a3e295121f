/* The parts of a MethodTable that the collector itself depends on, and that are therefore the same
 * in every supported version. These read memory directly: the caller vouches for the address. */
#ifndef GA_CLR_METHOD_TABLE_H
#define GA_CLR_METHOD_TABLE_H

#include "clr/profiler/info.h"

#define GA_CLR_WORD ((uint64_t)8)

/* An object starts with its MethodTable. An array's length follows, and then its elements. */
#define GA_CLR_ARRAY_DATA 16
#define GA_CLR_SMALLEST_OBJECT 24

struct ga_clr_method_table {
    uint32_t flags; /* the low 16 bits are the size of a component, if there are components */
    uint32_t base_size;
    uint32_t more_flags;
    uint16_t virtual_count;
    uint16_t interface_count;
    ga_clr_class parent;
    ga_clr_module module; /* on .NET 8, the module that loaded it */
    uint64_t auxiliary;
    uint64_t class_or_canonical;
};

#define GA_CLR_HAS_COMPONENTS 0x80000000
#define GA_CLR_HAS_REFERENCES 0x01000000

static inline const struct ga_clr_method_table *ga_clr_table(ga_clr_class class) {
    return (const struct ga_clr_method_table *)class;
}

static inline uint32_t ga_clr_component_size(ga_clr_class class) {
    uint32_t flags = ga_clr_table(class)->flags;
    return flags & GA_CLR_HAS_COMPONENTS ? flags & 0xFFFF : 0;
}

/* Pointers and generic parameters have no MethodTable; their ids have this bit set. */
static inline bool ga_clr_has_table(ga_clr_class class) {
    return class != 0 && !(class & 2);
}

static inline bool ga_clr_is_struct(ga_clr_class class) {
    return ga_clr_has_table(class) && (ga_clr_table(class)->flags & 0xC0000) == 0x40000;
}

/* Free space is an object with components and no parent. */
static inline bool ga_clr_is_free_space(ga_clr_class class) {
    return ga_clr_component_size(class) != 0 && ga_clr_table(class)->parent == 0;
}

/* Calls `service` with the offset of each reference slot of an object of this size. The slots are
 * listed in a descriptor below the table: a count, then runs of {length - object size, offset}; or,
 * for an array of structs, a negative count, an offset, and a repeating {slots, bytes to skip}. */
static inline void ga_clr_for_each_slot(ga_clr_class class, uint64_t size,
                                        void (*service)(void *context, uint64_t offset),
                                        void *context) {
    if (!(ga_clr_table(class)->flags & GA_CLR_HAS_REFERENCES))
        return;
    const uint64_t *words = (const uint64_t *)class;
    int64_t count = (int64_t)words[-1];
    for (int64_t run = 0; run < count; run++) {
        uint64_t offset = words[-2 - 2 * run];
        for (uint64_t end = offset + words[-3 - 2 * run] + size; offset < end;
             offset += GA_CLR_WORD)
            service(context, offset);
    }
    /* An object's size includes the header word of the next. */
    for (uint64_t offset = words[-2]; count < 0 && offset + GA_CLR_WORD < size;) {
        for (int64_t run = 0; run < -count; run++) {
            uint64_t pattern = words[-3 - run];
            for (uint32_t slot = 0; slot < (uint32_t)pattern; slot++, offset += GA_CLR_WORD)
                service(context, offset);
            offset += pattern >> 32;
        }
    }
}

#endif
