#include "embed/name_table.h"

#include "base/names.h"

#include <string.h>

#define RECORDS_MAX ((uint64_t)1 << 30)

enum key_kind {
    KEY_NAME,
    KEY_ADDRESS
};

void ga_lexicon_open(struct ga_lexicon *lexicon, uint64_t host_address) {
    lexicon->host_address = host_address;
    ga_spool_open_memory(&lexicon->writer, &lexicon->records, RECORDS_MAX);
}

static uint64_t hash(const char *text) {
    return text ? ga_names_hash(text, strnlen(text, GA_SPOOL_TEXT_MAX)) : 0;
}

/* Whether the key is new. */
static bool number_key(struct ga_lexicon *lexicon, struct ga_keys *keys, struct ga_key key,
                       uint32_t *number) {
    uint32_t count = ga_keys_count(keys);
    *number = ga_keys_add(keys, key);
    lexicon->failed |= *number == GA_NONE;
    return *number == count;
}

uint32_t ga_lexicon_type(struct ga_lexicon *lexicon, const struct genaware_object *object) {
    uint32_t flags = object->flags & GENAWARE_OBJECT_CONTAINER ? GA_SPOOL_TYPE_CONTAINER : 0;
    struct ga_key key = {ga_map_hash(hash(object->type_name)) + hash(object->c_type), KEY_NAME,
                         flags};
    uint32_t type;
    if (!number_key(lexicon, &lexicon->types, key, &type))
        return type;
    const char *name = object->type_name ? object->type_name : object->c_type;
    if (name != NULL && *name != '\0')
        ga_spool_add_type(&lexicon->writer, type,
                          &(struct ga_spool_type){
                              .flags = flags, .base = GA_NONE, .element = GA_NONE, .name = name});
    if (object->c_type != NULL) {
        ga_spool_add_c_type(&lexicon->writer, type, (uintptr_t)object->c_type,
                            lexicon->host_address, object->bytes, object->c_type);
        lexicon->needs_modules = true;
    }
    return type;
}

static uint32_t find_label(struct ga_lexicon *lexicon, enum ga_spool_label_kind kind,
                           uint64_t address, const char *name) {
    uint32_t label = GA_NONE;
    if (name != NULL && *name != '\0') {
        struct ga_key key = {hash(name), KEY_NAME, kind};
        if (number_key(lexicon, &lexicon->labels, key, &label))
            ga_spool_add_label(&lexicon->writer, label, GA_NONE, kind, name);
    } else if (address != 0) {
        struct ga_key key = {address, KEY_ADDRESS, kind};
        if (number_key(lexicon, &lexicon->labels, key, &label))
            ga_spool_add_address(&lexicon->writer, label, kind, address);
        lexicon->needs_modules = true;
    }
    return label;
}

uint32_t ga_lexicon_function(struct ga_lexicon *lexicon, const struct genaware_object *object) {
    return find_label(lexicon, GA_SPOOL_LABEL_METHOD, (uintptr_t)object->function,
                      object->function_name);
}

uint32_t ga_lexicon_root(struct ga_lexicon *lexicon, const void *variable, const char *name) {
    return find_label(lexicon, GA_SPOOL_LABEL_FIELD, (uintptr_t)variable, name);
}

uint64_t ga_lexicon_field(struct ga_lexicon *lexicon, uint32_t type, const char *name) {
    uint32_t number;
    bool is_new =
        number_key(lexicon, &lexicon->fields, (struct ga_key){hash(name), KEY_NAME, type}, &number);
    uint64_t offset = GA_SPOOL_NAMED_OFFSET + number;
    if (is_new && *name != '\0')
        ga_spool_add_field(&lexicon->writer,
                           &(struct ga_spool_field){type, offset, type, type, 1, {name}});
    return offset;
}

bool ga_lexicon_write(struct ga_lexicon *lexicon, struct ga_spool_writer *spool) {
    if (!ga_spool_flush(&lexicon->writer))
        return false;
    ga_spool_add_bytes(spool, lexicon->records.bytes, lexicon->records.length);
    return true;
}

void ga_lexicon_free(struct ga_lexicon *lexicon) {
    ga_keys_free(&lexicon->types);
    ga_keys_free(&lexicon->labels);
    ga_keys_free(&lexicon->fields);
    ga_pages_free(&lexicon->records);
}
