#include "clr/fills.h"

#include "base/array.h"
#include "clr/method_table.h"

#include <string.h>

#define MOST_FIELDS 16
#define LEAST_COUNT 64

/* An array is looked at in this many places, so a huge one that is empty costs no more. */
#define PROBES 64
#define PROBE_SIZE 256

struct fill {
    uint64_t array;
    uint64_t elements;
    bool is_exact;
};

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

void ga_clr_fills_learn(struct ga_clr_registry *registry, struct ga_clr_metadata *metadata,
                        ga_clr_class class, const struct ga_clr_class_info *info,
                        const char *name) {
    size_t row = 0;
    while (row < GA_COUNT_OF(collections) && strcmp(collections[row].type, name) != 0)
        row++;
    struct ga_clr_field_offset fields[MOST_FIELDS];
    uint32_t count;
    uint32_t size;
    if (row == GA_COUNT_OF(collections) ||
        !ga_clr_info_layout(metadata->info, class, fields, MOST_FIELDS, &count, &size))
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

static void note(struct ga_clr_scan *scan, struct fill fill) {
    scan->out_of_memory |= !ga_pages_append(&scan->fills, &fill, sizeof fill);
}

void ga_clr_fills_note_collection(struct ga_clr_scan *scan, uint64_t object,
                                  const struct ga_clr_counted_class *counted) {
    int32_t count = *(const int32_t *)(object + counted->count_offset);
    if (count >= LEAST_COUNT)
        note(scan, (struct fill){*(const uint64_t *)(object + counted->array_offset), count, true});
}

void ga_clr_fills_note_array(struct ga_clr_scan *scan, uint64_t object, uint64_t size) {
    static const char zeros[PROBE_SIZE];
    uint64_t step = (size - GA_CLR_SMALLEST_OBJECT) / PROBES;
    uint64_t used = PROBES;
    while (used > 0 && memcmp((const char *)object + GA_CLR_ARRAY_DATA + (used - 1) * step, zeros,
                              PROBE_SIZE) == 0)
        used--;
    /* An array of nothing but zeros may as well be full of them. */
    if (used > 0 && used < PROBES)
        note(scan, (struct fill){object, *(const uint32_t *)(object + GA_CLR_WORD) * used / PROBES,
                                 false});
}

void ga_clr_fills_write(struct ga_clr_scan *scan) {
    const struct fill *fills = scan->fills.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->fills, *fills); i++)
        GA_SPOOL_PUT_ALL(&scan->walk->spool, GA_SPOOL_FILL, fills[i].array, fills[i].elements,
                         fills[i].is_exact);
    ga_pages_free(&scan->fills);
}
