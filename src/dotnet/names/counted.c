#include "dotnet/names/counted.h"

#define MOST_FIELDS 16
#define LARGEST 96 /* of the objects of those classes */

static const struct {
    const char *type;
    const char *array;
    const char *count;
    const char *removed;
} collections[] = {
    {"System.Collections.Generic.List`1", "_items", "_size", ""},
    {"System.Collections.Generic.Queue`1", "_array", "_size", ""},
    {"System.Collections.Generic.Stack`1", "_array", "_size", ""},
    {"System.Buffers.ArrayBufferWriter`1", "_buffer", "_index", ""},
    {"System.IO.MemoryStream", "_buffer", "_length", ""},
    {"System.Collections.Generic.Dictionary`2", "", "_count", "_freeCount"},
    {"System.Collections.Generic.HashSet`1", "", "_count", "_freeCount"},
    {"System.Text.StringBuilder", "", "m_ChunkLength", ""},
};

void ga_clr_counted_learn(struct ga_clr_registry *registry, struct ga_clr_metadata *metadata,
                          ga_clr_class class, const struct ga_clr_class_info *info,
                          const char *name) {
    size_t row = 0;
    while (row < GA_COUNT_OF(collections) && strcmp(collections[row].type, name) != 0)
        row++;
    struct ga_clr_field_offset fields[MOST_FIELDS];
    uint32_t count;
    uint32_t size;
    if (row == GA_COUNT_OF(collections) ||
        !metadata->ask->layout(metadata->info, class, fields, MOST_FIELDS, &count, &size))
        return;
    struct ga_clr_counted_class counted = {0};
    for (uint32_t i = 0; i < count && i < MOST_FIELDS; i++) {
        const char *field = ga_clr_metadata_field(metadata, info->module, fields[i].token, NULL);
        if (field == NULL || fields[i].offset + GA_CLR_WORD > size)
            continue;
        if (strcmp(field, collections[row].array) == 0)
            counted.array_offset = fields[i].offset;
        if (strcmp(field, collections[row].count) == 0)
            counted.count_offset = fields[i].offset;
        if (strcmp(field, collections[row].removed) == 0)
            counted.removed_offset = fields[i].offset;
    }
    if (counted.count_offset != 0)
        ga_clr_registry_add_counted(registry, class, counted);
}

void ga_clr_counted_learn_all(struct ga_clr_registry *registry, struct ga_clr_metadata metadata) {
    struct ga_pages list = {0};
    ga_clr_registry_list(registry, GA_CLR_LASTING_CLASSES, &list);
    const ga_clr_class *classes = list.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&list, *classes); i++) {
        struct ga_clr_class_info info;
        const char *name = ga_clr_table(registry->memory, classes[i])->base_size <= LARGEST &&
                                   metadata.ask->class(metadata.info, classes[i], &info)
                               ? ga_clr_metadata_type(&metadata, info.module, info.token)
                               : NULL;
        if (name != NULL)
            ga_clr_counted_learn(registry, &metadata, classes[i], &info, name);
    }
    ga_pages_free(&list);
    ga_clr_metadata_free(&metadata);
}
