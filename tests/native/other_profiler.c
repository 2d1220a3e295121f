/* Stands for a monitoring agent in the main profiler slot. GA_TEST_MASK is its event mask, in
 * hexadecimal. At exit it prints how many callbacks of each kind it had. */
#include "dotnet/com.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    INITIALIZE = 3,
    SHUTDOWN = 4,
    MODULE_LOAD_FINISHED = 14,
    OBJECT_REFERENCES = 52,
    GARBAGE_COLLECTION_FINISHED = 75,
    LOAD_AS_NOTIFICATION_ONLY = 97,
    SLOT_COUNT = 98
};
enum {
    SET_EVENT_MASK = 16
};

static atomic_uint modules;
static atomic_uint collections;
static atomic_uint objects;
static atomic_uint fewest_objects; /* in one collection */

static ga_hresult initialize(struct ga_com *self, struct ga_com *info) {
    (void)self;
    const char *mask = getenv("GA_TEST_MASK");
    return GA_COM_METHOD(info, SET_EVENT_MASK, uint32_t)(info, mask ? strtoul(mask, NULL, 16) : 0);
}

static ga_hresult shut_down(void) {
    printf("{\"modules\": %u, \"collections\": %u, \"fewest_objects\": %u}\n", modules, collections,
           fewest_objects);
    fflush(stdout);
    return GA_S_OK;
}

static ga_hresult module_loaded(void) {
    modules++;
    return GA_S_OK;
}

static ga_hresult object_references(void) {
    objects++;
    return GA_S_OK;
}

static ga_hresult collection_finished(void) {
    if (collections++ == 0 || objects < fewest_objects)
        fewest_objects = objects;
    objects = 0;
    return GA_S_OK;
}

static ga_hresult stay_main(struct ga_com *self, int *notification_only) {
    (void)self;
    *notification_only = 0;
    return GA_S_OK;
}

static ga_hresult succeed(void) {
    return GA_S_OK;
}

static ga_hresult query(struct ga_com *self, const struct ga_guid *id, struct ga_com **result) {
    (void)id;
    *result = self;
    return GA_S_OK;
}

static ga_hresult create_callback(struct ga_com *factory, void *outer, const struct ga_guid *id,
                                  struct ga_com **result) {
    (void)factory;
    (void)outer;
    static ga_com_function table[SLOT_COUNT];
    static struct ga_com callback = {table};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        table[slot] = (ga_com_function)succeed;
    table[GA_COM_QUERY_INTERFACE] = (ga_com_function)query;
    table[INITIALIZE] = (ga_com_function)initialize;
    table[SHUTDOWN] = (ga_com_function)shut_down;
    table[MODULE_LOAD_FINISHED] = (ga_com_function)module_loaded;
    table[OBJECT_REFERENCES] = (ga_com_function)object_references;
    table[GARBAGE_COLLECTION_FINISHED] = (ga_com_function)collection_finished;
    table[LOAD_AS_NOTIFICATION_ONLY] = (ga_com_function)stay_main;
    return query(&callback, id, result);
}

__attribute__((visibility("default"))) ga_hresult
DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id, struct ga_com **result);

ga_hresult DllGetClassObject(const struct ga_guid *class_id, const struct ga_guid *id,
                             struct ga_com **result) {
    (void)class_id;
    static const ga_com_function table[] = {
        (ga_com_function)query, (ga_com_function)succeed, (ga_com_function)succeed,
        (ga_com_function)create_callback, (ga_com_function)succeed};
    static struct ga_com factory = {table};
    return query(&factory, id, result);
}
