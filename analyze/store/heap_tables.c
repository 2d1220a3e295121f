#include "store/heap_tables.h"

#include "rules/origin.h"

#include <stdio.h>
#include <time.h>

static const char *type_name(const struct ga_heap *heap, ga_type_id type) {
    return type == GA_NONE ? NULL : heap->types.items[type].name;
}

static void insert_names(struct ga_inserter *inserter, const struct ga_heap *heap) {
    for (ga_type_id id = 0; id < heap->types.count; id++) {
        const struct ga_type *type = &heap->types.items[id];
        ga_insert(inserter, "types", ga_value_id(id), ga_value_text(type->name),
                  ga_value_id(type->base), ga_value_text(type->method),
                  ga_value_text(type->assembly.name),
                  ga_value_text(ga_origin_name(ga_origin_of_type(heap, id))));
    }
    for (size_t i = 0; i < heap->declarations.count; i++) {
        const struct ga_declaration *declaration = &heap->declarations.items[i];
        ga_insert(inserter, "declarations", ga_value_text(declaration->name),
                  ga_value_text(declaration->file), ga_value_number(declaration->line));
    }
}

void ga_heap_tables_insert_details(struct ga_inserter *inserter, const struct ga_heap *heap,
                                   const struct ga_paths *paths,
                                   const struct ga_large_tables *large) {
    for (ga_field_id id = 0; id < heap->fields.count; id++) {
        const struct ga_field *field = &heap->fields.items[id];
        ga_insert(inserter, "fields", ga_value_id(id), ga_value_id(field->owner),
                  ga_value_text(field->name), ga_value_flag(field->flags & GA_FIELD_STATIC));
    }
    for (uint32_t id = 0; id < large->methods.count; id++)
        ga_insert(inserter, "methods", ga_value_id(id), ga_value_text(large->methods.items[id]));
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (ga_paths_root_counts(heap, paths, id))
            ga_insert(inserter, "roots", ga_value_id(id),
                      ga_value_text(ga_root_kind_name(root->kind)), ga_value_text(root->name),
                      ga_value_id(root->object), ga_value_flag(root->inferred));
    }
}

static void insert_collections(struct ga_inserter *inserter, const struct ga_heap *heap) {
    for (size_t i = 0; i < heap->collections.count; i++) {
        const struct ga_collection *gc = &heap->collections.items[i];
        const char *reason =
            gc->reason == GA_UNKNOWN ? NULL : ga_collection_reason_name(gc->reason);
        bool captured = gc->trigger != GA_TRIGGER_NONE && gc->trigger < GA_TRIGGER_KIND_COUNT;
        const char *trigger =
            captured ? ga_trigger_kind_name((enum ga_trigger_kind)gc->trigger) : NULL;
        ga_insert(inserter, "collections", ga_value_number(gc->number),
                  ga_value_milliseconds(gc->time_us), ga_value_number(gc->gen),
                  ga_value_text(reason), ga_value_number(gc->background),
                  ga_value_number(gc->pause_us), ga_value_number(gc->promoted_bytes),
                  ga_value_number(gc->kept_bytes), ga_value_number(gc->heap_bytes),
                  ga_value_number(gc->gen_bytes[0]), ga_value_number(gc->gen_bytes[1]),
                  ga_value_number(gc->gen_bytes[2]), ga_value_number(gc->large_bytes),
                  ga_value_number(gc->pinned_bytes), ga_value_number(gc->rss_bytes),
                  ga_value_number(gc->assemblies), ga_value_text(trigger),
                  ga_value_number(gc->gc_cpu_us));
    }
}

/* ISO 8601 in UTC, or NULL for a time that is unknown or has no such form. */
static const char *format_time(uint64_t unix_time_ms, char *text, size_t capacity) {
    static const uint64_t year_10000_ms = 253402300800000;
    time_t seconds = (time_t)(unix_time_ms / 1000);
    struct tm parts;
    if (unix_time_ms == 0 || unix_time_ms >= year_10000_ms || gmtime_r(&seconds, &parts) == NULL)
        return NULL;
    size_t length = strftime(text, capacity, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(text + length, capacity - length, ".%03uZ", (unsigned)(unix_time_ms % 1000));
    return text;
}

static void insert_capture(struct ga_inserter *inserter, const struct ga_heap *heap,
                           const struct ga_type_sums *sums) {
    const struct ga_capture_info *capture = &heap->capture;
    uint64_t bytes = 0;
    uint64_t live_bytes = 0;
    for (size_t i = 0; i < sums->rows.count; i++) {
        bytes += sums->rows.items[i].bytes;
        live_bytes += sums->rows.items[i].live_bytes;
    }
    char buffer[32];
    const char *time_text = format_time(capture->unix_time_ms, buffer, sizeof buffer);
    ga_insert(inserter, "capture", ga_value_number(capture->pid), ga_value_text(capture->runtime),
              ga_value_number(capture->collection), ga_value_number(capture->gen),
              ga_value_number(heap->object_count), ga_value_number(bytes),
              ga_value_number(capture->promoted_bytes), ga_value_milliseconds(capture->pause_us),
              ga_value_milliseconds(capture->capture_us), ga_value_number(live_bytes),
              ga_value_number(heap->ref_count), ga_value_text(capture->gc_mode),
              ga_value_text(capture->command), ga_value_text(time_text),
              ga_value_text(ga_trigger_kind_name(capture->trigger)),
              ga_value_text(capture->trigger_text));
    for (size_t i = 0; i < heap->accounts.count; i++) {
        const struct ga_account *account = &heap->accounts.items[i];
        ga_insert(inserter, "accounts", ga_value_text(ga_account_kind_name(account->kind)),
                  ga_value_text(ga_account_item_name(account->kind, account->item)),
                  ga_value_text(account->name), ga_value_number(account->count),
                  ga_value_number(account->value));
    }
    for (size_t i = 0; i < heap->warnings.count; i++)
        ga_insert(inserter, "warnings", ga_value_text(heap->warnings.items[i].text),
                  ga_value_text(ga_warning_kind_name(heap->warnings.items[i].kind)));
}

static void insert_type_stats(struct ga_inserter *inserter, const struct ga_heap *heap,
                              const struct ga_type_sums *sums) {
    for (size_t i = 0; i < sums->rows.count; i++) {
        const struct ga_type_sum *sum = &sums->rows.items[i];
        ga_insert(inserter, "type_stats", ga_value_text(type_name(heap, sum->type)),
                  ga_value_gen(sum->gen), ga_value_number(sum->space),
                  ga_value_number(sum->objects), ga_value_number(sum->bytes),
                  ga_value_number(sum->retained), ga_value_number(sum->live_objects),
                  ga_value_number(sum->live_bytes), ga_value_id(sum->type));
    }
}

static void insert_crossings(struct ga_inserter *inserter, const struct ga_heap *heap,
                             const struct ga_crossings *crossings) {
    static const struct ga_field unknown = {.owner = GA_NONE};
    for (size_t i = 0; i < crossings->rows.count; i++) {
        const struct ga_crossing *row = &crossings->rows.items[i];
        const struct ga_field *field =
            row->field == GA_NONE ? &unknown : &heap->fields.items[row->field];
        ga_insert(inserter, "cross_gen_fields", ga_value_text(type_name(heap, row->source_type)),
                  ga_value_text(type_name(heap, field->owner)), ga_value_text(field->name),
                  ga_value_text(type_name(heap, row->target_type)), ga_value_gen(row->source_gen),
                  ga_value_gen(row->target_gen), ga_value_number(row->refs),
                  ga_value_number(row->objects), ga_value_number(row->bytes));
    }
}

static void insert_dominator_groups(struct ga_inserter *inserter,
                                    const struct ga_analysis *analysis) {
    for (uint32_t id = 0; id < analysis->dominator_groups.count; id++) {
        const struct ga_dominator_group *group = &analysis->dominator_groups.items[id];
        ga_insert(inserter, "dominator_groups", ga_value_id(id), ga_value_id(group->parent),
                  ga_value_id(group->type), ga_value_number(group->objects),
                  ga_value_number(group->bytes), ga_value_number(group->retained),
                  ga_value_id(group->largest), ga_value_text(group->holder));
    }
}

void ga_heap_tables_insert(struct ga_inserter *inserter, const struct ga_heap *heap,
                           const struct ga_analysis *analysis) {
    insert_capture(inserter, heap, &analysis->type_sums);
    insert_type_stats(inserter, heap, &analysis->type_sums);
    insert_dominator_groups(inserter, analysis);
    insert_names(inserter, heap);
    insert_collections(inserter, heap);
    insert_crossings(inserter, heap, &analysis->crossings);
}
