#include "dotnet/walk/threads.h"

#include "base/numbers.h"

/* A thread starts in the runtime, which makes more calls than this before it runs a method. */
#define LEAST_NATIVE_FRAMES 3

struct callers {
    uint64_t addresses[GA_SPOOL_THREAD_METHODS_MAX]; /* a ring, which ends with the outermost */
    size_t count;
};

/* A frame has the address of its caller's frame, and then the return address. */
static bool follow(struct ga_clr_scan *scan, uint64_t frame, uint64_t end,
                   struct callers *callers) {
    size_t native_frames = 0;
    callers->count = 0;
    for (uint64_t next; (next = ga_clr_scan_word(scan, frame)) > frame && next < end;
         frame = next) {
        uint64_t caller = ga_clr_scan_word(scan, frame + GA_CLR_WORD) & GA_ARCH_RETURN_ADDRESS_MASK;
        const struct ga_mapping *code = ga_mappings_find(&scan->resident.mappings, caller);
        if (code == NULL || code->permissions[2] != 'x')
            break;
        native_frames = ga_resident_is_managed_code(code) ? 0 : native_frames + 1;
        if (native_frames == 0)
            callers->addresses[callers->count++ % GA_SPOOL_THREAD_METHODS_MAX] = caller;
    }
    return callers->count > 0 && native_frames >= LEAST_NATIVE_FRAMES;
}

void ga_clr_threads_write(struct ga_clr_scan *scan, uint64_t start, uint64_t end) {
    struct ga_resident *resident = &scan->resident;
    const struct ga_mapping *stack = ga_mappings_find(&resident->mappings, start);
    struct callers callers = {0};
    while (stack != NULL && start < end && !follow(scan, start, end, &callers))
        start += GA_CLR_WORD;
    if (stack == NULL || start >= end)
        return;
    size_t count = ga_least(callers.count, GA_SPOOL_THREAD_METHODS_MAX);
    resident->other_threads = ga_excess(resident->other_threads, 1);
    resident->other_stacks = ga_excess(resident->other_stacks, stack->anonymous);
    GA_SPOOL_PUT_ALL(&scan->walk->spool, GA_SPOOL_THREAD, stack->anonymous, count);
    for (size_t i = 1; i <= count; i++)
        ga_spool_put(&scan->walk->spool,
                     ga_clr_scan_label(
                         scan, GA_CLR_KEY_CALLER,
                         callers.addresses[(callers.count - i) % GA_SPOOL_THREAD_METHODS_MAX]));
}
