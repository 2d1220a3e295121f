#include "base/peek.h"

#include "base/array.h"

#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOWEST_ADDRESS ((uint64_t)1 << 16)
#define HIGHEST_ADDRESS ((uint64_t)1 << 56)

/* The kernel copies the new mask in before it looks at `how`, so an invalid `how` changes nothing
 * and gives EINVAL for readable memory, EFAULT otherwise. No sandbox forbids this call. */
static bool probe(uint64_t address) {
    return syscall(SYS_rt_sigprocmask, -1, address, NULL, sizeof(uint64_t)) < 0 && errno == EINVAL;
}

bool ga_peek_is_readable(struct ga_peek *peek, uint64_t address, size_t size) {
    if (address < LOWEST_ADDRESS || address >= HIGHEST_ADDRESS || size >= HIGHEST_ADDRESS)
        return false;
    for (uint64_t page = address / GA_PAGE_SIZE; page * GA_PAGE_SIZE < address + size; page++) {
        uint64_t *known = &peek->readable[page % GA_COUNT_OF(peek->readable)];
        if (*known != page && !probe(page * GA_PAGE_SIZE))
            return false;
        *known = page;
    }
    return true;
}

uint64_t ga_peek_word(struct ga_peek *peek, uint64_t address) {
    uint64_t word = 0;
    if (ga_peek_is_readable(peek, address, sizeof word))
        memcpy(&word, (const void *)address, sizeof word);
    return word;
}

uint32_t ga_peek_u32(struct ga_peek *peek, uint64_t address) {
    uint32_t value = 0;
    if (ga_peek_is_readable(peek, address, sizeof value))
        memcpy(&value, (const void *)address, sizeof value);
    return value;
}
