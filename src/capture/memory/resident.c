#include "capture/memory/resident.h"

#include "arch/arch.h"
#include "arch/libc.h"
#include "base/files.h"
#include "base/numbers.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The runtime's code and its loader heaps, unless W^X is off. */
#define CODE_FILE "/memfd:doublemapper"

#define THREAD_BLOCK_SPAN ((uint64_t)16 * 1024)
#define GUARD_SIZE_MAX ((uint64_t)64 * 1024)

static uint64_t figure_in(const char *status, const char *key) {
    const char *line = strstr(status, key);
    return line ? strtoull(line + strlen(key), NULL, 10) : 0;
}

/* A clone has none of the pages of files and of shared memory mapped yet. */
static bool read_parent(struct ga_resident *resident, uint64_t *shared) {
    char status[8192];
    char path[64];
    ga_files_read_small("/proc/self/status", status, sizeof status);
    snprintf(path, sizeof path, "/proc/%" PRIu64 "/status", figure_in(status, "\nPPid:"));
    ga_files_read_small(path, status, sizeof status);
    *shared = 1024 * figure_in(status, "\nRssShmem:");
    resident->parts[GA_PART_FILES] = 1024 * figure_in(status, "\nRssFile:") + *shared;
    resident->other_threads = figure_in(status, "\nThreads:");
    return resident->parts[GA_PART_FILES] > 0;
}

static bool is_unnamed(const struct ga_mapping *mapping) {
    return mapping->name[0] == '\0' || ga_starts_with(mapping->name, "[anon:");
}

static bool is_data(const struct ga_mapping *mapping) {
    return ga_starts_with(mapping->permissions, "rw-p");
}

/* The list has this code's own buffers too, which move as they grow. */
static bool is_there(uint64_t page) {
    return ga_mappings_resident(page, GA_SMALLEST_PAGE_SIZE) > 0;
}

/* glibc and musl both keep a thread's control block near the top of its stack, and in it the start
 * and the size of the whole mapping, which begins with a guard. */
static bool has_thread_block(const struct ga_mapping *mapping) {
    uint64_t lowest = mapping->end - ga_least(THREAD_BLOCK_SPAN, mapping->end - mapping->start);
    for (uint64_t top = mapping->end; top > lowest && is_there(top - GA_SMALLEST_PAGE_SIZE);
         top -= GA_SMALLEST_PAGE_SIZE) {
        for (const uint64_t *at = (const uint64_t *)(top - GA_SMALLEST_PAGE_SIZE);
             (uint64_t)at < top && (uint64_t)(at + 1) < mapping->end; at++) {
            if (mapping->start - at[0] <= GUARD_SIZE_MAX && at[0] + at[1] == mapping->end)
                return true;
        }
    }
    return false;
}

static bool is_stack(const struct ga_mapping *mapping) {
    if (!is_unnamed(mapping) || !is_data(mapping) || mapping->anonymous == 0)
        return strcmp(mapping->name, "[stack]") == 0;
    return has_thread_block(mapping);
}

/* The kernel may list one piece of memory as several mappings. */
static uint64_t end_of_data(const struct ga_mapping *mapping, const struct ga_mapping *end) {
    while (mapping + 1 < end && mapping[1].start == mapping->end && is_data(mapping + 1) &&
           strcmp(mapping[1].name, mapping->name) == 0)
        mapping++;
    return mapping->end;
}

static bool may_be_collectors(const struct ga_mapping *mapping) {
    return is_unnamed(mapping) && mapping->permissions[2] != 'x' && !is_stack(mapping) &&
           !(is_data(mapping) && is_there(mapping->start) &&
             ga_malloc_heaps_size_at(mapping->start, mapping->end) > 0);
}

/* The collector reserves its heap and its tables side by side, and commits pieces of them. Returns
 * the mapping after those that adjoin `first`, or `first` if no region is among them. */
static const struct ga_mapping *skip_collectors(const struct ga_mapping *first,
                                                const struct ga_mapping *end,
                                                const struct ga_spool_region *regions,
                                                size_t count) {
    const struct ga_mapping *after = first;
    while (after < end && may_be_collectors(after) &&
           (after == first || after->start == after[-1].end))
        after++;
    for (size_t i = 0; after > first && i < count; i++) {
        if (regions[i].space != GA_SPACE_FROZEN && regions[i].start >= first->start &&
            regions[i].start < after[-1].end)
            return after;
    }
    return first;
}

/* Neighbours may have become one mapping, so a chunk can start at any resident page. Returns where
 * the last one ends, or `from`. */
static uint64_t read_malloc(struct ga_malloc_heaps *heaps, const struct ga_mapping *mapping,
                            uint64_t from, uint64_t end) {
    const uint64_t step = 64 * GA_PAGE_SIZE;
    if (!GA_LIBC_IS_MUSL && strcmp(mapping->name, "[heap]") == 0 && from <= mapping->start) {
        ga_malloc_heaps_read_main(heaps, mapping->start, end);
        return end;
    }
    for (uint64_t page = from > mapping->start ? from : mapping->start; page < mapping->end;) {
        uint64_t stop = ga_least(page + step, mapping->end);
        page = ga_mappings_resident(page, stop - page) == 0 && !is_there(stop - GA_PAGE_SIZE)
                   ? stop
                   : page;
        while (page < stop) {
            uint64_t size = is_there(page) ? ga_malloc_heaps_read_at(heaps, page, end) : 0;
            page += size ? size : GA_PAGE_SIZE;
            from = size ? page : from;
        }
    }
    return from;
}

static enum ga_part_kind part_of(const struct ga_resident *resident,
                                 const struct ga_mapping *mapping) {
    bool has_guard = mapping != resident->mappings.list.bytes &&
                     mapping[-1].end == mapping->start && mapping[-1].permissions[0] == '-';
    if (is_stack(mapping) && (has_guard || !is_unnamed(mapping)))
        return GA_PART_STACKS;
    if (mapping->name[0] == '/')
        return GA_PART_FILES;
    if (mapping->permissions[2] == 'x')
        return GA_PART_CODE;
    return resident->allocator ? GA_PART_MALLOC_USED : GA_PART_OTHER;
}

static const char *find_allocator(const struct ga_mappings *mappings) {
    const struct ga_mapping *library = ga_mappings_find(mappings, (uint64_t)malloc);
    const char *name = library ? basename(library->name) : "libc.";
    return ga_starts_with(name, "libc.") || ga_starts_with(name, "libc-") ||
                   ga_starts_with(name, "ld-musl-")
               ? NULL
               : name;
}

static struct ga_mapping span_of(const struct ga_spool_region *regions, size_t count) {
    struct ga_mapping span = {.start = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        if (regions[i].space != GA_SPACE_FROZEN) {
            span.start = ga_least(span.start, regions[i].start);
            span.end = regions[i].start + regions[i].length;
        }
    }
    return span;
}

void ga_resident_measure(struct ga_resident *resident, const struct ga_spool_region *regions,
                         size_t count) {
    uint64_t *parts = resident->parts;
    uint64_t shared;
    resident->is_measured =
        ga_mappings_measure(&resident->mappings) && read_parent(resident, &shared);
    if (!resident->is_measured)
        return;
    resident->allocator = find_allocator(&resident->mappings);
    const struct ga_mapping *mapping = resident->mappings.list.bytes;
    const struct ga_mapping *end = mapping + GA_PAGES_COUNT(&resident->mappings.list, *mapping);
    struct ga_mapping heap = span_of(regions, count);
    uint64_t read_up_to = 0;
    uint64_t counted = 0; /* of the resident bytes of malloc */
    for (const struct ga_mapping *collectors_end = mapping; mapping < end; mapping++) {
        if (mapping >= collectors_end && mapping->end > read_up_to)
            collectors_end = skip_collectors(mapping, end, regions, count);
        enum ga_part_kind part =
            mapping < collectors_end ? GA_PART_GC_RESERVE : part_of(resident, mapping);
        /* Large blocks fill the holes that the collector left beside its heap. */
        bool may_have_chunks =
            part == GA_PART_OTHER || (part == GA_PART_GC_RESERVE && resident->allocator == NULL &&
                                      (mapping->end <= heap.start || mapping->start >= heap.end));
        if (may_have_chunks && is_data(mapping) && mapping->anonymous > 0)
            read_up_to =
                read_malloc(&resident->malloc, mapping, read_up_to, end_of_data(mapping, end));
        uint64_t of_malloc = read_up_to > mapping->start
                                 ? ga_least(mapping->anonymous, resident->malloc.resident - counted)
                                 : 0;
        counted += of_malloc;
        parts[part] += mapping->anonymous - of_malloc;
        if (ga_starts_with(mapping->name, CODE_FILE) && mapping->permissions[0] == 'r') {
            uint64_t code = ga_least(shared, ga_mappings_resident_shared(mapping));
            shared -= code;
            parts[GA_PART_FILES] -= code;
            parts[GA_PART_CODE] += code;
        }
    }
    parts[GA_PART_MALLOC_FREE] = ga_least(counted, resident->malloc.resident_free);
    parts[GA_PART_MALLOC_USED] += counted - parts[GA_PART_MALLOC_FREE];
    resident->other_stacks = parts[GA_PART_STACKS];
    for (size_t i = 0; i < count; i++)
        resident->in_regions += ga_mappings_resident(regions[i].start, regions[i].length);
}

bool ga_resident_is_managed_code(const struct ga_mapping *mapping) {
    return mapping != NULL && mapping->permissions[2] == 'x' &&
           (is_unnamed(mapping) || ga_starts_with(mapping->name, CODE_FILE) ||
            ga_ends_with(mapping->name, ".dll"));
}

void ga_resident_finish(struct ga_resident *resident, struct ga_spool_writer *spool) {
    uint64_t *parts = resident->parts;
    uint64_t in_regions = ga_least(resident->in_regions, parts[GA_PART_GC_RESERVE]);
    parts[GA_PART_GC_RESERVE] -= in_regions;
    parts[GA_PART_FREE] = ga_least(resident->free_in_regions, in_regions);
    parts[GA_PART_GARBAGE] = in_regions - parts[GA_PART_FREE];
    if (resident->is_measured) {
        for (unsigned part = 0; part < GA_PART_COUNT; part++)
            ga_spool_add_account(spool, GA_ACCOUNT_PART, part, 0, parts[part], NULL);
        ga_spool_add_account(spool, GA_ACCOUNT_THREADS, 0, resident->other_threads,
                             resident->other_stacks, NULL);
        if (resident->allocator != NULL)
            ga_spool_add_account(spool, GA_ACCOUNT_MALLOC, GA_MALLOC_FOREIGN, 0,
                                 parts[GA_PART_MALLOC_USED], resident->allocator);
        else
            ga_malloc_heaps_write(&resident->malloc, spool);
    }
    ga_mappings_free(&resident->mappings);
    ga_pages_free(&resident->malloc.blocks);
}
