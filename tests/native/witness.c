/* A profiler that wraps the hook, and records the runtime's own walk of each captured heap.
 *
 *   GA_TEST_HOOK   the hook's path
 *   GA_TEST_ONLY   "during" or "starting": lets the hook capture only a blocking collection that
 *                  runs during a background one, or in the suspension that starts one
 *
 * It writes witness.<collection> in 64-bit words: for each object its address, its class, a count,
 * and that many targets. */
#include "dotnet/com.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CREATE_INSTANCE = 3,
    FACTORY_SLOTS = 5,
    RUNTIME_RESUME_STARTED = 45,
    OBJECT_REFERENCES = 52,
    EVENT_PIPE_EVENT_DELIVERED = 95,
    CALLBACK_SLOTS = 98
};
enum {
    GC_START = 1,
    MARK = 202
};
enum {
    TYPE_BACKGROUND = 1,
    TYPE_FOREGROUND = 2
};

static struct ga_com real_factory;
static struct ga_com real_callback;
static FILE *record;
static _Atomic uint32_t collection;
static atomic_bool starts_background;
static atomic_bool during_background;

static ga_hresult object_references(struct ga_com *self, uint64_t object, uint64_t class,
                                    uint32_t count, const uint64_t *targets) {
    (void)self;
    if (record == NULL) {
        char name[32];
        snprintf(name, sizeof name, "witness.%u", (unsigned)collection);
        record = fopen(name, "wxe");
    }
    if (record == NULL)
        abort();
    const uint64_t header[] = {object, class, count};
    fwrite(header, sizeof header, 1, record);
    fwrite(targets, sizeof *targets, count, record);
    return GA_S_OK;
}

static ga_hresult resume_started(struct ga_com *self) {
    if (record != NULL && fclose(record) != 0)
        abort();
    record = NULL;
    starts_background = false;
    return ((ga_hresult(*)(struct ga_com *))real_callback.table[RUNTIME_RESUME_STARTED])(self);
}

static bool is_wanted(void) {
    const char *only = getenv("GA_TEST_ONLY");
    if (only == NULL)
        return true;
    return strcmp(only, "starting") == 0 ? starts_background
                                         : during_background && !starts_background;
}

/* The hook captures no collection whose mark events it has not seen. */
static ga_hresult event_delivered(struct ga_com *self, uint64_t provider, uint32_t id,
                                  uint32_t version, uint32_t metadata_length,
                                  const uint8_t *metadata, uint32_t length, const uint8_t *data) {
    uint32_t start[4];
    if (id == GC_START && length >= sizeof start) {
        memcpy(start, data, sizeof start);
        collection = start[0];
        starts_background = starts_background || start[3] == TYPE_BACKGROUND;
        during_background = start[3] == TYPE_FOREGROUND;
    }
    if (id == MARK && !is_wanted())
        return GA_S_OK;
    return GA_COM_METHOD(&real_callback, EVENT_PIPE_EVENT_DELIVERED, uint64_t, uint32_t, uint32_t,
                         uint32_t, const uint8_t *, uint32_t, const uint8_t *)(
        self, provider, id, version, metadata_length, metadata, length, data);
}

static ga_hresult create_callback(struct ga_com *factory, void *outer, const struct ga_guid *id,
                                  struct ga_com **result) {
    static ga_com_function table[CALLBACK_SLOTS];
    ga_hresult status =
        GA_COM_METHOD(&real_factory, CREATE_INSTANCE, void *, const struct ga_guid *,
                      struct ga_com **)(factory, outer, id, result);
    if (status < 0)
        return status;
    real_callback = **result;
    memcpy(table, real_callback.table, sizeof table);
    table[RUNTIME_RESUME_STARTED] = (ga_com_function)resume_started;
    table[OBJECT_REFERENCES] = (ga_com_function)object_references;
    table[EVENT_PIPE_EVENT_DELIVERED] = (ga_com_function)event_delivered;
    (*result)->table = table;
    return status;
}

__attribute__((visibility("default"))) ga_hresult
DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id, struct ga_com **result);

ga_hresult DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id,
                             struct ga_com **result) {
    static ga_com_function table[FACTORY_SLOTS];
    void *hook = dlopen(getenv("GA_TEST_HOOK"), RTLD_NOW);
    void *entry = hook ? dlsym(hook, "DllGetClassObject") : NULL;
    if (entry == NULL ||
        ((__typeof__(&DllGetClassObject))(uintptr_t)entry)(class_id, id, result) < 0)
        abort();
    real_factory = **result;
    memcpy(table, real_factory.table, sizeof table);
    table[CREATE_INSTANCE] = (ga_com_function)create_callback;
    (*result)->table = table;
    return GA_S_OK;
}
