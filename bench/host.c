/* host COUNT: reports so many collections that promote little, and prints what each cost. */
#include <genaware.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void walk_nothing(struct genaware_walk *walk, void *context) {
    (void)walk;
    (void)context;
}

static void walk_no_references(struct genaware_walk *walk, void *context, const void *object) {
    (void)object;
    walk_nothing(walk, context);
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    if (count <= 0) {
        fputs("usage: host COUNT\n", stderr);
        return 2;
    }
    struct genaware *heap = genaware_start(&(struct genaware_host){
        .struct_size = sizeof(struct genaware_host),
        .walk_objects = walk_nothing,
        .walk_references = walk_no_references,
        .walk_roots = walk_nothing,
    });
    struct genaware_collection collection = {
        .struct_size = sizeof collection, .pause_ns = 50000, .gen_bytes = {0, 0, 1000000}};
    double start = seconds(CLOCK_MONOTONIC);
    double cpu_start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    for (long i = 0; i < count; i++) {
        collection.promoted_bytes = 1000 + (uint64_t)i % 500;
        genaware_collected(heap, &collection);
    }
    printf("watched=%d each_seconds=%g each_cpu_seconds=%g\n", heap != NULL,
           (seconds(CLOCK_MONOTONIC) - start) / (double)count,
           (seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / (double)count);
    return 0;
}
