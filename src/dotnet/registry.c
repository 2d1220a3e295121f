#include "dotnet/registry.h"

#include "dotnet/versions.h"

static void add(struct ga_clr_registry *registry, struct ga_pages *list, const void *item,
                size_t size) {
    pthread_mutex_lock(&registry->lock);
    registry->lost += !ga_pages_append(list, item, size);
    pthread_mutex_unlock(&registry->lock);
}

void ga_clr_registry_add_class(struct ga_clr_registry *registry, unsigned version,
                               ga_clr_class class) {
    struct ga_clr_loaded_class loaded = {class, 0};
    const struct ga_clr_method_table *table = ga_clr_table(registry->memory, class);
    if (ga_clr_is_collectible(version, table)) {
        /* Where its loader is not known for sure, neither is when it is freed. */
        if (version > GA_CLR_NEWEST_TESTED &&
            ga_clr_layouts.class.loader_module == GA_CLR_UNSTATED) {
            registry->lost++;
            return;
        }
        const ga_clr_module *module = ga_memory_at(
            registry->memory, ga_clr_loader_module_slot(version, class, table), sizeof *module);
        loaded.loader_module = module ? *module : 0;
    }
    add(registry, &registry->classes, &loaded, sizeof loaded);
}

void ga_clr_registry_add_thread(struct ga_clr_registry *registry, ga_clr_thread thread) {
    add(registry, &registry->threads, &thread, sizeof thread);
}

void ga_clr_registry_remove_module(struct ga_clr_registry *registry, ga_clr_module module) {
    pthread_mutex_lock(&registry->lock);
    struct ga_clr_loaded_class *classes = registry->classes.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < GA_PAGES_COUNT(&registry->classes, *classes); i++) {
        if (classes[i].loader_module != module)
            classes[kept++] = classes[i];
    }
    ga_pages_truncate(&registry->classes, kept * sizeof *classes);
    pthread_mutex_unlock(&registry->lock);
}

void ga_clr_registry_remove_thread(struct ga_clr_registry *registry, ga_clr_thread thread) {
    pthread_mutex_lock(&registry->lock);
    ga_clr_thread *threads = registry->threads.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < GA_PAGES_COUNT(&registry->threads, *threads); i++) {
        if (threads[i] != thread)
            threads[kept++] = threads[i];
    }
    ga_pages_truncate(&registry->threads, kept * sizeof *threads);
    registry->ended_threads++;
    pthread_mutex_unlock(&registry->lock);
}

bool ga_clr_registry_list(struct ga_clr_registry *registry, enum ga_clr_listing listing,
                          struct ga_pages *list) {
    bool structs = listing != GA_CLR_LASTING_CLASSES;
    pthread_mutex_lock(&registry->lock);
    const struct ga_clr_loaded_class *classes = registry->classes.bytes;
    bool ok = true;
    for (size_t i = 0; ok && i < GA_PAGES_COUNT(&registry->classes, *classes); i++) {
        ga_clr_class class = classes[i].class;
        const struct ga_clr_method_table *table = ga_clr_table(registry->memory, class);
        if (ga_clr_is_struct(table) == structs && (structs || classes[i].loader_module == 0) &&
            (listing == GA_CLR_ALL_STRUCTS || table->flags & GA_CLR_HAS_REFERENCES))
            ok = ga_pages_append(list, &class, sizeof class);
    }
    pthread_mutex_unlock(&registry->lock);
    return ok;
}

const struct ga_clr_counted_class *ga_clr_registry_counted(const struct ga_clr_registry *registry,
                                                           ga_clr_class class) {
    uint32_t number = ga_keys_find(&registry->counted_classes, (struct ga_key){.value = class});
    return number == GA_NONE
               ? NULL
               : (const struct ga_clr_counted_class *)registry->counted.bytes + number;
}

void ga_clr_registry_add_counted(struct ga_clr_registry *registry, ga_clr_class class,
                                 struct ga_clr_counted_class counted) {
    pthread_mutex_lock(&registry->lock);
    if (ga_clr_registry_counted(registry, class) == NULL &&
        ga_pages_append(&registry->counted, &counted, sizeof counted) &&
        ga_keys_add(&registry->counted_classes, (struct ga_key){.value = class}) == GA_NONE)
        ga_pages_truncate(&registry->counted, registry->counted.length - sizeof counted);
    pthread_mutex_unlock(&registry->lock);
}
