#include "clr/sampler/inlining.h"

#include "clr/sampler/frames.h"
#include "dotnet/names/metadata.h"
#include "dotnet/names/signature.h"

/* ECMA-335, partition III, and II.23. */
enum {
    CALL = 0x28,
    RETURN = 0x2A,
    CALL_VIRTUAL = 0x6F,
    NEW_OBJECT = 0x73,
    STORE_FIELD = 0x7D,
    STORE_STATIC = 0x80,
    NEW_ARRAY = 0x8D,
    INSTRUCTION_SIZE = 5,

    TABLE_TYPE_REF = 0x01,
    TABLE_TYPE_DEF = 0x02,
    TABLE_FIELD = 0x04,
    TABLE_METHOD = 0x06,
    TABLE_MEMBER_REF = 0x0A,
    TABLE_TYPE_SPEC = 0x1B,

    FIELD_CONVENTION = 0x06,
    GENERIC_CONVENTION = 0x10,
    ELEMENT_STRING = 0x0E,
    ELEMENT_CLASS = 0x12,
    ELEMENT_INSTANTIATION = 0x15,
    ELEMENT_OBJECT = 0x1C,
    ELEMENT_ARRAY = 0x1D
};

/* What sort of type a field has, or a method returns. 0 for an empty signature. */
static uint64_t element_of(struct ga_reader signature) {
    uint64_t convention = ga_reader_fixed(&signature, 1);
    if (convention & GENERIC_CONVENTION)
        ga_clr_signature_number(&signature);
    if (convention != FIELD_CONVENTION)
        ga_clr_signature_number(&signature);
    uint64_t element = ga_reader_fixed(&signature, 1);
    return element == ELEMENT_INSTANTIATION ? ga_reader_fixed(&signature, 1) : element;
}

struct method {
    struct ga_clr_metadata metadata;
    ga_clr_module module;
    ga_clr_token token;
};

/* `new` looks the same for a class and a struct. Where its result goes next tells them apart. */
static bool takes_object(struct method *method, struct ga_reader code) {
    uint64_t operation = ga_reader_fixed(&code, 1);
    ga_clr_token field = (ga_clr_token)ga_reader_fixed(&code, sizeof field);
    bool is_store = operation == STORE_FIELD || operation == STORE_STATIC;
    struct ga_reader signature = ga_reader_over("", 0);
    if (operation == RETURN)
        signature =
            ga_clr_metadata_method_signature(&method->metadata, method->module, method->token);
    else if (is_store && field >> 24 == TABLE_FIELD)
        ga_clr_metadata_field(&method->metadata, method->module, field, &signature);
    else if (is_store)
        signature = ga_clr_metadata_foreign_signature(&method->metadata, method->module, field);
    uint64_t element = element_of(signature);
    return element == ELEMENT_CLASS || element == ELEMENT_OBJECT || element == ELEMENT_STRING;
}

static bool allocates(struct method *method, struct ga_reader code) {
    uint64_t operation = ga_reader_fixed(&code, 1);
    ga_clr_token token = (ga_clr_token)ga_reader_fixed(&code, sizeof token);
    unsigned table = token >> 24;
    if (operation == NEW_ARRAY)
        return table == TABLE_TYPE_REF || table == TABLE_TYPE_DEF || table == TABLE_TYPE_SPEC;
    if (operation == NEW_OBJECT)
        return (table == TABLE_METHOD || table == TABLE_MEMBER_REF) && takes_object(method, code);
    if (operation != CALL && operation != CALL_VIRTUAL)
        return false;
    uint64_t element =
        element_of(ga_clr_metadata_foreign_signature(&method->metadata, method->module, token));
    return element == ELEMENT_STRING || element == ELEMENT_ARRAY;
}

/* Every byte is tried as an instruction. The rare operand that looks like one costs a call. */
bool ga_clr_inlining_needs_frame(struct ga_com *info, ga_clr_function function) {
    ga_clr_class class;
    struct method method = {.metadata = {.ask = &ga_clr_info_reflection, .info = info}};
    if (!ga_clr_info_reflection.function(info, function, &class, &method.module, &method.token) ||
        ga_clr_frames_is_framework(info, method.module))
        return false;
    uint32_t size;
    const uint8_t *body = ga_clr_info_method_body(info, method.module, method.token, &size);
    bool found = false;
    for (uint32_t at = 0; body != NULL && !found && at + INSTRUCTION_SIZE <= size; at++)
        found = allocates(&method, ga_reader_over(body + at, size - at));
    ga_clr_metadata_free(&method.metadata);
    return found;
}
