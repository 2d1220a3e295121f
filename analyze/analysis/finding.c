#include "analysis/finding.h"

#include <inttypes.h>

#include "base/text.h"
#include "rules/expected_growth.h"

const char *ga_finding_kind_name(enum ga_finding_kind kind) {
    static const char *const names[] = {"held", "stack", "finalizer", "dead-holder"};
    return names[kind];
}

const char *ga_holder_kind_name(enum ga_holder_kind kind) {
    static const char *const names[] = {"root",   "field",     "type", "stack",
                                        "handle", "finalizer", "joint"};
    return names[kind];
}

/* Recipe 1: the hash of the kind and the holders, each followed by a line feed. Whatever changes
 * the result for the same leak needs a new version. */
const char *ga_finding_fingerprint(struct ga_names *names, enum ga_finding_kind kind,
                                   const char *const *holders, size_t count) {
    struct ga_text text = {0};
    ga_text_format(&text, "%s\n", ga_finding_kind_name(kind));
    for (size_t i = 0; i < count; i++)
        ga_text_format(&text, "%s\n", holders[i]);
    uint64_t hash = ga_names_hash(ga_text_string(&text), text.bytes.count);
    const char *fingerprint = text.failed ? NULL : ga_names_format(names, "v1-%016" PRIx64, hash);
    ga_text_free(&text);
    return fingerprint;
}

const char *ga_finding_callback(const struct ga_finding *finding) {
    for (size_t i = 0; i < finding->chain.count; i++) {
        if (finding->chain.items[i].flags & GA_STEP_HOLDER)
            return finding->chain.items[i].method;
    }
    return NULL;
}

bool ga_finding_is_tracing(const struct ga_finding *finding) {
    return finding->holders.count == 1 &&
           ga_expected_growth_of(finding->holders.items[0]) == GA_EXPECTED_TRACING;
}

bool ga_finding_is_normal(const struct ga_finding *finding) {
    return finding->kind == GA_FINDING_STACK || ga_finding_is_tracing(finding);
}

static void free_finding(struct ga_finding *finding) {
    ga_array_free(&finding->holders);
    ga_array_free(&finding->declarations);
    ga_array_free(&finding->lines);
    ga_array_free(&finding->types);
    ga_array_free(&finding->methods);
    for (size_t i = 0; i < finding->allocated_at.count; i++)
        ga_array_free(&finding->allocated_at.items[i].frames);
    ga_array_free(&finding->allocated_at);
    ga_array_free(&finding->chain);
    *finding = (struct ga_finding){0};
}

static void free_list(ga_finding_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free_finding(&list->items[i]);
    ga_array_free(list);
}

void ga_conclusions_free(struct ga_conclusions *conclusions) {
    free_list(&conclusions->findings);
    free_list(&conclusions->retainers);
    ga_array_free(&conclusions->scanned_arrays);
    ga_line_table_free(&conclusions->lines);
    ga_names_free(&conclusions->names);
}
