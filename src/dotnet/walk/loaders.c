#include "dotnet/walk/loaders.h"

/* A Module points to the native LoaderAllocator, which has a handle to the managed one. An offset
 * that the contract does not state is searched for within these many bytes. */
#define MODULE_SPAN 512
#define ALLOCATOR_SPAN 4096

struct offsets {
    bool known;
    uint64_t in_module;
    uint64_t in_allocator;
};

/* The right object has a field, its scout, whose first field points back to the native one. */
static uint64_t try_offsets(struct ga_clr_scan *scan, ga_clr_module module,
                            struct offsets offsets) {
    uint64_t native = ga_clr_scan_word(scan, module + offsets.in_module);
    uint64_t object =
        ga_clr_scan_object(scan, ga_clr_scan_word(scan, native + offsets.in_allocator));
    for (uint64_t field = 1; object != 0 && field <= 3; field++) {
        uint64_t scout = ga_clr_scan_object(scan, object + field * GA_CLR_WORD);
        if (scout != 0 && ga_clr_scan_word(scan, scout + GA_CLR_WORD) == native)
            return object;
    }
    return 0;
}

static uint64_t find_loader(struct ga_clr_scan *scan, ga_clr_module module, struct offsets *found) {
    if (found->known)
        return try_offsets(scan, module, *found);
    struct offsets offsets = {.known = true};
    struct ga_clr_offsets in_module =
        ga_clr_offsets_to_try(ga_clr_layouts.module.allocator, 0, MODULE_SPAN);
    struct ga_clr_offsets in_allocator =
        ga_clr_offsets_to_try(ga_clr_layouts.module.allocator_handle, 0, ALLOCATOR_SPAN);
    for (offsets.in_module = in_module.first; offsets.in_module < in_module.end;
         offsets.in_module += GA_CLR_WORD) {
        if (!ga_peek_at(&scan->peek, ga_clr_scan_word(scan, module + offsets.in_module),
                        GA_CLR_WORD))
            continue;
        for (offsets.in_allocator = in_allocator.first; offsets.in_allocator < in_allocator.end;
             offsets.in_allocator += GA_CLR_WORD) {
            uint64_t object = try_offsets(scan, module, offsets);
            if (object != 0) {
                *found = offsets;
                return object;
            }
        }
    }
    return 0;
}

void ga_clr_loaders_find(struct ga_clr_scan *scan) {
    struct offsets offsets = {0};
    const struct ga_clr_loaded_class *classes = scan->registry->classes.bytes;
    for (size_t i = 0;
         i < GA_PAGES_COUNT(&scan->registry->classes, *classes) && !scan->out_of_memory; i++) {
        struct ga_key module = {.value = classes[i].loader_module};
        if (!ga_clr_scan_is_collectible(scan, classes[i].class) ||
            ga_keys_find(&scan->loader_modules, module) != GA_NONE)
            continue;
        uint64_t loader = find_loader(scan, module.value, &offsets);
        if (ga_pages_append(&scan->loaders, &loader, sizeof loader))
            ga_clr_scan_number(scan, &scan->loader_modules, module);
        else
            scan->out_of_memory = true;
    }
}

uint64_t ga_clr_loader_of(struct ga_clr_scan *scan, ga_clr_class class) {
    if (!ga_clr_scan_is_collectible(scan, class))
        return 0;
    struct ga_key module = {
        .value = ga_clr_scan_word(
            scan, ga_clr_loader_module_slot(scan->version, class, ga_clr_scan_table(scan, class)))};
    uint32_t number = ga_keys_find(&scan->loader_modules, module);
    return number == GA_NONE ? 0 : ((const uint64_t *)scan->loaders.bytes)[number];
}
