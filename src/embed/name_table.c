#include "embed/name_table.h"

#include "base/names.h"

#include <string.h>

#define RECORDS_MAX ((uint64_t)1 << 30)

enum key_kind {
    KEY_NAME,
    KEY_ADDRESS
};

void ga_name_table_open(struct ga_name_table *name_table, uint64_t host_address) {
    name_table->host_address = host_address;
    ga_spool_open_memory(&name_table->writer, &name_table->records, RECORDS_MAX);
}

static uint64_t hash(const char *text) {
    return text ? ga_names_hash(text, strnlen(text, GA_SPOOL_TEXT_MAX)) : 0;
}

/* Whether the key is new. */
static bool number_key(struct ga_name_table *name_table, struct ga_keys *keys, struct ga_key key,
                       uint32_t *number) {
    uint32_t count = ga_keys_count(keys);
    *number = ga_keys_add(keys, key);
    name_table->failed |= *number == GA_NONE;
    return *number == count;
}

uint32_t ga_name_table_type(struct ga_name_table *name_table,
                            const struct genaware_object *object) {
    uint32_t flags = object->flags & GENAWARE_OBJECT_CONTAINER ? GA_SPOOL_TYPE_CONTAINER : 0;
    struct ga_key key = {ga_map_hash(hash(object->type_name)) + hash(object->c_type), KEY_NAME,
                         flags};
    uint32_t type;
    if (!number_key(name_table, &name_table->types, key, &type))
        return type;
    const char *name = object->type_name ? object->type_name : object->c_type;
    if (name != NULL && *name != '\0')
        ga_spool_add_type(&name_table->writer, type,
                          &(struct ga_spool_type){
                              .flags = flags, .base = GA_NONE, .element = GA_NONE, .name = name});
    if (object->c_type != NULL) {
        ga_spool_add_c_type(&name_table->writer, type, (uintptr_t)object->c_type,
                            name_table->host_address, object->bytes, object->c_type);
        name_table->needs_modules = true;
    }
    return type;
}

static uint32_t find_label(struct ga_name_table *name_table, enum ga_spool_label_kind kind,
                           uint64_t address, const char *name) {
    uint32_t label = GA_NONE;
    if (name != NULL && *name != '\0') {
        struct ga_key key = {hash(name), KEY_NAME, kind};
        if (number_key(name_table, &name_table->labels, key, &label))
            ga_spool_add_label(&name_table->writer, label, GA_NONE, kind, name);
    } else if (address != 0) {
        struct ga_key key = {address, KEY_ADDRESS, kind};
        if (number_key(name_table, &name_table->labels, key, &label))
            ga_spool_add_address(&name_table->writer, label, kind, address);
        name_table->needs_modules = true;
    }
    return label;
}

uint32_t ga_name_table_function(struct ga_name_table *name_table,
                                const struct genaware_object *object) {
    return find_label(name_table, GA_SPOOL_LABEL_METHOD, (uintptr_t)object->function,
                      object->function_name);
}

uint32_t ga_name_table_root(struct ga_name_table *name_table, const void *variable,
                            const char *name) {
    return find_label(name_table, GA_SPOOL_LABEL_FIELD, (uintptr_t)variable, name);
}

uint64_t ga_name_table_field(struct ga_name_table *name_table, uint32_t type, const char *name) {
    uint32_t number;
    bool is_new = number_key(name_table, &name_table->fields,
                             (struct ga_key){hash(name), KEY_NAME, type}, &number);
    uint64_t offset = GA_SPOOL_NAMED_OFFSET + number;
    if (is_new && *name != '\0')
        ga_spool_add_field(&name_table->writer,
                           &(struct ga_spool_field){type, offset, type, type, 1, {name}});
    return offset;
}

bool ga_name_table_write(struct ga_name_table *name_table, struct ga_spool_writer *spool) {
    if (!ga_spool_flush(&name_table->writer))
        return false;
    ga_spool_add_bytes(spool, name_table->records.bytes, name_table->records.length);
    return true;
}

void ga_name_table_free(struct ga_name_table *name_table) {
    ga_keys_free(&name_table->types);
    ga_keys_free(&name_table->labels);
    ga_keys_free(&name_table->fields);
    ga_pages_free(&name_table->records);
}
