#include "input/core/exhaustion.h"

/* The collector reserves this many times its limit, less what it loses by aligning both ends. */
#define RESERVED_TIMES 5
#define ALIGNMENT_LOSS ((uint64_t)64 << 20)

#define CANDIDATES_MAX 256

static int compare_words(const void *a, const void *b) {
    return GA_ORDER(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The DAC does not tell the limit. Whether a setting or a container gave it, the runtime keeps it
 * in several variables, so it is the commonest value among them that fits the reserved range. */
uint64_t ga_core_heap_limit(const struct ga_core_memory *memory,
                            const struct ga_core_collector *collector) {
    uint64_t candidates[CANDIDATES_MAX];
    size_t count = 0;
    uint64_t least = collector->reserved_bytes / RESERVED_TIMES;
    for (uint64_t at = memory->runtime->variables_start / GA_CLR_WORD;
         least > 0 && at < memory->runtime->variables_end / GA_CLR_WORD && count < CANDIDATES_MAX;
         at++) {
        const uint8_t *bytes = ga_core_bytes(memory->core, at * GA_CLR_WORD, GA_CLR_WORD);
        uint64_t word = 0;
        if (bytes != NULL)
            memcpy(&word, bytes, sizeof word);
        if (word - least < ALIGNMENT_LOSS / RESERVED_TIMES)
            candidates[count++] = word;
    }
    qsort(candidates, count, sizeof *candidates, compare_words);
    uint64_t limit = GA_UNKNOWN;
    for (size_t i = 0, most = 1; i + most < count; i++) {
        for (; i + most < count && candidates[i + most] == candidates[i]; most++)
            limit = candidates[i];
    }
    return limit;
}

const struct ga_dac_thread *ga_core_exhausted_thread(const struct ga_dac *dac,
                                                     const struct ga_pages *threads) {
    struct ga_peek peek = {.memory = &dac->memory->interface};
    const struct ga_dac_thread *thread = threads->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(threads, *thread); i++) {
        uint64_t exception = ga_peek_word(&peek, thread[i].last_thrown_handle);
        char name[GA_DAC_TEXT_SIZE] = "";
        if (exception != 0)
            ga_dac_class_name(dac, ga_peek_word(&peek, exception) & ~(GA_CLR_WORD - 1), name);
        if (strcmp(name, "System.OutOfMemoryException") == 0)
            return &thread[i];
    }
    return NULL;
}
