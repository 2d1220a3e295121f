#include "input/spool/links.h"

#include "base/units.h"
#include "graph/column.h"
#include "input/common/addresses.h"
#include "input/dwarf/names.h"
#include "input/spool/charges.h"
#include "input/spool/members.h"
#include "input/spool/samples.h"

struct linker {
    struct ga_spool_records *records;
    struct ga_heap *heap;
    struct ga_addresses addresses;
    struct ga_spool_members members;
    struct ga_dwarf *dwarf; /* NULL unless the spool leaves names to it */
    uint64_t
        pending[GA_ADDRESSES_BATCH]; /* the targets of the last references, not yet looked up */
    size_t pending_count;
    size_t next_static; /* the first that is not below the current object; the same for the next */
    size_t next_dependent;
    ga_field_id dependent_field;
    ga_field_id loader_field;
    uint64_t lost_roots;
    uint64_t found_statics;
    bool failed;
};

uint64_t ga_spool_links_count(const struct ga_spool_records *records) {
    uint64_t count = records->ref_count + records->dependents.count;
    for (size_t i = 0; i < records->types.count; i++)
        count += records->types.items[i].loader ? records->types.items[i].object_count : 0;
    return count;
}

static void resolve_pending(struct linker *linker) {
    struct ga_heap *heap = linker->heap;
    ga_addresses_find_batch(&linker->addresses, linker->pending, linker->pending_count,
                            heap->ref_target + heap->ref_count - linker->pending_count);
    linker->pending_count = 0;
}

static void add_ref(struct linker *linker, uint64_t target, ga_field_id field) {
    linker->heap->ref_field[linker->heap->ref_count++] = field;
    linker->pending[linker->pending_count++] = target;
    if (linker->pending_count == GA_ADDRESSES_BATCH)
        resolve_pending(linker);
}

static void add_root(struct linker *linker, struct ga_root root) {
    if (root.object == GA_NONE)
        linker->lost_roots++;
    else
        linker->failed |= !ga_array_push(&linker->heap->roots, root);
}

static int compare_slots(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_root_record *)a)->address,
                    ((const struct ga_root_record *)b)->address);
}

static int compare_dependents(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_dependent_record *)a)->key,
                    ((const struct ga_dependent_record *)b)->key);
}

/* Statics were found through private layouts, so only a slot in an array of references is believed.
 */
static bool stores_statics(struct linker *linker, const struct ga_object_cursor *object) {
    const ga_root_records *statics = &linker->records->statics;
    while (linker->next_static < statics->count &&
           statics->items[linker->next_static].address < object->address)
        linker->next_static++;
    return linker->next_static < statics->count &&
           statics->items[linker->next_static].address - object->address < object->size &&
           strcmp(linker->heap->types.items[object->type].name, "System.Object[]") == 0;
}

/* The static that this reference stores, or GA_NONE. */
static ga_field_id link_static(struct linker *linker, const struct ga_object_cursor *ref) {
    const ga_root_records *statics = &linker->records->statics;
    struct ga_root_record key = {.address = ref->address + ref->offset};
    const struct ga_root_record *slot =
        bsearch(&key, statics->items, statics->count, sizeof key, compare_slots);
    linker->found_statics += slot != NULL;
    ga_field_id field =
        slot ? ga_spool_members_static_field(&linker->members, slot->label, slot->rooted) : GA_NONE;
    if (field != GA_NONE && slot->rooted)
        add_root(linker, (struct ga_root){
                             slot->kind, ga_addresses_find(&linker->addresses, ref->target),
                             ga_spool_members_label(&linker->members, slot->label), field, false});
    return field;
}

static void add_hidden_ref(struct linker *linker, uint64_t target, ga_field_id *field,
                           uint32_t flag) {
    if (*field == GA_NONE)
        *field = ga_spool_members_hidden_field(&linker->members, flag);
    add_ref(linker, target, *field);
}

static void add_hidden_refs(struct linker *linker, const struct ga_object_cursor *object) {
    const struct ga_spool_records *records = linker->records;
    if (records->types.items[object->type].loader != 0)
        add_hidden_ref(linker, records->types.items[object->type].loader, &linker->loader_field,
                       GA_FIELD_LOADER);
    for (; linker->next_dependent < records->dependents.count; linker->next_dependent++) {
        const struct ga_dependent_record *dependent =
            &records->dependents.items[linker->next_dependent];
        if (dependent->key > object->address)
            break;
        if (dependent->key == object->address)
            add_hidden_ref(linker, dependent->value, &linker->dependent_field, GA_FIELD_DEPENDENT);
    }
}

static void add_call(struct linker *linker, ga_object_id id,
                     const struct ga_object_cursor *object) {
    struct ga_call call = {id, ga_spool_members_label(&linker->members, (uint32_t)object->label)};
    /* In .NET the walk tells a delegate by its shape, and the type's name settles it. */
    bool confirmed = linker->records->syntax != GA_SPOOL_SYNTAX_CLR ||
                     (linker->heap->types.items[object->type].flags & GA_TYPE_DELEGATE);
    if (linker->records->syntax == GA_SPOOL_SYNTAX_PLAIN)
        linker->heap->types.items[object->type].flags |= GA_TYPE_DELEGATE;
    if (call.method != NULL && confirmed)
        linker->failed |= !ga_array_push(&linker->heap->calls, call);
}

static void link_objects(struct linker *linker) {
    struct ga_heap *heap = linker->heap;
    struct ga_object_cursor cursor = ga_object_cursor_start(linker->records);
    for (ga_object_id id = 0; id < heap->object_count && ga_object_cursor_next(&cursor); id++) {
        heap->first_ref[id] = heap->ref_count;
        bool has_statics = stores_statics(linker, &cursor);
        while (ga_object_cursor_next_ref(&cursor)) {
            ga_field_id field = has_statics ? link_static(linker, &cursor) : GA_NONE;
            if (field == GA_NONE && linker->dwarf != NULL)
                field = ga_dwarf_field(linker->dwarf, (ga_type_id)cursor.type, cursor.offset);
            if (field == GA_NONE)
                field = ga_spool_members_field(&linker->members, (ga_type_id)cursor.type,
                                               cursor.offset);
            add_ref(linker, cursor.target, field);
        }
        add_hidden_refs(linker, &cursor);
        if (cursor.label != GA_UNKNOWN)
            add_call(linker, id, &cursor);
        if (heap->age[id].space == GA_SPACE_FROZEN)
            add_root(linker, (struct ga_root){GA_ROOT_OTHER, id, "frozen heap", GA_NONE, false});
    }
    resolve_pending(linker);
    heap->first_ref[heap->object_count] = heap->ref_count;
}

static void link_roots(struct linker *linker) {
    const struct ga_spool_records *records = linker->records;
    for (size_t i = 0; i < records->roots.count; i++) {
        const struct ga_root_record *root = &records->roots.items[i];
        add_root(linker,
                 (struct ga_root){root->kind, ga_addresses_find(&linker->addresses, root->address),
                                  ga_spool_members_label(&linker->members, root->label), GA_NONE,
                                  false});
    }
    /* The runtime reports every live pointer into a survivor, so such a word adds nothing. */
    for (size_t i = 0; i < records->stack_words.count; i++) {
        const struct ga_root_record *word = &records->stack_words.items[i];
        ga_object_id object = ga_addresses_find_container(&linker->addresses, word->address);
        if (object != GA_NONE && !linker->heap->age[object].survivor)
            add_root(linker, (struct ga_root){GA_ROOT_STACK, object,
                                              ga_spool_members_label(&linker->members, word->label),
                                              GA_NONE, true});
    }
}

/* What a collection said comes before what was judged from its array. */
static int compare_fills(const void *left, const void *right) {
    const struct ga_fill_record *a = left;
    const struct ga_fill_record *b = right;
    return a->address != b->address ? GA_ORDER(a->address, b->address)
                                    : GA_ORDER(b->is_exact, a->is_exact);
}

static void link_fills(struct linker *linker) {
    ga_array_sort(&linker->records->fills, compare_fills);
    const struct ga_fill_record *fills = linker->records->fills.items;
    for (size_t i = 0; i < linker->records->fills.count; i++) {
        struct ga_fill fill = {ga_addresses_find(&linker->addresses, fills[i].address),
                               fills[i].elements};
        if (fill.object != GA_NONE && (i == 0 || fills[i].address != fills[i - 1].address))
            linker->failed |= !ga_array_push(&linker->heap->fills, fill);
    }
}

static size_t count_slots(const ga_root_records *sorted) {
    size_t count = 0;
    for (size_t i = 0; i < sorted->count; i++)
        count += i == 0 || sorted->items[i].address != sorted->items[i - 1].address;
    return count;
}

static bool link_all(struct linker *linker) {
    struct ga_heap *heap = linker->heap;
    ga_array_sort(&linker->records->statics, compare_slots);
    ga_array_sort(&linker->records->dependents, compare_dependents);
    link_objects(linker);
    link_roots(linker);
    link_fills(linker);
    const char *excuse = " Garbage has them while a background collection is sweeping.";
    uint32_t dangling = ga_heap_drop_dangling_refs(heap);
    if (dangling > 0 &&
        !ga_heap_warn(heap, "References that lead to no object, and were dropped: %s.%s",
                      ga_units_count(dangling).text,
                      linker->records->syntax == GA_SPOOL_SYNTAX_CLR ? excuse : ""))
        return false;
    if (linker->lost_roots > 0 &&
        !ga_heap_warn(heap, "Roots that lead to no object, and were dropped: %s.",
                      ga_units_count(linker->lost_roots).text))
        return false;
    /* Without names, no array is known to be one that stores statics. */
    size_t statics = linker->records->named ? count_slots(&linker->records->statics) : 0;
    if (statics > linker->found_statics &&
        !ga_heap_warn(heap, "Statics that were not where they should be, and have no name: %s.",
                      ga_units_count(statics - linker->found_statics).text))
        return false;
    return !linker->failed;
}

bool ga_spool_links_make(struct ga_spool_records *records, struct ga_heap *heap) {
    struct linker linker = {.records = records,
                            .heap = heap,
                            .members = {.records = records, .heap = heap},
                            .dependent_field = GA_NONE,
                            .loader_field = GA_NONE};
    size_t count = ga_spool_links_count(records);
    heap->first_ref = ga_column_new((size_t)heap->object_count + 1, sizeof *heap->first_ref);
    heap->ref_target = ga_column_new(count, sizeof *heap->ref_target);
    heap->ref_field = ga_column_new(count, sizeof *heap->ref_field);
    if (records->modules.count > 0 && (linker.dwarf = ga_dwarf_open(records, heap)) == NULL)
        return false;
    ga_spool_members_start(&linker.members);
    bool ok = heap->first_ref != NULL && heap->ref_target != NULL && heap->ref_field != NULL &&
              !linker.members.failed && ga_addresses_index(&linker.addresses, heap) &&
              link_all(&linker) &&
              ga_spool_charges_make(records, &linker.addresses, &linker.members, heap) &&
              (records->for_census || ga_spool_samples_make(records, &linker.addresses, heap));
    ga_addresses_free(&linker.addresses);
    ok = ga_dwarf_close(linker.dwarf) && ok;
    return ga_spool_members_finish(&linker.members) && ok;
}
