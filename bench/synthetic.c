/* Analyses a made-up heap and writes its dump, to profile the converter with no runtime at hand. */
#include "base/units.h"
#include "graph/column.h"
#include "store/write.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define TYPE_COUNT 6
#define YOUNG_PERCENT 1

struct shape {
    const char *name;
    uint32_t most_refs; /* for each object, on average */
    void (*add_refs)(struct ga_heap *heap, ga_object_id source);
};

static uint32_t pick(uint64_t seed, uint32_t limit) {
    return (uint32_t)((ga_map_hash(ga_map_hash(seed + 1)) >> 32) * limit >> 32);
}

static void add_ref(struct ga_heap *heap, ga_object_id source, uint64_t target) {
    if (target < heap->object_count) {
        ga_ids_set(&heap->ref_field, heap->ref_count, ga_heap_type(heap, source));
        heap->ref_target[heap->ref_count++] = target;
    }
}

static void add_table(struct ga_heap *heap, uint32_t step) {
    for (uint64_t target = 1; target < heap->object_count; target += step)
        add_ref(heap, 0, target);
}

/* A table of clusters of five objects, each with three references to anywhere. */
static void refs_of_mixed(struct ga_heap *heap, ga_object_id source) {
    if (source == 0) {
        add_table(heap, 5);
        return;
    }
    uint32_t place = (source - 1) % 5;
    if (place == 0 || place == 2) {
        add_ref(heap, source, source + 1);
        add_ref(heap, source, source + 2);
    }
    if (place == 0 || place > 2)
        add_ref(heap, source, pick(source, heap->object_count));
}

static void refs_of_list(struct ga_heap *heap, ga_object_id source) {
    add_ref(heap, source, source + 1);
}

/* A table, and a doubly linked ring that jumps about in memory. */
static void refs_of_lru(struct ga_heap *heap, ga_object_id source) {
    uint64_t nodes = heap->object_count - 1;
    if (source == 0) {
        add_table(heap, 1);
        return;
    }
    uint64_t jump = 2654435761U % nodes;
    add_ref(heap, source, 1 + (source - 1 + jump) % nodes);
    add_ref(heap, source, 1 + (source - 1 + nodes - jump) % nodes);
}

static void refs_of_array(struct ga_heap *heap, ga_object_id source) {
    for (int copy = 0; source == 0 && copy < 5; copy++)
        add_table(heap, 1);
}

static const struct shape shapes[] = {
    {"mixed", 2, refs_of_mixed},
    {"list", 1, refs_of_list},
    {"lru", 3, refs_of_lru},
    {"array", 5, refs_of_array},
};

static bool add_names(struct ga_heap *heap) {
    for (ga_type_id id = 0; id < TYPE_COUNT; id++) {
        const char *name = ga_names_format(&heap->names, "Bench.Type%u", id);
        struct ga_type type = {.name = name, .base = GA_NONE, .element = GA_NONE};
        struct ga_field field = {.name = "Link", .owner = id, .leaf_owner = id};
        if (!name || !ga_array_push(&heap->types, type) || !ga_array_push(&heap->fields, field))
            return false;
    }
    struct ga_root root = {GA_ROOT_STATIC, 0, "Bench.Program.Root", GA_NONE, false};
    return ga_array_push(&heap->roots, root);
}

static bool build(struct ga_heap *heap, const struct shape *shape, uint32_t count) {
    size_t most_refs = (size_t)count * shape->most_refs + 8;
    heap->object_count = count;
    heap->plain_addresses = ga_column_new(count, sizeof *heap->plain_addresses);
    if (heap->plain_addresses == NULL || !ga_heap_allocate(heap, count, most_refs))
        return false;
    ga_object_id first_young = count - count / 100 * YOUNG_PERCENT;
    for (ga_object_id object = 0; object < count; object++) {
        heap->plain_addresses[object] = 0x7F0000000000 + 40 * (uint64_t)object;
        ga_sizes_set(&heap->size, object, 40);
        uint32_t kinds = shape->add_refs == refs_of_mixed ? 5 : 1;
        ga_ids_set(&heap->type, object, object > 0 ? 1 + (object - 1) % kinds : 0);
        heap->age[object] = object < first_young
                                ? (struct ga_age){.gen = 2, .gen_before = 2}
                                : (struct ga_age){.gen = 1, .gen_before = 0, .survivor = 1};
        shape->add_refs(heap, object);
        heap->first_ref[object + 1] = heap->ref_count;
    }
    return add_names(heap);
}

/* Prints the CPU time since the last call, and the peak memory so far. Always true. */
static bool lap(const char *stage, uint64_t count) {
    static double last_user;
    static double last_system;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double user = usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6;
    double system = usage.ru_stime.tv_sec + usage.ru_stime.tv_usec / 1e6;
    printf("%-10s %6.2f s user %6.2f s system, peak %5.1f B/object\n", stage, user - last_user,
           system - last_system, usage.ru_maxrss * 1024.0 / count);
    last_user = user;
    last_system = system;
    return true;
}

static bool convert(const struct shape *shape, uint64_t count, const char *path,
                    struct ga_error *error) {
    if (count < 2 || count >= GA_NONE / shape->most_refs)
        return ga_fail(error, "%s takes from 2 to %u objects", shape->name,
                       GA_NONE / shape->most_refs - 1);
    struct ga_heap heap = {0};
    struct ga_analysis analysis = {0};
    bool ok = (build(&heap, shape, count) || ga_fail_memory(error)) && lap("building", count) &&
              ga_analysis_run(&heap, &analysis, error) && lap("analysis", count) &&
              ga_dump_write(path, &heap, &analysis, error) && lap("writing", count);
    struct stat status;
    if (ok && stat(path, &status) == 0)
        printf("%u references; the dump has %.1f B/object\n", heap.ref_count,
               (double)status.st_size / count);
    ga_analysis_free(&analysis);
    ga_heap_free(&heap);
    return ok;
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 4 && i < GA_COUNT_OF(shapes); i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        struct ga_error error;
        uint64_t count = 0;
        if (ga_units_parse_count(argv[2], &count, &error) &&
            convert(&shapes[i], count, argv[3], &error))
            return 0;
        fprintf(stderr, "synthetic: %s\n", error.text);
        return 3;
    }
    fputs("usage: synthetic mixed|list|lru|array OBJECTS DUMP\n", stderr);
    return 2;
}
