#include "support/dump_fixture.h"

static uint32_t *column_of_none(uint32_t count) {
    size_t bytes = ((size_t)count + 1) * sizeof(uint32_t);
    uint32_t *column = malloc(bytes);
    require(column != NULL);
    return memset(column, 0xFF, bytes);
}

void ga_dump_fixture_prepare(struct ga_dump_fixture *fixture) {
    const struct ga_heap *heap = &fixture->builder.heap;
    struct ga_analysis *analysis = &fixture->analysis;
    struct ga_error error;
    assert_ok(ga_paths_compute(heap, &analysis->paths, &error), error);
    assert_ok(ga_dominators_compute(heap, &analysis->paths, &analysis->dominators, &error), error);
    analysis->finding_of = column_of_none(heap->object_count);
    analysis->groups.of_object = column_of_none(heap->object_count);
    fixture->scratch = ga_scratch_create();
}

bool ga_dump_fixture_write(const struct ga_dump_fixture *fixture, struct ga_error *error) {
    return ga_dump_write(fixture->scratch.path, &fixture->builder.heap, &fixture->analysis, error);
}

void ga_dump_fixture_free(struct ga_dump_fixture *fixture) {
    ga_scratch_remove(&fixture->scratch);
    ga_analysis_free(&fixture->analysis);
    ga_build_free(&fixture->builder);
}
