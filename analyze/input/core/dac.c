#include "input/core/dac.h"

#include "arch/context.h"
#include "base/unicode.h"
#include "input/core/installed.h"

#include <dlfcn.h>
#include <stdio.h>

enum {
    GET_THREAD_STORE_DATA = 3,
    GET_APP_DOMAIN_LIST = 5,
    GET_ASSEMBLY_LIST = 9,
    GET_ASSEMBLY_MODULE_LIST = 15,
    GET_THREAD_DATA = 17,
    GET_METHOD_DESC_PTR_FROM_IP = 21,
    GET_METHOD_TABLE_NAME = 36,
};

#define NOT_IMPLEMENTED ((ga_hresult)0x80004001)
#define THREADS_MAX 1000000

static const struct ga_guid unknown_id = {0, 0, 0, {0xC0, 0, 0, 0, 0, 0, 0, 0x46}};
static const struct ga_guid target_id = {
    0x3E11CCEE, 0xD08B, 0x43E5, {0xAF, 0x01, 0x32, 0x71, 0x7A, 0x64, 0xDA, 0x03}};
static const struct ga_guid locator_id = {
    0xB760BF44, 0x9377, 0x4597, {0x8B, 0xE7, 0x58, 0x08, 0x3B, 0xDC, 0x51, 0x46}};
static const struct ga_guid process_id = {
    0x5C552AB6, 0xFC09, 0x4CB3, {0x8E, 0x36, 0x22, 0xFA, 0x03, 0xC7, 0x98, 0xB7}};
static const struct ga_guid sos_id = {
    0x436F00F2, 0xB42A, 0x4B9F, {0x87, 0x0C, 0xE7, 0x3D, 0xB6, 0x6A, 0xE9, 0x30}};
static const struct ga_guid generations_id = {
    0xC12F35A9, 0xE55C, 0x4520, {0xA8, 0x94, 0xB3, 0xDC, 0x51, 0x65, 0xDF, 0xCE}};

static ga_hresult query_target(struct ga_dac *dac, const struct ga_guid *id,
                               struct ga_com **result) {
    *result = NULL;
    if (memcmp(id, &unknown_id, sizeof *id) == 0 || memcmp(id, &target_id, sizeof *id) == 0)
        *result = &dac->target;
    if (memcmp(id, &locator_id, sizeof *id) == 0)
        *result = &dac->locator;
    return *result ? GA_S_OK : GA_E_NOINTERFACE;
}

static uint32_t count_reference(void) {
    return 1;
}

static ga_hresult decline(void) {
    return NOT_IMPLEMENTED;
}

static ga_hresult get_machine(struct ga_dac *dac, uint32_t *machine) {
    (void)dac;
    *machine = ga_arch_pe_machine;
    return GA_S_OK;
}

static ga_hresult get_pointer_size(struct ga_dac *dac, uint32_t *size) {
    (void)dac;
    *size = sizeof(uint64_t);
    return GA_S_OK;
}

/* The only image that it asks for is the runtime's. */
static ga_hresult get_image_base(struct ga_dac *dac, const char16_t *name, uint64_t *base) {
    (void)name;
    *base = dac->memory->runtime->image->start;
    return GA_S_OK;
}

/* A short read is a success. */
static ga_hresult read_memory(struct ga_dac *dac, uint64_t address, uint8_t *buffer, uint32_t size,
                              uint32_t *done) {
    *done = (uint32_t)ga_core_memory_read(dac->memory, address, buffer, size);
    return *done > 0 || size == 0 ? GA_S_OK : GA_E_FAIL;
}

static ga_hresult get_context(struct ga_dac *dac, uint32_t thread, uint32_t flags, uint32_t size,
                              uint8_t *context) {
    (void)flags;
    const struct ga_core *core = dac->memory->core;
    for (size_t i = 0; i < core->threads.count; i++) {
        if ((uint32_t)core->threads.items[i].pr_pid == thread &&
            ga_arch_write_context(&core->threads.items[i], context, size))
            return GA_S_OK;
    }
    return GA_E_FAIL;
}

static struct ga_dac *owner_of(struct ga_com *locator) {
    return (struct ga_dac *)((char *)locator - offsetof(struct ga_dac, locator));
}

static ga_hresult query_locator(struct ga_com *locator, const struct ga_guid *id,
                                struct ga_com **result) {
    return query_target(owner_of(locator), id, result);
}

static ga_hresult get_runtime_base(struct ga_com *locator, uint64_t *base) {
    return get_image_base(owner_of(locator), NULL, base);
}

#define F(function) ((ga_com_function)(function))

/* ICLRDataTarget and ICLRRuntimeLocator. */
static const ga_com_function target_table[] = {
    F(query_target),   F(count_reference), F(count_reference), F(get_machine), F(get_pointer_size),
    F(get_image_base), F(read_memory),     F(decline),         F(decline),     F(decline),
    F(decline),        F(get_context),     F(decline),         F(decline)};
static const ga_com_function locator_table[] = {F(query_locator), F(count_reference),
                                                F(count_reference), F(get_runtime_base)};

bool ga_dac_open(struct ga_dac *dac, const struct ga_core_memory *memory, struct ga_error *error) {
    enum {
        PROCESS_ATTACH = 1
    };
    *dac = (struct ga_dac){.target = {target_table}, .locator = {locator_table}, .memory = memory};
    char path[PATH_MAX + sizeof GA_CORE_DAC_FILE];
    snprintf(path, sizeof path, "%s/" GA_CORE_DAC_FILE, memory->runtime_folder);
    void *library = dlopen(path, RTLD_LAZY);
    int (*start)(void *, uint32_t, void *) = NULL;
    ga_hresult (*create)(const struct ga_guid *, struct ga_com *, struct ga_com **) = NULL;
    if (library == NULL || (*(void **)&start = dlsym(library, "DllMain")) == NULL ||
        (*(void **)&create = dlsym(library, "CLRDataCreateInstance")) == NULL)
        return ga_fail(error, "%s needs the runtime's debugging library, which does not load: %s",
                       memory->core->path, dlerror());
    struct ga_com *process = NULL;
    ga_hresult status = start(library, PROCESS_ATTACH, NULL)
                            ? create(&process_id, &dac->target, &process)
                            : GA_E_FAIL;
    return (status >= 0 && ga_com_query(process, &sos_id, &dac->sos) &&
            ga_com_query(process, &generations_id, &dac->generations)) ||
           ga_fail(error,
                   "%s lacks memory that the runtime's debugging library needs to open it (error "
                   "0x%08X): "
                   "take a full one, with `dotnet-dump collect` or DOTNET_DbgMiniDumpType=4",
                   memory->core->path, (unsigned)status);
}

void ga_dac_text(const struct ga_dac *dac, unsigned slot, uint64_t address,
                 char text[GA_DAC_TEXT_SIZE]) {
    char16_t units[GA_DAC_TEXT_SIZE / 3] = {0};
    uint32_t length;
    ga_hresult status = GA_COM_METHOD(dac->sos, slot, uint64_t, uint32_t, char16_t *, uint32_t *)(
        dac->sos, address, GA_COUNT_OF(units), units, &length);
    ga_unicode_from_utf16(units, status >= 0 ? GA_COUNT_OF(units) : 0, text);
}

void ga_dac_class_name(const struct ga_dac *dac, uint64_t class, char name[GA_DAC_TEXT_SIZE]) {
    ga_dac_text(dac, GET_METHOD_TABLE_NAME, class, name);
}

uint64_t ga_dac_function_at(const struct ga_dac *dac, uint64_t address) {
    uint64_t function = 0;
    return ga_dac_describe(dac, GET_METHOD_DESC_PTR_FROM_IP, address, &function) ? function : 0;
}

static bool list(const struct ga_dac *dac, unsigned slot, uint64_t owner, uint32_t capacity,
                 uint64_t *items, uint32_t *count) {
    return GA_COM_METHOD(dac->sos, slot, uint64_t, uint32_t, uint64_t *,
                         uint32_t *)(dac->sos, owner, capacity, items, count) >= 0;
}

/* A process has one domain, and an assembly one module. */
bool ga_dac_list_modules(const struct ga_dac *dac, struct ga_pages *modules) {
    uint64_t domain = 0;
    uint32_t count = 0;
    if (GA_COM_METHOD(dac->sos, GET_APP_DOMAIN_LIST, uint32_t, uint64_t *,
                      uint32_t *)(dac->sos, 1, &domain, &count) < 0 ||
        !list(dac, GET_ASSEMBLY_LIST, domain, 0, NULL, &count))
        return false;
    uint64_t *assemblies = calloc((size_t)count + 1, sizeof *assemblies);
    uint32_t filled;
    bool ok =
        assemblies != NULL && list(dac, GET_ASSEMBLY_LIST, domain, count, assemblies, &filled);
    for (uint32_t i = 0; ok && i < count; i++) {
        uint64_t module = 0;
        if (assemblies[i] != 0 &&
            list(dac, GET_ASSEMBLY_MODULE_LIST, assemblies[i], 1, &module, &filled) && module != 0)
            ok = ga_pages_append(modules, &module, sizeof module);
    }
    free(assemblies);
    return ok;
}

bool ga_dac_list_threads(const struct ga_dac *dac, struct ga_pages *threads) {
    struct {
        uint32_t counts[5];
        uint64_t first;
        uint64_t unused[3];
    } store = {0};
    struct {
        uint32_t managed_id, os_id, state, is_cooperative;
        uint64_t allocation_start, allocation_limit;
        uint64_t unused[7];
        uint64_t last_thrown_handle, next;
    } data = {0};
    bool ok = ga_dac_get(dac, GET_THREAD_STORE_DATA, &store);
    for (uint64_t at = store.first; ok && at != 0; at = data.next) {
        ok = GA_PAGES_COUNT(threads, struct ga_dac_thread) < THREADS_MAX &&
             ga_dac_describe(dac, GET_THREAD_DATA, at, &data);
        struct ga_dac_thread thread = {at, data.os_id, data.allocation_start, data.allocation_limit,
                                       data.last_thrown_handle};
        ok = ok && ga_pages_append(threads, &thread, sizeof thread);
    }
    return ok;
}
