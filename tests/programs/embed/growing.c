/* A program for samples/collector that keeps one entry in a hundred for good. */
#include "../../../samples/collector/gc.h"

struct entry {
    struct gc_header header;
    struct entry *previous;
};

static const struct gc_type entry_type = {.name = "struct entry",
                                          .size = sizeof(struct entry),
                                          .pointers = {offsetof(struct entry, previous)}};

static struct entry *journal;

int main(void) {
    gc_start();
    gc_add_global(&journal);
    for (int i = 0; i < 2000000; i++) {
        struct entry *entry = gc_new(&entry_type, 1000);
        if (i % 100 == 0) {
            GC_SET(entry, previous, journal);
            journal = entry;
        }
    }
    return 0;
}
