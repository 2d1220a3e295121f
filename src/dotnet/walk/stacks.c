#include "dotnet/walk/stacks.h"

#include "arch/libc.h"
#include "base/array.h"
#include "dotnet/layouts.h"
#include "dotnet/walk/threads.h"

#define STACK_SIZE_MAX ((uint64_t)1 << 30)
#define THREAD_SPAN 512
#define FRAME_SIZE_MAX ((uint64_t)1 << 16)

/* musl does not count a thread's own variables, at the top, as part of its stack. */
#define TOP_ALIGNMENT (GA_LIBC_IS_MUSL ? GA_CLR_WORD : GA_SMALLEST_PAGE_SIZE)

struct span {
    uint64_t start;
    uint64_t end;
};

/* A Thread has the top and the bottom of its stack, side by side unless its contract says more. */
static uint64_t find_stack_top(struct ga_clr_scan *scan, ga_clr_thread thread, uint64_t inside) {
    /* Else flags could pass for an address, between 0 and some number that looks like a top. */
    if (!ga_peek_at(&scan->peek, inside, GA_CLR_WORD))
        return 0;
    uint64_t stated = ga_clr_layouts.thread.stack_bottom;
    struct ga_clr_offsets tops =
        ga_clr_offsets_to_try(ga_clr_layouts.thread.stack_top, 0, THREAD_SPAN);
    for (uint64_t at = tops.first; at < tops.end; at += GA_CLR_WORD) {
        uint64_t top = ga_clr_scan_word(scan, thread + at);
        uint64_t bottom = ga_clr_scan_word(
            scan, thread + (stated == GA_CLR_UNSTATED ? at + GA_CLR_WORD : stated));
        if (bottom != 0 && bottom < inside && inside < top && top - bottom <= STACK_SIZE_MAX &&
            bottom % GA_SMALLEST_PAGE_SIZE == 0 && top % TOP_ALIGNMENT == 0)
            return top;
    }
    return 0;
}

/* A Thread starts with a pointer to the record that it pushed on leaving managed code. The managed
 * frames and their saved registers are above that; below are only native frames and stale words.
 * The exception is a call to native code, whose record is inside its caller's frame and has its
 * start. */
static struct span find_managed_stack(struct ga_clr_scan *scan, ga_clr_thread thread) {
    struct ga_clr_offsets records =
        ga_clr_offsets_to_try(ga_clr_layouts.thread.frame, GA_CLR_WORD, 3 * GA_CLR_WORD);
    struct ga_clr_offsets starts =
        ga_clr_offsets_to_try(ga_clr_layouts.thread.call_site, 3 * GA_CLR_WORD, 5 * GA_CLR_WORD);
    for (uint64_t at = records.first; at < records.end; at += GA_CLR_WORD) {
        uint64_t record = ga_clr_scan_word(scan, thread + at);
        struct span span = {record, find_stack_top(scan, thread, record)};
        if (span.end == 0)
            continue;
        for (uint64_t member = starts.first; member < starts.end; member += GA_CLR_WORD) {
            uint64_t pointer = ga_clr_scan_word(scan, record + member);
            if (pointer < record && record - pointer < FRAME_SIZE_MAX && pointer % GA_CLR_WORD == 0)
                span.start = pointer;
        }
        return span;
    }
    return (struct span){0};
}

/* A register keeps its value through the frames that do not use it, so it belongs to the outermost
 * that has it. A word that is in no register belongs to the frame that it lies in. */
static ga_clr_function find_owner(const struct ga_clr_gc_state *gc_state, uint64_t address,
                                  uint64_t value) {
    const struct ga_clr_frame *frames = gc_state->frames.bytes;
    size_t count = GA_PAGES_COUNT(&gc_state->frames, *frames);
    for (size_t i = count; i-- > 0;) {
        for (size_t r = 0; r < GA_COUNT_OF(frames[i].registers.preserved); r++) {
            if (frames[i].registers.preserved[r] == value)
                return frames[i].function;
        }
    }
    for (size_t i = count; i-- > 0;) {
        if (frames[i].registers.stack_pointer <= address)
            return frames[i].function;
    }
    return 0;
}

static bool has_managed_frames(const struct ga_clr_gc_state *gc_state) {
    const struct ga_clr_root *roots = gc_state->roots.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&gc_state->roots, *roots); i++) {
        if (roots[i].function != 0)
            return true;
    }
    return false;
}

void ga_clr_stacks_write(struct ga_clr_scan *scan) {
    bool found_any = false;
    const struct ga_clr_gc_state *gc_state = scan->gc_state;
    const ga_clr_thread *threads = scan->registry->threads.bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(&scan->registry->threads, *threads); i++) {
        struct span span = find_managed_stack(scan, threads[i]);
        found_any |= span.end != 0;
        ga_clr_threads_write(scan, span.start, span.end);
        for (uint64_t address = span.start;
             address < span.end && ga_peek_at(&scan->peek, address, GA_CLR_WORD);
             address += GA_CLR_WORD) {
            uint64_t value = ga_clr_scan_object(scan, address);
            if (value == 0)
                continue;
            ga_clr_function owner =
                threads[i] == gc_state->thread ? find_owner(gc_state, address, value) : 0;
            ga_spool_add_stack_word(&scan->walk->spool, value,
                                    ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, owner));
        }
    }
    if (!found_any && has_managed_frames(gc_state))
        ga_spool_add_warning(&scan->walk->spool,
                             "The threads' stacks were not found, so an old object that only a "
                             "stack points into may show as garbage.");
}
