/* An input is the memory of some MethodTables, and then that of a region of objects. */
#include "fuzz/fuzz.h"
#include "support/clr_heap.h"

#define TABLES_SIZE 1024
#define CAPACITY GA_SMALLEST_PAGE_SIZE

static void add_delegate(struct ga_clr_heap *heap) {
    static const uint32_t sizes[] = {48, 64, 64};
    for (size_t i = 0; i < GA_COUNT_OF(sizes); i++)
        heap->root = ga_clr_heap_add_class(heap, sizes[i], 0, NULL, 0);
    ga_clr_heap_add_object(heap, heap->root, 64, 0)[3] = GA_CLR_HEAP_TABLES;
}

void ga_fuzz_make_seeds(void) {
    struct ga_clr_heap heap;
    uint8_t seed[TABLES_SIZE + CAPACITY];
    ga_clr_heap_create(&heap, CAPACITY);
    ga_clr_heap_add_every_shape(&heap);
    add_delegate(&heap);
    ga_fuzz_require(ga_clr_heap_walk(&heap), heap.error.text);
    memcpy(seed, (const void *)GA_CLR_HEAP_TABLES, TABLES_SIZE);
    memcpy(seed + TABLES_SIZE, (const void *)heap.region.start, heap.region.length);
    ga_fuzz_add_seed(seed, TABLES_SIZE + heap.region.length);
    ga_clr_heap_free(&heap);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    if (length < TABLES_SIZE || length > TABLES_SIZE + CAPACITY)
        return;
    struct ga_clr_heap heap;
    ga_clr_heap_create(&heap, CAPACITY);
    /* The region ends where memory does. */
    heap.region.length = (length - TABLES_SIZE) / GA_CLR_WORD * GA_CLR_WORD;
    heap.region.start += CAPACITY - heap.region.length;
    memcpy((void *)GA_CLR_HEAP_TABLES, bytes, TABLES_SIZE);
    memcpy((void *)heap.region.start, bytes + TABLES_SIZE, heap.region.length);
    /* A sanitizer maps much that it lets no program read. */
    heap.is_copied = true;
    heap.value_limit = CAPACITY / 2;
    ga_fuzz_require(ga_clr_heap_walk(&heap) || heap.error.text[0] != '\0',
                    "the heap was refused without a message");
    ga_clr_heap_free(&heap);
}
