#include "dotnet/walk/fills.h"

#include <string.h>

#define LEAST_COUNT 64

/* An array is looked at in this many places, so a huge one that is empty costs no more. */
#define PROBES 64
#define PROBE_SIZE 256

struct fill {
    uint64_t array;
    uint64_t elements;
    bool is_exact;
};

static void note(struct ga_clr_scan *scan, struct fill fill) {
    scan->out_of_memory |= !ga_pages_append(&scan->fills, &fill, sizeof fill);
}

void ga_clr_fills_note_collection(struct ga_clr_scan *scan, const uint8_t *object,
                                  const struct ga_clr_counted_class *counted) {
    int32_t count = *(const int32_t *)(object + counted->count_offset);
    if (count >= LEAST_COUNT)
        note(scan, (struct fill){*(const uint64_t *)(object + counted->array_offset), count, true});
}

void ga_clr_fills_note_array(struct ga_clr_scan *scan, uint64_t address, const uint8_t *object,
                             uint64_t size) {
    static const char zeros[PROBE_SIZE];
    uint64_t step = (size - GA_CLR_SMALLEST_OBJECT) / PROBES;
    uint64_t used = PROBES;
    while (used > 0 &&
           memcmp(object + GA_CLR_ARRAY_DATA + (used - 1) * step, zeros, PROBE_SIZE) == 0)
        used--;
    /* An array of nothing but zeros may as well be full of them. */
    if (used > 0 && used < PROBES)
        note(scan, (struct fill){address, *(const uint32_t *)(object + GA_CLR_WORD) * used / PROBES,
                                 false});
}

void ga_clr_fills_write(struct ga_clr_scan *scan) {
    const struct fill *fills = scan->fills.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->fills, *fills); i++)
        GA_SPOOL_PUT_ALL(&scan->walk->spool, GA_SPOOL_FILL, fills[i].array, fills[i].elements,
                         fills[i].is_exact);
    ga_pages_free(&scan->fills);
}
