#include "clr/profiler/mask.h"

#include "base/array.h"
#include "clr/profiler/info.h"
#include "dotnet/versions.h"

#include <link.h>
#include <unistd.h>

#define MONITOR_CLASS_LOADS 0x2
#define MONITOR_MODULE_LOADS 0x4
#define MONITOR_ASSEMBLY_LOADS 0x8
#define MONITOR_DOMAIN_LOADS 0x10
#define MONITOR_COMPILATION 0x20
#define MONITOR_EXCEPTIONS 0x40
#define MONITOR_GC 0x80
#define MONITOR_THREADS 0x200
#define MONITOR_COM_WRAPPERS 0x2000
#define MONITOR_SUSPENDS 0x10000
#define ENABLE_STACK_SNAPSHOT 0x10000000
#define BASIC_GC ((uint64_t)0x10 << 32)
#define MONITOR_EVENT_PIPE ((uint64_t)0x80 << 32)

#define IDLE (MONITOR_CLASS_LOADS | MONITOR_MODULE_LOADS | MONITOR_THREADS)
#define WAITING (IDLE | MONITOR_SUSPENDS | ENABLE_STACK_SNAPSHOT | BASIC_GC | MONITOR_EVENT_PIPE)

struct search {
    uint64_t code_address;
    uint64_t marked_mask;
    uint64_t *words[16];
    size_t count;
};

static bool image_contains(const struct dl_phdr_info *image, uint64_t address) {
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (image->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

/* The runtime is libcoreclr.so, or the program itself in a single-file application. */
static int find_marked_words(struct dl_phdr_info *image, size_t size, void *argument) {
    (void)size;
    struct search *search = argument;
    if (!image_contains(image, search->code_address))
        return 0;
    for (size_t i = 0; i < image->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        uint64_t start = image->dlpi_addr + segment->p_vaddr;
        for (uint64_t at = (start + 7) & ~(uint64_t)7; at + 8 <= start + segment->p_memsz;
             at += 8) {
            uint64_t word = __atomic_load_n((uint64_t *)at, __ATOMIC_RELAXED);
            /* No mask has its top byte set, which rules out pointers' tags and words of all ones.
             */
            if ((word & search->marked_mask) == search->marked_mask && word >> 44 == 0 &&
                search->count < GA_COUNT_OF(search->words))
                search->words[search->count++] = (uint64_t *)at;
        }
    }
    return 1;
}

bool ga_clr_mask_start(struct ga_clr_mask *mask, struct ga_com *info, struct ga_error *error) {
    *mask =
        (struct ga_clr_mask){.info = info, .lock = PTHREAD_MUTEX_INITIALIZER, .waiting = WAITING};
    ga_hresult status = ga_clr_info_set_mask(info, WAITING);
    return status >= 0 ||
           ga_fail(error, "the runtime refused the event mask (0x%08X)", (unsigned)status);
}

/* The runtime's EventMask, which has three constants before its word. */
#define EVENT_MASK_SIZE 32

/* The address of the shared one; 0 unless the contract has it. */
static uint64_t stated_mask(void) {
    uint64_t block = ga_clr_layouts.profilers.block_at;
    uint64_t offset = ga_clr_layouts.profilers.shared_mask;
    return block != 0 && offset != GA_CLR_UNSTATED ? block + offset : 0;
}

static bool find_words_by(struct ga_clr_mask *mask, uint64_t marker) {
    struct search search = {.code_address = (uint64_t)mask->info->table[GA_COM_RELEASE],
                            .marked_mask = WAITING | marker};
    if (ga_clr_info_set_mask(mask->info, search.marked_mask) < 0)
        return false;
    dl_iterate_phdr(find_marked_words, &search);
    uint64_t marked[GA_COUNT_OF(search.words)];
    for (size_t i = 0; i < search.count; i++)
        marked[i] = *search.words[i];
    if (ga_clr_info_set_mask(mask->info, WAITING) < 0)
        return false;

    size_t changed = 0;
    for (size_t i = 0; i < search.count; i++) {
        if ((*search.words[i] ^ marked[i]) == marker)
            search.words[changed++] = search.words[i];
    }
    /* The profilers' own words come before the shared one, in the runtime's ProfControlBlock. */
    if (changed != 2 || *search.words[0] != WAITING ||
        (stated_mask() != 0 && (uint64_t)search.words[1] - stated_mask() >= EVENT_MASK_SIZE))
        return false;
    mask->own_word = search.words[0];
    mask->shared_word = search.words[1];
    return true;
}

/* A marker is a harmless bit that is set and cleared again. One fails if another profiler has it
 * too, and the first, which no profiler on Linux has, is refused after an attach. */
bool ga_clr_mask_find_words(struct ga_clr_mask *mask, unsigned version) {
    if (version > GA_CLR_NEWEST_TESTED && stated_mask() == 0)
        return false;
    static const uint64_t markers[] = {MONITOR_COM_WRAPPERS, MONITOR_DOMAIN_LOADS,
                                       MONITOR_ASSEMBLY_LOADS, MONITOR_COMPILATION,
                                       MONITOR_EXCEPTIONS};
    for (size_t i = 0; i < GA_COUNT_OF(markers); i++) {
        if (find_words_by(mask, markers[i]))
            return true;
    }
    return false;
}

bool ga_clr_mask_stop_background_gc(struct ga_clr_mask *mask, struct ga_error *error) {
    ga_hresult status = ga_clr_info_set_mask(mask->info, WAITING | MONITOR_GC);
    mask->lingers = status >= 0;
    return status >= 0 ||
           ga_fail(
               error,
               "the runtime refuses to report roots (0x%08X), as it does beside another profiler",
               (unsigned)status);
}

static bool switch_monitoring(struct ga_clr_mask *mask, bool on) {
    if (mask->own_word == NULL)
        return ga_clr_info_set_mask(mask->info, mask->waiting | (on ? MONITOR_GC : 0)) >= 0;
    if (on) {
        /* The runtime collects survivors in one buffer for all profilers, so that two of them would
         * each get a part. */
        if (__atomic_fetch_or(mask->shared_word, MONITOR_GC, __ATOMIC_SEQ_CST) & MONITOR_GC)
            return false;
        __atomic_fetch_or(mask->own_word, MONITOR_GC, __ATOMIC_SEQ_CST);
    } else {
        __atomic_fetch_and(mask->own_word, ~(uint64_t)MONITOR_GC, __ATOMIC_SEQ_CST);
        __atomic_fetch_and(mask->shared_word, ~(uint64_t)MONITOR_GC, __ATOMIC_SEQ_CST);
    }
    return true;
}

bool ga_clr_mask_monitor_gc(struct ga_clr_mask *mask, bool on) {
    pthread_mutex_lock(&mask->lock);
    bool has_others = mask->users > (on ? 0U : 1U);
    bool ok = has_others || switch_monitoring(mask, on);
    if (on && ok)
        mask->users++;
    else if (!on)
        mask->users--;
    pthread_mutex_unlock(&mask->lock);
    return ok;
}

ga_hresult ga_clr_mask_set_idle(struct ga_clr_mask *mask, bool idle) {
    if (idle)
        mask->lingers = false;
    return ga_clr_info_set_mask(mask->info,
                                idle ? IDLE : mask->waiting | (mask->lingers ? MONITOR_GC : 0));
}

void ga_clr_mask_settle(struct ga_clr_mask *mask) {
    if (mask->lingers && ga_clr_info_set_mask(mask->info, mask->waiting) >= 0)
        mask->lingers = false;
}

ga_hresult ga_clr_mask_set_sampling(struct ga_clr_mask *mask, bool exceptions, bool inlining) {
    uint64_t wanted =
        WAITING | (exceptions ? MONITOR_EXCEPTIONS : 0) | (inlining ? MONITOR_COMPILATION : 0);
    if (wanted == mask->waiting)
        return GA_S_OK;
    for (pthread_mutex_lock(&mask->lock); mask->users > 0; pthread_mutex_lock(&mask->lock)) {
        pthread_mutex_unlock(&mask->lock);
        usleep(1000);
    }
    mask->waiting = wanted;
    ga_hresult status = ga_clr_mask_set_idle(mask, false);
    pthread_mutex_unlock(&mask->lock);
    return status;
}
