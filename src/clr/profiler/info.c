#include "clr/profiler/info.h"

#include "base/array.h"
#include "base/unicode.h"
#include "dotnet/gc_state.h"

#include <dlfcn.h>

enum {
    IS_ARRAY_CLASS = 11,
    GET_THREAD_INFO = 12,
    GET_CURRENT_THREAD_ID = 13,
    GET_FUNCTION_INFO = 15,
    GET_MODULE_INFO = 20,
    GET_MODULE_META_DATA = 21,
    GET_IL_FUNCTION_BODY = 22,
    GET_ASSEMBLY_INFO = 26,
    FORCE_GC = 28,
    DO_STACK_SNAPSHOT = 36,
    GET_CLASS_LAYOUT = 40,
    GET_CLASS_ID_INFO_2 = 41,
    GET_GENERATION_BOUNDS = 54,
    ENUM_MODULES = 66,
    GET_RUNTIME_INFORMATION = 67,
    GET_MODULE_INFO_2 = 70,
    ENUM_THREADS = 71,
    SET_EVENT_MASK_2 = 82,
    IS_FUNCTION_DYNAMIC = 87,
    GET_FUNCTION_FROM_IP_3 = 88,
    GET_NATIVE_CODE_START_ADDRESSES = 90,
    GET_IL_TO_NATIVE_MAPPING_3 = 91,
    SUSPEND_RUNTIME = 97,
    RESUME_RUNTIME = 98,
    EVENT_PIPE_START_SESSION = 101,
    EVENT_PIPE_STOP_SESSION = 103,
    EVENT_PIPE_GET_PROVIDER_INFO = 105,
    CREATE_HANDLE = 108,
    DESTROY_HANDLE = 109,
    GET_NON_GC_HEAP_BOUNDS = 112,
    EVENT_PIPE_CREATE_PROVIDER_2 = 113,
};

#define FRAMES_MAX 256
#define IL_RANGES_MAX 2048

static const char16_t runtime_provider[] = u"Microsoft-Windows-DotNETRuntime";

struct ga_com *ga_clr_info_open(struct ga_com *unknown) {
    static const struct ga_guid id = {
        0xF460E352, 0xD76D, 0x4FE9, {0x83, 0x5F, 0xF6, 0xAF, 0x9D, 0x6E, 0x86, 0x2D}};
    struct ga_com *info = NULL;
    return ga_com_query(unknown, &id, &info) ? info : NULL;
}

struct ga_clr_version ga_clr_info_version(struct ga_com *info) {
    struct ga_clr_version version = {0};
    GA_COM_METHOD(info, GET_RUNTIME_INFORMATION, void *, void *, uint16_t *, uint16_t *, uint16_t *,
                  void *, uint32_t, void *, void *)
    (info, NULL, NULL, &version.major, &version.minor, &version.patch, NULL, 0, NULL, NULL);
    return version;
}

ga_hresult ga_clr_info_set_mask(struct ga_com *info, uint64_t mask) {
    return GA_COM_METHOD(info, SET_EVENT_MASK_2, uint32_t, uint32_t)(info, (uint32_t)mask,
                                                                     (uint32_t)(mask >> 32));
}

ga_hresult ga_clr_info_start_events(struct ga_com *info, struct ga_clr_events events,
                                    uint64_t *session) {
    struct provider {
        const char16_t *name;
        uint64_t keywords;
        uint32_t level;
        const char16_t *filter;
    } provider = {runtime_provider, events.keywords, events.level, NULL};
    return GA_COM_METHOD(info, EVENT_PIPE_START_SESSION, uint32_t, struct provider *, int,
                         uint64_t *)(info, 1, &provider, false, session);
}

void ga_clr_info_stop_events(struct ga_com *info, uint64_t session) {
    GA_COM_METHOD(info, EVENT_PIPE_STOP_SESSION, uint64_t)(info, session);
}

/* A session enables every provider that has the name. */
void ga_clr_info_follow_sessions(struct ga_com *info, ga_clr_session_listener *notify) {
    uint64_t provider;
    GA_COM_METHOD(info, EVENT_PIPE_CREATE_PROVIDER_2, const char16_t *, ga_clr_session_listener *,
                  uint64_t *)
    (info, runtime_provider, notify, &provider);
}

static bool call(struct ga_com *info, unsigned slot) {
    return ((ga_hresult(*)(struct ga_com *))info->table[slot])(info) >= 0;
}

bool ga_clr_info_force_gc(struct ga_com *info) {
    return call(info, FORCE_GC);
}

bool ga_clr_info_suspend(struct ga_com *info) {
    return call(info, SUSPEND_RUNTIME);
}

void ga_clr_info_resume(struct ga_com *info) {
    call(info, RESUME_RUNTIME);
}

uint32_t ga_clr_info_thread_id(struct ga_com *info, ga_clr_thread thread) {
    uint32_t tid = 0;
    return GA_COM_METHOD(info, GET_THREAD_INFO, ga_clr_thread, uint32_t *)(info, thread, &tid) >= 0
               ? tid
               : 0;
}

uint64_t ga_clr_info_create_weak_handle(struct ga_com *info, uint64_t object) {
    enum {
        WEAK = 1
    };
    uint64_t handle = 0;
    return GA_COM_METHOD(info, CREATE_HANDLE, uint64_t, uint32_t, uint64_t *)(info, object, WEAK,
                                                                              &handle) >= 0
               ? handle
               : 0;
}

void ga_clr_info_destroy_handle(struct ga_com *info, uint64_t handle) {
    GA_COM_METHOD(info, DESTROY_HANDLE, uint64_t)(info, handle);
}

static void enumerate(struct ga_com *info, unsigned slot, struct ga_pages *list) {
    enum {
        NEXT = 7
    };
    struct ga_com *enumerator = NULL;
    if (GA_COM_METHOD(info, slot, struct ga_com **)(info, &enumerator) < 0)
        return;
    uint64_t item;
    uint32_t count = 0;
    while (GA_COM_METHOD(enumerator, NEXT, uint32_t, uint64_t *, uint32_t *)(enumerator, 1, &item,
                                                                             &count) == GA_S_OK &&
           ga_pages_append(list, &item, sizeof item))
        continue;
    ga_com_release(enumerator);
}

void ga_clr_info_modules(struct ga_com *info, struct ga_pages *modules) {
    enumerate(info, ENUM_MODULES, modules);
}

void ga_clr_info_threads(struct ga_com *info, struct ga_pages *threads) {
    enumerate(info, ENUM_THREADS, threads);
}

bool ga_clr_info_is_runtime_provider(struct ga_com *info, uint64_t provider) {
    char16_t name[GA_COUNT_OF(runtime_provider) + 1] = {0};
    uint32_t length;
    return GA_COM_METHOD(info, EVENT_PIPE_GET_PROVIDER_INFO, uint64_t, uint32_t, uint32_t *,
                         char16_t *)(info, provider, GA_COUNT_OF(name), &length, name) >= 0 &&
           memcmp(name, runtime_provider, sizeof runtime_provider) == 0;
}

/* Both lists of bounds are fetched in the same way. Another thread may add a range in between. */
static bool fetch_bounds(struct ga_com *info, unsigned slot, size_t item_size,
                         struct ga_pages *items, uint32_t *count) {
    for (uint32_t capacity = 1024, attempt = 0; attempt < 4; attempt++) {
        if (ga_pages_extend(items, capacity * item_size - items->length) == NULL ||
            GA_COM_METHOD(info, slot, uint32_t, uint32_t *, void *)(info, capacity, count,
                                                                    items->bytes) < 0)
            return false;
        if (*count <= capacity)
            return true;
        capacity = *count + 64;
    }
    return false;
}

struct generation_range {
    uint32_t generation; /* 3 is the large object heap, and 4 the pinned */
    uint64_t start;
    uint64_t length;
    uint64_t reserved;
};

uint64_t ga_clr_info_reserved_bytes(struct ga_com *info) {
    struct ga_pages ranges = {0};
    uint32_t count = 0;
    uint64_t total = 0;
    bool ok =
        fetch_bounds(info, GET_GENERATION_BOUNDS, sizeof(struct generation_range), &ranges, &count);
    for (uint32_t i = 0; ok && i < count; i++)
        total += ((const struct generation_range *)ranges.bytes)[i].reserved;
    ga_pages_free(&ranges);
    return total;
}

bool ga_clr_info_regions(struct ga_com *info, struct ga_pages *regions) {
    struct ga_pages ranges = {0};
    uint32_t count = 0;
    bool ok =
        fetch_bounds(info, GET_GENERATION_BOUNDS, sizeof(struct generation_range), &ranges, &count);
    for (uint32_t i = 0; ok && i < count; i++) {
        const struct generation_range *range = (struct generation_range *)ranges.bytes + i;
        struct ga_spool_region region = {range->start, range->length, range->generation,
                                         GA_SPACE_ORDINARY};
        if (range->generation > GA_GEN_OLDEST) {
            region.gen = GA_GEN_OLDEST;
            region.space = range->generation == 3 ? GA_SPACE_LARGE : GA_SPACE_PINNED;
        }
        ok = range->length == 0 || ga_pages_append(regions, &region, sizeof region);
    }
    ga_pages_free(&ranges);
    return ok;
}

bool ga_clr_info_frozen_regions(struct ga_com *info, struct ga_pages *regions) {
    struct range {
        uint64_t start;
        uint64_t length;
        uint64_t reserved;
    };
    struct ga_pages ranges = {0};
    uint32_t count = 0;
    bool ok = fetch_bounds(info, GET_NON_GC_HEAP_BOUNDS, sizeof(struct range), &ranges, &count);
    for (uint32_t i = 0; ok && i < count; i++) {
        const struct range *range = (struct range *)ranges.bytes + i;
        struct ga_spool_region region = {range->start, range->length, GA_GEN_OLDEST,
                                         GA_SPACE_FROZEN};
        ok = range->length == 0 || ga_pages_append(regions, &region, sizeof region);
    }
    ga_pages_free(&ranges);
    return ok;
}

ga_clr_thread ga_clr_info_current_thread(struct ga_com *info) {
    ga_clr_thread thread = 0;
    return GA_COM_METHOD(info, GET_CURRENT_THREAD_ID, ga_clr_thread *)(info, &thread) >= 0 ? thread
                                                                                           : 0;
}

static ga_hresult add_frame(ga_clr_function function, uint64_t address, uint64_t frame_info,
                            uint32_t context_size, const uint64_t *context, void *argument) {
    (void)address;
    (void)frame_info;
    struct ga_pages *frames = argument;
    struct ga_clr_frame frame = {.function = function};
    if (function == 0 || !ga_arch_read_context(context, context_size, &frame.registers))
        return GA_S_OK;
    bool more =
        ga_pages_append(frames, &frame, sizeof frame) && frames->length < FRAMES_MAX * sizeof frame;
    return more ? GA_S_OK : GA_E_FAIL;
}

void ga_clr_info_walk_stack(struct ga_com *info, ga_clr_thread thread,
                            ga_clr_frame_visitor *service, bool with_registers, void *argument) {
    GA_COM_METHOD(info, DO_STACK_SNAPSHOT, ga_clr_thread, ga_clr_frame_visitor *, uint32_t, void *,
                  void *, uint32_t)
    (info, thread, service, with_registers, argument, NULL, 0);
}

void ga_clr_info_current_frames(struct ga_com *info, struct ga_pages *frames) {
    ga_clr_info_walk_stack(info, 0, add_frame, true, frames);
}

static bool ask_array(struct ga_com *info, ga_clr_class class, ga_clr_class *element,
                      uint32_t *rank) {
    uint32_t element_type;
    return GA_COM_METHOD(info, IS_ARRAY_CLASS, ga_clr_class, uint32_t *, ga_clr_class *,
                         uint32_t *)(info, class, &element_type, element, rank) == GA_S_OK;
}

static bool ask_class(struct ga_com *info, ga_clr_class class, struct ga_clr_class_info *result) {
    result->argument_count = 0;
    ga_hresult status = GA_COM_METHOD(info, GET_CLASS_ID_INFO_2, ga_clr_class, ga_clr_module *,
                                      ga_clr_token *, ga_clr_class *, uint32_t, uint32_t *,
                                      ga_clr_class *)(info, class, &result->module, &result->token,
                                                      &result->parent, GA_CLR_TYPE_ARGUMENTS_MAX,
                                                      &result->argument_count, result->arguments);
    if (result->argument_count > GA_CLR_TYPE_ARGUMENTS_MAX)
        result->argument_count = GA_CLR_TYPE_ARGUMENTS_MAX;
    return status >= 0;
}

static bool ask_layout(struct ga_com *info, ga_clr_class class, struct ga_clr_field_offset *fields,
                       uint32_t capacity, uint32_t *count, uint32_t *size) {
    return GA_COM_METHOD(info, GET_CLASS_LAYOUT, ga_clr_class, struct ga_clr_field_offset *,
                         uint32_t, uint32_t *,
                         uint32_t *)(info, class, fields, capacity, count, size) >= 0;
}

static ga_clr_function ask_function_at(struct ga_com *info, uint64_t address) {
    ga_clr_function function = 0;
    return GA_COM_METHOD(info, GET_FUNCTION_FROM_IP_3, uint64_t, ga_clr_function *,
                         void *)(info, address, &function, NULL) >= 0
               ? function
               : 0;
}

static uint64_t ask_code_start(struct ga_com *info, uint64_t address) {
    ga_clr_function function = 0;
    uint64_t il_version = 0;
    uint64_t starts[64];
    uint32_t count = 0;
    if (GA_COM_METHOD(info, GET_FUNCTION_FROM_IP_3, uint64_t, ga_clr_function *,
                      uint64_t *)(info, address, &function, &il_version) < 0 ||
        GA_COM_METHOD(info, GET_NATIVE_CODE_START_ADDRESSES, ga_clr_function, uint64_t, uint32_t,
                      uint32_t *, uint64_t *)(info, function, il_version, GA_COUNT_OF(starts),
                                              &count, starts) < 0)
        return 0;
    uint64_t nearest = 0;
    for (uint32_t i = 0; i < count && i < GA_COUNT_OF(starts); i++)
        nearest = starts[i] <= address && starts[i] > nearest ? starts[i] : nearest;
    return nearest;
}

static bool ask_is_dynamic(struct ga_com *info, ga_clr_function function) {
    int dynamic = 0;
    return GA_COM_METHOD(info, IS_FUNCTION_DYNAMIC, ga_clr_function, int *)(info, function,
                                                                            &dynamic) >= 0 &&
           dynamic;
}

static bool ask_function(struct ga_com *info, ga_clr_function function, ga_clr_class *class,
                         ga_clr_module *module, ga_clr_token *token) {
    return GA_COM_METHOD(info, GET_FUNCTION_INFO, ga_clr_function, ga_clr_class *, ga_clr_module *,
                         ga_clr_token *)(info, function, class, module, token) >= 0;
}

const uint8_t *ga_clr_info_method_body(struct ga_com *info, ga_clr_module module,
                                       ga_clr_token method, uint32_t *size) {
    const uint8_t *body = NULL;
    ga_hresult status =
        GA_COM_METHOD(info, GET_IL_FUNCTION_BODY, ga_clr_module, ga_clr_token, const uint8_t **,
                      uint32_t *)(info, module, method, &body, size);
    return status >= 0 ? body : NULL;
}

static void ask_module_path(struct ga_com *info, ga_clr_module module,
                            char path[GA_CLR_MODULE_PATH_SIZE]) {
    char16_t units[GA_CLR_MODULE_PATH_SIZE / 3];
    uint32_t length = 0;
    ga_hresult status = GA_COM_METHOD(info, GET_MODULE_INFO, ga_clr_module, void *, uint32_t,
                                      uint32_t *, char16_t *, void *)(
        info, module, NULL, GA_COUNT_OF(units), &length, units, NULL);
    ga_unicode_from_utf16(units, status >= 0 && length <= GA_COUNT_OF(units) ? length : 0, path);
}

static struct ga_com *ask_import(struct ga_com *info, ga_clr_module module) {
    static const struct ga_guid id = {
        0xFCE5EFA0, 0x8BBA, 0x4F8E, {0xA0, 0x36, 0x8F, 0x20, 0x22, 0xB0, 0x84, 0x66}};
    struct ga_com *import = NULL;
    ga_hresult status =
        GA_COM_METHOD(info, GET_MODULE_META_DATA, ga_clr_module, uint32_t, const struct ga_guid *,
                      struct ga_com **)(info, module, 0, &id, &import);
    return status == GA_S_OK ? import : NULL;
}

bool ga_clr_info_assembly(struct ga_com *info, ga_clr_module module,
                          char name[GA_CLR_MODULE_PATH_SIZE], uint32_t *flags) {
    char16_t units[GA_CLR_MODULE_PATH_SIZE / 3];
    uint32_t length = 0;
    uint64_t assembly = 0;
    bool ok =
        GA_COM_METHOD(info, GET_MODULE_INFO_2, ga_clr_module, void *, uint32_t, void *, void *,
                      uint64_t *,
                      uint32_t *)(info, module, NULL, 0, NULL, NULL, &assembly, flags) >= 0 &&
        GA_COM_METHOD(info, GET_ASSEMBLY_INFO, uint64_t, uint32_t, uint32_t *, char16_t *, void *,
                      void *)(info, assembly, GA_COUNT_OF(units), &length, units, NULL, NULL) >= 0;
    ga_unicode_from_utf16(units, ok && length <= GA_COUNT_OF(units) ? length : 0, name);
    return ok;
}

bool ga_clr_info_module_build(struct ga_com *info, ga_clr_module module, uint64_t build[2]) {
    enum {
        GET_SCOPE_PROPS = 10
    };
    struct ga_com *import = ask_import(info, module);
    if (import == NULL)
        return false;
    ga_hresult status = GA_COM_METHOD(import, GET_SCOPE_PROPS, char16_t *, uint32_t, uint32_t *,
                                      void *)(import, NULL, 0, NULL, build);
    ga_com_release(import);
    return status >= 0;
}

bool ga_clr_info_module_may_unload(struct ga_com *info, ga_clr_module module) {
    uint32_t flags = 0;
    return GA_COM_METHOD(info, GET_MODULE_INFO_2, ga_clr_module, void *, uint32_t, uint32_t *,
                         char16_t *, void *,
                         uint32_t *)(info, module, NULL, 0, NULL, NULL, NULL, &flags) < 0 ||
           flags & GA_CLR_MODULE_IS_COLLECTIBLE;
}

bool ga_clr_info_il_offset(struct ga_com *info, uint64_t return_address, uint32_t *offset) {
    struct {
        int32_t il; /* negative for what is none of the method's own code */
        uint32_t start;
        uint32_t end;
    } ranges[IL_RANGES_MAX];
    uint32_t count = 0;
    uint64_t code = ask_code_start(info, return_address - 1);
    if (code == 0 ||
        GA_COM_METHOD(info, GET_IL_TO_NATIVE_MAPPING_3, uint64_t, uint32_t, uint32_t *,
                      void *)(info, code, IL_RANGES_MAX, &count, ranges) < 0 ||
        count >= IL_RANGES_MAX)
        return false;
    uint32_t best = count;
    for (uint32_t i = 0; i < count; i++) {
        if (ranges[i].il >= 0 && ranges[i].start < return_address - code &&
            (best == count || ranges[i].start >= ranges[best].start))
            best = i;
    }
    /* The first statement may begin in the prolog's range. */
    *offset = best < count ? (uint32_t)ranges[best].il : 0;
    return count > 0;
}

static bool ask_is_native(struct ga_com *info, uint64_t address) {
    (void)info;
    Dl_info library;
    return dladdr((const void *)address, &library) != 0;
}

const struct ga_clr_reflection ga_clr_info_reflection = {
    ask_array,     ask_class,      ask_layout,   ask_function_at, ask_code_start,
    ask_is_native, ask_is_dynamic, ask_function, ask_module_path, ask_import};
