#include "clr/inlining.h"

#include "base/text.h"
#include "clr/metadata.h"
#include "clr/signature.h"

/* ECMA-335, partition III, and II.23. */
enum {
    CALL = 0x28,
    CALL_VIRTUAL = 0x6F,
    NEW_ARRAY = 0x8D,
    INSTRUCTION_SIZE = 5,

    TABLE_TYPE_REF = 0x01,
    TABLE_TYPE_DEF = 0x02,
    TABLE_TYPE_SPEC = 0x1B,

    GENERIC_CONVENTION = 0x10,
    ELEMENT_STRING = 0x0E,
    ELEMENT_ARRAY = 0x1D
};

static bool is_framework(struct ga_com *info, ga_clr_module module) {
    char path[GA_CLR_MODULE_PATH_SIZE];
    ga_clr_info_module_path(info, module, path);
    const char *name = basename(path);
    return ga_starts_with(name, "System.") || ga_starts_with(name, "Microsoft.");
}

static bool returns_array_or_string(struct ga_reader signature) {
    if (ga_reader_fixed(&signature, 1) & GENERIC_CONVENTION)
        ga_clr_signature_number(&signature);
    ga_clr_signature_number(&signature);
    uint64_t element = ga_reader_fixed(&signature, 1);
    return element == ELEMENT_STRING || element == ELEMENT_ARRAY;
}

static bool allocates(struct ga_clr_metadata *metadata, ga_clr_module module, const uint8_t *code) {
    ga_clr_token token;
    memcpy(&token, code + 1, sizeof token);
    unsigned table = token >> 24;
    if (*code == NEW_ARRAY)
        return table == TABLE_TYPE_REF || table == TABLE_TYPE_DEF || table == TABLE_TYPE_SPEC;
    return (*code == CALL || *code == CALL_VIRTUAL) &&
           returns_array_or_string(ga_clr_metadata_foreign_signature(metadata, module, token));
}

/* Every byte is tried as an instruction. The rare operand that looks like one costs a call. */
bool ga_clr_inlining_needs_frame(struct ga_com *info, ga_clr_function function) {
    ga_clr_class class;
    ga_clr_module module;
    ga_clr_token method;
    if (!ga_clr_info_function(info, function, &class, &module, &method) ||
        is_framework(info, module))
        return false;
    uint32_t size;
    const uint8_t *body = ga_clr_info_method_body(info, module, method, &size);
    struct ga_clr_metadata metadata = {.info = info};
    bool found = false;
    for (uint32_t at = 0; body != NULL && !found && at + INSTRUCTION_SIZE <= size; at++)
        found = allocates(&metadata, module, body + at);
    ga_clr_metadata_free(&metadata);
    return found;
}
