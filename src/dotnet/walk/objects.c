#include "dotnet/walk/objects.h"

#include "dotnet/walk/charges.h"
#include "dotnet/walk/continuations.h"
#include "dotnet/walk/delegates.h"
#include "dotnet/walk/fills.h"

#include <inttypes.h>
#include <sys/mman.h>

#define CACHE_SIZE 4096
/* The processor does not prefetch past the end of a page by itself. */
#define PREFETCH_BYTES 2048
#define GIVE_BACK_STEP ((uint64_t)4 * 1024 * 1024)

struct known_class {
    ga_clr_class class;
    const struct ga_clr_method_table *table;
    uint32_t type; /* GA_NONE for free space, and for continuations */
    bool is_continuation;
    bool is_delegate;
    bool is_string; /* and to be compared */
    uint64_t pointer_words;
    const struct ga_clr_counted_class *counted; /* or NULL */
};

struct walker {
    struct ga_clr_scan *scan;
    struct ga_spool_writer *spool;
    const uint8_t *object;
    struct ga_clr_charges charges;
    struct known_class cache[CACHE_SIZE];
};

/* See ga_clr_for_each_slot for the two forms. */
static bool runs_fit(const uint64_t *words, uint64_t count, uint64_t base_size) {
    for (const uint64_t *run = words - 3; count > 0; count--, run -= 2) {
        uint64_t offset = run[1];
        uint64_t length = run[0] + base_size;
        if ((offset | length) % GA_CLR_WORD != 0 || offset < GA_CLR_WORD || offset > base_size ||
            length > base_size - offset)
            return false;
    }
    return true;
}

static bool pattern_fits(const uint64_t *words, uint64_t count, uint64_t base_size,
                         uint64_t component_size) {
    uint64_t offset = words[-2];
    uint64_t length = 0;
    uint64_t skip = 0;
    for (const uint64_t *run = words - 3; count > 0 && skip % GA_CLR_WORD == 0; count--, run--) {
        skip = *run >> 32;
        length += (uint32_t)*run * GA_CLR_WORD + skip;
    }
    /* The last skip leads past the element's end, to the first slot of the next. */
    return length > 0 && length == component_size && (offset | skip) % GA_CLR_WORD == 0 &&
           offset - (base_size - GA_CLR_WORD) <= skip;
}

/* Whether every slot of every object of the class lies inside it. Without a clone, a wild read
 * would be the application's crash. */
static bool has_valid_slots(struct ga_peek *peek, ga_clr_class class,
                            const struct ga_clr_method_table *table) {
    if (!(table->flags & GA_CLR_HAS_REFERENCES))
        return true;
    uint64_t base_size = table->base_size;
    uint64_t count = ga_peek_word(peek, class - GA_CLR_WORD);
    bool repeats = (int64_t)count < 0;
    count = repeats ? 0 - count : count;
    if (count > (base_size + ga_clr_component_size(table)) / GA_CLR_WORD)
        return false;
    uint64_t size = (repeats ? count + 2 : 2 * count + 1) * GA_CLR_WORD;
    const uint8_t *descriptor = ga_peek_at(peek, class - size, size + sizeof *table);
    const uint64_t *words = (const uint64_t *)table;
    return descriptor != NULL && descriptor + size == (const uint8_t *)table &&
           (repeats ? pattern_fits(words, count, base_size, ga_clr_component_size(table))
                    : runs_fit(words, count, base_size));
}

static const struct known_class *look_up(struct walker *walker, ga_clr_class class) {
    struct known_class *known = &walker->cache[ga_map_hash(class) % CACHE_SIZE];
    if (known->class == class && class != 0)
        return known;
    struct ga_clr_scan *scan = walker->scan;
    const struct ga_clr_method_table *table = ga_peek_at(&scan->peek, class, sizeof *table);
    if (table == NULL || table->base_size < GA_CLR_SMALLEST_OBJECT - 2 ||
        !has_valid_slots(&scan->peek, class, table))
        return NULL;
    *known = (struct known_class){.class = class, .table = table, .type = GA_NONE};
    known->is_continuation = ga_clr_is_continuation(&scan->peek, class);
    if (!known->is_continuation && !ga_clr_is_free_space(table)) {
        known->type = ga_clr_scan_number(scan, &scan->walk->types,
                                         (struct ga_key){class, GA_CLR_KEY_CLASS, 0});
        known->is_delegate = ga_clr_looks_like_delegate(&scan->peek, class);
        known->counted = ga_clr_registry_counted(scan->registry, class);
        known->is_string = scan->walk->seeks_waste &&
                           table->base_size == GA_CLR_SMALLEST_OBJECT - 2 &&
                           ga_clr_component_size(table) == sizeof(uint16_t);
        known->pointer_words = scan->resident.is_measured ? ga_clr_charges_pointer_words(table) : 0;
    }
    return known;
}

static inline void write_slot(void *context, uint64_t offset) {
    struct walker *walker = context;
    uint64_t target = *(const uint64_t *)(walker->object + offset);
    if (target != 0)
        ga_spool_add_ref(walker->spool, offset, target);
}

static void note_contents(struct walker *walker, const struct known_class *known, uint64_t address,
                          uint64_t size) {
    struct ga_clr_charges *charges = &walker->charges;
    const uint8_t *object = walker->object;
    charges->heap[GA_HEAP_OBJECTS] += size;
    if (known->pointer_words != 0)
        ga_clr_charges_note_pointers(charges, address, object, known->pointer_words);
    if (known->is_string)
        ga_clr_charges_note_string(charges, address, object, size);
    if (known->counted != NULL && walker->scan->walk->seeks_waste)
        ga_clr_charges_note_collection(charges, address, object, known->counted);
    if (known->counted != NULL && known->counted->array_offset != 0)
        ga_clr_fills_note_collection(walker->scan, object, known->counted);
    else if (size >= GA_SPOOL_FILL_LEAST && ga_clr_component_size(known->table) != 0)
        ga_clr_fills_note_array(walker->scan, address, object, size);
}

/* Once the clone lets go of a page, the application can write to it without a copy. Whole pages
 * only: the rest of the first and the last may belong to another region. */
static uint64_t give_back(const struct walker *walker, uint64_t start, uint64_t end) {
    uint64_t first = (start + GA_PAGE_SIZE - 1) & ~(GA_PAGE_SIZE - 1);
    uint64_t last = end & ~(GA_PAGE_SIZE - 1);
    if (walker->scan->walk->in_clone && first < last)
        madvise((void *)first, last - first, MADV_DONTNEED);
    return last;
}

static bool write_region(struct walker *walker, const struct ga_spool_region *region,
                         struct ga_error *error) {
    uint64_t end = region->start + region->length;
    uint64_t given_back = region->start;
    const uint8_t *first = ga_memory_at(walker->scan->peek.memory, region->start, region->length);
    if (first == NULL)
        return ga_fail(error, "the heap's memory at 0x%" PRIx64 " is missing", region->start);
    for (uint64_t object = region->start, size; object < end; object += size) {
        const uint8_t *bytes = first + (object - region->start);
        if (end - object > PREFETCH_BYTES)
            __builtin_prefetch(bytes + PREFETCH_BYTES);
        /* A background collection may have left mark bits in the pointer. */
        ga_clr_class class = *(const uint64_t *)bytes & ~(GA_CLR_WORD - 1);
        const struct known_class *known = look_up(walker, class);
        size = known && end - object >= GA_CLR_SMALLEST_OBJECT
                   ? ga_clr_object_size(bytes, known->table)
                   : 0;
        if (size == 0 || size > end - object)
            return ga_fail(error, "the heap has no valid object at 0x%" PRIx64, object);
        uint32_t type = known->is_continuation
                            ? ga_clr_continuation_type(walker->scan, object, class)
                            : known->type;
        if (type != GA_NONE) {
            uint32_t label =
                known->is_delegate ? ga_clr_delegate_label(walker->scan, bytes) : GA_NONE;
            walker->object = bytes;
            ga_spool_begin_object(walker->spool, object, size, type, label);
            ga_clr_for_each_slot(known->table, size, write_slot, walker);
            ga_spool_end_object(walker->spool);
            if (object > region->start)
                ga_clr_charges_note_object(&walker->charges, object, bytes);
            note_contents(walker, known, object, size);
        } else {
            ga_clr_charges_note_free(&walker->charges, region, object, size);
        }
        if (object - given_back >= GIVE_BACK_STEP)
            given_back = give_back(walker, given_back, object);
    }
    walker->charges.gap = 0;
    give_back(walker, given_back, end);
    return true;
}

bool ga_clr_objects_write(struct ga_clr_scan *scan, struct ga_error *error) {
    struct ga_pages pages = {0};
    struct walker *walker = ga_pages_extend(&pages, sizeof *walker);
    if (walker == NULL)
        return ga_fail_memory(error);
    walker->scan = scan;
    walker->spool = &scan->walk->spool;
    const struct ga_spool_region *regions = scan->gc_state->regions.bytes;
    size_t count = GA_PAGES_COUNT(&scan->gc_state->regions, *regions);
    bool ok = true;
    walker->charges.scan = scan;
    ga_clr_charges_begin(&walker->charges);
    ga_spool_begin_objects(walker->spool);
    for (size_t i = 0; ok && i < count && walker->spool->failure == 0; i++)
        ok = write_region(walker, &regions[i], error);
    ga_spool_end_objects(walker->spool);
    ga_clr_fills_write(scan);
    ga_clr_charges_finish(&walker->charges);
    ga_pages_free(&pages);
    return ok;
}
