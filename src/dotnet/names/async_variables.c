#include "dotnet/names/async_variables.h"

#include "dotnet/layouts.h"
#include "dotnet/method_table.h"

/* The parts that come before the one about suspension points. */
#define EARLIER_PARTS 5
#define HEADER_SIZE_MAX 64

/* The numbers of hidden arguments come before 0. */
#define HIDDEN_NUMBERS 6

/* Half-bytes, the low one first. The first failure sticks, and reads then give zeros. */
struct nibbles {
    struct ga_peek *peek;
    uint64_t start;
    uint64_t size;
    uint64_t used;
    bool failed;
};

/* Three bits in each, highest first; the fourth says that more follow. */
static uint32_t next_number(struct nibbles *nibbles) {
    for (uint32_t number = 0; !nibbles->failed;) {
        const uint8_t *byte = ga_peek_at(nibbles->peek, nibbles->start + nibbles->used / 2, 1);
        if (nibbles->used / 2 >= nibbles->size || byte == NULL)
            break;
        unsigned nibble = *byte >> nibbles->used++ % 2 * 4;
        number = number << 3 | (nibble & 7);
        if (!(nibble & 8))
            return number;
    }
    nibbles->failed = true;
    return 0;
}

/* A header that starts with 0 has the size of each part. */
static struct nibbles find_part(struct ga_peek *peek, uint64_t debug_info) {
    struct nibbles header = {.peek = peek, .start = debug_info, .size = HEADER_SIZE_MAX};
    bool has_sizes = next_number(&header) == 0;
    uint64_t before = 0;
    for (int part = 0; part < EARLIER_PARTS; part++)
        before += next_number(&header);
    uint64_t size = next_number(&header);
    return (struct nibbles){peek, debug_info + (header.used + 1) / 2 + before, size, 0,
                            header.failed || !has_sizes};
}

/* First come the points, each with its offset and a count; then the variables of them all. */
static bool read_point(struct nibbles *part, uint64_t wanted,
                       struct ga_clr_async_variables *variables) {
    uint32_t points = next_number(part);
    uint64_t total = next_number(part);
    uint64_t sum = 0;
    uint64_t first = UINT64_MAX;
    uint64_t count = 0;
    for (uint64_t offset = 0; points > 0 && !part->failed; points--) {
        uint64_t step = next_number(part);
        offset += step & 1 ? 0 - (step >> 1) : step >> 1;
        uint32_t own = next_number(part);
        if (offset == wanted && first == UINT64_MAX) {
            first = sum;
            count = own;
        }
        sum += own;
    }
    if (first == UINT64_MAX || sum != total)
        return false;
    for (uint64_t i = 0; i < first + count && !part->failed; i++) {
        uint32_t number = next_number(part);
        uint32_t offset = next_number(part);
        if (i >= first && number >= HIDDEN_NUMBERS &&
            variables->count < GA_CLR_ASYNC_VARIABLES_MAX) {
            variables->items[variables->count].offset = offset;
            variables->items[variables->count++].number = number - HIDDEN_NUMBERS;
        }
    }
    return !part->failed;
}

bool ga_clr_async_variables_read(struct ga_peek *peek, ga_clr_function function, uint64_t start,
                                 uint64_t code, struct ga_clr_async_variables *variables) {
    variables->are_known = false;
    variables->count = 0;
    /* The JIT's code comes after the address of its header, and precompiled code after more code.
     */
    uint64_t header = ga_peek_word(peek, start - GA_CLR_WORD);
    if (start != 0 && !ga_peek_at(peek, header, GA_CLR_WORD))
        return true;
    if (ga_peek_word(peek, header + ga_clr_layouts.code_header.function) != function)
        return false;
    struct nibbles part =
        find_part(peek, ga_peek_word(peek, header + ga_clr_layouts.code_header.debug_info));
    variables->are_known = read_point(&part, code - start, variables);
    return variables->are_known;
}
