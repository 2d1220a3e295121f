#include "analysis/memory/accounting.h"

#include "analysis/holders/starts.h"
#include "base/numbers.h"

/* A collection wastes room if it uses at most one part in so many, and this much is spare. */
#define USED_FRACTION 4
#define LEAST_SPARE_BYTES 64

/* A header, a type and the reference to it. */
#define BOX_BYTES 24

#define LEAST_SCANNED_REFS 256

struct work {
    struct ga_heap *heap;
    const struct ga_traits *traits;
    const struct ga_groups *groups;
    uint32_t *starts;      /* by group */
    struct ga_map rows;    /* an account, by a group and its kind and item */
    struct ga_map claimed; /* blocks of malloc, and strings whose first copy is dead */
    uint64_t *pinned;
    bool failed;
};

static uint64_t spare_bytes(const struct ga_heap *heap, ga_object_id collection, uint64_t count) {
    uint64_t spare = 0;
    for (ga_ref_id ref = heap->first_ref[collection]; ref < heap->first_ref[collection + 1];
         ref++) {
        const struct ga_type *type = &heap->types.items[ga_heap_type(heap, heap->ref_target[ref])];
        uint64_t room = ga_excess(ga_heap_size(heap, heap->ref_target[ref]), type->header_size);
        if (type->element_size > 0 && count <= room / type->element_size / USED_FRACTION)
            spare += room - count * type->element_size;
    }
    return spare >= LEAST_SPARE_BYTES ? spare : 0;
}

void ga_accounting_prepare(const struct ga_analysis_context *context) {
    struct ga_heap *heap = context->heap;
    for (size_t i = 0; i < heap->charges.count; i++) {
        struct ga_charge *charge = &heap->charges.items[i];
        if (charge->kind == GA_CHARGE_COLLECTION)
            charge->amount = spare_bytes(heap, charge->object, charge->amount);
    }
}

/* GA_NONE for a dead object. */
static uint32_t group_of(const struct work *work, ga_object_id object) {
    uint32_t group = ga_ids_get(&work->groups->of_object, object);
    return group == GA_NONE || work->groups->tree.items[group].flags & GA_NODE_GARBAGE ? GA_NONE
                                                                                       : group;
}

static void push(struct work *work, struct ga_account account) {
    work->failed |= !ga_array_push(&work->heap->accounts, account);
}

/* Waste is mended at the nearest field, and all else where the holding starts. */
static void add(struct work *work, uint32_t group, struct ga_account account) {
    if (group == GA_NONE || account.count + account.value == 0)
        return;
    const struct ga_chain_node *nodes = work->groups->tree.items;
    ga_account_list *accounts = &work->heap->accounts;
    uint64_t key = ga_map_pair(group, account.kind << 8 | account.item);
    uint32_t row = ga_map_get(&work->rows, key);
    if (row < accounts->count) {
        accounts->items[row].count += account.count;
        accounts->items[row].value += account.value;
        return;
    }
    account.name = account.kind == GA_ACCOUNT_WASTE && account.item < GA_WASTE_PINNED_GAPS
                       ? nodes[group].holder
                       : ga_chain_node_headline(&nodes[work->starts[group]]);
    work->failed |= !ga_map_put(&work->rows, key, (uint32_t)accounts->count);
    push(work, account);
}

static bool claim(struct work *work, uint64_t key) {
    bool is_first = ga_map_get(&work->claimed, key) == GA_NONE;
    work->failed |= is_first && !ga_map_put(&work->claimed, key, 0);
    return is_first;
}

static enum ga_waste_kind kind_of_gap(const struct work *work, ga_object_id object) {
    struct ga_age age = work->heap->age[object];
    if (age.space == GA_SPACE_LARGE)
        return GA_WASTE_LARGE_GAPS;
    return age.space == GA_SPACE_ORDINARY && ga_bits_get(work->pinned, object)
               ? GA_WASTE_PINNED_GAPS
               : GA_WASTE_OLD_GAPS;
}

static void add_charge(struct work *work, const struct ga_charge *charge) {
    uint32_t group = group_of(work, charge->object);
    struct ga_account account = {GA_ACCOUNT_WASTE, 0, NULL, charge->amount > 0, charge->amount};
    if (group == GA_NONE)
        return;
    switch (charge->kind) {
    case GA_CHARGE_DUPLICATE:
        /* One copy has to stay. */
        if (group_of(work, (ga_object_id)charge->key) == GA_NONE &&
            claim(work, 2 * charge->key + 1))
            return;
        account.item = GA_WASTE_STRINGS;
        break;
    case GA_CHARGE_COLLECTION:
        account.item = GA_WASTE_CAPACITY;
        break;
    case GA_CHARGE_GAP:
        account.item = kind_of_gap(work, charge->object);
        break;
    case GA_CHARGE_NATIVE:
        if (!claim(work, charge->key))
            return;
        account.kind = GA_ACCOUNT_NATIVE;
        break;
    default:
        account =
            (struct ga_account){GA_ACCOUNT_CAUSER, GA_PAUSE_SYNC_BLOCKS, NULL, charge->amount, 0};
    }
    add(work, group, account);
}

static bool is_load_context(const struct work *work, ga_type_id type) {
    while (type != GA_NONE && work->traits->types[type].role != GA_ROLE_LOAD_CONTEXT)
        type = work->heap->types.items[type].base;
    return type != GA_NONE;
}

/* Returns its live bytes. */
static uint64_t add_group(struct work *work, uint32_t group) {
    const struct ga_chain_node *node = &work->groups->tree.items[group];
    ga_type_id type = work->groups->examples.items[group].type;
    work->starts[group] =
        ga_starts_is_contents(&work->groups->tree, group) ? work->starts[node->parent] : group;
    add(work, group,
        (struct ga_account){GA_ACCOUNT_CAUSER, GA_PAUSE_PROMOTION, NULL, 0, node->promoted_bytes});
    if (type == GA_NONE || node->flags & GA_NODE_GARBAGE)
        return 0;
    /* The runtime boxes a static of a struct type. */
    if (work->traits->types[type].boxed && node->objects > 1)
        add(work, group,
            (struct ga_account){GA_ACCOUNT_WASTE, GA_WASTE_BOXES, NULL, node->objects,
                                BOX_BYTES * node->objects});
    if (work->traits->types[type].role == GA_ROLE_WEAK_REFERENCE)
        add(work, group,
            (struct ga_account){GA_ACCOUNT_CAUSER, GA_PAUSE_HANDLES, NULL, node->objects, 0});
    if (is_load_context(work, type))
        push(work, (struct ga_account){GA_ACCOUNT_ASSEMBLIES, GA_ASSEMBLY_CONTEXT, node->type,
                                       node->objects, 0});
    return node->bytes;
}

static void add_handles(struct work *work) {
    for (size_t i = 0; i < work->heap->roots.count; i++) {
        const struct ga_root *root = &work->heap->roots.items[i];
        if (ga_root_is_handle(root))
            add(work, group_of(work, root->object),
                (struct ga_account){GA_ACCOUNT_CAUSER, GA_PAUSE_HANDLES, NULL, 1, 0});
        if (root->kind == GA_ROOT_PINNED_HANDLE)
            ga_bits_set(work->pinned, root->object);
    }
}

static void add_scanned_arrays(struct work *work) {
    const struct ga_heap *heap = work->heap;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        if (heap->first_ref[object + 1] - heap->first_ref[object] < LEAST_SCANNED_REFS ||
            heap->age[object].gen_before != GA_GEN_OLDEST)
            continue;
        uint64_t young = 0;
        for (ga_ref_id ref = heap->first_ref[object]; ref < heap->first_ref[object + 1]; ref++)
            young += heap->age[heap->ref_target[ref]].gen_before < GA_GEN_OLDEST;
        add(work, group_of(work, object),
            (struct ga_account){GA_ACCOUNT_CAUSER, GA_PAUSE_SCANNED_ARRAY, NULL, young, 0});
    }
}

/* Which objects have pages that are not resident is not known, so both kinds bear their share. */
static void split_objects(struct work *work, uint64_t live_bytes) {
    ga_account_list *accounts = &work->heap->accounts;
    uint64_t all_bytes = ga_accounts_value(accounts, GA_ACCOUNT_HEAP, GA_HEAP_OBJECTS);
    double share = live_bytes < all_bytes ? (double)live_bytes / (double)all_bytes : 1;
    for (size_t i = 0; i < accounts->count; i++) {
        struct ga_account *account = &accounts->items[i];
        if (account->kind == GA_ACCOUNT_PART && account->item == GA_PART_GARBAGE) {
            uint64_t live = (uint64_t)(share * (double)account->value);
            account->value -= live;
            push(work, (struct ga_account){GA_ACCOUNT_PART, GA_PART_LIVE, NULL, 0, live});
        }
    }
}

static void add_limits(struct work *work) {
    const struct ga_usage *usage = &work->heap->capture.usage;
    if (usage->cgroup_limit < GA_ACCOUNT_LIMIT_OF_FIGURES)
        push(work, (struct ga_account){GA_ACCOUNT_LIMIT, GA_LIMIT_OF_CGROUP, NULL, 0,
                                       usage->cgroup_limit});
    if (usage->heap_limit < GA_ACCOUNT_LIMIT_OF_FIGURES)
        push(work,
             (struct ga_account){GA_ACCOUNT_LIMIT, GA_LIMIT_OF_HEAP, NULL, 0, usage->heap_limit});
}

bool ga_accounting_finish(const struct ga_analysis_context *context, const struct ga_groups *groups,
                          size_t most) {
    struct ga_heap *heap = context->heap;
    if (heap->accounts.count == 0)
        return true;
    struct work work = {.heap = heap,
                        .traits = &context->traits,
                        .groups = groups,
                        .starts = calloc(groups->tree.count + 1, sizeof *work.starts),
                        .pinned = ga_bits_new(heap->object_count)};
    bool ok = work.starts != NULL && work.pinned != NULL;
    if (ok) {
        uint64_t live_bytes = 0;
        for (uint32_t group = 0; group < groups->tree.count; group++)
            live_bytes += add_group(&work, group);
        add_handles(&work);
        add_scanned_arrays(&work);
        for (size_t i = 0; i < heap->charges.count; i++)
            add_charge(&work, &heap->charges.items[i]);
        split_objects(&work, live_bytes);
        add_limits(&work);
        ga_accounts_settle(&heap->accounts, most);
    }
    free(work.starts);
    free(work.pinned);
    ga_map_free(&work.rows);
    ga_map_free(&work.claimed);
    return ok && !work.failed;
}
