#include "dotnet/walk/loaders.h"
#include "dotnet/walk/storage.h"

/* Byte offsets in a Module, its DomainLocalModule, a Thread, and a ThreadLocalModule. */
enum {
    MODULE_LOCALS = GA_ARCH_NET8_MODULE_LOCALS,
    MODULE_INDEX = MODULE_LOCALS + 8
};
enum {
    LOCALS_CLASSES = 8,
    LOCALS_STATICS = 32,
    LOCALS_INDEX = 40
};
enum {
    THREAD_MODULES = GA_ARCH_NET8_THREAD_MODULES
};
enum {
    THREAD_LOCALS_CLASSES = 0,
    THREAD_LOCALS_STATICS = 16
};

/* In a MethodTable's flags: generic and collectible classes have an entry of their own. */
#define HAS_OWN_ENTRY 0x6
#define IS_GENERIC 0x4
#define TABLE_SIZE 64

static uint32_t statics_flags(const struct ga_clr_scan *scan, ga_clr_class class) {
    const struct ga_clr_method_table *table = ga_clr_scan_table(scan, class);
    return ga_clr_component_size(table) ? 0 : table->flags & HAS_OWN_ENTRY;
}

static uint64_t module_locals(struct ga_clr_scan *scan, ga_clr_class class) {
    ga_clr_module module = ga_clr_scan_table(scan, class)->module;
    uint64_t locals = ga_clr_scan_word(scan, module + MODULE_LOCALS);
    return ga_clr_scan_word(scan, locals + LOCALS_INDEX) ==
                   ga_clr_scan_word(scan, module + MODULE_INDEX)
               ? locals
               : 0;
}

static uint64_t entry_number(struct ga_clr_scan *scan, ga_clr_class class) {
    if (!(statics_flags(scan, class) & IS_GENERIC)) {
        ga_clr_class canonical;
        uint64_t optional_fields = ga_clr_scan_word(
            scan, ga_clr_shared_class(&scan->peek, class, &canonical) + GA_CLR_WORD);
        return optional_fields ? ga_peek_u32(&scan->peek, optional_fields + 2 * GA_CLR_WORD)
                               : UINT64_MAX;
    }
    /* After the vtable and a few optional slots come its static FieldDescs, and then the number. */
    uint64_t first =
        class + TABLE_SIZE + (ga_clr_scan_table(scan, class)->virtual_count + 7U) / 8 * GA_CLR_WORD;
    for (uint64_t slot = first; slot < first + 6 * GA_CLR_WORD; slot += GA_CLR_WORD) {
        if (ga_clr_scan_word(scan, ga_clr_scan_word(scan, slot)) == class)
            return ga_peek_u32(&scan->peek, slot + GA_CLR_WORD);
    }
    return UINT64_MAX;
}

/* The first word of the class's entry in a table that is given as {entries, count}. */
static uint64_t own_entry(struct ga_clr_scan *scan, ga_clr_class class, uint64_t table) {
    uint64_t number = entry_number(scan, class);
    if (number >= ga_clr_scan_word(scan, table + GA_CLR_WORD))
        return 0;
    return ga_clr_scan_word(
        scan, ga_clr_scan_word(scan, ga_clr_scan_word(scan, table) + number * 2 * GA_CLR_WORD));
}

static uint64_t elements(uint64_t array) {
    return array ? array + GA_CLR_ARRAY_DATA : 0;
}

/* A collectible class has a position in its loader's array of handles, which is the second field.
 */
static uint64_t from_loader(struct ga_clr_scan *scan, uint64_t loader, uint64_t handle) {
    uint64_t handles = ga_clr_scan_object(scan, loader + 2 * GA_CLR_WORD);
    uint64_t index = (handle >> 1) - 1;
    if (index >= ga_peek_u32(&scan->peek, handles + GA_CLR_WORD))
        return 0;
    return elements(ga_clr_scan_object(scan, elements(handles) + index * GA_CLR_WORD));
}

static uint64_t statics(struct ga_clr_scan *scan, ga_clr_class class) {
    uint64_t locals = module_locals(scan, class);
    if (!statics_flags(scan, class))
        return ga_clr_scan_word(scan, locals + LOCALS_STATICS);
    uint64_t entry = own_entry(scan, class, locals + LOCALS_CLASSES);
    uint64_t loader = ga_clr_loader_of(scan, class);
    return loader ? from_loader(scan, loader, entry) : entry;
}

static uint64_t thread_statics(struct ga_clr_scan *scan, ga_clr_class class, uint64_t modules) {
    uint64_t locals = module_locals(scan, class);
    uint64_t index = ga_clr_scan_word(scan, locals + LOCALS_INDEX);
    if (locals == 0 || index >= ga_clr_scan_word(scan, modules + GA_CLR_WORD))
        return 0;
    uint64_t thread_locals =
        ga_clr_scan_word(scan, ga_clr_scan_word(scan, modules) + index * GA_CLR_WORD);
    if (!statics_flags(scan, class))
        return elements(ga_clr_scan_object(
            scan, ga_clr_scan_word(scan, thread_locals + THREAD_LOCALS_STATICS)));
    uint64_t entry = own_entry(scan, class, thread_locals + THREAD_LOCALS_CLASSES);
    uint64_t loader = ga_clr_loader_of(scan, class);
    return loader ? from_loader(scan, loader, entry) : elements(ga_clr_scan_object(scan, entry));
}

static uint64_t locals(struct ga_clr_scan *scan, ga_clr_thread thread) {
    return ga_clr_scan_word(scan, thread + THREAD_MODULES) ? thread + THREAD_MODULES : 0;
}

const struct ga_clr_storage ga_clr_storage_8 = {statics, thread_statics, locals};
