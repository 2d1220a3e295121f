#include "input/common/addresses.h"

#include "graph/column.h"

#define SPAN_GAP ((uint64_t)256 * 1024 * 1024)
#define OBJECTS_PER_BUCKET 2
#define SMALL_BUCKET 8

static size_t bucket_count(const struct ga_address_span *span) {
    return ((span->last - span->start) >> span->shift) + 1;
}

static bool find_spans(struct ga_addresses *addresses, size_t *total_buckets) {
    const struct ga_heap *heap = addresses->heap;
    for (ga_object_id first = 0, end; first < heap->object_count; first = end) {
        end = first + 1;
        while (end < heap->object_count && heap->address[end] - heap->address[end - 1] < SPAN_GAP)
            end++;
        struct ga_address_span span = {heap->address[first], heap->address[end - 1], 0,
                                       *total_buckets};
        while (bucket_count(&span) > (end - first) / OBJECTS_PER_BUCKET + 1)
            span.shift++;
        *total_buckets += bucket_count(&span);
        if (!ga_array_push(&addresses->spans, span))
            return false;
    }
    return true;
}

bool ga_addresses_index(struct ga_addresses *addresses, const struct ga_heap *heap) {
    size_t total = 0;
    addresses->heap = heap;
    if (!find_spans(addresses, &total))
        return false;
    addresses->buckets = ga_column_new(total + 1, sizeof *addresses->buckets);
    if (addresses->buckets == NULL)
        return false;
    size_t filled = 0;
    ga_object_id object = 0;
    for (size_t i = 0; i < addresses->spans.count; i++) {
        const struct ga_address_span *span = &addresses->spans.items[i];
        for (; object < heap->object_count && heap->address[object] <= span->last; object++) {
            size_t bucket =
                span->first_bucket + ((heap->address[object] - span->start) >> span->shift);
            while (filled <= bucket)
                addresses->buckets[filled++] = object;
        }
    }
    addresses->buckets[total] = heap->object_count;
    return true;
}

/* NULL for an address below every object. */
static inline const ga_object_id *find_bucket(const struct ga_addresses *addresses,
                                              uint64_t address) {
    size_t low = 0;
    for (size_t high = addresses->spans.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (addresses->spans.items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    const struct ga_address_span *span = &addresses->spans.items[low - 1];
    uint64_t distance = (address < span->last ? address : span->last) - span->start;
    return &addresses->buckets[span->first_bucket + (distance >> span->shift)];
}

/* The last object that starts at or below the address. */
static inline ga_object_id find_floor(const struct ga_heap *heap, const ga_object_id *bucket,
                                      uint64_t address) {
    if (bucket == NULL)
        return GA_NONE;
    ga_object_id low = bucket[0];
    /* Counting has no branch to mispredict. Objects past the bucket lie higher, and add nothing. */
    if (bucket[1] - low <= SMALL_BUCKET && heap->object_count - low >= SMALL_BUCKET) {
        const uint64_t *candidates = &heap->address[low];
#pragma GCC unroll 8
        for (int i = 0; i < SMALL_BUCKET; i++)
            low += candidates[i] <= address;
        return low - 1;
    }
    for (ga_object_id high = bucket[1]; low < high;) {
        ga_object_id middle = low + (high - low) / 2;
        if (heap->address[middle] <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

static ga_object_id find_exact(const struct ga_heap *heap, const ga_object_id *bucket,
                               uint64_t address) {
    ga_object_id object = find_floor(heap, bucket, address);
    return object != GA_NONE && heap->address[object] == address ? object : GA_NONE;
}

ga_object_id ga_addresses_find(const struct ga_addresses *addresses, uint64_t address) {
    return find_exact(addresses->heap, find_bucket(addresses, address), address);
}

ga_object_id ga_addresses_find_container(const struct ga_addresses *addresses, uint64_t address) {
    const struct ga_heap *heap = addresses->heap;
    ga_object_id object = find_floor(heap, find_bucket(addresses, address), address);
    if (object == GA_NONE || heap->size == NULL)
        return object;
    return address - heap->address[object] < heap->size[object] ? object : GA_NONE;
}

void ga_addresses_find_batch(const struct ga_addresses *addresses, const uint64_t *targets,
                             size_t count, ga_object_id *objects) {
    const ga_object_id *buckets[GA_ADDRESSES_BATCH];
    for (size_t i = 0; i < count; i++) {
        buckets[i] = find_bucket(addresses, targets[i]);
        __builtin_prefetch(buckets[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (buckets[i] != NULL)
            __builtin_prefetch(&addresses->heap->address[*buckets[i]]);
    }
    for (size_t i = 0; i < count; i++)
        objects[i] = find_exact(addresses->heap, buckets[i], targets[i]);
}

void ga_addresses_free(struct ga_addresses *addresses) {
    ga_array_free(&addresses->spans);
    free(addresses->buckets);
    *addresses = (struct ga_addresses){0};
}
