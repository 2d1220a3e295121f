#include "dotnet/names/counted.h"

#define MOST_FIELDS 16

static const struct {
    const char *type;
    const char *array;
    const char *count;
} collections[] = {
    {"System.Collections.Generic.List`1", "_items", "_size"},
    {"System.Collections.Generic.Queue`1", "_array", "_size"},
    {"System.Collections.Generic.Stack`1", "_array", "_size"},
    {"System.Buffers.ArrayBufferWriter`1", "_buffer", "_index"},
    {"System.IO.MemoryStream", "_buffer", "_length"},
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
        if (field != NULL && strcmp(field, collections[row].array) == 0)
            counted.array_offset = fields[i].offset;
        if (field != NULL && strcmp(field, collections[row].count) == 0)
            counted.count_offset = fields[i].offset;
    }
    if (counted.array_offset != 0 && counted.count_offset != 0 &&
        counted.array_offset + GA_CLR_WORD <= size && counted.count_offset + sizeof count <= size)
        ga_clr_registry_add_counted(registry, class, counted);
}
