#include "dotnet/names/structs.h"

#include "dotnet/method_table.h"
#include "dotnet/names/signature.h"

/* The elements of a signature (ECMA-335, II.23.1.16). */
enum {
    POINTER = 0x0F,
    BY_REFERENCE = 0x10,
    VALUE_TYPE = 0x11,
    CLASS = 0x12,
    TYPE_PARAMETER = 0x13,
    ARRAY = 0x14,
    GENERIC_INSTANCE = 0x15,
    VECTOR = 0x1D,
    REQUIRED_MODIFIER = 0x1F,
    OPTIONAL_MODIFIER = 0x20,
};

static const char *const primitives[] = {
    [0x02] = "System.Boolean",
    "System.Char",
    "System.SByte",
    "System.Byte",
    "System.Int16",
    "System.UInt16",
    "System.Int32",
    "System.UInt32",
    "System.Int64",
    "System.UInt64",
    "System.Single",
    "System.Double",
    [0x18] = "System.IntPtr",
    "System.UIntPtr",
};

#define REFERENCE_SHAPE 0

/* Bounds the recursion over type arguments, in depth and in all. */
#define STEPS_MAX 100

struct shaping {
    const struct ga_memory *memory;
    struct ga_clr_metadata *metadata;
    const struct ga_clr_class_info *owner;
    struct ga_reader signature;
    unsigned steps;
};

static uint64_t shape_of_name(const char *name) {
    return name ? ga_names_hash(name, strlen(name)) : 1;
}

static uint64_t combine(uint64_t shape, uint64_t part) {
    return ga_map_hash(shape * 31 + part);
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by STEPS_MAX
static uint64_t shape_of_class(struct shaping *shaping, ga_clr_class class) {
    struct ga_clr_class_info info;
    if (!ga_clr_is_struct(ga_clr_table(shaping->memory, class)) || ++shaping->steps > STEPS_MAX ||
        !shaping->metadata->ask->class(shaping->metadata->info, class, &info))
        return REFERENCE_SHAPE;
    uint64_t shape =
        shape_of_name(ga_clr_metadata_type(shaping->metadata, info.module, info.token));
    for (uint32_t i = 0; i < info.argument_count; i++)
        shape = combine(shape, shape_of_class(shaping, info.arguments[i]));
    return shape;
}

static uint64_t shape_of_token(struct shaping *shaping) {
    uint32_t coded = ga_clr_signature_number(&shaping->signature);
    ga_clr_token token = (coded & 3 ? GA_CLR_TOKEN_TYPE_REF : GA_CLR_TOKEN_TYPE_DEF) | coded >> 2;
    return shape_of_name(ga_clr_metadata_type(shaping->metadata, shaping->owner->module, token));
}

static void skip_array_bounds(struct ga_reader *signature) {
    ga_clr_signature_number(signature);
    for (int list = 0; list < 2; list++) {
        for (uint32_t count = ga_clr_signature_number(signature);
             count > 0 && signature->problem == NULL; count--)
            ga_clr_signature_number(signature);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by STEPS_MAX
static uint64_t shape_of_signature(struct shaping *shaping) {
    struct ga_reader *signature = &shaping->signature;
    if (++shaping->steps > STEPS_MAX)
        ga_reader_fail(signature, "a signature is too complex");
    uint64_t element = ga_reader_fixed(signature, 1);
    switch (element) {
    case REQUIRED_MODIFIER:
    case OPTIONAL_MODIFIER:
        ga_clr_signature_number(signature);
        return shape_of_signature(shaping);
    case VALUE_TYPE:
        return shape_of_token(shaping);
    case CLASS:
        ga_clr_signature_number(signature);
        return REFERENCE_SHAPE;
    case TYPE_PARAMETER: {
        uint32_t index = ga_clr_signature_number(signature);
        return index < shaping->owner->argument_count
                   ? shape_of_class(shaping, shaping->owner->arguments[index])
                   : REFERENCE_SHAPE;
    }
    case GENERIC_INSTANCE: {
        uint64_t definition = shape_of_signature(shaping);
        uint64_t shape = definition;
        for (uint32_t count = ga_clr_signature_number(signature);
             count > 0 && signature->problem == NULL; count--)
            shape = combine(shape, shape_of_signature(shaping));
        return definition == REFERENCE_SHAPE ? REFERENCE_SHAPE : shape;
    }
    case POINTER:
    case BY_REFERENCE:
    case VECTOR:
    case ARRAY:
        shape_of_signature(shaping);
        if (element == ARRAY)
            skip_array_bounds(signature);
        return REFERENCE_SHAPE;
    default:
        return element < GA_COUNT_OF(primitives) && primitives[element]
                   ? shape_of_name(primitives[element])
                   : REFERENCE_SHAPE;
    }
}

bool ga_clr_structs_index(struct ga_clr_structs *structs, struct ga_clr_metadata *metadata,
                          struct ga_clr_registry *registry, enum ga_clr_listing listing) {
    structs->memory = registry->memory;
    structs->metadata = metadata;
    if (!ga_clr_registry_list(registry, listing, &structs->classes))
        return false;
    const ga_clr_class *classes = structs->classes.bytes;
    for (uint32_t i = 0; i < GA_PAGES_COUNT(&structs->classes, *classes); i++) {
        struct ga_clr_class_info info;
        struct shaping shaping = {.memory = registry->memory, .metadata = metadata};
        uint64_t shape = shape_of_class(&shaping, classes[i]);
        /* Two modules may each have a struct of one name; a field prefers its own module's. */
        if (shape != REFERENCE_SHAPE && metadata->ask->class(metadata->info, classes[i], &info) &&
            (!ga_map_put(&structs->by_shape, shape, i) ||
             !ga_map_put(&structs->by_shape, combine(shape, info.module), i)))
            return false;
    }
    return true;
}

ga_clr_class ga_clr_structs_find(struct ga_clr_structs *structs,
                                 const struct ga_clr_class_info *owner,
                                 struct ga_reader signature) {
    struct shaping shaping = {structs->memory, structs->metadata, owner, signature, 0};
    ga_reader_bytes(&shaping.signature, 1);
    uint64_t shape = shape_of_signature(&shaping);
    if (shape == REFERENCE_SHAPE || shaping.signature.problem != NULL)
        return 0;
    uint32_t index = ga_map_get(&structs->by_shape, combine(shape, owner->module));
    if (index == GA_NONE)
        index = ga_map_get(&structs->by_shape, shape);
    return index == GA_NONE ? 0 : ((const ga_clr_class *)structs->classes.bytes)[index];
}

bool ga_clr_structs_is_value_type(struct ga_reader signature) {
    ga_reader_bytes(&signature, 1);
    uint64_t element = ga_reader_fixed(&signature, 1);
    while (element == REQUIRED_MODIFIER || element == OPTIONAL_MODIFIER) {
        ga_clr_signature_number(&signature);
        element = ga_reader_fixed(&signature, 1);
    }
    return element == VALUE_TYPE;
}

void ga_clr_structs_free(struct ga_clr_structs *structs) {
    ga_pages_free(&structs->classes);
    ga_map_free(&structs->by_shape);
}
