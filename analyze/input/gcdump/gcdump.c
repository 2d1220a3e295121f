#include "input/gcdump/gcdump.h"

#include "base/units.h"
#include "graph/column.h"
#include "input/common/foreign_names.h"
#include "input/common/foreign_roots.h"
#include "input/common/foreign_statics.h"
#include "input/common/foreign_text.h"
#include "input/common/foreign_types.h"
#include "input/gcdump/nodes.h"
#include "input/gcdump/roots.h"

/* dotnet-gcdump stops at this many nodes, and has no setting for it. */
#define TOOL_LIMIT 10000000
/* A sample's multipliers are a little above 1 even when nothing was left out. */
#define LEAST_SAMPLING 1.001F

struct place {
    uint64_t address;
    uint32_t node;
};

struct gaps {
    uint64_t unreadable; /* nodes and references */
    uint64_t undefined;  /* nodes that are pointed at, and that the tool never got to */
    uint64_t unnamed;
};

static int compare_places(const void *left, const void *right) {
    const struct place *a = left;
    const struct place *b = right;
    return a->address != b->address ? GA_ORDER(a->address, b->address) : GA_ORDER(a->node, b->node);
}

/* Nodes may share a record, so only the size of all records bounds the references. */
static uint64_t count_refs(const struct ga_gcdump *dump) {
    uint64_t count = 0;
    for (uint32_t index = 0; index < dump->node_count; index++) {
        struct ga_gcdump_node node;
        ga_gcdump_node(dump, index, &node);
        count += node.child_count;
    }
    return count < dump->records.length ? count : dump->records.length;
}

/* Sets the addresses, and gives each node's object and each object's node. */
static bool order_nodes(const struct ga_gcdump *dump, struct ga_heap *heap, ga_object_id *object_of,
                        uint32_t *node_of) {
    struct place *places = ga_column_new(dump->node_count, sizeof *places);
    if (places == NULL)
        return false;
    for (uint32_t node = 0; node < dump->node_count; node++)
        places[node] = (struct place){ga_gcdump_address(dump, node), node};
    qsort(places, dump->node_count, sizeof *places, compare_places);
    for (ga_object_id object = 0; object < dump->node_count; object++) {
        heap->plain_addresses[object] = places[object].address;
        node_of[object] = places[object].node;
        object_of[places[object].node] = object;
    }
    free(places);
    return true;
}

static void fill(const struct ga_gcdump *dump, const ga_object_id *object_of,
                 const uint32_t *node_of, uint64_t room, struct ga_heap *heap, struct gaps *gaps) {
    bool has_undefined = strcmp(dump->types.items[0].name, "UNDEFINED") == 0;
    for (ga_object_id object = 0; object < dump->node_count; object++) {
        struct ga_gcdump_node node;
        if (!ga_gcdump_node(dump, node_of[object], &node))
            gaps->unreadable++;
        else if (has_undefined && node.type == 0 && heap->plain_addresses[object] != 0)
            gaps->undefined++;
        ga_sizes_set(&heap->size, object, node.size);
        ga_ids_set(&heap->type, object, node.type);
        heap->first_ref[object] = heap->ref_count;
        uint32_t taken = node.child_count < room ? node.child_count : (uint32_t)room;
        room -= taken;
        gaps->unreadable += node.child_count - taken;
        for (; taken > 0; taken--) {
            uint32_t child = ga_gcdump_next_child(dump, &node);
            gaps->unreadable += child == GA_NONE;
            if (child == GA_NONE)
                continue;
            ga_ids_set(&heap->ref_field, heap->ref_count, GA_NONE);
            heap->ref_target[heap->ref_count++] = object_of[child];
        }
    }
    heap->object_count = dump->node_count;
    heap->first_ref[heap->object_count] = heap->ref_count;
    heap->may_overlap = true;
}

static bool read_objects(const struct ga_gcdump *dump, struct ga_heap *heap, ga_object_id *top,
                         struct gaps *gaps, struct ga_error *error) {
    uint64_t refs = count_refs(dump);
    if (!ga_foreign_allocate(dump->file, dump->node_count, refs, heap, error))
        return false;
    ga_object_id *object_of = ga_column_new(dump->node_count, sizeof *object_of);
    uint32_t *node_of = ga_column_new(dump->node_count, sizeof *node_of);
    bool ok = object_of != NULL && node_of != NULL && order_nodes(dump, heap, object_of, node_of);
    if (ok) {
        fill(dump, object_of, node_of, refs, heap, gaps);
        *top = object_of[dump->root];
    }
    free(object_of);
    free(node_of);
    return ok || ga_fail_memory(error);
}

static bool name_types(const struct ga_gcdump *dump, ga_object_id top, struct ga_heap *heap,
                       struct gaps *gaps) {
    bool is_dotnet = strcmp(dump->types.items[ga_heap_type(heap, top)].name, "[JS Roots]") != 0;
    struct ga_foreign_types types = {.heap = heap};
    struct ga_text name = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < dump->types.count; i++) {
        const struct ga_gcdump_type *type = &dump->types.items[i];
        bool is_title = type->name[0] == '[' && !ga_starts_with(type->name, "[]");
        uint64_t module = GA_FOREIGN_AS_IT_IS;
        ga_text_truncate(&name, 0);
        if (type->name[0] == '\0') {
            ga_text_format(&name, "(type %zu)", i);
            gaps->unnamed++;
        } else if (ga_starts_with(type->name, "UNKNOWN 0x")) {
            const char *id = type->name + strlen("UNKNOWN ");
            ga_text_format(&name, "(type %.*s)", (int)strcspn(id, " "), id);
            gaps->unnamed++;
        } else if (is_dotnet && !is_title && i > 0 && strstr(type->name, " (Type ") == NULL) {
            ga_foreign_name_from_gcdump(type->name, &name);
            module = (uintptr_t)type->module;
        } else {
            ga_text_add(&name, type->name);
        }
        ok = !name.failed && ga_foreign_types_add(&types, ga_text_string(&name), module) != GA_NONE;
    }
    ok = ok && ga_foreign_types_name(&types);
    ga_foreign_types_free(&types);
    ga_text_free(&name);
    return ok;
}

/* The tools make one type into several, by the size of its objects. */
static bool merge_sizes(const struct ga_gcdump *dump, struct ga_heap *heap) {
    struct ga_map first = {0};
    ga_type_id *merged = calloc(heap->types.count, sizeof *merged);
    bool ok = merged != NULL;
    for (ga_type_id id = 0; ok && id < heap->types.count; id++) {
        uint64_t name = (uintptr_t)heap->types.items[id].name;
        ga_type_id known = ga_map_get(&first, name);
        bool is_same =
            known != GA_NONE && dump->types.items[known].module == dump->types.items[id].module;
        merged[id] = is_same ? known : id;
        ok = ga_map_put(&first, name, merged[id]);
    }
    for (ga_object_id object = 0; ok && object < heap->object_count; object++)
        ga_ids_set(&heap->type, object, merged[ga_heap_type(heap, object)]);
    free(merged);
    ga_map_free(&first);
    return ok;
}

static bool warn_of_damage(const struct ga_gcdump *dump, const struct gaps *gaps,
                           struct ga_heap *heap) {
    if (dump->problem == NULL && gaps->unreadable == 0)
        return true;
    struct ga_damage damage =
        dump->problem != NULL
            ? ga_foreign_damage(dump->file, dump->problem, dump->problem_offset)
            : ga_foreign_damage(dump->file, "in the graph that starts there",
                                (size_t)(dump->records.bytes - dump->file->bytes));
    if (gaps->unreadable > 0)
        return ga_heap_warn_of_loss(heap,
                                    "the file %s, and %s objects and references cannot be read. "
                                    "Copy or record it again.",
                                    damage.text, ga_units_count(gaps->unreadable).text);
    return ga_heap_warn_of_loss(heap,
                                "the file %s. Its objects are there, but their addresses and "
                                "generations, or word that they are a sample, may be missing. "
                                "Copy or record it again.",
                                damage.text);
}

#define UNDEFINED_OBJECTS                                                                          \
    "%s objects are pointed at, but are not in the file: they show as UNDEFINED, with no size."

static bool warn_of_limits(const struct ga_gcdump *dump, const struct gaps *gaps,
                           struct ga_heap *heap) {
    if (dump->count_multiplier >= LEAST_SAMPLING &&
        !ga_heap_warn_of_loss(heap,
                              "this is a sample. The real heap had %.3g times the objects and %.3g "
                              "times the bytes, and no figure here is scaled up. To keep every "
                              "object, raise PerfView's /MaxDumpCountK.",
                              dump->count_multiplier, dump->size_multiplier))
        return false;
    if (dump->logged_limit)
        return ga_heap_warn_of_loss(heap, "PerfView stopped at its limit on objects, and the rest "
                                          "of the heap is cut off. Raise its /MaxNodeCountK.");
    /* It looks after each object, whose references may take it past the limit. */
    if (dump->node_count >= TOOL_LIMIT && dump->ranges.count == 0)
        return ga_heap_warn_of_loss(heap,
                                    "dotnet-gcdump stopped at its limit of %s objects, and the "
                                    "rest of the heap is cut off. `genaware snapshot` has no such "
                                    "limit, nor has a heap recorded with `dotnet-trace collect "
                                    "--buffersize MB`.",
                                    ga_units_count(TOOL_LIMIT).text);
    if (gaps->undefined == 0)
        return true;
    /* Even a whole file has a few, such as the COM objects that wrappers point at. */
    struct ga_figure count = ga_units_count(gaps->undefined);
    if (gaps->undefined <= dump->node_count / 100)
        return ga_heap_warn(heap, UNDEFINED_OBJECTS, count.text);
    return ga_heap_warn_of_loss(heap,
                                UNDEFINED_OBJECTS
                                " The tool may have lost events; record the heap with "
                                "`dotnet-trace collect --buffersize MB`.",
                                count.text);
}

static bool describe(const struct ga_gcdump *dump, struct ga_heap *heap) {
    heap->capture = ga_foreign_unknown_capture();
    heap->capture.pid = dump->pid;
    heap->capture.unix_time_ms = dump->unix_time_ms;
    return dump->process == NULL ||
           (heap->capture.command = ga_names_add(&heap->names, dump->process)) != NULL;
}

bool ga_gcdump_read(const struct ga_input_file *file, struct ga_heap *heap,
                    struct ga_error *error) {
    struct ga_gcdump dump = {0};
    struct gaps gaps = {0};
    ga_object_id top = 0;
    bool ok = ga_gcdump_parse(file, &dump, error) && read_objects(&dump, heap, &top, &gaps, error);
    if (ok) {
        bool has_generations = ga_foreign_set_ages(heap, &dump.ranges);
        ok = describe(&dump, heap) && name_types(&dump, top, heap, &gaps) &&
             ga_gcdump_roots(&dump, top, heap) && merge_sizes(&dump, heap) &&
             ga_foreign_settle_statics(heap) && ga_foreign_root_the_rest(heap) &&
             warn_of_damage(&dump, &gaps, heap) && warn_of_limits(&dump, &gaps, heap) &&
             (gaps.unnamed == 0 ||
              ga_heap_warn(heap, "The file has no name for %s types, which show as numbers.",
                           ga_units_count(gaps.unnamed).text)) &&
             ga_foreign_warn_of_format(heap, ".gcdump", has_generations);
        ok = ok || ga_fail_memory(error);
    }
    ga_gcdump_free(&dump);
    return ok;
}
