#include "input/core/reflection.h"

#include "base/text.h"
#include "base/unicode.h"

enum {
    GET_MODULE = 12,
    GET_MODULE_DATA = 13,
    GET_METHOD_DESC_DATA = 20,
    GET_CODE_HEADER_DATA = 26,
    GET_METHOD_TABLE_DATA = 37,
    GET_METHOD_TABLE_FIELD_DATA = 39,
    GET_FIELD_DESC_DATA = 42,
    GET_PE_FILE_NAME = 45,
    GET_SCOPE_PROPS = 10 /* of IMetaDataImport */
};

/* The DAC tells neither an array's element nor a class's type arguments, so those are read from
 * the MethodTable: its flags, and the word after the part that is in method_table.h. */
#define CATEGORY_MASK 0xC0000
#define CATEGORY_ARRAY 0x80000
#define IS_VECTOR 0x20000
#define IS_INSTANTIATION 0x30

struct class_data {
    uint32_t is_free;
    uint64_t module, canonical, parent;
    uint16_t counts[4];
    uint32_t base_size, component_size, token, unused[4];
};

struct field_list {
    uint16_t instance_count; /* with the inherited ones, which are not in the list */
    uint16_t static_counts[2];
    uint64_t first, unused;
};

struct field_data {
    uint32_t element_types[2];
    uint64_t type, type_module;
    uint32_t type_token, token;
    uint64_t owner;
    uint32_t offset, is_local[2], is_static;
    uint64_t next;
};

struct function_data {
    uint32_t has_code, is_dynamic;
    uint16_t slot;
    uint64_t code, code_slot, function, class, module;
    uint32_t token;
    uint64_t unused[11];
};

struct module_data {
    uint64_t address, assembly_file, base, metadata, metadata_size, assembly;
    uint32_t is_emitted, is_file;
    uint64_t unused[13];
};

static const struct ga_dac *dac_of(struct ga_com *interface) {
    return ((struct ga_core_reflector *)interface)->dac;
}

static const struct ga_clr_method_table *table_of(struct ga_com *interface, ga_clr_class class) {
    return ga_clr_table(&dac_of(interface)->memory->interface, class);
}

static uint64_t word_at(struct ga_com *interface, uint64_t address) {
    uint64_t word = 0;
    const void *bytes = ga_memory_at(&dac_of(interface)->memory->interface, address, sizeof word);
    return bytes ? *(uint64_t *)memcpy(&word, bytes, sizeof word) : 0;
}

/* One of several dimensions has a length and a lower bound for each. */
static bool ask_array(struct ga_com *interface, ga_clr_class class, ga_clr_class *element,
                      uint32_t *rank) {
    const struct ga_clr_method_table *table = table_of(interface, class);
    if ((table->flags & CATEGORY_MASK) != CATEGORY_ARRAY)
        return false;
    *element = word_at(interface, class + sizeof *table);
    *rank = table->flags & IS_VECTOR
                ? 1
                : (table->base_size - GA_CLR_SMALLEST_OBJECT) / (2 * sizeof(uint32_t));
    return true;
}

/* The class points to a list of dictionaries, of which its own is the last and starts with its
 * arguments. The two counts are just before the list. */
static void read_arguments(struct ga_com *interface, ga_clr_class class,
                           struct ga_clr_class_info *result) {
    const struct ga_clr_method_table *table = table_of(interface, class);
    if ((table->flags & GA_CLR_HAS_COMPONENTS) || !(table->flags & IS_INSTANTIATION))
        return;
    uint64_t list = word_at(interface, class + sizeof *table);
    uint64_t counts = word_at(interface, list - GA_CLR_WORD);
    uint64_t own = word_at(interface, list + ((counts >> 32 & 0xFFFF) - 1) * GA_CLR_WORD);
    for (uint32_t i = 0; i < counts >> 48 && i < GA_CLR_TYPE_ARGUMENTS_MAX; i++)
        result->arguments[result->argument_count++] = word_at(interface, own + i * GA_CLR_WORD);
}

static bool ask_class(struct ga_com *interface, ga_clr_class class,
                      struct ga_clr_class_info *result) {
    struct class_data data = {0};
    if (!ga_clr_has_table(class) ||
        !ga_dac_describe(dac_of(interface), GET_METHOD_TABLE_DATA, class, &data) || data.is_free)
        return false;
    *result = (struct ga_clr_class_info){
        .module = data.module, .token = data.token, .parent = data.parent};
    read_arguments(interface, class, result);
    return true;
}

static bool ask_layout(struct ga_com *interface, ga_clr_class class,
                       struct ga_clr_field_offset *fields, uint32_t capacity, uint32_t *count,
                       uint32_t *size) {
    const struct ga_dac *dac = dac_of(interface);
    const struct ga_clr_method_table *table = table_of(interface, class);
    struct field_list own = {0};
    struct field_list inherited = {0};
    if (!ga_dac_describe(dac, GET_METHOD_TABLE_FIELD_DATA, class, &own) ||
        (table->parent != 0 &&
         !ga_dac_describe(dac, GET_METHOD_TABLE_FIELD_DATA, table->parent, &inherited)) ||
        own.instance_count < inherited.instance_count)
        return false;
    bool is_struct = ga_clr_is_struct(table);
    *count = own.instance_count - inherited.instance_count;
    *size = table->base_size - (is_struct ? 2 * GA_CLR_WORD : 0);
    struct field_data field = {.next = own.first};
    for (uint32_t i = 0; i < *count && i < capacity; i++) {
        if (!ga_dac_describe(dac, GET_FIELD_DESC_DATA, field.next, &field))
            return false;
        fields[i] =
            (struct ga_clr_field_offset){field.token, field.offset + (is_struct ? 0 : GA_CLR_WORD)};
    }
    return true;
}

static ga_clr_function ask_function_at(struct ga_com *interface, uint64_t address) {
    return ga_dac_function_at(dac_of(interface), address);
}

static uint64_t ask_code_start(struct ga_com *interface, uint64_t address) {
    struct {
        uint64_t unused[3], start, unused_too[3];
    } header = {0};
    return ga_dac_describe(dac_of(interface), GET_CODE_HEADER_DATA, address, &header) ? header.start
                                                                                      : 0;
}

static bool ask_is_native(struct ga_com *interface, uint64_t address) {
    const struct ga_core_memory *memory = dac_of(interface)->memory;
    const struct ga_core_mapping *mapping = ga_core_mapping_at(memory->core, address);
    return mapping != NULL && (strstr(basename(mapping->path), ".so") != NULL ||
                               strcmp(mapping->path, memory->runtime->image->path) == 0);
}

static bool describe_function(struct ga_com *interface, ga_clr_function function,
                              struct function_data *data) {
    struct ga_com *sos = dac_of(interface)->sos;
    return GA_COM_METHOD(sos, GET_METHOD_DESC_DATA, uint64_t, uint64_t, void *, uint32_t, void *,
                         void *)(sos, function, 0, data, 0, NULL, NULL) >= 0;
}

/* The call may fail after it has set the flag, for want of the method's managed object. The
 * runtime's own stubs have no row in any metadata either. */
static bool ask_is_dynamic(struct ga_com *interface, ga_clr_function function) {
    struct function_data data = {0};
    bool is_whole = describe_function(interface, function, &data);
    return data.is_dynamic || (is_whole && (data.token & 0xFFFFFF) == 0);
}

static bool ask_function(struct ga_com *interface, ga_clr_function function, ga_clr_class *class,
                         ga_clr_module *module, ga_clr_token *token) {
    struct function_data data = {0};
    if (!describe_function(interface, function, &data))
        return false;
    char name[GA_DAC_TEXT_SIZE];
    ga_dac_class_name(dac_of(interface), data.class, name);
    *class = strstr(name, "System.__Canon") != NULL ? 0 : data.class;
    *module = data.module;
    *token = data.token;
    return true;
}

static struct ga_com *open_import(const struct ga_dac *dac, ga_clr_module module) {
    static const struct ga_guid ids[] = {
        {0x7DAC8207, 0xD3AE, 0x4C75, {0x9B, 0x67, 0x92, 0x80, 0x1A, 0x49, 0x7D, 0x44}},
        {0xFCE5EFA0, 0x8BBA, 0x4F8E, {0xA0, 0x36, 0x8F, 0x20, 0x22, 0xB0, 0x84, 0x66}}};
    struct ga_com *object = NULL;
    if (!ga_dac_describe(dac, GET_MODULE, module, &object))
        return NULL;
    /* A module gives only the first version of the interface, and that gives the second. */
    for (size_t i = 0; i < GA_COUNT_OF(ids) && object != NULL; i++) {
        struct ga_com *next = NULL;
        bool has_next = ga_com_query(object, &ids[i], &next);
        ga_com_release(object);
        object = has_next ? next : NULL;
    }
    return object;
}

static void ask_module_path(struct ga_com *interface, ga_clr_module module,
                            char path[GA_CLR_MODULE_PATH_SIZE]) {
    const struct ga_dac *dac = dac_of(interface);
    struct module_data data = {0};
    path[0] = '\0';
    if (ga_dac_describe(dac, GET_MODULE_DATA, module, &data))
        ga_dac_text(dac, GET_PE_FILE_NAME, data.assembly_file, path);
    struct ga_com *import = path[0] == '\0' ? open_import(dac, module) : NULL;
    if (import == NULL)
        return;
    char16_t units[GA_CLR_MODULE_PATH_SIZE / 3] = {0};
    uint32_t length;
    if (GA_COM_METHOD(import, GET_SCOPE_PROPS, char16_t *, uint32_t, uint32_t *,
                      void *)(import, units, GA_COUNT_OF(units), &length, NULL) >= 0)
        ga_unicode_from_utf16(units, GA_COUNT_OF(units), path);
    ga_com_release(import);
}

static void add_assembly(struct ga_com *interface, struct ga_core_assemblies *assemblies,
                         ga_clr_module module) {
    if (assemblies->count++ == 0)
        ask_module_path(interface, module, assemblies->first);
}

static struct ga_com *ask_import(struct ga_com *interface, ga_clr_module module) {
    struct ga_core_reflector *reflector = (struct ga_core_reflector *)interface;
    struct ga_com *import = open_import(reflector->dac, module);
    struct module_data data = {0};
    ga_dac_describe(reflector->dac, GET_MODULE_DATA, module, &data);
    if (import == NULL && !data.is_emitted)
        add_assembly(interface, &reflector->missing, module);
    else if (ga_core_memory_is_unverified(reflector->dac->memory,
                                          data.metadata + data.metadata_size / 2))
        add_assembly(interface, &reflector->unverified, module);
    return import;
}

const struct ga_clr_reflection ga_core_reflection = {
    ask_array,     ask_class,      ask_layout,   ask_function_at, ask_code_start,
    ask_is_native, ask_is_dynamic, ask_function, ask_module_path, ask_import};
