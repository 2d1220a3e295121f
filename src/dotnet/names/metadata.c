#include "dotnet/names/metadata.h"

#include "base/unicode.h"
#include "dotnet/names/signature.h"
#include "spool/format.h"

enum {
    CLOSE_ENUM = 3,
    GET_TYPE_DEF_PROPS = 12,
    GET_TYPE_REF_PROPS = 14,
    ENUM_METHODS = 18,
    GET_METHOD_PROPS = 30,
    GET_MEMBER_REF_PROPS = 31,
    GET_PARAM_FOR_METHOD_INDEX = 52,
    GET_FIELD_PROPS = 57,
    GET_PARAM_PROPS = 59,
    GET_NESTED_CLASS_PROPS = 62,
    ENUM_GENERIC_PARAMS = 65,
    GET_GENERIC_PARAM_PROPS = 66,
    GET_METHOD_SPEC_PROPS = 67,
};

/* The runtime's own limit on a name. */
#define NAME_MAX_UNITS 1024
#define NESTING_MAX 32
#define TOKEN_MEMBER_REF 0x0A000000
#define TOKEN_METHOD_SPEC 0x2B000000
#define TOKEN_KIND(token) ((token)&0xFF000000)

struct wide_name {
    char16_t units[NAME_MAX_UNITS + 1];
    uint32_t length;
};

static struct ga_com *import_of(struct ga_clr_metadata *metadata, ga_clr_module module) {
    uint32_t index = ga_map_get(&metadata->import_of_module, module);
    if (index != GA_NONE)
        return metadata->imports.items[index];
    if (!ga_array_reserve(&metadata->imports, metadata->imports.count + 1) ||
        !ga_map_put(&metadata->import_of_module, module, (uint32_t)metadata->imports.count)) {
        metadata->out_of_memory = true;
        return NULL;
    }
    struct ga_com *import = metadata->ask->import(metadata->info, module);
    metadata->imports.items[metadata->imports.count++] = import;
    return import;
}

static const char *checked(struct ga_clr_metadata *metadata, const char *pooled) {
    metadata->out_of_memory |= pooled == NULL;
    return pooled;
}

static const char *narrow(struct ga_clr_metadata *metadata, ga_hresult status,
                          const struct wide_name *name) {
    if (status < 0)
        return NULL;
    char text[3 * NAME_MAX_UNITS + 1];
    ga_unicode_from_utf16(name->units,
                          name->length < NAME_MAX_UNITS ? name->length : NAME_MAX_UNITS, text);
    return checked(metadata, ga_names_add(&metadata->names, text));
}

static ga_clr_token outer_type(struct ga_com *import, ga_clr_token type) {
    ga_clr_token outer = 0;
    return GA_COM_METHOD(import, GET_NESTED_CLASS_PROPS, ga_clr_token, ga_clr_token *)(import, type,
                                                                                       &outer) < 0
               ? 0
               : outer;
}

/* Replaces *token with the enclosing type's, or with 0. */
static const char *own_name(struct ga_clr_metadata *metadata, struct ga_com *import,
                            ga_clr_token *token) {
    struct wide_name name;
    ga_hresult status;
    ga_clr_token outer = 0;
    if (TOKEN_KIND(*token) == GA_CLR_TOKEN_TYPE_REF) {
        status = GA_COM_METHOD(import, GET_TYPE_REF_PROPS, ga_clr_token, ga_clr_token *, char16_t *,
                               uint32_t, uint32_t *)(import, *token, &outer, name.units,
                                                     NAME_MAX_UNITS, &name.length);
    } else {
        status = GA_COM_METHOD(import, GET_TYPE_DEF_PROPS, ga_clr_token, char16_t *, uint32_t,
                               uint32_t *, void *, void *)(
            import, *token, name.units, NAME_MAX_UNITS, &name.length, NULL, NULL);
        outer = outer_type(import, *token);
    }
    *token = TOKEN_KIND(outer) == TOKEN_KIND(*token) ? outer : 0;
    return narrow(metadata, status, &name);
}

const char *ga_clr_metadata_type(struct ga_clr_metadata *metadata, ga_clr_module module,
                                 ga_clr_token token) {
    struct ga_com *import = import_of(metadata, module);
    if (import == NULL ||
        (TOKEN_KIND(token) != GA_CLR_TOKEN_TYPE_DEF && TOKEN_KIND(token) != GA_CLR_TOKEN_TYPE_REF))
        return NULL;
    const char *name = own_name(metadata, import, &token);
    for (unsigned depth = 0; name != NULL && token != 0 && depth < NESTING_MAX; depth++) {
        const char *outer = own_name(metadata, import, &token);
        name = outer ? checked(metadata, ga_names_format(&metadata->names, "%s+%s", outer, name))
                     : NULL;
    }
    return name;
}

const char *ga_clr_metadata_field(struct ga_clr_metadata *metadata, ga_clr_module module,
                                  ga_clr_token token, struct ga_reader *signature) {
    struct ga_com *import = import_of(metadata, module);
    if (import == NULL)
        return NULL;
    struct wide_name name;
    const uint8_t *bytes = NULL;
    uint32_t length = 0;
    ga_hresult status =
        GA_COM_METHOD(import, GET_FIELD_PROPS, ga_clr_token, void *, char16_t *, uint32_t,
                      uint32_t *, void *, const uint8_t **, uint32_t *, void *, void *,
                      void *)(import, token, NULL, name.units, NAME_MAX_UNITS, &name.length, NULL,
                              &bytes, &length, NULL, NULL, NULL);
    if (signature != NULL)
        *signature = ga_reader_over(bytes, length);
    return narrow(metadata, status, &name);
}

const char *ga_clr_metadata_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                   ga_clr_token token, ga_clr_token *declarer) {
    struct ga_com *import = import_of(metadata, module);
    if (import == NULL)
        return NULL;
    struct wide_name name;
    ga_hresult status = GA_COM_METHOD(
        import, GET_METHOD_PROPS, ga_clr_token, ga_clr_token *, char16_t *, uint32_t, uint32_t *,
        void *, void *, void *, void *, void *)(import, token, declarer, name.units, NAME_MAX_UNITS,
                                                &name.length, NULL, NULL, NULL, NULL, NULL);
    return narrow(metadata, status, &name);
}

struct ga_reader ga_clr_metadata_method_signature(struct ga_clr_metadata *metadata,
                                                  ga_clr_module module, ga_clr_token token) {
    const uint8_t *bytes = (const uint8_t *)"";
    uint32_t length = 0;
    struct ga_com *import = import_of(metadata, module);
    bool found = import != NULL &&
                 GA_COM_METHOD(import, GET_METHOD_PROPS, ga_clr_token, void *, void *, uint32_t,
                               void *, void *, const uint8_t **, uint32_t *, void *, void *)(
                     import, token, NULL, NULL, 0, NULL, NULL, &bytes, &length, NULL, NULL) >= 0;
    return ga_reader_over(bytes, found ? length : 0);
}

/* Parameters count from 1. */
static const char *parameter_name(struct ga_clr_metadata *metadata, struct ga_com *import,
                                  ga_clr_token method, uint32_t position) {
    ga_clr_token token;
    if (GA_COM_METHOD(import, GET_PARAM_FOR_METHOD_INDEX, ga_clr_token, uint32_t,
                      ga_clr_token *)(import, method, position, &token) < 0)
        return NULL;
    struct wide_name name;
    ga_hresult status = GA_COM_METHOD(import, GET_PARAM_PROPS, ga_clr_token, void *, void *,
                                      char16_t *, uint32_t, uint32_t *, void *, void *, void *,
                                      void *)(import, token, NULL, NULL, name.units, NAME_MAX_UNITS,
                                              &name.length, NULL, NULL, NULL, NULL);
    return narrow(metadata, status, &name);
}

const char *ga_clr_metadata_variable(struct ga_clr_metadata *metadata, ga_clr_module module,
                                     ga_clr_token method, uint32_t number) {
    enum {
        IS_GENERIC = 0x10,
        HAS_THIS = 0x20
    };
    struct ga_reader signature = ga_clr_metadata_method_signature(metadata, module, method);
    uint64_t convention = ga_reader_fixed(&signature, 1);
    if (convention & IS_GENERIC)
        ga_clr_signature_number(&signature);
    uint32_t parameters = ga_clr_signature_number(&signature);
    if (signature.problem != NULL)
        return NULL;
    uint32_t position = convention & HAS_THIS ? number : number + 1;
    if (position > parameters)
        return checked(metadata, ga_names_format(&metadata->names, GA_SPOOL_LOCAL "%u_%u", method,
                                                 position - parameters - 1));
    return position == 0 ? "this"
                         : parameter_name(metadata, import_of(metadata, module), method, position);
}

struct ga_reader ga_clr_metadata_foreign_signature(struct ga_clr_metadata *metadata,
                                                   ga_clr_module module, ga_clr_token token) {
    const uint8_t *bytes = (const uint8_t *)"";
    uint32_t length = 0;
    bool may_be = TOKEN_KIND(token) == TOKEN_MEMBER_REF || TOKEN_KIND(token) == TOKEN_METHOD_SPEC;
    struct ga_com *import = may_be ? import_of(metadata, module) : NULL;
    if (import != NULL && TOKEN_KIND(token) == TOKEN_METHOD_SPEC)
        GA_COM_METHOD(import, GET_METHOD_SPEC_PROPS, ga_clr_token, ga_clr_token *, void *, void *)
    (import, token, &token, NULL, NULL);
    bool found = import != NULL && TOKEN_KIND(token) == TOKEN_MEMBER_REF &&
                 GA_COM_METHOD(import, GET_MEMBER_REF_PROPS, ga_clr_token, void *, void *, uint32_t,
                               void *, const uint8_t **, uint32_t *)(import, token, NULL, NULL, 0,
                                                                     NULL, &bytes, &length) >= 0;
    return ga_reader_over(bytes, found ? length : 0);
}

ga_clr_token ga_clr_metadata_outer_type(struct ga_clr_metadata *metadata, ga_clr_module module,
                                        ga_clr_token type) {
    struct ga_com *import = import_of(metadata, module);
    return import ? outer_type(import, type) : 0;
}

const char *ga_clr_metadata_generated_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                             ga_clr_token type, const char *part) {
    struct ga_com *import = import_of(metadata, module);
    if (import == NULL)
        return NULL;
    void *enumerator = NULL;
    const char *found = NULL;
    ga_clr_token method;
    uint32_t count = 0;
    while (found == NULL &&
           GA_COM_METHOD(import, ENUM_METHODS, void **, ga_clr_token, ga_clr_token *, uint32_t,
                         uint32_t *)(import, &enumerator, type, &method, 1, &count) >= 0 &&
           count == 1) {
        const char *name = ga_clr_metadata_method(metadata, module, method, NULL);
        found = name != NULL && name[0] == '<' && strstr(name, part) != NULL ? name : NULL;
    }
    ((void (*)(struct ga_com *, void *))import->table[CLOSE_ENUM])(import, enumerator);
    return found;
}

const char *ga_clr_metadata_generic_parameters(struct ga_clr_metadata *metadata,
                                               ga_clr_module module, ga_clr_token token) {
    struct ga_com *import = import_of(metadata, module);
    if (import == NULL)
        return "";
    void *enumerator = NULL;
    ga_clr_token parameters[16];
    uint32_t count = 0;
    if (GA_COM_METHOD(import, ENUM_GENERIC_PARAMS, void **, ga_clr_token, ga_clr_token *, uint32_t,
                      uint32_t *)(import, &enumerator, token, parameters, GA_COUNT_OF(parameters),
                                  &count) < 0)
        count = 0;
    ((void (*)(struct ga_com *, void *))import->table[CLOSE_ENUM])(import, enumerator);
    const char *list = "";
    for (uint32_t i = 0; i < count && list != NULL; i++) {
        struct wide_name name;
        ga_hresult status = GA_COM_METHOD(import, GET_GENERIC_PARAM_PROPS, ga_clr_token, void *,
                                          void *, void *, void *, char16_t *, uint32_t,
                                          uint32_t *)(import, parameters[i], NULL, NULL, NULL, NULL,
                                                      name.units, NAME_MAX_UNITS, &name.length);
        const char *parameter = narrow(metadata, status, &name);
        list = parameter
                   ? ga_names_format(&metadata->names, "%s%s%s", list, i ? "," : "", parameter)
                   : NULL;
    }
    return list ? list : "";
}

void ga_clr_metadata_free(struct ga_clr_metadata *metadata) {
    for (size_t i = 0; i < metadata->imports.count; i++) {
        if (metadata->imports.items[i] != NULL)
            ga_com_release(metadata->imports.items[i]);
    }
    ga_array_free(&metadata->imports);
    ga_map_free(&metadata->import_of_module);
    ga_names_free(&metadata->names);
}
