/* The parts of a MethodTable that the collector itself depends on, and that are therefore the same
 * in every supported version. The caller vouches for the address of a class. */
#ifndef GA_DOTNET_METHOD_TABLE_H
#define GA_DOTNET_METHOD_TABLE_H

#include "base/peek.h"

/* Addresses of the runtime's MethodTable, MethodDesc, Module and Thread. */
typedef uint64_t ga_clr_class;
typedef uint64_t ga_clr_function;
typedef uint64_t ga_clr_module;
typedef uint64_t ga_clr_thread;

typedef uint32_t ga_clr_token;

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

/* Pointers and generic parameters have no MethodTable; their ids have this bit set. */
static inline bool ga_clr_has_table(ga_clr_class class) {
    return class != 0 && !(class & 2);
}

/* All zeros where there is none. */
static inline const struct ga_clr_method_table *ga_clr_table(const struct ga_memory *memory,
                                                             ga_clr_class class) {
    static const struct ga_clr_method_table none;
    const void *table = ga_clr_has_table(class) ? ga_memory_at(memory, class, sizeof none) : NULL;
    return table ? table : &none;
}

static inline uint32_t ga_clr_component_size(const struct ga_clr_method_table *table) {
    return table->flags & GA_CLR_HAS_COMPONENTS ? table->flags & 0xFFFF : 0;
}

static inline uint64_t ga_clr_object_size(const uint8_t *object,
                                          const struct ga_clr_method_table *table) {
    uint64_t size = table->base_size;
    if (ga_clr_component_size(table) != 0)
        size += (uint64_t)ga_clr_component_size(table) * *(const uint32_t *)(object + GA_CLR_WORD);
    return (size + GA_CLR_WORD - 1) & ~(GA_CLR_WORD - 1);
}

static inline bool ga_clr_is_free_space(const struct ga_clr_method_table *table) {
    return ga_clr_component_size(table) != 0 && table->parent == 0;
}

static inline bool ga_clr_is_struct(const struct ga_clr_method_table *table) {
    return (table->flags & 0xC0000) == 0x40000;
}

/* Calls `service` with the offset of each reference slot of an object of this size. The slots are
 * listed in a descriptor below the table: a count, then runs of {length - object size, offset}; or,
 * for an array of structs, a negative count, an offset, and a repeating {slots, bytes to skip}. */
static inline void ga_clr_for_each_slot(const struct ga_clr_method_table *table, uint64_t size,
                                        void (*service)(void *context, uint64_t offset),
                                        void *context) {
    if (!(table->flags & GA_CLR_HAS_REFERENCES))
        return;
    const uint64_t *words = (const uint64_t *)table;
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
