#include "dotnet/layouts.h"
#include "dotnet/walk/storage.h"

/* Bytes below a class's auxiliary data. */
#define BACK_POINTER 8

/* Where the contract does not tell a Thread's ThreadLocalData, that is what points back from here.
 */
#define OWNER 24
#define THREAD_SPAN 2048

static uint64_t auxiliary_data(struct ga_clr_scan *scan, ga_clr_class class) {
    uint64_t auxiliary = ga_clr_scan_table(scan, class)->auxiliary;
    return ga_clr_scan_word(scan, auxiliary - BACK_POINTER) == class ? auxiliary : 0;
}

static uint64_t statics(struct ga_clr_scan *scan, ga_clr_class class) {
    uint64_t info = auxiliary_data(scan, class) - ga_clr_layouts.statics.size;
    /* The low bit says that the static constructor has not run. */
    return ga_clr_scan_word(scan, info + ga_clr_layouts.statics.base) & ~(uint64_t)1;
}

static uint64_t thread_statics(struct ga_clr_scan *scan, ga_clr_class class, uint64_t locals) {
    uint64_t info = auxiliary_data(scan, class) - ga_clr_layouts.statics.thread_size;
    uint32_t raw_index = ga_peek_u32(&scan->peek, info + ga_clr_layouts.statics.thread_index);
    uint32_t index = raw_index & 0xFFFFFF;
    if (raw_index >> 24 == 1 &&
        index < ga_peek_u32(&scan->peek, locals + ga_clr_layouts.locals.collectible_count)) {
        uint64_t handles =
            ga_clr_scan_word(scan, locals + ga_clr_layouts.locals.collectible_handles);
        return ga_clr_scan_object(scan, ga_clr_scan_word(scan, handles + index * GA_CLR_WORD));
    }
    /* The index counts words from the start of the array object, not from its first element. */
    if (raw_index >> 24 == 0 && index >= 2 &&
        index < ga_peek_u32(&scan->peek, locals + ga_clr_layouts.locals.count))
        return ga_clr_scan_object(scan,
                                  ga_clr_scan_object(scan, locals + ga_clr_layouts.locals.array) +
                                      index * GA_CLR_WORD);
    return 0;
}

static uint64_t locals(struct ga_clr_scan *scan, ga_clr_thread thread) {
    uint64_t stated = ga_clr_layouts.thread.locals;
    struct ga_clr_offsets offsets = ga_clr_offsets_to_try(stated, 0, THREAD_SPAN);
    for (uint64_t offset = offsets.first; offset < offsets.end; offset += GA_CLR_WORD) {
        uint64_t data = ga_clr_scan_word(scan, thread + offset);
        uint64_t array = stated != GA_CLR_UNSTATED || ga_clr_scan_word(scan, data + OWNER) == thread
                             ? ga_clr_scan_object(scan, data + ga_clr_layouts.locals.array)
                             : 0;
        if (array != 0 && ga_peek_u32(&scan->peek, array + GA_CLR_WORD) + 2 ==
                              ga_peek_u32(&scan->peek, data + ga_clr_layouts.locals.count)) {
            ga_clr_scan_number(scan, &scan->thread_storage, (struct ga_key){.value = array});
            return data;
        }
    }
    return 0;
}

const struct ga_clr_storage ga_clr_storage_9 = {statics, thread_statics, locals};
