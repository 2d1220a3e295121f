#include "dotnet/loaded_classes.h"

#include "dotnet/versions.h"

#define MODULE_SPAN 1280
#define TABLE_SIZE_MAX (1U << 24)
#define CHAIN_MAX 4096

/* A table is recognised by this many classes among its first entries. */
#define SAMPLE_SIZE 512
#define ENOUGH_CLASSES 8

/* In a MethodTable's flags. */
#define IS_INSTANTIATION 0x30

struct scan {
    struct ga_peek peek;
    unsigned version;
    struct ga_clr_registry *registry; /* NULL while tables are only being recognised */
    uint64_t found;
};

static uint64_t word(struct scan *scan, uint64_t address) {
    return ga_peek_word(&scan->peek, address);
}

static void add_class(struct scan *scan, ga_clr_class class) {
    scan->found++;
    if (scan->registry != NULL)
        ga_clr_registry_add_class(scan->registry, scan->version, class);
}

/* An entry of either table, without its flags; 0 unless it is a class. */
static ga_clr_class read_class(struct scan *scan, uint64_t entry) {
    ga_clr_class class = word(scan, entry) & ~(uint64_t)1;
    ga_clr_class canonical;
    bool valid = class % GA_CLR_WORD == 0 &&
                 ga_peek_at(&scan->peek, class, sizeof(struct ga_clr_method_table)) &&
                 ga_clr_shared_class(&scan->peek, class, &canonical) != 0;
    return valid ? class : 0;
}

static uint32_t entries_to_read(const struct scan *scan, uint64_t count) {
    if (count > TABLE_SIZE_MAX)
        return 0;
    return scan->registry == NULL && count > SAMPLE_SIZE ? SAMPLE_SIZE : (uint32_t)count;
}

/* The module's own classes by token: a list of {next, entries, count}, which starts in the module.
 */
static void read_definitions(struct scan *scan, ga_clr_module module, uint64_t offset) {
    uint64_t block = module + offset;
    for (unsigned blocks = 0; block != 0 && blocks < 32; blocks++) {
        uint64_t entries = word(scan, block + ga_clr_layouts.definitions.entries);
        uint32_t count = entries_to_read(
            scan, ga_peek_u32(&scan->peek, block + ga_clr_layouts.definitions.count));
        for (uint32_t i = 0; i < count && ga_peek_at(&scan->peek, entries, GA_CLR_WORD); i++) {
            ga_clr_class class = read_class(scan, entries + i * GA_CLR_WORD);
            if (class != 0 && ga_clr_table(scan->peek.memory, class)->module == module)
                add_class(scan, class);
        }
        block = scan->registry ? word(scan, block + ga_clr_layouts.definitions.next) : 0;
    }
}

/* Instantiations of generic classes: a hash table whose buckets start with their count and two more
 * words. An entry is {class, next}, and a chain ends in an odd number. */
static void read_instantiations(struct scan *scan, ga_clr_module module, uint64_t offset) {
    uint64_t buckets =
        word(scan, word(scan, module + offset) + ga_clr_layouts.instantiations.buckets);
    uint32_t count = entries_to_read(scan, word(scan, buckets));
    for (uint32_t i = 0; i < count; i++) {
        uint64_t entry = word(scan, buckets + (3 + (uint64_t)i) * GA_CLR_WORD);
        for (unsigned length = 0;
             entry != 0 && entry % 2 == 0 && length < (scan->registry ? CHAIN_MAX : 4); length++) {
            ga_clr_class class = read_class(scan, entry + ga_clr_layouts.instantiations.class);
            if (class != 0 && ga_clr_component_size(ga_clr_table(scan->peek.memory, class)) == 0 &&
                (ga_clr_table(scan->peek.memory, class)->flags & IS_INSTANTIATION))
                add_class(scan, class);
            entry = word(scan, entry + ga_clr_layouts.instantiations.next);
        }
    }
}

typedef void table_reader(struct scan *scan, ga_clr_module module, uint64_t offset);

/* The runtime's own library has plenty of both kinds of class in any program. */
static bool find_table(struct scan *scan, ga_clr_module core_library, table_reader *read,
                       uint64_t stated, uint64_t *best_offset) {
    uint64_t most = 0;
    struct ga_clr_offsets offsets = ga_clr_offsets_to_try(stated, 0, MODULE_SPAN);
    for (uint64_t offset = offsets.first; offset < offsets.end; offset += GA_CLR_WORD) {
        scan->found = 0;
        read(scan, core_library, offset);
        if (scan->found > most) {
            most = scan->found;
            *best_offset = offset;
        }
    }
    return most >= ENOUGH_CLASSES;
}

static void read_tables(struct scan *scan, struct ga_clr_registry *registry,
                        const struct ga_pages *list, table_reader *read, uint64_t stated) {
    const ga_clr_module *modules = list->bytes;
    size_t count = GA_PAGES_COUNT(list, *modules);
    uint64_t offset = 0;
    scan->registry = NULL;
    if (count == 0 || !find_table(scan, modules[0], read, stated, &offset)) {
        registry->lacks_earlier_classes = true;
        return;
    }
    scan->registry = registry;
    for (size_t i = 0; i < count; i++)
        read(scan, modules[i], offset);
}

void ga_clr_loaded_classes_find(struct ga_clr_registry *registry, unsigned version,
                                const struct ga_pages *modules) {
    struct scan scan = {.peek.memory = registry->memory, .version = version};
    read_tables(&scan, registry, modules, read_definitions, ga_clr_layouts.module.definitions);
    read_tables(&scan, registry, modules, read_instantiations,
                ga_clr_layouts.module.instantiations);
}
