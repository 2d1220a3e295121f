#include "support/dump_fixture.h"

void ga_dump_fixture_prepare(struct ga_dump_fixture *fixture) {
    const struct ga_heap *heap = &fixture->builder.heap;
    struct ga_analysis *analysis = &fixture->analysis;
    struct ga_error error;
    assert_ok(ga_analysis_run_on_graph(heap, analysis, &error), error);
    require(ga_ids_new(&analysis->finding_of, heap->object_count, 0));
    require(ga_ids_new(&analysis->groups.of_object, heap->object_count, 0));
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
