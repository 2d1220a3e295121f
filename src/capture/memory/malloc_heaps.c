#include "capture/memory/malloc_heaps.h"

#include "arch/arch.h"
#include "arch/glibc.h"
#include "arch/kernel.h"
#include "arch/libc.h"
#include "arch/musl.h"
#include "base/array.h"
#include "capture/keys.h"
#include "capture/mappings.h"

#define MOST_BLOCKS 2000000
#define SIZES_WRITTEN 8

/* A smaller free chunk is taken to be resident. */
#define LEAST_MEASURED 16384

static uint64_t head_of(uint64_t chunk) {
    return ((const uint64_t *)chunk)[1];
}

static void add_used(struct ga_malloc_heaps *heaps, uint64_t address, uint64_t size) {
    struct ga_malloc_block block = {address, size & INT64_MAX, false};
    heaps->used += size;
    if (size < GA_MALLOC_LEAST_BLOCK)
        heaps->small_counts[size / GA_GLIBC_HEADER]++;
    else if (GA_PAGES_COUNT(&heaps->blocks, block) < MOST_BLOCKS)
        ga_pages_append(&heaps->blocks, &block, sizeof block);
}

static void add_free(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t size) {
    heaps->free += size;
    heaps->resident_free += size < LEAST_MEASURED ? size : ga_mappings_resident(start, size);
}

/* The record of musl's group at this address, or NULL. */
static const struct ga_musl_record *record_of(uint64_t group, uint64_t end) {
    uint64_t address = *(const uint64_t *)group;
    const struct ga_musl_record *record = (const struct ga_musl_record *)address;
    if (!ga_musl_may_be_record(address) || !ga_kernel_can_read(address) || record->group != group)
        return NULL;
    uint64_t size = ga_musl_slot_size(record);
    return size > 0 && size <= (end - group - GA_MUSL_UNIT) / (record->last_slot + 1U) ? record
                                                                                       : NULL;
}

/* The slots of an inner group are at most half as large, so this stays shallow. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_group(struct ga_malloc_heaps *heaps, const struct ga_musl_record *record) {
    uint64_t size = ga_musl_slot_size(record);
    for (unsigned i = 0; i <= record->last_slot; i++) {
        uint64_t slot = record->group + GA_MUSL_UNIT + i * size;
        if ((record->unused_slots | record->freed_slots) >> i & 1) {
            add_free(heaps, slot, size);
            continue;
        }
        uint64_t block = ga_musl_block_in(slot);
        const struct ga_musl_record *inner =
            block < slot + size && ga_musl_mark(block) == GA_MUSL_HOLDS_GROUP
                ? record_of(block, slot + size)
                : NULL;
        if (inner != NULL && inner->last_slot > 0)
            add_group(heaps, inner);
        else
            add_used(heaps, block < slot + size ? block : slot, size);
    }
}

/* The last chunk is free space, or in a heap that is full, a header of size 0. */
static bool add_chunks(struct ga_malloc_heaps *heaps, uint64_t chunk, uint64_t end) {
    for (uint64_t size; chunk < end; chunk += size) {
        size = head_of(chunk) & ~GA_GLIBC_FLAGS;
        if (size == 0 || size % GA_GLIBC_HEADER != 0 || size > end - chunk)
            return size == 0 && chunk + GA_GLIBC_HEADER == end;
        if (chunk + size < end && head_of(chunk + size) & GA_GLIBC_PREVIOUS_IS_USED) {
            add_used(heaps, chunk + GA_GLIBC_HEADER, size);
            continue;
        }
        add_free(heaps, chunk, size);
    }
    return true;
}

/* The first chunk is somewhere from `first` to `last`. */
static void read_heap(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t first, uint64_t last,
                      uint64_t end) {
    heaps->resident += ga_mappings_resident(start, end - start);
    for (uint64_t chunk = first; chunk <= last && chunk < end; chunk += GA_GLIBC_HEADER) {
        struct ga_malloc_heaps tried = *heaps;
        bool adds_up = head_of(chunk) & GA_GLIBC_PREVIOUS_IS_USED && add_chunks(&tried, chunk, end);
        ga_pages_truncate(&tried.blocks, adds_up ? tried.blocks.length : heaps->blocks.length);
        heaps->blocks = tried.blocks;
        if (adds_up) {
            *heaps = tried;
            return;
        }
    }
    heaps->unread += end - start;
}

void ga_malloc_heaps_read_main(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t end) {
    heaps->arenas++;
    read_heap(heaps, start, start, start, end);
}

static bool is_heap(uint64_t start) {
    const struct ga_glibc_heap *heap = (const struct ga_glibc_heap *)start;
    return start % GA_GLIBC_HEAP_SIZE == 0 && heap->arena != 0 &&
           heap->arena % GA_GLIBC_HEAP_SIZE <= GA_GLIBC_HEAP_HEADER_MAX &&
           (heap->previous == 0) == (heap->arena - start < GA_GLIBC_HEAP_SIZE) &&
           heap->size <= heap->writable_size && heap->writable_size <= GA_GLIBC_HEAP_SIZE;
}

uint64_t ga_malloc_heaps_size_at(uint64_t start, uint64_t end) {
    uint64_t size = 0;
    if (GA_LIBC_IS_MUSL) {
        const struct ga_musl_record *record = record_of(start, end);
        size = record ? record->pages * GA_MUSL_PAGE : 0;
        size = (size + GA_PAGE_SIZE - 1) & ~(GA_PAGE_SIZE - 1);
    } else if (is_heap(start))
        size = ((const struct ga_glibc_heap *)start)->size;
    else if (*(const uint64_t *)start == 0)
        size = head_of(start) ^ GA_GLIBC_IS_MAPPED;
    return size % GA_PAGE_SIZE == 0 && size <= end - start ? size : 0;
}

uint64_t ga_malloc_heaps_read_at(struct ga_malloc_heaps *heaps, uint64_t start, uint64_t end) {
    const struct ga_glibc_heap *heap = (const struct ga_glibc_heap *)start;
    uint64_t size = ga_malloc_heaps_size_at(start, end);
    if (size == 0)
        return 0;
    if (GA_LIBC_IS_MUSL) {
        heaps->arenas = 1;
        heaps->resident += ga_mappings_resident(start, size);
        add_group(heaps, *(const struct ga_musl_record *const *)start);
    } else if (!is_heap(start)) {
        heaps->resident += ga_mappings_resident(start, size);
        add_used(heaps, start + GA_GLIBC_HEADER, size);
    } else if (heap->previous == 0) {
        heaps->arenas++;
        read_heap(heaps, start, start + GA_GLIBC_ARENA_MIN, start + GA_GLIBC_ARENA_MAX,
                  start + size);
    } else {
        read_heap(heaps, start, start + sizeof *heap, start + GA_GLIBC_HEAP_HEADER_MAX,
                  start + size);
    }
    return size;
}

static int compare_address(const void *key, const void *item) {
    return GA_ORDER(*(const uint64_t *)key, ((const struct ga_malloc_block *)item)->address);
}

struct ga_malloc_block *ga_malloc_heaps_find(const struct ga_malloc_heaps *heaps,
                                             uint64_t address) {
    struct ga_malloc_block *blocks = heaps->blocks.bytes;
    size_t count = GA_PAGES_COUNT(&heaps->blocks, *blocks);
    if (count == 0 || address < blocks[0].address || address > blocks[count - 1].address ||
        address % GA_GLIBC_HEADER != 0)
        return NULL;
    return bsearch(&address, blocks, count, sizeof *blocks, compare_address);
}

struct tally {
    struct ga_keys sizes;
    struct ga_pages bytes; /* uint64_t, by the number of the size */
};

static void count_size(struct tally *tally, uint64_t size, uint64_t count) {
    uint32_t number = ga_keys_add(&tally->sizes, (struct ga_key){.value = size});
    if (number == GA_PAGES_COUNT(&tally->bytes, size))
        ga_pages_extend(&tally->bytes, sizeof size);
    if (number < GA_PAGES_COUNT(&tally->bytes, size))
        ((uint64_t *)tally->bytes.bytes)[number] += size * count;
}

static void write_sizes(const struct ga_malloc_heaps *heaps, struct ga_spool_writer *spool) {
    struct tally tally = {0};
    const struct ga_malloc_block *blocks = heaps->blocks.bytes;
    for (size_t i = 1; i < GA_COUNT_OF(heaps->small_counts); i++)
        count_size(&tally, i * GA_GLIBC_HEADER, heaps->small_counts[i]);
    for (size_t i = 0; i < GA_PAGES_COUNT(&heaps->blocks, *blocks); i++)
        count_size(&tally, blocks[i].size, !blocks[i].is_owned);
    uint64_t *bytes = tally.bytes.bytes;
    for (int written = 0; bytes != NULL && written < SIZES_WRITTEN; written++) {
        uint32_t most = 0;
        for (uint32_t i = 0; i < GA_PAGES_COUNT(&tally.bytes, *bytes); i++)
            most = bytes[i] > bytes[most] ? i : most;
        if (bytes[most] > 0)
            ga_spool_add_account(spool, GA_ACCOUNT_BLOCKS, 0,
                                 bytes[most] / ga_keys_get(&tally.sizes, most).value, bytes[most],
                                 NULL);
        bytes[most] = 0;
    }
    ga_keys_free(&tally.sizes);
    ga_pages_free(&tally.bytes);
}

void ga_malloc_heaps_write(const struct ga_malloc_heaps *heaps, struct ga_spool_writer *spool) {
    ga_spool_add_account(spool, GA_ACCOUNT_MALLOC, GA_MALLOC_USED, 0, heaps->used + heaps->unread,
                         NULL);
    ga_spool_add_account(spool, GA_ACCOUNT_MALLOC, GA_MALLOC_FREE, 0, heaps->free, NULL);
    ga_spool_add_account(spool, GA_ACCOUNT_MALLOC, GA_MALLOC_ARENAS, heaps->arenas, 0, NULL);
    if (heaps->unread > 0)
        ga_spool_add_account(spool, GA_ACCOUNT_MALLOC, GA_MALLOC_UNREAD, 0, heaps->unread, NULL);
    write_sizes(heaps, spool);
}
