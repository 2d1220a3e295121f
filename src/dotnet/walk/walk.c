#include "dotnet/walk/walk.h"

#include "base/units.h"
#include "dotnet/walk/contents.h"
#include "dotnet/walk/loaders.h"
#include "dotnet/walk/objects.h"
#include "dotnet/walk/stacks.h"
#include "dotnet/walk/statics.h"

static void write_regions(struct ga_spool_writer *spool, bool after, const struct ga_pages *list) {
    const struct ga_spool_region *regions = list->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(list, *regions); i++)
        ga_spool_add_region(spool, after, &regions[i]);
}

static void write_gc_state(struct ga_clr_scan *scan) {
    const struct ga_clr_gc_state *gc_state = scan->gc_state;
    struct ga_spool_writer *spool = &scan->walk->spool;
    write_regions(spool, false, &gc_state->regions_before);
    write_regions(spool, true, &gc_state->regions);

    const struct ga_spool_survivors *runs = gc_state->survivors.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&gc_state->survivors, *runs); i++)
        ga_spool_add_survivors(spool, &runs[i]);

    const struct ga_clr_dependent *dependents = gc_state->dependents.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&gc_state->dependents, *dependents); i++)
        ga_spool_add_dependent(spool, dependents[i].key, dependents[i].value);

    /* From .NET 9 on, a thread's array of statics comes as a stack root of an unrelated method, or
     * from a debugger not at all. */
    for (uint32_t i = 0; i < ga_keys_count(&scan->thread_storage); i++)
        ga_spool_add_root(spool, GA_ROOT_THREAD_STATIC, ga_keys_get(&scan->thread_storage, i).value,
                          GA_NONE);
    const struct ga_clr_root *roots = gc_state->roots.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&gc_state->roots, *roots); i++) {
        if (ga_keys_find(&scan->thread_storage, (struct ga_key){.value = roots[i].address}) ==
            GA_NONE)
            ga_spool_add_root(spool, roots[i].kind, roots[i].address,
                              ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, roots[i].function));
    }
}

static void write_loaders(struct ga_clr_scan *scan) {
    const struct ga_keys *types = &scan->walk->types;
    uint64_t missing = 0;
    for (uint32_t type = 0; type < ga_keys_count(types); type++) {
        ga_clr_class class = ga_keys_get(types, type).value;
        uint64_t loader = ga_clr_loader_of(scan, class);
        if (loader != 0)
            ga_spool_add_loader(&scan->walk->spool, type, loader);
        else
            missing += ga_clr_scan_is_collectible(scan, class);
    }
    if (missing > 0)
        ga_spool_add_warning(&scan->walk->spool,
                             "Types that can unload, and whose loader was not found: %s. Their "
                             "objects do not show as holding their assembly.",
                             ga_units_count(missing).text);
}

bool ga_clr_walk(unsigned version, const struct ga_clr_gc_state *gc_state,
                 const struct ga_clr_registry *registry, struct ga_walk *walk,
                 struct ga_error *error) {
    struct ga_clr_scan scan = {.walk = walk,
                               .gc_state = gc_state,
                               .registry = registry,
                               .version = version,
                               .peek.memory = registry->memory};
    if (walk->in_clone)
        ga_resident_measure(&scan.resident, gc_state->regions.bytes,
                            GA_PAGES_COUNT(&gc_state->regions, struct ga_spool_region));
    ga_clr_loaders_find(&scan);
    ga_clr_statics_write(&scan);
    if (!gc_state->has_all_stack_roots)
        ga_clr_stacks_write(&scan);
    write_gc_state(&scan);
    if (walk->value_limit > 0)
        ga_clr_contents_write(&scan);
    bool ok = ga_clr_objects_write(&scan, error);
    write_loaders(&scan);
    ga_resident_finish(&scan.resident, &walk->spool);
    ga_keys_free(&scan.loader_modules);
    ga_keys_free(&scan.thread_storage);
    ga_pages_free(&scan.loaders);
    return ok && (!scan.out_of_memory || ga_fail_memory(error));
}
