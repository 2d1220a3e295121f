#include "query/objects/entries.h"

#include "base/numbers.h"
#include "rules/entries.h"
#include "rules/runtime.h"

#include <string.h>

/* How much is read beyond the entries that are wanted. */
#define SPARE_PARTS 200
#define SPARE_REFERENCES 64
#define MOST_FIELDS 200

struct walk {
    struct ga_object_reader *reader;
    struct ga_entries *entries;
    size_t most;
    ga_slot_list queue; /* the references to its parts */
    struct ga_map is_queued;
    uint64_t found;     /* entries */
    uint64_t estimated; /* those in the rest of the arrays */
    uint64_t nodes;     /* in the group of the first node that is an entry */
    bool is_rough;      /* the estimate is not exact */
    bool has_keys;      /* that are references in an array */
    bool is_cut;        /* some parts were not visited */
    bool is_uncounted;  /* some entries may be hidden, or counted twice */
};

static void enqueue(struct walk *walk, struct ga_slot slot) {
    if (ga_entries_part_of(slot.field) != GA_ENTRY_UNRELATED &&
        ga_map_get(&walk->is_queued, slot.target) == GA_NONE)
        ga_object_keep(walk->reader, ga_map_put(&walk->is_queued, slot.target, 0) &&
                                         ga_array_push(&walk->queue, slot));
}

/* To the entry that was found last. */
static void add_slot(struct walk *walk, struct ga_slot slot) {
    slot.element = walk->found - 1;
    if (walk->found <= walk->most)
        ga_object_keep(walk->reader, ga_array_push(&walk->entries->slots, slot));
}

static bool is_content(const struct ga_slot *slot) {
    enum ga_entry_part part = ga_entries_part_of(slot->field);
    return part == GA_ENTRY_KEY || part == GA_ENTRY_ITEM;
}

static void visit_node(struct walk *walk, const struct ga_object_row *node) {
    ga_slot_list slots = {0};
    ga_object_read_primitives(walk->reader, node->id, &slots);
    ga_object_read_references(walk->reader, node->id, MOST_FIELDS, &slots);
    bool is_entry = false;
    for (size_t i = 0; i < slots.count; i++) {
        struct ga_slot slot = slots.items[i];
        if (is_content(&slot)) {
            walk->found += !is_entry;
            is_entry = true;
            add_slot(walk, slot);
        } else if (slot.target != 0 && ga_object_read(walk->reader, slot.target).is_internal) {
            enqueue(walk, slot);
        }
    }
    walk->nodes = is_entry && walk->nodes == 0 ? node->alike : walk->nodes;
    ga_array_free(&slots);
}

/* Nulls are not stored, but an element's fields are numbered in the order in which they lie. */
static void add_references(struct walk *walk, const ga_slot_list *references, uint64_t total) {
    uint64_t before = walk->found;
    for (size_t i = 0; i < references->count; i++) {
        const struct ga_slot *slot = &references->items[i];
        walk->found += i == 0 || slot->field_id <= slot[-1].field_id;
        walk->is_rough |=
            total > references->count && slot->field_id != references->items[0].field_id;
        walk->is_uncounted |= slot->field == NULL;
        walk->has_keys |= ga_entries_part_of(slot->field) == GA_ENTRY_KEY;
        add_slot(walk, *slot);
    }
    if (total > references->count && references->count > 0)
        walk->estimated += (total - references->count) * (walk->found - before) / references->count;
}

/* The last element that has values may not be the last of the array, so its references are unknown.
 */
static void add_elements(struct walk *walk, const ga_slot_list *primitives,
                         const ga_slot_list *references, bool all_fields) {
    const struct ga_slot *all = primitives->items;
    for (size_t first = 0, end; first < primitives->count; first = end) {
        bool is_removed = false;
        for (end = first; end < primitives->count && all[end].element == all[first].element; end++)
            is_removed |= !all_fields && ga_entries_part_of(all[end].field) == GA_ENTRY_NEXT &&
                          strtoll(all[end].value.text, NULL, 10) < -1;
        if (is_removed ||
            (references->count > 0 && all[first].element + 1 >= GA_SPOOL_ELEMENTS_MAX))
            continue;
        walk->found++;
        for (size_t i = first; i < end; i++) {
            if (all_fields || is_content(&all[i]))
                add_slot(walk, all[i]);
        }
        uint64_t last = end < primitives->count ? all[end].references_before : references->count;
        for (uint64_t i = all[first].references_before; i < last && i < references->count; i++)
            add_slot(walk, references->items[i]);
    }
}

static void visit_array(struct walk *walk, uint64_t id, bool all_fields) {
    ga_slot_list references = {0};
    ga_slot_list primitives = {0};
    uint64_t total =
        ga_object_read_references(walk->reader, id, SPARE_REFERENCES + 2 * walk->most, &references);
    ga_object_read_primitives(walk->reader, id, &primitives);
    bool has_values = false;
    for (size_t i = 0; i < primitives.count; i++)
        has_values |= all_fields || is_content(&primitives.items[i]);
    if (references.count > 0 &&
        ga_object_read(walk->reader, references.items[0].target).is_internal) {
        for (size_t i = 0; i < references.count; i++)
            enqueue(walk, references.items[i]);
        walk->is_cut |= total > references.count;
    } else if (has_values) {
        add_elements(walk, &primitives, &references, all_fields);
        walk->is_uncounted = true;
    } else {
        add_references(walk, &references, total);
        /* Beside a key that is a number, a null leaves no trace. */
        walk->is_rough |= !walk->has_keys && references.count > 0 &&
                          references.items[0].field != NULL &&
                          strcmp(references.items[0].field, "value") == 0;
    }
    ga_array_free(&references);
    ga_array_free(&primitives);
}

/* Sorts its fields into the queue and its own. Gives the count that its values state, if any. */
static uint64_t visit_owner(struct walk *walk, const struct ga_object_row *object) {
    struct ga_entries *entries = walk->entries;
    ga_slot_list slots = {0};
    uint64_t total = ga_object_read_references(walk->reader, object->id, MOST_FIELDS, &slots);
    entries->more_fields = ga_excess(total, slots.count);
    ga_object_read_primitives(walk->reader, object->id, &slots);
    bool is_plain = !object->is_internal &&
                    ga_rules_role_of(&ga_rules_dotnet, object->type) == GA_ROLE_COLLECTION;
    uint64_t count = GA_UNKNOWN;
    uint64_t removed = 0;
    for (size_t i = 0; i < slots.count; i++) {
        struct ga_slot slot = slots.items[i];
        enum ga_entry_part part = slot.target == 0 ? ga_entries_part_of(slot.field) : GA_ENTRY_NONE;
        count = part == GA_ENTRY_COUNT ? strtoull(slot.value.text, NULL, 10) : count;
        removed = part == GA_ENTRY_FREE_COUNT ? strtoull(slot.value.text, NULL, 10) : removed;
        struct ga_object_row target = {0};
        if (slot.target != 0)
            target = ga_object_read(walk->reader, slot.target);
        if (target.is_internal && !object->is_internal)
            enqueue(walk, slot);
        else if (!is_plain || (target.dominator == object->id && target.retained > target.size))
            ga_object_keep(walk->reader, ga_array_push(&entries->fields, slot));
    }
    ga_array_free(&slots);
    entries->is_collection = is_plain || walk->queue.count > 0;
    return count != GA_UNKNOWN && entries->is_collection ? ga_excess(count, removed) : GA_UNKNOWN;
}

static void settle_count(const struct walk *walk, const struct ga_object_row *object,
                         uint64_t stated) {
    struct ga_entries *entries = walk->entries;
    entries->count = walk->found + walk->estimated;
    if (stated != GA_UNKNOWN) {
        entries->count = stated;
        entries->kind = GA_COUNT_EXACT;
        /* The end of an array of numbers looks like entries. */
        while (entries->slots.count > 0 &&
               entries->slots.items[entries->slots.count - 1].element >= stated)
            entries->slots.count--;
    } else if (walk->is_cut && object->alike == 1 && walk->nodes > entries->count) {
        entries->count = walk->nodes;
        entries->kind = GA_COUNT_ABOUT;
    } else if (entries->count > 0 && !walk->is_uncounted) {
        entries->kind =
            walk->is_cut ? GA_COUNT_OVER : (walk->is_rough ? GA_COUNT_ABOUT : GA_COUNT_EXACT);
    }
}

struct ga_entries ga_entries_read(struct ga_object_reader *reader,
                                  const struct ga_object_row *object, size_t most) {
    struct ga_entries entries = {.is_collection = object->is_array};
    struct walk walk = {.reader = reader, .entries = &entries, .most = most};
    uint64_t stated = GA_UNKNOWN;
    if (object->is_array)
        visit_array(&walk, object->id, true);
    else if (object->value.text == NULL)
        stated = visit_owner(&walk, object);
    stated = object->entries != GA_UNKNOWN && entries.is_collection ? object->entries : stated;
    size_t next = 0;
    for (; next < walk.queue.count && next < SPARE_PARTS + 2 * most &&
           (stated == GA_UNKNOWN || walk.found < most);
         next++) {
        struct ga_slot link = walk.queue.items[next];
        struct ga_object_row part = ga_object_read(reader, link.target);
        if (part.is_array)
            visit_array(&walk, part.id, ga_entries_part_of(link.field) == GA_ENTRY_ARRAY);
        else
            visit_node(&walk, &part);
    }
    walk.is_cut |= next < walk.queue.count;
    settle_count(&walk, object, stated);
    ga_array_free(&walk.queue);
    ga_map_free(&walk.is_queued);
    return entries;
}

void ga_entries_free(struct ga_entries *entries) {
    ga_array_free(&entries->slots);
    ga_array_free(&entries->fields);
}
