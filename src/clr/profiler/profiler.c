/* The COM objects that the runtime loads: a class factory, and an ICorProfilerCallback11. */
#include "base/array.h"
#include "capture/locate.h"
#include "clr/attach/attach_server.h"
#include "clr/profiler/callbacks.h"

#include <strings.h>

enum {
    INITIALIZE = 3,
    INITIALIZE_FOR_ATTACH = 80,
    PROFILER_ATTACH_COMPLETE = 81,
    LOAD_AS_NOTIFICATION_ONLY = 97,
};

static struct ga_clr_hook hook;

/* The class that the runtime has asked for last. It loads one profiler at a time. */
static uint32_t wanted_class;

static ga_hresult initialize(struct ga_com *self, struct ga_com *unknown) {
    (void)self;
    return ga_clr_hook_launch(&hook, unknown) ? GA_S_OK : GA_HOOK_CANCELLED;
}

static ga_hresult initialize_for_attach(struct ga_com *self, struct ga_com *unknown,
                                        const void *request, uint32_t length) {
    (void)self;
    return ga_clr_attach_server_accept(&hook, unknown, request, length) ? GA_S_OK : GA_E_FAIL;
}

static ga_hresult attach_complete(struct ga_com *self) {
    (void)self;
    ga_clr_attach_server_resume(&hook);
    return GA_S_OK;
}

static bool is_named_in(const char *variable) {
    const char *id = getenv(variable);
    return id != NULL && strcasestr(id, GA_HOOK_CLSID) != NULL;
}

/* A notification slot leaves the main one to another profiler. */
static ga_hresult load_as_notification_only(struct ga_com *self, int *answer) {
    (void)self;
    if (wanted_class == GA_HOOK_ATTACH_MAIN || wanted_class == GA_HOOK_ATTACH_BESIDE)
        *answer = wanted_class == GA_HOOK_ATTACH_BESIDE;
    else
        *answer = !is_named_in("CORECLR_PROFILER") && !is_named_in("DOTNET_PROFILER");
    return GA_S_OK;
}

/* Once the hook is the process's profiler, the runtime gets a messenger whenever it loads it again.
 * That hands a request over and cancels its own loading, so the hook needs no socket of its own. */
static ga_hresult deliver_request(struct ga_com *self, struct ga_com *unknown, const void *request,
                                  uint32_t length) {
    return initialize_for_attach(self, unknown, request, length) == GA_S_OK ? GA_HOOK_CANCELLED
                                                                            : GA_E_FAIL;
}

static ga_hresult cancel(void) {
    return GA_HOOK_CANCELLED;
}

static ga_hresult answer_yes(struct ga_com *self, int *answer) {
    (void)self;
    *answer = true;
    return GA_S_OK;
}

static ga_hresult succeed(void) {
    return GA_S_OK;
}

/* The objects are static, so they need no count. */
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

static void fill_table(ga_com_function *table) {
    table[GA_COM_QUERY_INTERFACE] = (ga_com_function)query_callback;
    table[GA_COM_ADD_REF] = (ga_com_function)count_reference;
    table[GA_COM_RELEASE] = (ga_com_function)count_reference;
    for (size_t slot = 0; slot < GA_CLR_CALLBACK_COUNT; slot++) {
        if (table[slot] == NULL)
            table[slot] = (ga_com_function)succeed;
    }
}

static ga_hresult create_callback(struct ga_com *factory, struct ga_com *outer,
                                  const struct ga_guid *id, struct ga_com **result) {
    (void)factory;
    (void)outer;
    static ga_com_function profiler_table[GA_CLR_CALLBACK_COUNT] = {
        [INITIALIZE] = (ga_com_function)initialize,
        [INITIALIZE_FOR_ATTACH] = (ga_com_function)initialize_for_attach,
        [PROFILER_ATTACH_COMPLETE] = (ga_com_function)attach_complete,
        [LOAD_AS_NOTIFICATION_ONLY] = (ga_com_function)load_as_notification_only,
    };
    static ga_com_function messenger_table[GA_CLR_CALLBACK_COUNT] = {
        [INITIALIZE] = (ga_com_function)cancel,
        [INITIALIZE_FOR_ATTACH] = (ga_com_function)deliver_request,
        [LOAD_AS_NOTIFICATION_ONLY] = (ga_com_function)answer_yes,
    };
    static struct ga_com profiler = {profiler_table};
    static struct ga_com messenger = {messenger_table};
    if (hook.info != NULL) {
        fill_table(messenger_table);
        return query_callback(&messenger, id, result);
    }
    ga_clr_callbacks_install(&hook, profiler_table);
    fill_table(profiler_table);
    return query_callback(&profiler, id, result);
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
    static const ga_com_function table[] = {
        (ga_com_function)query_factory, (ga_com_function)count_reference,
        (ga_com_function)count_reference, (ga_com_function)create_callback,
        (ga_com_function)succeed};
    static struct ga_com factory = {table};
    wanted_class = class_id->a;
    return query_factory(&factory, id, result);
}
