#include "clr/profiler/callbacks.h"

#include "base/unicode.h"
#include "clr/attach/attach_scan.h"
#include "clr/profiler/other_tools.h"
#include "clr/sampler/inlining.h"
#include "clr/sampler/sampling.h"
#include "dotnet/method_table.h"

enum {
    SHUTDOWN = 4,
    MODULE_LOAD_FINISHED = 14,
    MODULE_UNLOAD_STARTED = 15,
    CLASS_LOAD_FINISHED = 19,
    JIT_INLINING = 28,
    THREAD_CREATED = 29,
    THREAD_DESTROYED = 30,
    RUNTIME_SUSPEND_STARTED = 42,
    RUNTIME_RESUME_STARTED = 45,
    OBJECT_REFERENCES = 52,
    EXCEPTION_THROWN = 54,
    THREAD_NAME_CHANGED = 72,
    GARBAGE_COLLECTION_STARTED = 73,
    GARBAGE_COLLECTION_FINISHED = 75,
    ROOT_REFERENCES_2 = 77,
    MOVED_REFERENCES_2 = 87,
    SURVIVING_REFERENCES_2 = 88,
    CONDITIONAL_WEAK_TABLE_ELEMENT_REFERENCES = 89,
    EVENT_PIPE_EVENT_DELIVERED = 95,
};

enum {
    SUSPEND_FOR_GC = 1,
    SUSPEND_FOR_GC_PREPARATION = 7
};

static struct ga_clr_hook *hook;
static _Atomic uint64_t runtime_provider;

/* Whether this is a forced full collection, the only kind in which the runtime dumps its heap. */
static atomic_bool may_dump_heap;

/* The collections of the next running session, with their lock held, after letting go of those that
 * are given. NULL after the last. */
static struct ga_clr_collections *next_running(struct ga_clr_collections *previous) {
    size_t i = 0;
    if (previous != NULL) {
        pthread_mutex_unlock(&previous->lock);
        while (&hook->sessions[i++].collections != previous)
            continue;
    }
    for (; i < GA_CLR_SESSION_COUNT; i++) {
        struct ga_clr_collections *collections = &hook->sessions[i].collections;
        if (collections->watch == NULL)
            continue;
        pthread_mutex_lock(&collections->lock);
        if (collections->watch != NULL)
            return collections;
        pthread_mutex_unlock(&collections->lock);
    }
    return NULL;
}

#define EACH_RUNNING(each)                                                                         \
    for (struct ga_clr_collections * (each) = NULL; ((each) = next_running(each)) != NULL;)

static ga_hresult shut_down(struct ga_com *self) {
    (void)self;
    ga_clr_sampling_exit();
    ga_clr_hook_for_each_watch(hook, ga_watch_exit);
    return GA_S_OK;
}

static ga_hresult module_load_finished(struct ga_com *self, ga_clr_module module,
                                       ga_hresult status) {
    (void)self;
    (void)module;
    ga_clr_hook_count_modules(hook, status >= 0);
    return GA_S_OK;
}

/* Classes are in shared mappings, which a clone does not freeze. Removing them first keeps them out
 * of any capture that starts during the wait. */
static ga_hresult module_unload_started(struct ga_com *self, ga_clr_module module) {
    (void)self;
    ga_clr_attach_scan_await();
    ga_clr_registry_remove_module(&hook->registry, module);
    ga_clr_hook_count_modules(hook, -1);
    EACH_RUNNING(each) {
        each->background.saw_unload = true;
    }
    ga_clr_hook_for_each_watch(hook, ga_watch_await_names);
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_sampler_before_unload(sampler);
    }
    return GA_S_OK;
}

static ga_hresult class_load_finished(struct ga_com *self, ga_clr_class class, ga_hresult status) {
    (void)self;
    if (status >= 0 && ga_clr_has_table(class))
        ga_clr_registry_add_class(&hook->registry, hook->version, class);
    return GA_S_OK;
}

/* It comes only while allocations are sampled. The answer starts as yes, or as another profiler's.
 */
static ga_hresult jit_inlining(struct ga_com *self, ga_clr_function caller, ga_clr_function callee,
                               int32_t *should_inline) {
    (void)self;
    (void)caller;
    if (ga_clr_inlining_needs_frame(hook->mask.info, callee))
        *should_inline = false;
    return GA_S_OK;
}

static ga_hresult thread_created(struct ga_com *self, ga_clr_thread thread) {
    (void)self;
    ga_clr_registry_add_thread(&hook->registry, thread);
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_thread_table_add(&sampler->thread_table, thread, true);
    }
    return GA_S_OK;
}

static ga_hresult thread_destroyed(struct ga_com *self, ga_clr_thread thread) {
    (void)self;
    ga_clr_registry_remove_thread(&hook->registry, thread);
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_thread_table_remove(&sampler->thread_table, thread);
    }
    return GA_S_OK;
}

static ga_hresult thread_name_changed(struct ga_com *self, ga_clr_thread thread, uint32_t length,
                                      const uint16_t *units) {
    (void)self;
    GA_CLR_WITH_SAMPLER(sampler) {
        char name[3 * GA_THREAD_NAME_SIZE + 1];
        ga_unicode_from_utf16(units, length < GA_THREAD_NAME_SIZE ? length : GA_THREAD_NAME_SIZE,
                              name);
        ga_clr_thread_table_rename(&sampler->thread_table, thread, name);
    }
    return GA_S_OK;
}

static ga_hresult exception_thrown(struct ga_com *self, uint64_t object) {
    (void)self;
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_event_sampler_exception(&sampler->event_sampler, object);
    }
    return GA_S_OK;
}

/* The workstation collector runs on the thread of the application that set it off. */
static void note_collecting(bool collecting) {
    GA_CLR_WITH_SAMPLER(sampler) {
        if (sampler->stack_sampler.wants_cpu)
            ga_clr_thread_table_set_collecting(&sampler->thread_table, collecting);
    }
}

static ga_hresult suspend_started(struct ga_com *self, uint32_t reason) {
    (void)self;
    ga_clr_mask_settle(&hook->mask);
    note_collecting(reason == SUSPEND_FOR_GC);
    EACH_RUNNING(each) {
        ga_clr_collections_suspending(each, reason == SUSPEND_FOR_GC ||
                                                reason == SUSPEND_FOR_GC_PREPARATION);
    }
    return GA_S_OK;
}

static ga_hresult resume_started(struct ga_com *self) {
    (void)self;
    note_collecting(false);
    EACH_RUNNING(each) {
        ga_clr_collections_resuming(each);
    }
    return GA_S_OK;
}

static ga_hresult collection_started(struct ga_com *self, int count, const int32_t *collected,
                                     uint32_t is_forced) {
    (void)self;
    may_dump_heap = is_forced && count > GA_GEN_OLDEST && collected[GA_GEN_OLDEST];
    return GA_S_OK;
}

/* Failing stops the runtime's slow walk of the heap, for every tool that listens to it. */
static ga_hresult object_references(struct ga_com *self) {
    (void)self;
    return may_dump_heap && ga_clr_other_tools_may_want_heap(runtime_provider) ? GA_S_OK
                                                                               : GA_E_FAIL;
}

static ga_hresult collection_finished(struct ga_com *self) {
    (void)self;
    GA_CLR_WITH_SAMPLER(sampler) {
        sampler->event_sampler.collections++;
    }
    EACH_RUNNING(each) {
        ga_clr_collections_finished(each);
    }
    return GA_S_OK;
}

static ga_hresult root_references(struct ga_com *self, uint32_t count, const uint64_t *objects,
                                  const uint32_t *kinds, const uint32_t *flags,
                                  const uint64_t *ids) {
    (void)self;
    EACH_RUNNING(each) {
        if (each->stage == GA_CLR_CAPTURING)
            ga_clr_gc_state_add_roots(&each->gc_state, count, objects, kinds, flags, ids);
    }
    return GA_S_OK;
}

static ga_hresult moved_references(struct ga_com *self, uint32_t count, const uint64_t *old_starts,
                                   const uint64_t *new_starts, const uint64_t *lengths) {
    (void)self;
    EACH_RUNNING(each) {
        if (each->stage != GA_CLR_WAITING)
            ga_clr_gc_state_add_survivors(&each->gc_state, count, old_starts, new_starts, lengths);
    }
    return GA_S_OK;
}

static ga_hresult surviving_references(struct ga_com *self, uint32_t count, const uint64_t *starts,
                                       const uint64_t *lengths) {
    return moved_references(self, count, starts, starts, lengths);
}

static ga_hresult dependent_handles(struct ga_com *self, uint32_t count, const uint64_t *keys,
                                    const uint64_t *values) {
    (void)self;
    EACH_RUNNING(each) {
        if (each->stage == GA_CLR_CAPTURING)
            ga_clr_gc_state_add_dependents(&each->gc_state, count, keys, values);
    }
    return GA_S_OK;
}

static bool is_runtime_provider(uint64_t provider) {
    if (runtime_provider == 0 && ga_clr_info_is_runtime_provider(hook->mask.info, provider))
        runtime_provider = provider;
    return provider == runtime_provider;
}

static ga_hresult event_delivered(struct ga_com *self, uint64_t provider, uint32_t id,
                                  uint32_t version, uint32_t metadata_length,
                                  const uint8_t *metadata, uint32_t length, const uint8_t *data) {
    (void)self;
    (void)version;
    (void)metadata_length;
    (void)metadata;
    if (!is_runtime_provider(provider))
        return GA_S_OK;
    GA_CLR_WITH_SAMPLER(sampler) {
        ga_clr_event_sampler_event(&sampler->event_sampler, id, data, length);
    }
    EACH_RUNNING(each) {
        ga_clr_collections_event(each, id, data, length);
    }
    return GA_S_OK;
}

void ga_clr_callbacks_install(struct ga_clr_hook *process_hook,
                              ga_com_function table[GA_CLR_CALLBACK_COUNT]) {
    hook = process_hook;
    table[SHUTDOWN] = (ga_com_function)shut_down;
    table[MODULE_LOAD_FINISHED] = (ga_com_function)module_load_finished;
    table[MODULE_UNLOAD_STARTED] = (ga_com_function)module_unload_started;
    table[CLASS_LOAD_FINISHED] = (ga_com_function)class_load_finished;
    table[JIT_INLINING] = (ga_com_function)jit_inlining;
    table[THREAD_CREATED] = (ga_com_function)thread_created;
    table[THREAD_DESTROYED] = (ga_com_function)thread_destroyed;
    table[THREAD_NAME_CHANGED] = (ga_com_function)thread_name_changed;
    table[EXCEPTION_THROWN] = (ga_com_function)exception_thrown;
    table[RUNTIME_SUSPEND_STARTED] = (ga_com_function)suspend_started;
    table[RUNTIME_RESUME_STARTED] = (ga_com_function)resume_started;
    table[OBJECT_REFERENCES] = (ga_com_function)object_references;
    table[GARBAGE_COLLECTION_STARTED] = (ga_com_function)collection_started;
    table[GARBAGE_COLLECTION_FINISHED] = (ga_com_function)collection_finished;
    table[ROOT_REFERENCES_2] = (ga_com_function)root_references;
    table[MOVED_REFERENCES_2] = (ga_com_function)moved_references;
    table[SURVIVING_REFERENCES_2] = (ga_com_function)surviving_references;
    table[CONDITIONAL_WEAK_TABLE_ELEMENT_REFERENCES] = (ga_com_function)dependent_handles;
    table[EVENT_PIPE_EVENT_DELIVERED] = (ga_com_function)event_delivered;
}
