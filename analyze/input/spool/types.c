#include "input/spool/types.h"

#include "base/unicode.h"
#include "base/units.h"
#include "input/common/csharp.h"
#include "rules/assemblies.h"
#include "rules/origin.h"

/* Type arguments deeper than this, and the end of a longer name, read as an ellipsis. */
#define NESTING_MAX 64
#define NAME_MAX_BYTES 2048
#define ELLIPSIS "..."

struct namer {
    const struct ga_spool_records *records;
    struct ga_heap *heap;
    struct ga_text text;
    struct ga_text method;
    bool is_last_round;
    uint64_t cut_short;
};

/* NULL if it is not made yet. */
static const char *name_of(const struct namer *namer, ga_type_id type) {
    const char *name = type == GA_NONE ? "(unknown)" : namer->heap->types.items[type].name;
    return name == NULL && namer->is_last_round ? ELLIPSIS : name;
}

static bool write_array_name(struct namer *namer, const struct ga_spool_type *facts) {
    const char *element = name_of(namer, facts->element);
    if (element == NULL)
        return false;
    ga_text_format(&namer->text, "%s[", element);
    for (uint32_t dimension = 1; dimension < facts->rank; dimension++)
        ga_text_add(&namer->text, ",");
    ga_text_add(&namer->text, "]");
    return true;
}

static bool write_class_name(struct namer *namer, const struct ga_type_record *record,
                             struct ga_type *type) {
    const char *arguments[GA_SPOOL_TYPE_ARGUMENTS_MAX];
    for (uint32_t i = 0; i < record->facts.argument_count; i++) {
        ga_type_id id = namer->records->arguments.items[record->first_argument + i];
        arguments[i] = name_of(namer, id);
        if (arguments[i] == NULL)
            return false;
        if (namer->heap->types.items[id].flags & GA_TYPE_STATE_MACHINE)
            type->method = namer->heap->types.items[id].method;
    }
    struct ga_csharp_type source = {record->facts.name, record->facts.sample_method, arguments,
                                    record->facts.argument_count};
    type->flags |= ga_csharp_type_name(&source, &namer->text, &namer->method);
    return true;
}

/* False if it has to wait for the name of another type. */
static bool write_name(struct namer *namer, ga_type_id id) {
    const struct ga_type_record *record = &namer->records->types.items[id];
    const char *name = record->facts.name;
    ga_text_truncate(&namer->text, 0);
    ga_text_truncate(&namer->method, 0);
    if (name == NULL)
        ga_text_format(&namer->text, "(type %u)", id + 1);
    else if (record->facts.rank > 0 && *name == '\0')
        return write_array_name(namer, &record->facts);
    else if (namer->records->syntax == GA_SPOOL_SYNTAX_CLR)
        return write_class_name(namer, record, &namer->heap->types.items[id]);
    else
        ga_text_add(&namer->text, name);
    return true;
}

static void shorten(struct ga_text *text) {
    if (text->bytes.count <= NAME_MAX_BYTES)
        return;
    ga_text_truncate(text, ga_unicode_character_start(text->bytes.items, NAME_MAX_BYTES));
    ga_text_add(text, ELLIPSIS);
}

static bool store_name(struct namer *namer, struct ga_type *type) {
    namer->cut_short += namer->is_last_round || namer->text.bytes.count > NAME_MAX_BYTES;
    shorten(&namer->text);
    type->name = ga_names_add(&namer->heap->names, ga_text_string(&namer->text));
    if (namer->method.bytes.count > 0 &&
        (type->method = ga_names_add(&namer->heap->names, ga_text_string(&namer->method))) == NULL)
        return false;
    return type->name != NULL && !namer->text.failed && !namer->method.failed;
}

/* Arguments are mostly numbered after the types that have them, so going backwards needs few
 * rounds. */
static bool name_all(struct namer *namer) {
    struct ga_type *types = namer->heap->types.items;
    bool waiting = true;
    for (unsigned round = 0; waiting; round++) {
        namer->is_last_round = round == NESTING_MAX;
        waiting = false;
        for (ga_type_id id = (ga_type_id)namer->heap->types.count; id-- > 0;) {
            if (types[id].name != NULL)
                continue;
            if (!write_name(namer, id))
                waiting = true;
            else if (!store_name(namer, &types[id]))
                return false;
        }
    }
    return true;
}

/* No runtime makes a class its own base, or an array its own element, but a damaged file may. */
static bool cut_cycles(struct ga_heap *heap, size_t link_offset) {
    struct ga_type *types = heap->types.items;
    uint32_t *visitor = calloc(heap->types.count + 1, sizeof *visitor);
    for (ga_type_id start = 0; visitor != NULL && start < heap->types.count; start++) {
        for (ga_type_id id = start; id != GA_NONE && visitor[id] == 0;) {
            ga_type_id *link = (ga_type_id *)((char *)&types[id] + link_offset);
            visitor[id] = start + 1;
            if (*link != GA_NONE && visitor[*link] == start + 1)
                *link = GA_NONE;
            id = *link;
        }
    }
    bool ok = visitor != NULL;
    free(visitor);
    return ok;
}

static struct ga_type unnamed_type(const struct ga_spool_type *facts) {
    struct ga_type type = {.base = facts->base,
                           .element = facts->element,
                           .element_size = facts->element_size,
                           .element_refs = facts->element_refs,
                           .header_size = facts->header_size};
    type.flags |= facts->rank > 0 ? GA_TYPE_ARRAY : 0;
    type.flags |= facts->flags & GA_SPOOL_TYPE_DELEGATE ? GA_TYPE_DELEGATE : 0;
    type.flags |= facts->flags & GA_SPOOL_TYPE_CONTAINER ? GA_TYPE_CONTAINER : 0;
    return type;
}

static bool judge_assemblies(const struct ga_spool_records *records, struct ga_heap *heap) {
    struct ga_assemblies assemblies = {0};
    struct ga_error error;
    bool ok = records->deps == NULL ||
              ga_assemblies_read_deps(&assemblies, (const char *)records->deps,
                                      records->deps_length, &error) ||
              ga_heap_warn(heap,
                           "Packages count as your code, as the application's deps.json cannot be "
                           "read: %s. Set --mine.",
                           error.text);
    for (size_t i = 0; ok && i < records->types.count; i++) {
        uint32_t number = records->types.items[i].assembly;
        const char *path = number > 0 ? records->assemblies.items[number - 1] : "";
        if (*path != '\0') {
            heap->types.items[i].assembly = ga_assemblies_judge(&assemblies, path, &heap->names);
            ok = heap->types.items[i].assembly.name != NULL;
        }
    }
    for (size_t i = 0; ok && i < heap->loaded.count; i++) {
        struct ga_loaded_assembly *loaded = &heap->loaded.items[i];
        loaded->assembly = ga_assemblies_judge(&assemblies, loaded->path, &heap->names);
        ok = loaded->assembly.name != NULL;
    }
    ga_assemblies_free(&assemblies);
    return ok;
}

bool ga_spool_types_make(const struct ga_spool_records *records, struct ga_heap *heap) {
    uint64_t unnamed = 0;
    for (size_t i = 0; i < records->types.count; i++) {
        const struct ga_type_record *record = &records->types.items[i];
        unnamed += record->facts.name == NULL && record->object_count > 0;
        if (!ga_array_push(&heap->types, unnamed_type(&record->facts)))
            return false;
    }
    struct namer namer = {.records = records, .heap = heap};
    bool ok = cut_cycles(heap, offsetof(struct ga_type, base)) &&
              cut_cycles(heap, offsetof(struct ga_type, element)) && name_all(&namer) &&
              judge_assemblies(records, heap) && ga_origin_decide(heap);
    ga_text_free(&namer.text);
    ga_text_free(&namer.method);
    if (ok && namer.cut_short > 0)
        ok = ga_heap_warn(heap, "Type names that were cut short, and have \"" ELLIPSIS "\": %s.",
                          ga_units_count(namer.cut_short).text);
    if (ok && !records->named && unnamed > 0)
        return ga_heap_warn(heap, "Nothing has a name, because the process ended before the names "
                                  "were read. Raise GENAWARE_EXIT_WAIT.");
    return ok &&
           (unnamed == 0 ||
            ga_heap_warn(heap, "The runtime gave no name for %s types, which show as numbers.",
                         ga_units_count(unnamed).text));
}
