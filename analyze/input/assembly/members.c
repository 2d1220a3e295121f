#include "input/assembly/members.h"

#include "input/common/csharp.h"

#define MOST_NESTED 16
#define LONGEST_TYPE_NAME 1024
#define METHODS_OF_A_CLOSURE 8

/* Columns. A type's definition and a reference to one have their names in the same places. */
enum {
    TYPE_REF_SCOPE = 0,
    TYPE_NAME = 1,
    TYPE_NAMESPACE = 2,
    TYPE_BASE = 3,
    TYPE_FIELDS = 4,
    TYPE_METHODS = 5,
    METHOD_FLAGS = 2,
    METHOD_NAME = 3,
    MEMBER_PARENT = 0,
    MEMBER_NAME = 1 /* of a field, or a reference; each name is followed by the signature */
};

enum {
    IS_VIRTUAL = 0x40,
    SIGNATURE_OF_FIELD = 0x06,
    SIGNATURE_GENERIC = 0x10,
    SIGNATURE_HAS_THIS = 0x20,
    SIGNATURE_EXPLICIT_THIS = 0x40,
    ELEMENT_VOID = 0x01,
    ELEMENT_STRING = 0x0E, /* the first after the primitive types */
    ELEMENT_INSTANTIATION = 0x15,
    ELEMENT_REQUIRED_MODIFIER = 0x1F,
    ELEMENT_OPTIONAL_MODIFIER = 0x20
};

static struct ga_reader blob_of(const struct ga_metadata *metadata, ga_token row, unsigned column) {
    return ga_metadata_blob(metadata, ga_metadata_cell(metadata, row, column));
}

/* The generic type of an instantiation; 0 for an array, and the like. */
static ga_token generic_type(const struct ga_metadata *metadata, ga_token specification) {
    struct ga_reader signature = blob_of(metadata, specification, 0);
    if (ga_reader_fixed(&signature, 2) % 256 != ELEMENT_INSTANTIATION)
        return 0;
    uint32_t coded = ga_blob_unsigned(&signature);
    return GA_TOKEN(coded % 4 == 0 ? GA_TABLE_TYPE : GA_TABLE_TYPE_REF, coded / 4);
}

static bool is_named_type(ga_token token) {
    return GA_TOKEN_ROW(token) != 0 &&
           (GA_TOKEN_TABLE(token) == GA_TABLE_TYPE || GA_TOKEN_TABLE(token) == GA_TABLE_TYPE_REF);
}

static ga_token outer_type(const struct ga_metadata *metadata, ga_token type) {
    if (GA_TOKEN_TABLE(type) == GA_TABLE_TYPE_REF)
        return ga_metadata_cell(metadata, type, TYPE_REF_SCOPE);
    ga_token row = ga_metadata_search(metadata, GA_TABLE_NESTING, 0, type);
    return ga_metadata_cell(metadata, row, 0) == type ? ga_metadata_cell(metadata, row, 1) : 0;
}

static void remember(struct ga_members *members, ga_token token, struct ga_member member) {
    members->failed |= !ga_array_push(&members->known, member) ||
                       !ga_map_put(&members->numbers, token, (uint32_t)members->known.count - 1);
}

static const char *type_name(struct ga_members *members, ga_token type) {
    const struct ga_metadata *metadata = members->metadata;
    if (GA_TOKEN_TABLE(type) == GA_TABLE_TYPE_SPEC)
        type = generic_type(metadata, type);
    if (!is_named_type(type))
        return "";
    uint32_t number = ga_map_get(&members->numbers, type);
    if (number < members->known.count)
        return members->known.items[number].type;
    ga_token nest[MOST_NESTED];
    size_t depth = 0;
    for (ga_token at = type; is_named_type(at) && depth < MOST_NESTED;
         at = outer_type(metadata, at))
        nest[depth++] = at;
    ga_text_truncate(&members->text, 0);
    while (depth-- > 0 && members->text.bytes.count < LONGEST_TYPE_NAME) {
        const char *namespace = ga_metadata_string(metadata, nest[depth], TYPE_NAMESPACE);
        ga_text_format(&members->text, "%s%s%s%s", namespace, *namespace ? "." : "",
                       ga_metadata_string(metadata, nest[depth], TYPE_NAME), depth > 0 ? "+" : "");
    }
    const char *name = ga_names_add(&members->names, ga_text_string(&members->text));
    members->failed |= name == NULL || members->text.failed;
    name = name != NULL ? name : "";
    remember(members, type, (struct ga_member){.type = name, .name = ""});
    return name;
}

static ga_token declarer_of(const struct ga_metadata *metadata, ga_token member) {
    if (GA_TOKEN_TABLE(member) == GA_TABLE_MEMBER_REF)
        return ga_metadata_cell(metadata, member, MEMBER_PARENT);
    unsigned list = GA_TOKEN_TABLE(member) == GA_TABLE_FIELD ? TYPE_FIELDS : TYPE_METHODS;
    return ga_metadata_search(metadata, GA_TABLE_TYPE, list, member);
}

static void read_signature(struct ga_reader signature, struct ga_member *member) {
    uint64_t kind = ga_reader_fixed(&signature, 1);
    if (kind & SIGNATURE_GENERIC)
        ga_blob_unsigned(&signature);
    member->has_this = kind & SIGNATURE_HAS_THIS;
    if (kind != SIGNATURE_OF_FIELD)
        member->arguments =
            ga_blob_unsigned(&signature) + (member->has_this && !(kind & SIGNATURE_EXPLICIT_THIS));
    uint64_t element = ga_reader_fixed(&signature, 1);
    for (size_t i = 0; i < MOST_NESTED && (element == ELEMENT_REQUIRED_MODIFIER ||
                                           element == ELEMENT_OPTIONAL_MODIFIER);
         i++) {
        ga_blob_unsigned(&signature);
        element = ga_reader_fixed(&signature, 1);
    }
    member->has_value =
        kind == SIGNATURE_OF_FIELD ? element >= ELEMENT_STRING : element != ELEMENT_VOID;
}

uint64_t ga_member_key_in(const struct ga_member *member, const char *type) {
    /* An explicit implementation has its interface before its name. */
    const char *dot = member->name[0] == '<' ? NULL : strrchr(member->name, '.');
    const char *name = dot != NULL ? dot + 1 : member->name;
    return ga_map_hash(ga_names_hash(type, strlen(type)) + member->arguments) ^
           ga_names_hash(name, strlen(name));
}

struct ga_member ga_members_get(struct ga_members *members, ga_token token) {
    const struct ga_metadata *metadata = members->metadata;
    if (GA_TOKEN_TABLE(token) == GA_TABLE_METHOD_SPEC)
        token = ga_metadata_cell(metadata, token, 0);
    uint32_t number = ga_map_get(&members->numbers, token);
    if (number < members->known.count)
        return members->known.items[number];
    unsigned table = GA_TOKEN_TABLE(token);
    struct ga_member member = {.type = type_name(members, token), .name = ""};
    if (table == GA_TABLE_SIGNATURE)
        read_signature(blob_of(metadata, token, 0), &member);
    if (table != GA_TABLE_FIELD && table != GA_TABLE_METHOD && table != GA_TABLE_MEMBER_REF)
        return member;
    unsigned column = table == GA_TABLE_METHOD ? METHOD_NAME : MEMBER_NAME;
    member.type = type_name(members, declarer_of(metadata, token));
    member.name = ga_metadata_string(metadata, token, column);
    read_signature(blob_of(metadata, token, column + 1), &member);
    member.key = ga_member_key_in(&member, member.type);
    remember(members, token, member);
    return member;
}

size_t ga_members_other_declarers(struct ga_members *members, ga_token method, const char **types,
                                  size_t most) {
    const struct ga_metadata *metadata = members->metadata;
    if (!(ga_metadata_cell(metadata, method, METHOD_FLAGS) & IS_VIRTUAL) || most == 0)
        return 0;
    ga_token type = declarer_of(metadata, method);
    size_t count = 0;
    types[count++] = type_name(members, ga_metadata_cell(metadata, type, TYPE_BASE));
    for (ga_token row = ga_metadata_search(metadata, GA_TABLE_INTERFACE, 0, type);
         count < most && ga_metadata_cell(metadata, row, 0) == type; row--)
        types[count++] = type_name(members, ga_metadata_cell(metadata, row, 1));
    return count;
}

/* A closure's class is named after the method that its lambdas are in. */
static const char *first_lambda(const struct ga_metadata *metadata, ga_token type) {
    ga_token first = ga_metadata_cell(metadata, type, TYPE_METHODS);
    ga_token end = ga_metadata_cell(metadata, type + 1, TYPE_METHODS);
    for (ga_token method = first; method < first + METHODS_OF_A_CLOSURE && method != end;
         method++) {
        const char *name = ga_metadata_string(metadata, method, METHOD_NAME);
        if (name[0] == '<')
            return name;
    }
    return NULL;
}

void ga_members_name_field(struct ga_members *members, ga_token field, struct ga_text *text) {
    ga_token declarer = declarer_of(members->metadata, field);
    struct ga_csharp_type type = {.name = type_name(members, declarer)};
    if (strchr(type.name, '<') != NULL)
        type.sample_method = first_lambda(members->metadata, declarer);
    ga_text_truncate(&members->text, 0);
    ga_csharp_type_name(&type, text, &members->text);
    ga_text_add(text, ".");
    ga_csharp_field_name(ga_metadata_string(members->metadata, field, MEMBER_NAME), text);
}

void ga_members_name_method(struct ga_members *members, ga_token method, struct ga_text *text) {
    struct ga_member member = ga_members_get(members, method);
    ga_csharp_method_name(member.type, member.name, text);
}

void ga_members_free(struct ga_members *members) {
    ga_map_free(&members->numbers);
    ga_array_free(&members->known);
    ga_names_free(&members->names);
    ga_text_free(&members->text);
    *members = (struct ga_members){0};
}
