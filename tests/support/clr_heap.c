#include "support/clr_heap.h"

#include "base/reader.h"
#include "dotnet/walk/contents.h"
#include "dotnet/walk/objects.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

#define MAPPING (GA_CLR_HEAP_TABLES - GA_PAGE_SIZE)

static void insist(bool condition, const char *problem) {
    if (!condition) {
        fprintf(stderr, "%s\n", problem);
        abort();
    }
}

static size_t mapping_size(const struct ga_clr_heap *heap) {
    return GA_CLR_HEAP_OBJECTS + heap->capacity + GA_PAGE_SIZE - MAPPING;
}

static bool open_pages(const struct ga_clr_heap *heap) {
    const int writable = PROT_READ | PROT_WRITE;
    return mprotect((void *)GA_CLR_HEAP_TABLES, GA_CLR_HEAP_TABLES_SIZE, writable) == 0 &&
           mprotect((void *)GA_CLR_HEAP_OBJECTS, heap->capacity, writable) == 0;
}

void ga_clr_heap_create(struct ga_clr_heap *heap, size_t capacity) {
    *heap = (struct ga_clr_heap){.capacity = capacity, .region = {.start = GA_CLR_HEAP_OBJECTS}};
    insist(mmap((void *)MAPPING, mapping_size(heap), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                0) == (void *)MAPPING &&
               open_pages(heap),
           "cannot map a heap");
    heap->root = ga_clr_heap_add_class(heap, GA_CLR_SMALLEST_OBJECT, 0, NULL, 0);
}

void ga_clr_heap_free(struct ga_clr_heap *heap) {
    munmap((void *)MAPPING, mapping_size(heap));
    ga_text_free(&heap->text);
    ga_keys_free(&heap->registry.counted_classes);
    ga_pages_free(&heap->registry.counted);
}

ga_clr_class ga_clr_heap_add_class(struct ga_clr_heap *heap, uint32_t base_size,
                                   uint16_t component_size, const int64_t *descriptor,
                                   size_t words) {
    ga_clr_class class = GA_CLR_HEAP_TABLES + heap->tables_used + words * GA_CLR_WORD;
    for (size_t i = 0; i < words; i++)
        *(int64_t *)(class - (i + 1) * GA_CLR_WORD) = descriptor[i];
    *(struct ga_clr_method_table *)class = (struct ga_clr_method_table){
        .flags = (component_size ? GA_CLR_HAS_COMPONENTS | component_size : 0) |
                 (words ? GA_CLR_HAS_REFERENCES : 0),
        .base_size = base_size,
        .parent = heap->root};
    heap->tables_used = class + sizeof(struct ga_clr_method_table) - GA_CLR_HEAP_TABLES;
    return class;
}

uint64_t *ga_clr_heap_add_object(struct ga_clr_heap *heap, ga_clr_class class, uint64_t size,
                                 uint32_t length) {
    uint64_t *object = (uint64_t *)(heap->region.start + heap->region.length);
    object[0] = class;
    object[1] = length;
    heap->region.length += size;
    return object;
}

static void add_filled(struct ga_clr_heap *heap, ga_clr_class class, uint64_t size,
                       uint32_t length) {
    uint64_t *object = ga_clr_heap_add_object(heap, class, size, length);
    for (uint64_t word = 2; word < size / GA_CLR_WORD; word++)
        object[word] = word * GA_CLR_WORD;
}

void ga_clr_heap_add_every_shape(struct ga_clr_heap *heap) {
    /* References at 8 and 16, and at 32. */
    const int64_t fields[] = {2, 8, 16 - 56, 32, 8 - 56};
    const int64_t elements[] = {1, 16, -24};
    /* Each of 40 bytes: a number, two references, a number and a reference. */
    const int64_t structs[] = {-2, 24, 2 | (int64_t)8 << 32, 1 | (int64_t)8 << 32};
    ga_clr_class array = ga_clr_heap_add_class(heap, 24, 8, elements, GA_COUNT_OF(elements));
    ga_clr_class table = ga_clr_heap_add_class(heap, 24, 40, structs, GA_COUNT_OF(structs));
    ga_clr_class free_space = ga_clr_heap_add_class(heap, 24, 1, NULL, 0);
    ((struct ga_clr_method_table *)free_space)->parent = 0;
    add_filled(heap, heap->root, 24, 0);
    add_filled(heap, ga_clr_heap_add_class(heap, 56, 0, fields, GA_COUNT_OF(fields)), 56, 0);
    add_filled(heap, ga_clr_heap_add_class(heap, 22, 2, NULL, 0), 32, 3);
    add_filled(heap, free_space, 40, 16);
    add_filled(heap, array | 1, 40, 2); /* with the mark of a background collection */
    add_filled(heap, array, 24, 0);
    add_filled(heap, table, 104, 2);
    add_filled(heap, table, 24, 0);
}

static void read_references(struct ga_clr_heap *heap, struct ga_reader *spool, uint64_t object,
                            uint64_t size) {
    uint64_t offset = 0;
    uint64_t target = object;
    for (uint64_t step; (step = ga_reader_varint(spool)) != 0;) {
        offset += ga_spool_unzigzag(step - 1);
        target += ga_spool_unzigzag(ga_reader_varint(spool));
        insist(offset >= GA_CLR_WORD && offset <= size - GA_CLR_WORD,
               "a slot is outside its object");
        ga_text_format(&heap->text, " %" PRIu64 "=%" PRIu64, offset, target);
    }
}

static void read_spool(struct ga_clr_heap *heap, struct ga_reader spool) {
    const struct ga_spool_region *region = &heap->region;
    uint64_t end = 0;
    insist(ga_reader_varint(&spool) == GA_SPOOL_OBJECTS, "the objects are missing");
    for (uint64_t head; (head = ga_reader_varint(&spool)) != 0;) {
        uint64_t object = end + ga_reader_varint(&spool);
        uint64_t size = ga_reader_varint(&spool);
        insist(object >= end && object >= region->start && size <= region->length &&
                   object - region->start <= region->length - size,
               "an object is outside its region");
        end = object + size;
        if (head % 2 == 0)
            ga_reader_varint(&spool);
        ga_text_format(&heap->text, "%" PRIu64 "+%" PRIu64 " type %" PRIu64 ":",
                       object - region->start, size, (head - 1) / 2);
        read_references(heap, &spool, object, size);
        ga_text_format(&heap->text, "\n");
    }
    while (ga_reader_left(&spool) > 0 && ga_reader_varint(&spool) == GA_SPOOL_FILL) {
        uint64_t array = ga_reader_varint(&spool);
        uint64_t elements = ga_reader_varint(&spool);
        ga_text_format(&heap->text, "fill %" PRIu64 ": %" PRIu64 "%s\n", array - region->start,
                       elements, ga_reader_varint(&spool) ? "" : " or so");
    }
    insist(spool.problem == NULL, "the spool is cut short");
}

struct copy {
    struct ga_memory memory;
    struct ga_spool_region parts[2];
    uint8_t *bytes[2];
};

static const void *locate(const struct ga_memory *memory, uint64_t address, size_t size) {
    const struct copy *copy = (const struct copy *)memory;
    for (size_t i = 0; i < GA_COUNT_OF(copy->parts); i++) {
        uint64_t offset = address - copy->parts[i].start;
        if (offset <= copy->parts[i].length && size <= copy->parts[i].length - offset)
            return copy->bytes[i] + offset;
    }
    return NULL;
}

static bool write_spool(struct ga_clr_heap *heap, struct ga_clr_scan *scan) {
    if (heap->value_limit > 0)
        ga_clr_contents_write(scan);
    return ga_clr_objects_write(scan, &heap->error);
}

static void read_contents(struct ga_clr_heap *heap, struct ga_reader *reader) {
    insist(ga_reader_varint(reader) == GA_SPOOL_CONTENTS, "the contents are not first");
    for (uint64_t length, at = 0 - heap->region.start; (length = ga_reader_varint(reader)) != 0;) {
        at += ga_spool_unzigzag(ga_reader_varint(reader));
        insist(at + GA_SPOOL_CONTENTS_START + length <= heap->region.length,
               "contents are outside");
        ga_reader_bytes(reader, length);
        ga_text_format(&heap->text, "%" PRIu64 ":%" PRIu64 " ", at, length);
    }
    ga_text_format(&heap->text, "and %" PRIu64 " left out\n", ga_reader_varint(reader));
}

static bool walk_copy(struct ga_clr_heap *heap, struct ga_clr_scan *scan) {
    struct copy copy = {
        .memory = {locate},
        .parts = {{.start = GA_CLR_HEAP_TABLES, .length = GA_CLR_HEAP_TABLES_SIZE}, heap->region}};
    for (size_t i = 0; i < GA_COUNT_OF(copy.parts); i++) {
        copy.bytes[i] = malloc(copy.parts[i].length + !copy.parts[i].length);
        insist(copy.bytes[i] != NULL, "no memory for a copy");
        memcpy(copy.bytes[i], (const void *)copy.parts[i].start, copy.parts[i].length);
    }
    mprotect((void *)MAPPING, mapping_size(heap), PROT_NONE);
    scan->peek.memory = &copy.memory;
    bool ok = write_spool(heap, scan);
    scan->peek.memory = GA_OWN_MEMORY;
    insist(open_pages(heap), "cannot open the heap again");
    free(copy.bytes[0]);
    free(copy.bytes[1]);
    return ok;
}

bool ga_clr_heap_walk(struct ga_clr_heap *heap) {
    static struct ga_walk walk;
    struct ga_pages spool = {0};
    struct ga_clr_gc_state gc_state = {.regions = {&heap->region, sizeof heap->region, 0}};
    struct ga_clr_scan scan = {
        .walk = &walk, .gc_state = &gc_state, .registry = &heap->registry, .version = 10};
    walk.in_clone = heap->in_clone;
    walk.value_limit = heap->value_limit;
    walk.value_bytes = 0;
    ga_spool_open_memory(&walk.spool, &spool, UINT64_MAX);
    bool ok = heap->is_copied ? walk_copy(heap, &scan) : write_spool(heap, &scan);
    insist(ga_spool_flush(&walk.spool), "no memory for the spool");
    ga_text_free(&heap->text);
    struct ga_reader reader = ga_reader_over(spool.bytes, spool.length);
    if (heap->value_limit > 0)
        read_contents(heap, &reader);
    read_spool(heap, reader);
    ga_pages_free(&spool);
    ga_keys_free(&walk.types);
    ga_keys_free(&walk.labels);
    return ok;
}
