#include "support/analyzed.h"

#include <inttypes.h>
#include <stdio.h>

#define PATH_OBJECT_SIZE 32

int ga_analyzed_setup(void **state) {
    *state = calloc(1, sizeof(struct ga_analyzed));
    return *state == NULL;
}

int ga_analyzed_teardown(void **state) {
    ga_analyzed_free(*state);
    free(*state);
    return 0;
}

void ga_analyzed_free(struct ga_analyzed *test) {
    ga_analysis_free(&test->analysis);
    ga_build_free(&test->builder);
    ga_text_free(&test->text);
    *test = (struct ga_analyzed){0};
}

const struct ga_finding *ga_analyzed_run(struct ga_analyzed *test) {
    struct ga_error error;
    assert_ok(ga_analysis_run(test->builder.heap.first_ref != NULL
                                  ? &test->builder.heap
                                  : ga_build_finish(&test->builder),
                              &test->analysis, &error),
              error);
    return test->analysis.conclusions.findings.items;
}

ga_object_id ga_analyzed_path(struct ga_analyzed *test, ga_object_id from, const char *path) {
    struct ga_builder *builder = &test->builder;
    char field[256] = "";
    char word[256];
    bool at_field = from != GA_NONE;
    for (const char *rest = path; rest != NULL; at_field = !at_field) {
        const char *end = strstr(rest, " | ");
        snprintf(at_field ? field : word, sizeof word, "%.*s",
                 (int)(end ? (size_t)(end - rest) : strlen(rest)), rest);
        rest = end ? end + strlen(" | ") : NULL;
        if (at_field)
            continue;
        ga_object_id object = word[0] == '*' ? ga_build_young(builder, word + 1, PATH_OBJECT_SIZE)
                                             : ga_build_old(builder, word, PATH_OBJECT_SIZE);
        if (from != GA_NONE)
            ga_build_ref(builder, from, field, object);
        from = object;
    }
    return from;
}

ga_object_id ga_analyzed_rooted(struct ga_analyzed *test, const char *type) {
    ga_object_id object = ga_build_old(&test->builder, type, PATH_OBJECT_SIZE);
    ga_build_static(&test->builder, "Shop.App", "Root", object);
    return object;
}

void ga_analyzed_leak_list(struct ga_analyzed *test) {
    struct ga_builder *b = &test->builder;
    ga_object_id node = ga_build_young(b, "Shop.Node", 32);
    for (int i = 0; i < 1000; i++) {
        ga_object_id head = ga_build_young(b, "Shop.Node", 32);
        ga_build_ref(b, head, "prev", node);
        ga_build_ref(b, head, "weight", ga_build_young(b, "System.Byte[]", 1024));
        node = head;
    }
    ga_object_id owner = ga_build_old(b, "Shop.Owner", 24);
    ga_build_ref(b, owner, "leak", node);
    ga_build_root(b, GA_ROOT_STACK, "Shop.App.Main", owner);
}

const char *ga_analyzed_list(struct ga_analyzed *test, const ga_finding_list *findings) {
    ga_text_truncate(&test->text, 0);
    for (size_t i = 0; i < findings->count; i++) {
        const struct ga_finding *finding = &findings->items[i];
        ga_text_add(&test->text, ga_finding_kind_name(finding->kind));
        for (size_t j = 0; j < finding->holders.count; j++)
            ga_text_format(&test->text, j ? " + %s" : " %s", finding->holders.items[j]);
        ga_text_format(&test->text, ": %" PRIu64 " in %" PRIu64 "\n", finding->bytes,
                       finding->objects);
    }
    return ga_text_string(&test->text);
}

const char *ga_analyzed_chain(struct ga_analyzed *test, const struct ga_finding *finding) {
    struct ga_text *text = &test->text;
    require(finding != NULL);
    ga_text_truncate(text, 0);
    for (size_t i = 0; i < finding->chain.count; i++) {
        const struct ga_step *step = &finding->chain.items[i];
        ga_text_add(text, step->type);
        if (step->field != NULL)
            ga_text_format(text, " .%s", step->field);
        if (step->repeat != 1)
            ga_text_format(text, " x%u", step->repeat);
        if (step->folded_field != NULL)
            ga_text_format(text, " as %s", step->folded_field);
        if (step->method != NULL)
            ga_text_format(text, " calls %s", step->method);
        ga_text_format(text, "%s%s%s\n", step->flags & GA_STEP_HOLDER ? " HOLDER" : "",
                       step->flags & GA_STEP_CROSSES ? " CROSSES" : "",
                       step->flags & GA_STEP_INTERNAL ? " INTERNAL" : "");
    }
    return ga_text_string(text);
}
