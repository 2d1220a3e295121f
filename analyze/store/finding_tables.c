#include "store/finding_tables.h"

#include "format/escape.h"

/* Findings and retainers have one shape. */
struct table_names {
    const char *main;
    const char *types;
    const char *methods;
    const char *chains;
};

static void insert_chain(struct ga_inserter *inserter, const char *table, uint32_t id,
                         const ga_chain *chain) {
    for (size_t i = 0; i < chain->count; i++) {
        const struct ga_step *step = &chain->items[i];
        ga_insert(inserter, table, ga_value_id(id), ga_value_number(i), ga_value_text(step->type),
                  ga_value_text(step->field), ga_value_gen(step->gen_before),
                  ga_value_gen(step->gen), ga_value_number(step->repeat),
                  ga_value_text(step->folded_field), ga_value_text(step->method),
                  ga_value_flag(step->flags & GA_STEP_ROOT),
                  ga_value_flag(step->flags & GA_STEP_CROSSES),
                  ga_value_flag(step->flags & GA_STEP_HOLDER),
                  ga_value_flag(step->flags & GA_STEP_INTERNAL));
    }
}

/* A list in one column is a JSON array. */
static struct ga_text encode_names(struct ga_inserter *inserter, const ga_name_list *list) {
    struct ga_text json = {0};
    ga_text_add(&json, "[");
    for (size_t i = 0; i < list->count; i++) {
        ga_text_add(&json, i > 0 ? "," : "");
        ga_escape_json(&json, list->items[i], strlen(list->items[i]));
    }
    ga_text_add(&json, "]");
    if (json.failed)
        ga_inserter_fail_memory(inserter);
    return json;
}

static void insert_finding(struct ga_inserter *inserter, const struct table_names *tables,
                           uint32_t id, const struct ga_finding *finding) {
    struct ga_text holders = encode_names(inserter, &finding->holders);
    ga_insert(
        inserter, tables->main, ga_value_id(id), ga_value_text(ga_finding_kind_name(finding->kind)),
        ga_value_text(finding->fingerprint), ga_value_text(ga_text_string(&holders)),
        ga_value_number(finding->objects), ga_value_number(finding->bytes),
        ga_value_number(finding->edges), ga_value_text(finding->pattern),
        ga_value_text(finding->advice), ga_value_text(ga_holder_kind_name(finding->holder_kind)));
    ga_text_free(&holders);
    for (size_t i = 0; i < finding->types.count; i++) {
        const struct ga_type_share *share = &finding->types.items[i];
        ga_insert(inserter, tables->types, ga_value_id(id), ga_value_text(share->type),
                  ga_value_number(share->objects), ga_value_number(share->bytes));
    }
    for (size_t i = 0; i < finding->methods.count; i++) {
        const struct ga_method_share *share = &finding->methods.items[i];
        ga_insert(inserter, tables->methods, ga_value_id(id), ga_value_text(share->method),
                  ga_value_number(share->count));
    }
    insert_chain(inserter, tables->chains, id, &finding->chain);
}

static void insert_origins(struct ga_inserter *inserter, const ga_finding_list *list,
                           bool are_retainers) {
    for (uint32_t id = 0; id < list->count; id++) {
        for (size_t i = 0; i < list->items[id].allocated_at.count; i++) {
            const struct ga_alloc_origin *origin = &list->items[id].allocated_at.items[i];
            struct ga_text frames = encode_names(inserter, &origin->frames);
            struct ga_stored_value share = {SQLITE_FLOAT, .real = origin->share};
            ga_insert(inserter, "allocated_at", ga_value_id(are_retainers ? GA_NONE : id),
                      ga_value_id(are_retainers ? id : GA_NONE), ga_value_text(origin->method),
                      ga_value_text(ga_text_string(&frames)), share, ga_value_number(origin->bytes),
                      ga_value_number(origin->samples), ga_value_number(origin->older_samples),
                      ga_value_text(origin->file),
                      ga_value_number(origin->file ? origin->line : GA_UNKNOWN),
                      ga_value_text(origin->inlined));
            ga_text_free(&frames);
        }
    }
}

static void insert_groups(struct ga_inserter *inserter, const struct ga_groups *groups) {
    for (uint32_t id = 0; id < groups->tree.count; id++) {
        const struct ga_chain_node *group = &groups->tree.items[id];
        const struct ga_group_example *example = &groups->examples.items[id];
        ga_insert(inserter, "chain_groups", ga_value_id(id), ga_value_id(group->parent),
                  ga_value_id(example->type),
                  ga_value_text(group->parent == GA_NONE ? group->type : NULL),
                  ga_value_text(group->field), ga_value_text(group->folded_field),
                  ga_value_text(group->holder), ga_value_flag(group->flags & GA_NODE_INTERNAL),
                  ga_value_text(group->repeat_field), ga_value_number(group->repeat),
                  ga_value_number(group->objects), ga_value_number(group->bytes),
                  ga_value_id(group->objects ? example->object : GA_NONE),
                  ga_value_text(group->method), ga_value_text(group->headline),
                  ga_value_text(group->pattern), ga_value_text(group->advice),
                  ga_value_number(group->flags), ga_value_number(group->owners),
                  ga_value_number(group->spare_bytes), ga_value_number(group->promoted_bytes));
    }
}

void ga_finding_tables_insert(struct ga_inserter *inserter, const struct ga_analysis *analysis) {
    static const struct table_names findings = {"findings", "finding_types", "finding_methods",
                                                "retention_chains"};
    static const struct table_names retainers = {"retainers", "retainer_types", "retainer_methods",
                                                 "retainer_chains"};
    const struct ga_conclusions *conclusions = &analysis->conclusions;
    for (uint32_t id = 0; id < conclusions->findings.count; id++)
        insert_finding(inserter, &findings, id, &conclusions->findings.items[id]);
    for (uint32_t id = 0; id < conclusions->retainers.count; id++)
        insert_finding(inserter, &retainers, id, &conclusions->retainers.items[id]);
    for (size_t i = 0; i < conclusions->scanned_arrays.count; i++) {
        const struct ga_scanned_array *row = &conclusions->scanned_arrays.items[i];
        ga_insert(inserter, "scanned_arrays", ga_value_text(row->holder), ga_value_text(row->type),
                  ga_value_number(row->arrays), ga_value_number(row->slots),
                  ga_value_number(row->young_refs));
    }
    insert_origins(inserter, &conclusions->findings, false);
    insert_origins(inserter, &conclusions->retainers, true);
    insert_groups(inserter, &analysis->groups);
}
