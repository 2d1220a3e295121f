#include "input/spool/links.h"

#include "base/numbers.h"
#include "base/units.h"
#include "input/dwarf/names.h"
#include "input/spool/ages.h"
#include "input/spool/charges.h"
#include "input/spool/members.h"
#include "input/spool/samples.h"

struct linker {
    struct ga_spool_records *records;
    struct ga_heap *heap;
    struct ga_spool_members members;
    struct ga_dwarf *dwarf; /* NULL unless the spool leaves names to it */
    uint64_t
        pending[GA_ADDRESSES_BATCH]; /* the targets of the last references, not yet looked up */
    size_t pending_count;
    size_t next_static; /* the first that is not below the current object; the same for the next */
    size_t next_dependent;
    uint64_t next_special; /* the lower address of those two */
    ga_field_id dependent_field;
    ga_field_id loader_field;
    uint64_t survivor_bytes;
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
    ga_addresses_find_batch(&linker->heap->addresses, linker->pending, linker->pending_count,
                            heap->ref_target + heap->ref_count - linker->pending_count);
    linker->pending_count = 0;
}

static inline void add_ref(struct linker *linker, uint64_t target, ga_field_id field) {
    ga_ids_set(&linker->heap->ref_field, linker->heap->ref_count++, field);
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
static bool stores_statics(struct linker *linker, ga_type_id type, uint64_t address,
                           uint64_t size) {
    const ga_root_records *statics = &linker->records->statics;
    while (linker->next_static < statics->count &&
           statics->items[linker->next_static].address < address)
        linker->next_static++;
    return linker->next_static < statics->count &&
           statics->items[linker->next_static].address - address < size &&
           strcmp(linker->heap->types.items[type].name, "System.Object[]") == 0;
}

/* The static that this reference stores, or GA_NONE. */
static ga_field_id link_static(struct linker *linker, uint64_t slot_address, uint64_t target) {
    const ga_root_records *statics = &linker->records->statics;
    struct ga_root_record key = {.address = slot_address};
    const struct ga_root_record *slot =
        bsearch(&key, statics->items, statics->count, sizeof key, compare_slots);
    linker->found_statics += slot != NULL;
    ga_field_id field =
        slot ? ga_spool_members_static_field(&linker->members, slot->label, slot->rooted) : GA_NONE;
    if (field != GA_NONE && slot->rooted)
        add_root(linker, (struct ga_root){
                             slot->kind, ga_addresses_find(&linker->heap->addresses, target),
                             ga_spool_members_label(&linker->members, slot->label), field, false});
    return field;
}

static void add_hidden_ref(struct linker *linker, uint64_t target, ga_field_id *field,
                           uint32_t flag) {
    if (*field == GA_NONE)
        *field = ga_spool_members_hidden_field(&linker->members, flag);
    add_ref(linker, target, *field);
}

static void add_hidden_refs(struct linker *linker, ga_type_id type, uint64_t address) {
    const struct ga_spool_records *records = linker->records;
    if (records->types.items[type].loader != 0)
        add_hidden_ref(linker, records->types.items[type].loader, &linker->loader_field,
                       GA_FIELD_LOADER);
    for (; linker->next_dependent < records->dependents.count; linker->next_dependent++) {
        const struct ga_dependent_record *dependent =
            &records->dependents.items[linker->next_dependent];
        if (dependent->key > address)
            break;
        if (dependent->key == address)
            add_hidden_ref(linker, dependent->value, &linker->dependent_field, GA_FIELD_DEPENDENT);
    }
}

static void add_call(struct linker *linker, ga_object_id id, ga_type_id type, uint32_t label) {
    struct ga_call call = {id, ga_spool_members_label(&linker->members, label)};
    /* In .NET the walk tells a delegate by its shape, and the type's name settles it. */
    bool confirmed = linker->records->syntax != GA_SPOOL_SYNTAX_CLR ||
                     (linker->heap->types.items[type].flags & GA_TYPE_DELEGATE);
    if (linker->records->syntax == GA_SPOOL_SYNTAX_PLAIN)
        linker->heap->types.items[type].flags |= GA_TYPE_DELEGATE;
    if (call.method != NULL && confirmed)
        linker->failed |= !ga_array_push(&linker->heap->calls, call);
}

static ga_field_id find_field(struct linker *linker, ga_type_id type, uint64_t offset) {
    ga_field_id field = linker->dwarf ? ga_dwarf_field(linker->dwarf, type, offset) : GA_NONE;
    return field != GA_NONE ? field : ga_spool_members_field(&linker->members, type, offset);
}

/* Whether the object may store statics, or have a reference or a root that the spool does not list
 * with it. Most do not, and skip those steps. */
static inline bool is_special(const struct linker *linker, const struct ga_object_cursor *object,
                              struct ga_age age) {
    return object->address + object->size > linker->next_special || object->label != GA_UNKNOWN ||
           age.space == GA_SPACE_FROZEN || linker->dwarf != NULL ||
           linker->records->types.items[object->type].loader != 0;
}

__attribute__((noinline)) static struct ga_object_cursor
link_special(struct linker *linker, struct ga_object_cursor cursor, ga_object_id id) {
    const struct ga_spool_records *records = linker->records;
    ga_type_id type = (ga_type_id)cursor.type;
    bool has_statics = stores_statics(linker, type, cursor.address, cursor.size);
    while (ga_object_cursor_next_ref(&cursor)) {
        ga_field_id field = has_statics
                                ? link_static(linker, cursor.address + cursor.offset, cursor.target)
                                : GA_NONE;
        add_ref(linker, cursor.target,
                field != GA_NONE ? field : find_field(linker, type, cursor.offset));
    }
    add_hidden_refs(linker, type, cursor.address);
    if (cursor.label != GA_UNKNOWN)
        add_call(linker, id, type, (uint32_t)cursor.label);
    if (linker->heap->age[id].space == GA_SPACE_FROZEN)
        add_root(linker, (struct ga_root){GA_ROOT_OTHER, id, "frozen heap", GA_NONE, false});
    linker->next_special = ga_least(linker->next_static < records->statics.count
                                        ? records->statics.items[linker->next_static].address
                                        : UINT64_MAX,
                                    linker->next_dependent < records->dependents.count
                                        ? records->dependents.items[linker->next_dependent].key
                                        : UINT64_MAX);
    return cursor;
}

__attribute__((noinline)) static void link_objects(struct linker *linker) {
    struct ga_heap *heap = linker->heap;
    struct ga_object_cursor cursor = ga_object_cursor_start(linker->records);
    struct ga_spool_ages ages = ga_spool_ages_start(linker->records);
    uint64_t count = linker->records->object_count;
    ga_object_id id = 0;
    for (; id < count && ga_object_cursor_next(&cursor); id++) {
        ga_type_id type = (ga_type_id)cursor.type;
        struct ga_age age = heap->age[id] = ga_spool_ages_at(&ages, cursor.address);
        ga_sizes_set(&heap->size, id, cursor.size);
        ga_ids_set(&heap->type, id, type);
        heap->first_ref[id] = heap->ref_count;
        if (age.survivor)
            linker->survivor_bytes += cursor.size;
        if (is_special(linker, &cursor, age)) {
            cursor = link_special(linker, cursor, id);
            continue;
        }
        while (ga_object_cursor_next_ref(&cursor))
            add_ref(linker, cursor.target,
                    ga_spool_members_field(&linker->members, type, cursor.offset));
    }
    resolve_pending(linker);
    heap->object_count = id;
    heap->first_ref[id] = heap->ref_count;
}

static void link_roots(struct linker *linker) {
    const struct ga_spool_records *records = linker->records;
    for (size_t i = 0; i < records->roots.count; i++) {
        const struct ga_root_record *root = &records->roots.items[i];
        add_root(linker,
                 (struct ga_root){
                     root->kind, ga_addresses_find(&linker->heap->addresses, root->address),
                     ga_spool_members_label(&linker->members, root->label), GA_NONE, false});
    }
    /* The runtime reports every live pointer into a survivor, so such a word adds nothing. */
    for (size_t i = 0; i < records->stack_words.count; i++) {
        const struct ga_root_record *word = &records->stack_words.items[i];
        ga_object_id object = ga_heap_find_container(linker->heap, word->address);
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
        struct ga_fill fill = {ga_addresses_find(&linker->heap->addresses, fills[i].address),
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
    uint64_t promoted = heap->capture.promoted_bytes;
    if (promoted != GA_UNKNOWN && promoted != linker->survivor_bytes &&
        !ga_heap_warn(heap,
                      "The survivors add up to %s bytes, but the runtime counted %s as promoted.",
                      ga_units_count(linker->survivor_bytes).text, ga_units_count(promoted).text))
        return false;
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
    if (records->modules.count > 0 && (linker.dwarf = ga_dwarf_open(records, heap)) == NULL)
        return false;
    ga_spool_members_start(&linker.members);
    bool ok = !linker.members.failed &&
              ga_heap_allocate(heap, records->object_count, ga_spool_links_count(records)) &&
              link_all(&linker) && ga_spool_charges_make(records, &linker.members, heap) &&
              (records->for_census || ga_spool_samples_make(records, heap));
    ok = ga_dwarf_close(linker.dwarf) && ok;
    return ga_spool_members_finish(&linker.members) && ok;
}
