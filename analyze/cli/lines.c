#include "cli/lines.h"

#include "input/assembly/allocation_line.h"
#include "input/assembly/application.h"
#include "input/assembly/holder_lines.h"
#include "rules/origin.h"

/* More holders than all the censuses of a list can have, so that the table stays bounded. */
#define MOST_REMEMBERED ((size_t)GA_CENSUS_MOST_NODES * GA_CENSUS_MOST_KEPT)

struct work {
    const struct ga_heap *heap;
    struct ga_line_table *table;
    struct ga_application application;
    bool is_open;
    GA_ARRAY(struct ga_line_query) queries;
    struct ga_map numbers; /* of those, by the hash of a holder */
};

static bool ask(struct work *work, struct ga_line_query query) {
    const char *subject = ga_holder_lines_subject(query.holder);
    if (ga_origin_of_name(&work->heap->origins, subject) != GA_ORIGIN_USER ||
        ga_line_table_find(work->table, query.holder).count > 0)
        return true;
    uint32_t number =
        ga_map_number(&work->numbers, ga_names_hash(query.holder, strlen(query.holder)));
    if (number < work->queries.count && query.link != NULL)
        work->queries.items[number] = query;
    return number < work->queries.count ||
           (number != GA_NONE && ga_array_push(&work->queries, query));
}

static bool ask_of_tree(struct work *work, const ga_chain_tree *tree) {
    for (uint32_t i = 0; i < tree->count; i++) {
        const struct ga_chain_node *node = &tree->items[i];
        struct ga_line_query query = {ga_chain_node_headline(node), node->type, node->repeat_field};
        if (ga_chain_tree_begins_holder(tree, i) && !ask(work, query))
            return false;
    }
    return true;
}

static bool ask_of_findings(struct work *work, const ga_finding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        const ga_name_list *holders = &list->items[i].holders;
        for (size_t j = 0; j < holders->count; j++) {
            if (!ask(work, (struct ga_line_query){.holder = holders->items[j]}))
                return false;
        }
    }
    return true;
}

static bool open_files(struct work *work) {
    if (work->is_open)
        return true;
    work->is_open = true;
    work->table->notes.count = 0;
    return ga_application_open(&work->application, work->table);
}

static bool answer(struct work *work) {
    const struct ga_application *application = &work->application;
    return work->queries.count == 0 || application->wanted.count == 0 ||
           (open_files(work) &&
            ga_holder_lines_find(application->files.items, application->files.count,
                                 work->queries.items, work->queries.count, work->table));
}

static bool locate_origins(struct work *work, ga_finding_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        for (size_t j = 0; j < list->items[i].allocated_at.count; j++) {
            struct ga_alloc_origin *origin = &list->items[i].allocated_at.items[j];
            struct ga_allocation_line found;
            if (origin->place.method == 0)
                continue;
            if (!open_files(work) ||
                !ga_allocation_line_find(work->application.files.items,
                                         work->application.files.count, origin->place, origin->type,
                                         &work->table->names, &found))
                return false;
            origin->file = found.at.file;
            origin->line = found.at.line;
            origin->inlined = found.is_inlined ? found.at.method : NULL;
        }
    }
    return true;
}

static bool finish(struct work *work, bool ok, struct ga_error *error) {
    ga_application_free(&work->application);
    ga_array_free(&work->queries);
    ga_map_free(&work->numbers);
    return ok || ga_fail(error, "out of memory while looking for source lines");
}

bool ga_lines_for_dump(struct ga_heap *heap, struct ga_analysis *analysis,
                       const char *symbols_or_null, struct ga_error *error) {
    struct work work = {.heap = heap, .table = &heap->lines};
    bool ok = ga_application_list(&work.application, heap, symbols_or_null) &&
              ask_of_tree(&work, &analysis->groups.tree) &&
              ask_of_findings(&work, &analysis->conclusions.findings) &&
              ask_of_findings(&work, &analysis->conclusions.retainers) && answer(&work) &&
              locate_origins(&work, &analysis->conclusions.findings) &&
              locate_origins(&work, &analysis->conclusions.retainers);
    if (ok && symbols_or_null != NULL && work.application.wanted.count == 0)
        ok = ga_heap_warn(
            heap,
            "--symbols was not used, as the input names no assembly of yours: only a spool does.");
    for (size_t i = 0; ok && i < heap->lines.notes.count; i++)
        ok = ga_heap_warn(heap, "%s", heap->lines.notes.items[i]);
    return finish(&work, ok, error);
}

bool ga_lines_for_censuses(const struct ga_heap *heap, struct ga_census_list *list,
                           const char *symbols_or_null, struct ga_error *error) {
    struct ga_line_table *table = &list->lines;
    struct work work = {.heap = heap, .table = table};
    bool ok = ga_application_list(&work.application, heap, symbols_or_null);
    if (work.application.wanted.count > table->assemblies || symbols_or_null != NULL ||
        table->first_rows.count > MOST_REMEMBERED) {
        ga_line_table_free(table);
        table->assemblies = work.application.wanted.count;
    }
    for (size_t i = 0; ok && i < list->censuses.count; i++)
        ok = ask_of_tree(&work, &list->censuses.items[i].tree);
    ok = ok && answer(&work);
    for (size_t i = 0; ok && i < table->notes.count; i++) {
        const char *note = ga_names_add(&list->names, table->notes.items[i]);
        ok = note != NULL && ga_array_push(&list->warnings, note);
    }
    return finish(&work, ok, error);
}
