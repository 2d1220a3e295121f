/* The COM objects that the runtime loads: a class factory, and an ICorProfilerCallback11. */
#include "base/array.h"
#include "capture/locate.h"
#include "clr/hook.h"
#include "clr/versions.h"

#include <strings.h>

enum {
    INITIALIZE = 3,
    SHUTDOWN = 4,
    MODULE_LOAD_FINISHED = 14,
    MODULE_UNLOAD_STARTED = 15,
    CLASS_LOAD_FINISHED = 19,
    THREAD_CREATED = 29,
    THREAD_DESTROYED = 30,
    RUNTIME_SUSPEND_STARTED = 42,
    RUNTIME_RESUME_STARTED = 45,
    OBJECT_REFERENCES = 52,
    GARBAGE_COLLECTION_FINISHED = 75,
    ROOT_REFERENCES_2 = 77,
    INITIALIZE_FOR_ATTACH = 80,
    MOVED_REFERENCES_2 = 87,
    SURVIVING_REFERENCES_2 = 88,
    CONDITIONAL_WEAK_TABLE_ELEMENT_REFERENCES = 89,
    EVENT_PIPE_EVENT_DELIVERED = 95,
    LOAD_AS_NOTIFICATION_ONLY = 97,
    SLOT_COUNT = 98,
};

enum {
    SUSPEND_FOR_GC = 1,
    SUSPEND_FOR_GC_PREPARATION = 7
};

/* Unloads the profiler without an error in the runtime's log. */
#define CANCEL_ACTIVATION ((ga_hresult)0x80131375)

static struct ga_clr_hook hook;

static ga_hresult initialize(struct ga_com *self, struct ga_com *unknown) {
    (void)self;
    return ga_clr_hook_start(&hook, unknown) ? GA_S_OK : CANCEL_ACTIVATION;
}

static ga_hresult shut_down(struct ga_com *self) {
    (void)self;
    ga_watch_exit(hook.collections.watch);
    return GA_S_OK;
}

static ga_hresult module_load_finished(struct ga_com *self, ga_clr_module module,
                                       ga_hresult status) {
    (void)self;
    (void)module;
    if (status >= 0)
        ga_watch_set_assemblies(hook.collections.watch, ++hook.module_count);
    return GA_S_OK;
}

/* Classes are in shared mappings, which a clone does not freeze. Removing them first keeps them out
 * of any capture that starts during the wait. */
static ga_hresult module_unload_started(struct ga_com *self, ga_clr_module module) {
    (void)self;
    ga_clr_registry_remove_module(&hook.registry, module);
    ga_watch_set_assemblies(hook.collections.watch, --hook.module_count);
    ga_watch_await_names(hook.collections.watch);
    return GA_S_OK;
}

static ga_hresult class_load_finished(struct ga_com *self, ga_clr_class class, ga_hresult status) {
    (void)self;
    if (status < 0 || !ga_clr_has_table(class))
        return GA_S_OK;
    if (!ga_clr_is_collectible(hook.version, class))
        ga_clr_registry_add_class(&hook.registry, class, 0);
    else if (hook.version <= GA_CLR_NEWEST_TESTED)
        ga_clr_registry_add_class(
            &hook.registry, class,
            *(const ga_clr_module *)ga_clr_loader_module_slot(hook.version, class));
    return GA_S_OK;
}

static ga_hresult thread_created(struct ga_com *self, ga_clr_thread thread) {
    (void)self;
    ga_clr_registry_add_thread(&hook.registry, thread);
    return GA_S_OK;
}

static ga_hresult thread_destroyed(struct ga_com *self, ga_clr_thread thread) {
    (void)self;
    ga_clr_registry_remove_thread(&hook.registry, thread);
    return GA_S_OK;
}

static ga_hresult suspend_started(struct ga_com *self, uint32_t reason) {
    (void)self;
    ga_clr_collections_suspending(&hook.collections,
                                  reason == SUSPEND_FOR_GC || reason == SUSPEND_FOR_GC_PREPARATION);
    return GA_S_OK;
}

static ga_hresult resume_started(struct ga_com *self) {
    (void)self;
    ga_clr_collections_resuming(&hook.collections);
    return GA_S_OK;
}

/* Failing stops the runtime's own walk of the heap, which another profiler may want. */
static ga_hresult object_references(struct ga_com *self) {
    (void)self;
    return hook.collections.mask.shared_had_bit ? GA_S_OK : GA_E_FAIL;
}

static ga_hresult collection_finished(struct ga_com *self) {
    (void)self;
    ga_clr_collections_finished(&hook.collections);
    return GA_S_OK;
}

static ga_hresult root_references(struct ga_com *self, uint32_t count, const uint64_t *objects,
                                  const uint32_t *kinds, const uint32_t *flags,
                                  const uint64_t *ids) {
    (void)self;
    pthread_mutex_lock(&hook.collections.lock);
    ga_clr_moment_add_roots(&hook.collections.moment, count, objects, kinds, flags, ids);
    pthread_mutex_unlock(&hook.collections.lock);
    return GA_S_OK;
}

static ga_hresult moved_references(struct ga_com *self, uint32_t count, const uint64_t *old_starts,
                                   const uint64_t *new_starts, const uint64_t *lengths) {
    (void)self;
    pthread_mutex_lock(&hook.collections.lock);
    ga_clr_moment_add_survivors(&hook.collections.moment, count, old_starts, new_starts, lengths);
    pthread_mutex_unlock(&hook.collections.lock);
    return GA_S_OK;
}

static ga_hresult surviving_references(struct ga_com *self, uint32_t count, const uint64_t *starts,
                                       const uint64_t *lengths) {
    return moved_references(self, count, starts, starts, lengths);
}

static ga_hresult dependent_handles(struct ga_com *self, uint32_t count, const uint64_t *keys,
                                    const uint64_t *values) {
    (void)self;
    pthread_mutex_lock(&hook.collections.lock);
    ga_clr_moment_add_dependents(&hook.collections.moment, count, keys, values);
    pthread_mutex_unlock(&hook.collections.lock);
    return GA_S_OK;
}

/* Another profiler's session delivers its providers' events here too. */
static ga_hresult event_delivered(struct ga_com *self, uint64_t provider, uint32_t id,
                                  uint32_t version, uint32_t metadata_length,
                                  const uint8_t *metadata, uint32_t length, const uint8_t *data) {
    (void)self;
    (void)version;
    (void)metadata_length;
    (void)metadata;
    if (hook.runtime_provider == 0 && ga_clr_info_is_runtime_provider(hook.info, provider))
        hook.runtime_provider = provider;
    if (provider == hook.runtime_provider)
        ga_clr_collections_event(&hook.collections, id, data, length);
    return GA_S_OK;
}

static bool is_main_profiler(void) {
    const char *id = getenv("DOTNET_PROFILER");
    id = id && strcasestr(id, GA_HOOK_CLSID) ? id : getenv("CORECLR_PROFILER");
    return id != NULL && strcasestr(id, GA_HOOK_CLSID) != NULL;
}

static ga_hresult load_as_notification_only(struct ga_com *self, int *answer) {
    (void)self;
    *answer = !is_main_profiler();
    return GA_S_OK;
}

static ga_hresult succeed(void) {
    return GA_S_OK;
}

static ga_hresult refuse(void) {
    return GA_E_FAIL;
}

/* Both objects are static, so they need no count. */
static uint32_t count_reference(void) {
    return 1;
}

static ga_hresult query_callback(struct ga_com *self, const struct ga_guid *id,
                                 struct ga_com **result) {
    /* The first part is enough to tell these apart: IUnknown, and ICorProfilerCallback 1 to 11. */
    static const uint32_t known[] = {0x00000000, 0x176FBED1, 0x8A8CC829, 0x4FD2ED52,
                                     0x7B63B2E3, 0x8DFBA405, 0xFC13DF4B, 0xF76A2DBA,
                                     0x5BED9B15, 0x27583EC3, 0xCEC5B60E, 0x42350846};
    *result = NULL;
    for (size_t i = 0; i < GA_COUNT_OF(known); i++) {
        if (id->a == known[i])
            *result = self;
    }
    return *result ? GA_S_OK : GA_E_NOINTERFACE;
}

static ga_hresult create_callback(struct ga_com *factory, struct ga_com *outer,
                                  const struct ga_guid *id, struct ga_com **result) {
    (void)factory;
    (void)outer;
    static ga_com_function table[SLOT_COUNT] = {
        [GA_COM_QUERY_INTERFACE] = (ga_com_function)query_callback,
        [GA_COM_ADD_REF] = (ga_com_function)count_reference,
        [GA_COM_RELEASE] = (ga_com_function)count_reference,
        [INITIALIZE] = (ga_com_function)initialize,
        [SHUTDOWN] = (ga_com_function)shut_down,
        [MODULE_LOAD_FINISHED] = (ga_com_function)module_load_finished,
        [MODULE_UNLOAD_STARTED] = (ga_com_function)module_unload_started,
        [CLASS_LOAD_FINISHED] = (ga_com_function)class_load_finished,
        [THREAD_CREATED] = (ga_com_function)thread_created,
        [THREAD_DESTROYED] = (ga_com_function)thread_destroyed,
        [RUNTIME_SUSPEND_STARTED] = (ga_com_function)suspend_started,
        [RUNTIME_RESUME_STARTED] = (ga_com_function)resume_started,
        [OBJECT_REFERENCES] = (ga_com_function)object_references,
        [GARBAGE_COLLECTION_FINISHED] = (ga_com_function)collection_finished,
        [ROOT_REFERENCES_2] = (ga_com_function)root_references,
        [INITIALIZE_FOR_ATTACH] = (ga_com_function)refuse,
        [MOVED_REFERENCES_2] = (ga_com_function)moved_references,
        [SURVIVING_REFERENCES_2] = (ga_com_function)surviving_references,
        [CONDITIONAL_WEAK_TABLE_ELEMENT_REFERENCES] = (ga_com_function)dependent_handles,
        [EVENT_PIPE_EVENT_DELIVERED] = (ga_com_function)event_delivered,
        [LOAD_AS_NOTIFICATION_ONLY] = (ga_com_function)load_as_notification_only,
    };
    static struct ga_com callback = {table};
    /* Named in both the main and a notification slot, the hook takes only the first. */
    if (hook.info != NULL)
        return CANCEL_ACTIVATION;
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (table[slot] == NULL)
            table[slot] = (ga_com_function)succeed;
    }
    return query_callback(&callback, id, result);
}

static ga_hresult query_factory(struct ga_com *self, const struct ga_guid *id,
                                struct ga_com **result) {
    (void)id;
    *result = self;
    return GA_S_OK;
}

__attribute__((visibility("default"))) ga_hresult
DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id, struct ga_com **result);

ga_hresult DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id,
                             struct ga_com **result) {
    (void)class_id;
    static const ga_com_function table[] = {
        (ga_com_function)query_factory, (ga_com_function)count_reference,
        (ga_com_function)count_reference, (ga_com_function)create_callback,
        (ga_com_function)succeed};
    static struct ga_com factory = {table};
    return query_factory(&factory, id, result);
}
