/* Lengauer and Tarjan's algorithm, with path halving: O(m log n) on every shape. (Semi-NCA is
 * simpler, but quadratic on a doubly linked list that an array also points into: an LRU cache.)
 *
 * Objects go by their number in a depth-first search, from 1. Number 0 is the root above all roots,
 * which is never a target or in a bucket, so 0 also ends lists and is the number of a dead object.
 */
#include "graph/dominators.h"

#include "graph/column.h"
#include "graph/inbound.h"

/* Members whose uses never overlap share their memory. Nodes are linked from the last to the first,
 * so "is linked" is a comparison of numbers. */
struct node {
    union {
        uint32_t ancestor;   /* its parent in the search, until paths through it are shortened */
        ga_object_id object; /* once the dominators are known */
    };
    union {
        uint32_t resume; /* in the search: the nearest node above it with references left */
        uint32_t semi;   /* once linked, the least semidominator from here up to `ancestor` */
        uint32_t retained_high;
    };
    union {
        ga_ref_id end_ref;   /* in the search */
        uint32_t first_edge; /* until linked */
        uint32_t label;      /* the node that `semi` belongs to */
        uint32_t retained_low;
    };
    union {
        ga_ref_id next_ref;      /* in the search */
        uint32_t bucket;         /* until linked: the first node that it semidominates */
        uint32_t next_in_bucket; /* until its semidominator is linked */
        uint32_t dominator;
    };
};

struct search {
    const struct ga_heap *heap;
    uint32_t *number; /* by object */
    uint64_t *shared; /* by object: the search has met it more than once */
    uint64_t *seen;   /* by object */
    struct node *nodes;
    uint32_t last;
    /* The sources of the references from later nodes, in order of target. One from an earlier node
     * lowers `semi` at once and is not kept. */
    uint32_t *edges;
    uint32_t edge_count;
    uint64_t *deferred; /* by number: `dominator` is a node that has the same dominator */
};

static inline uint32_t enter(struct search *search, ga_object_id object, uint32_t parent,
                             uint32_t resume) {
    const struct ga_heap *heap = search->heap;
    uint32_t number = ++search->last;
    ga_bits_set(search->seen, object);
    search->number[object] = number;
    search->nodes[number] = (struct node){.ancestor = parent,
                                          .resume = resume,
                                          .end_ref = heap->first_ref[object + 1],
                                          .next_ref = heap->first_ref[object]};
    ga_ids_prefetch(&heap->ref_field, heap->first_ref[object]);
    return number;
}

static inline void skip_seen(const struct search *search, struct node *node) {
    const ga_object_id *targets = search->heap->ref_target;
    ga_ref_id ref = node->next_ref;
    for (; ref < node->end_ref && ga_bits_get(search->seen, targets[ref]); ref++)
        ga_bits_set(search->shared, targets[ref]);
    node->next_ref = ref;
}

static void search_from(struct search *search, ga_object_id root) {
    const struct ga_heap *heap = search->heap;
    for (uint32_t current = enter(search, root, 0, 0); current != 0;) {
        struct node *node = &search->nodes[current];
        skip_seen(search, node);
        if (node->next_ref == node->end_ref) {
            current = node->resume;
            continue;
        }
        ga_ref_id ref = node->next_ref++;
        if (!ga_heap_ref_counts(heap, ref))
            continue;
        /* While its references are in the cache, find out if the search need come back here. */
        skip_seen(search, node);
        uint32_t resume = node->next_ref < node->end_ref ? current : node->resume;
        current = enter(search, heap->ref_target[ref], current, resume);
    }
}

static void search_from_roots(struct search *search, bool inferred) {
    const struct ga_heap *heap = search->heap;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        const struct ga_root *root = &heap->roots.items[id];
        if (root->inferred == inferred && search->number[root->object] == 0)
            search_from(search, root->object);
    }
}

static void number_objects(struct search *search) {
    const struct ga_heap *heap = search->heap;
    search_from_roots(search, false);
    uint32_t last_certain = search->last;
    search_from_roots(search, true);
    for (uint32_t number = 1; number <= search->last; number++) {
        uint32_t parent = search->nodes[number].ancestor;
        search->nodes[number] = (struct node){.ancestor = parent, .semi = parent};
    }
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        uint32_t number = search->number[heap->roots.items[id].object];
        if (!heap->roots.items[id].inferred || number > last_certain)
            search->nodes[number].semi = 0;
    }
}

static inline void scan_ref(const struct search *search, ga_object_id object, ga_ref_id ref) {
    uint32_t source = search->number[object];
    if (source == 0 || !ga_heap_ref_counts(search->heap, ref))
        return;
    uint32_t target = search->number[search->heap->ref_target[ref]];
    struct node *node = &search->nodes[target];
    if (search->edges == NULL) {
        node->first_edge += source > target;
        node->semi = source < node->semi ? source : node->semi;
    } else if (source > target) {
        search->edges[--node->first_edge] = source;
    }
}

/* Runs twice: to count each node's edges in `first_edge`, and with `edges` to store them. An object
 * that was met only once has no edge but that from its parent. */
static void scan_refs(const struct search *search) {
    const struct ga_heap *heap = search->heap;
    const ga_object_id *targets = heap->ref_target;
    ga_object_id source = 0;
    for (ga_ref_id ref = 0; ref < heap->ref_count;) {
        ga_ref_id picked[GA_INBOUND_CHUNK];
        size_t count = ga_inbound_pick(heap, search->shared, 0, heap->object_count, &ref, picked);
        for (size_t i = 0; i < count; i++) {
            if (count - i > 2 * (size_t)GA_LOOKAHEAD) {
                __builtin_prefetch(&search->number[targets[picked[i + 2 * (size_t)GA_LOOKAHEAD]]]);
                __builtin_prefetch(
                    &search->nodes[search->number[targets[picked[i + GA_LOOKAHEAD]]]]);
            }
            source = ga_inbound_source(heap, source, picked[i]);
            scan_ref(search, source, picked[i]);
        }
    }
}

static bool collect_edges(struct search *search) {
    scan_refs(search);
    for (uint32_t number = 1; number <= search->last; number++) {
        search->edge_count += search->nodes[number].first_edge;
        search->nodes[number].first_edge = search->edge_count;
    }
    search->edges = ga_column_new(search->edge_count, sizeof *search->edges);
    if (search->edges == NULL)
        return false;
    scan_refs(search);
    return true;
}

/* The node with the least `semi` among `number` and those of its ancestors that come after
 * `unlinked`. */
static const struct node *least_above(struct node *nodes, uint32_t number, uint32_t unlinked) {
    const struct node *least = &nodes[number];
    while (number > unlinked) {
        struct node *node = &nodes[number];
        if (node->ancestor > unlinked) {
            const struct node *above = &nodes[node->ancestor];
            if (above->semi < node->semi) {
                node->semi = above->semi;
                node->label = above->label;
            }
            node->ancestor = above->ancestor;
        }
        if (node->semi < least->semi)
            least = node;
        number = node->ancestor;
    }
    return least;
}

static void empty_bucket(struct search *search, uint32_t number) {
    struct node *nodes = search->nodes;
    for (uint32_t member = nodes[number].bucket; member != 0;) {
        uint32_t next = nodes[member].next_in_bucket;
        const struct node *least = least_above(nodes, member, number);
        if (least->semi < number) {
            nodes[member].dominator = least->label;
            ga_bits_set(search->deferred, member);
        } else {
            nodes[member].dominator = number;
        }
        member = next;
    }
}

static void link_node(struct search *search, uint32_t number) {
    struct node *nodes = search->nodes;
    struct node *node = &nodes[number];
    while (search->edge_count > node->first_edge) {
        uint32_t edge = --search->edge_count;
        if (edge >= 2 * GA_LOOKAHEAD) {
            __builtin_prefetch(&nodes[search->edges[edge - 2 * GA_LOOKAHEAD]]);
            __builtin_prefetch(&nodes[nodes[search->edges[edge - GA_LOOKAHEAD]].ancestor]);
        }
        uint32_t semi = least_above(nodes, search->edges[edge], number)->semi;
        if (semi < node->semi)
            node->semi = semi;
    }
    node->label = number;
    if (node->semi == node->ancestor || node->semi == 0) {
        node->dominator = node->semi;
    } else {
        node->next_in_bucket = nodes[node->semi].bucket;
        nodes[node->semi].bucket = number;
    }
}

static bool find_dominators(struct search *search) {
    number_objects(search);
    if (!collect_edges(search))
        return false;
    for (uint32_t number = search->last; number > 0; number--) {
        if (number > GA_LOOKAHEAD)
            __builtin_prefetch(&search->nodes[search->nodes[number - GA_LOOKAHEAD].bucket]);
        empty_bucket(search, number);
        link_node(search, number);
    }
    struct node *nodes = search->nodes;
    for (uint32_t number = 1; number <= search->last; number++) {
        if (ga_bits_get(search->deferred, number))
            nodes[number].dominator = nodes[nodes[number].dominator].dominator;
    }
    return true;
}

static uint64_t retained_by(const struct node *node) {
    return (uint64_t)node->retained_high << 32 | node->retained_low;
}

static void set_retained(struct node *node, uint64_t bytes) {
    node->retained_high = (uint32_t)(bytes >> 32);
    node->retained_low = (uint32_t)bytes;
}

static void prefetch_node(const struct search *search, ga_object_id object) {
    if (search->heap->object_count - object > GA_LOOKAHEAD)
        __builtin_prefetch(&search->nodes[search->number[object + GA_LOOKAHEAD]]);
}

static bool store_by_object(struct search *search, struct ga_dominators *dominators) {
    const struct ga_heap *heap = search->heap;
    struct node *nodes = search->nodes;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        prefetch_node(search, object);
        nodes[search->number[object]].object = object;
        set_retained(&nodes[search->number[object]], ga_heap_size(heap, object));
    }
    for (uint32_t number = search->last; number > 0; number--) {
        struct node *above = &nodes[nodes[number].dominator];
        set_retained(above, retained_by(above) + retained_by(&nodes[number]));
    }
    nodes[0] = (struct node){.object = GA_NONE};
    if (!ga_sizes_new(&dominators->retained, heap->object_count))
        return false;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        prefetch_node(search, object);
        const struct node *node = &nodes[search->number[object]];
        dominators->dominator[object] = nodes[node->dominator].object;
        ga_sizes_set(&dominators->retained, object, retained_by(node));
    }
    return true;
}

bool ga_dominators_compute(const struct ga_heap *heap, struct ga_dominators *dominators,
                           struct ga_error *error) {
    size_t node_count = (size_t)heap->object_count + 1;
    *dominators = (struct ga_dominators){
        .dominator = ga_column_new(heap->object_count, sizeof *dominators->dominator),
        .live = ga_bits_new(heap->object_count)};
    struct search search = {
        .heap = heap,
        .number = dominators->dominator, /* no longer needed when the result is stored */
        .nodes = ga_column_new(node_count, sizeof *search.nodes),
        .shared = ga_bits_new(heap->object_count),
        .seen = dominators->live,
        .deferred = ga_bits_new(node_count),
    };
    bool ok = search.number && search.nodes && search.seen && search.shared && search.deferred &&
              find_dominators(&search);
    free(search.edges);
    ok = ok && store_by_object(&search, dominators);
    free(search.nodes);
    free(search.shared);
    free(search.deferred);
    return ok || ga_fail_memory(error);
}

void ga_dominators_free(struct ga_dominators *dominators) {
    free(dominators->dominator);
    free(dominators->live);
    ga_sizes_free(&dominators->retained);
    *dominators = (struct ga_dominators){0};
}
