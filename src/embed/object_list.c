#include "embed/object_list.h"

/* A host may report an object twice by mistake, but not this often. */
#define REPEATS_MAX 4

/* Brent's method: a cycle of any length comes back to one of the remembered addresses. */
bool ga_object_list_add(struct ga_object_list *objects, const struct ga_object_list_entry *entry) {
    size_t count = ga_object_list_count(objects);
    if (entry->address == objects->remembered) {
        objects->repeats++;
    } else if ((count & (count - 1)) == 0) {
        objects->remembered = entry->address;
        objects->repeats = 0;
    }
    return ga_pages_append(&objects->entries, entry, sizeof *entry);
}

bool ga_object_list_is_cycling(const struct ga_object_list *objects) {
    return objects->repeats > REPEATS_MAX;
}

static size_t end_of_run(const struct ga_object_list_entry *entries, size_t start, size_t count) {
    size_t end = start < count ? start + 1 : count;
    while (end < count && entries[end - 1].address <= entries[end].address)
        end++;
    return end;
}

/* Merges each two ascending runs into one, and returns how many are left. */
static size_t merge_runs(const struct ga_object_list_entry *from, struct ga_object_list_entry *to,
                         size_t count) {
    size_t runs = 0;
    for (size_t out = 0; out < count; runs++) {
        size_t left = out;
        size_t middle = end_of_run(from, left, count);
        size_t right = middle;
        size_t end = end_of_run(from, middle, count);
        while (out < end) {
            bool takes_left =
                right == end || (left < middle && from[left].address <= from[right].address);
            to[out++] = from[takes_left ? left++ : right++];
        }
    }
    return runs;
}

/* qsort may call malloc. A heap is mostly walked in a few long runs, which suits a merge. */
bool ga_object_list_sort(struct ga_object_list *objects) {
    size_t count = ga_object_list_count(objects);
    if (end_of_run(objects->entries.bytes, 0, count) == count)
        return true;
    struct ga_pages other = {0};
    if (ga_pages_extend(&other, objects->entries.length) == NULL)
        return false;
    for (size_t runs = count; runs > 1;) {
        runs = merge_runs(objects->entries.bytes, other.bytes, count);
        struct ga_pages merged = other;
        other = objects->entries;
        objects->entries = merged;
    }
    ga_pages_free(&other);
    return true;
}

static bool covers(const struct ga_object_list_entry *entry,
                   const struct ga_object_list_entry *later) {
    return later->address - entry->address < entry->size;
}

/* Of two that overlap, the one that ends last is dropped. So one wrong size loses one object, and
 * not all those that it covers. */
uint64_t ga_object_list_drop_overlaps(struct ga_object_list *objects) {
    struct ga_object_list_entry *entries = objects->entries.bytes;
    size_t count = ga_object_list_count(objects);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct ga_object_list_entry *last = &entries[kept > 0 ? kept - 1 : 0];
        if (kept == 0 || !covers(last, &entries[i]))
            entries[kept++] = entries[i];
        else if (entries[i].address + entries[i].size < last->address + last->size)
            *last = entries[i];
    }
    ga_pages_truncate(&objects->entries, kept * sizeof *entries);
    return count - kept;
}

/* The spool is told that nothing moved, so that one range serves for before and after. */
void ga_object_list_write_ages(const struct ga_object_list *objects, uint32_t gen,
                               struct ga_spool_writer *spool) {
    const struct ga_object_list_entry *entries = objects->entries.bytes;
    size_t count = ga_object_list_count(objects);
    for (size_t i = 0; i < count;) {
        const struct ga_object_list_entry *first = &entries[i];
        while (i < count && entries[i].gen_before == first->gen_before &&
               entries[i].gen == first->gen)
            i++;
        uint64_t start = first->address;
        uint64_t length = entries[i - 1].address + entries[i - 1].size - start;
        struct ga_spool_region region = {start, length, first->gen_before, GA_SPACE_ORDINARY};
        ga_spool_add_region(spool, false, &region);
        region.gen = first->gen;
        ga_spool_add_region(spool, true, &region);
        if (first->gen_before <= gen)
            ga_spool_add_survivors(spool, &(struct ga_spool_survivors){start, start, length});
    }
}
