#include "clr/attach/attach_scan.h"

#include "dotnet/loaded_classes.h"

#define LISTING_ATTEMPTS 1000

static pthread_mutex_t census_lock = PTHREAD_MUTEX_INITIALIZER;

/* False if a thread ended meanwhile: it might be on the list, and would then stay there for good.
 */
static bool list_threads(struct ga_com *info, struct ga_clr_registry *registry) {
    struct ga_pages list = {0};
    uint64_t ended = registry->ended_threads;
    ga_clr_info_threads(info, &list);
    pthread_mutex_lock(&registry->lock);
    bool is_current = ended == registry->ended_threads;
    if (is_current && list.length > 0)
        registry->lost += !ga_pages_append(&registry->threads, list.bytes, list.length);
    pthread_mutex_unlock(&registry->lock);
    ga_pages_free(&list);
    return is_current;
}

size_t ga_clr_attach_scan_take(struct ga_com *info, unsigned version,
                               struct ga_clr_registry *registry) {
    for (int attempt = 0; attempt < LISTING_ATTEMPTS && !list_threads(info, registry); attempt++)
        continue;
    struct ga_pages list = {0};
    pthread_mutex_lock(&census_lock);
    ga_clr_info_modules(info, &list);
    ga_clr_loaded_classes_find(registry, version, &list);
    pthread_mutex_unlock(&census_lock);
    size_t modules = GA_PAGES_COUNT(&list, ga_clr_module);
    ga_pages_free(&list);
    return modules;
}

void ga_clr_attach_scan_await(void) {
    pthread_mutex_lock(&census_lock);
    pthread_mutex_unlock(&census_lock);
}
