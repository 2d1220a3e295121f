#include "base/peek.h"

#include "arch/kernel.h"
#include "base/array.h"

#include <string.h>

#define LOWEST_ADDRESS ((uint64_t)1 << 16)
#define HIGHEST_ADDRESS ((uint64_t)1 << 56)

const void *ga_peek_at(struct ga_peek *peek, uint64_t address, size_t size) {
    if (address < LOWEST_ADDRESS || address >= HIGHEST_ADDRESS || size >= HIGHEST_ADDRESS)
        return NULL;
    for (uint64_t page = address / GA_SMALLEST_PAGE_SIZE;
         peek->memory == GA_OWN_MEMORY && page * GA_SMALLEST_PAGE_SIZE < address + size; page++) {
        uint64_t *known = &peek->readable[page % GA_COUNT_OF(peek->readable)];
        if (*known != page && !ga_kernel_can_read(page * GA_SMALLEST_PAGE_SIZE))
            return NULL;
        *known = page;
    }
    return ga_memory_at(peek->memory, address, size);
}

uint64_t ga_peek_word(struct ga_peek *peek, uint64_t address) {
    uint64_t word = 0;
    const void *bytes = ga_peek_at(peek, address, sizeof word);
    return bytes ? *(uint64_t *)memcpy(&word, bytes, sizeof word) : 0;
}

uint32_t ga_peek_u32(struct ga_peek *peek, uint64_t address) {
    uint32_t value = 0;
    const void *bytes = ga_peek_at(peek, address, sizeof value);
    return bytes ? *(uint32_t *)memcpy(&value, bytes, sizeof value) : 0;
}
