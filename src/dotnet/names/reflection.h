/* What naming asks of a runtime: a profiler asks the live one, and a reader of cores its DAC. */
#ifndef GA_DOTNET_NAMES_REFLECTION_H
#define GA_DOTNET_NAMES_REFLECTION_H

#include "dotnet/com.h"
#include "dotnet/method_table.h"

#define GA_CLR_TYPE_ARGUMENTS_MAX 64
#define GA_CLR_MODULE_PATH_SIZE (3 * 1024 + 1)

struct ga_clr_class_info {
    ga_clr_module module;
    ga_clr_token token;
    ga_clr_class parent;
    uint32_t argument_count;
    ga_clr_class arguments[GA_CLR_TYPE_ARGUMENTS_MAX];
};

struct ga_clr_field_offset {
    ga_clr_token token;
    uint32_t offset; /* from the start of an object, or of a struct's data */
};

/* Each takes the interface that it belongs to. */
struct ga_clr_reflection {
    /* False for a class that is no array. The element is 0 where it has no class. */
    bool (*array)(struct ga_com *, ga_clr_class class, ga_clr_class *element, uint32_t *rank);
    bool (*class)(struct ga_com *, ga_clr_class class, struct ga_clr_class_info *result);

    /* The instance fields that the class itself declares. With a capacity of 0 it only counts. */
    bool (*layout)(struct ga_com *, ga_clr_class class, struct ga_clr_field_offset *fields,
                   uint32_t capacity, uint32_t *count, uint32_t *size);

    /* The function that has this code, and the start of that version of its code; or 0. */
    ga_clr_function (*function_at)(struct ga_com *, uint64_t address);
    uint64_t (*code_start)(struct ga_com *, uint64_t address);
    bool (*is_native)(struct ga_com *, uint64_t address);
    bool (*is_dynamic)(struct ga_com *, ga_clr_function function);

    /* The class may be 0. */
    bool (*function)(struct ga_com *, ga_clr_function function, ga_clr_class *class,
                     ga_clr_module *module, ga_clr_token *token);

    /* Its name if it has no file, and empty if that does not fit. */
    void (*module_path)(struct ga_com *, ga_clr_module module, char path[GA_CLR_MODULE_PATH_SIZE]);

    /* An IMetaDataImport2 that the caller releases, or NULL. */
    struct ga_com *(*import)(struct ga_com *, ga_clr_module module);
};

#endif
