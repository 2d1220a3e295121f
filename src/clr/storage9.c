#include "clr/storage.h"

/* Bytes below a class's auxiliary data. */
enum {
    BACK_POINTER = 8,
    STATICS = 24,
    THREAD_INDEX = 36
};

/* Bytes into a thread's ThreadLocalData. */
enum {
    COUNT = 0,
    COLLECTIBLE_COUNT = 4,
    ARRAY = 8,
    COLLECTIBLE_HANDLES = 16,
    OWNER = 24
};

#define THREAD_SPAN 2048

static uint64_t auxiliary_data(struct ga_clr_scan *scan, ga_clr_class class) {
    uint64_t auxiliary = ga_clr_table(class)->auxiliary;
    return ga_clr_scan_word(scan, auxiliary - BACK_POINTER) == class ? auxiliary : 0;
}

static uint64_t statics(struct ga_clr_scan *scan, ga_clr_class class) {
    /* The low bit says that the static constructor has not run. */
    return ga_clr_scan_word(scan, auxiliary_data(scan, class) - STATICS) & ~(uint64_t)1;
}

static uint64_t thread_statics(struct ga_clr_scan *scan, ga_clr_class class, uint64_t locals) {
    uint32_t raw_index = ga_peek_u32(&scan->peek, auxiliary_data(scan, class) - THREAD_INDEX);
    uint32_t index = raw_index & 0xFFFFFF;
    if (raw_index >> 24 == 1 && index < ga_peek_u32(&scan->peek, locals + COLLECTIBLE_COUNT)) {
        uint64_t handles = ga_clr_scan_word(scan, locals + COLLECTIBLE_HANDLES);
        return ga_clr_scan_object(scan, ga_clr_scan_word(scan, handles + index * GA_CLR_WORD));
    }
    /* The index counts words from the start of the array object, not from its first element. */
    if (raw_index >> 24 == 0 && index >= 2 && index < ga_peek_u32(&scan->peek, locals + COUNT))
        return ga_clr_scan_object(scan,
                                  ga_clr_scan_object(scan, locals + ARRAY) + index * GA_CLR_WORD);
    return 0;
}

static uint64_t locals(struct ga_clr_scan *scan, ga_clr_thread thread) {
    for (uint64_t offset = 0; offset < THREAD_SPAN; offset += GA_CLR_WORD) {
        uint64_t data = ga_clr_scan_word(scan, thread + offset);
        uint64_t array = ga_clr_scan_word(scan, data + OWNER) == thread
                             ? ga_clr_scan_object(scan, data + ARRAY)
                             : 0;
        if (array != 0 && ga_peek_u32(&scan->peek, array + GA_CLR_WORD) + 2 ==
                              ga_peek_u32(&scan->peek, data + COUNT)) {
            ga_clr_scan_number(scan, &scan->thread_storage, (struct ga_key){.value = array});
            return data;
        }
    }
    return 0;
}

const struct ga_clr_storage ga_clr_storage_9 = {statics, thread_statics, locals};
