/* Lengauer and Tarjan's algorithm, with path halving: O(m log n) on every shape. (Semi-NCA is
 * simpler, but quadratic on a doubly linked list that an array also points into: an LRU cache.)
 *
 * Objects go by their number in a depth-first search, from 1. Number 0 is the root above all roots,
 * which is never a target or in a bucket, so 0 also ends lists and is the number of a dead object.
 */
#include "graph/dominators.h"

#include "graph/column.h"

#include <string.h>

/* Members whose uses never overlap share their memory. Nodes are linked from the last to the first,
 * so "is linked" is a comparison of numbers. */
struct node {
    uint32_t ancestor; /* its parent in the search, until paths through it are shortened */
    union {
        uint32_t resume; /* in the search: the nearest node above it with references left */
        uint32_t semi;   /* once linked, the least semidominator from here up to `ancestor` */
    };
    union {
        ga_ref_id end_ref;   /* in the search */
        uint32_t first_edge; /* until linked */
        uint32_t label;      /* the node that `semi` belongs to */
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
    uint32_t *number;     /* by object */
    uint64_t *seen;       /* by object */
    ga_object_id *object; /* by number */
    struct node *nodes;
    uint32_t last;
    /* The sources of the references from later nodes, in order of target. One from an earlier node
     * lowers `semi` at once and is not kept. */
    uint32_t *edges;
    uint32_t edge_count;
    uint64_t *deferred; /* by number: `dominator` is a node that has the same dominator */
};

static uint32_t enter(struct search *search, ga_object_id object, uint32_t parent,
                      uint32_t resume) {
    const struct ga_heap *heap = search->heap;
    uint32_t number = ++search->last;
    ga_bits_set(search->seen, object);
    search->number[object] = number;
    search->object[number] = object;
    search->nodes[number] = (struct node){.ancestor = parent,
                                          .resume = resume,
                                          .end_ref = heap->first_ref[object + 1],
                                          .next_ref = heap->first_ref[object]};
    __builtin_prefetch(&heap->ref_field[heap->first_ref[object]]);
    return number;
}

static void skip_seen(const struct search *search, struct node *node) {
    while (node->next_ref < node->end_ref &&
           ga_bits_get(search->seen, search->heap->ref_target[node->next_ref]))
        node->next_ref++;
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

static void number_objects(struct search *search, const struct ga_paths *paths) {
    const struct ga_heap *heap = search->heap;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        ga_object_id object = heap->roots.items[id].object;
        if (ga_paths_root_counts(heap, paths, id) && search->number[object] == 0)
            search_from(search, object);
    }
    for (uint32_t number = 1; number <= search->last; number++) {
        uint32_t parent = search->nodes[number].ancestor;
        search->nodes[number] = (struct node){.ancestor = parent, .semi = parent};
    }
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        if (ga_paths_root_counts(heap, paths, id))
            search->nodes[search->number[heap->roots.items[id].object]].semi = 0;
    }
}

/* Runs twice: to count each node's edges in `first_edge`, and with `edges` to store them. */
static void scan_refs(const struct search *search) {
    const struct ga_heap *heap = search->heap;
    const ga_object_id *targets = heap->ref_target;
    for (ga_object_id object = 0; object < heap->object_count; object++) {
        uint32_t source = search->number[object];
        ga_ref_id end = source != 0 ? heap->first_ref[object + 1] : 0;
        for (ga_ref_id ref = heap->first_ref[object]; ref < end; ref++) {
            if (heap->ref_count - ref > 2 * GA_LOOKAHEAD) {
                __builtin_prefetch(&search->number[targets[ref + 2 * GA_LOOKAHEAD]]);
                __builtin_prefetch(&search->nodes[search->number[targets[ref + GA_LOOKAHEAD]]]);
            }
            if (!ga_heap_ref_counts(heap, ref))
                continue;
            uint32_t target = search->number[targets[ref]];
            struct node *node = &search->nodes[target];
            if (search->edges == NULL) {
                node->first_edge += source > target;
                node->semi = source < node->semi ? source : node->semi;
            } else if (source > target) {
                search->edges[--node->first_edge] = source;
            }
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

static bool find_dominators(struct search *search, const struct ga_paths *paths) {
    number_objects(search, paths);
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

static bool store_by_object(struct search *search, struct ga_dominators *dominators) {
    const struct ga_heap *heap = search->heap;
    memset(dominators->dominator, 0xFF, heap->object_count * sizeof *dominators->dominator);
    search->object[0] = GA_NONE;
    for (uint32_t number = 1; number <= search->last; number++)
        dominators->dominator[search->object[number]] =
            search->object[search->nodes[number].dominator];
    free(search->nodes);
    search->nodes = NULL;

    dominators->retained = ga_column_new(heap->object_count, sizeof *dominators->retained);
    if (dominators->retained == NULL)
        return false;
    for (uint32_t number = search->last; number > 0; number--) {
        if (number > GA_LOOKAHEAD) {
            ga_object_id soon = search->object[number - GA_LOOKAHEAD];
            __builtin_prefetch(&dominators->retained[soon]);
            __builtin_prefetch(&dominators->dominator[soon]);
            __builtin_prefetch(&heap->size[soon]);
        }
        ga_object_id object = search->object[number];
        dominators->retained[object] += heap->size[object];
        if (dominators->dominator[object] != GA_NONE)
            dominators->retained[dominators->dominator[object]] += dominators->retained[object];
    }
    return true;
}

bool ga_dominators_compute(const struct ga_heap *heap, const struct ga_paths *paths,
                           struct ga_dominators *dominators, struct ga_error *error) {
    size_t node_count = (size_t)paths->live_count + 1;
    *dominators = (struct ga_dominators){
        .dominator = ga_column_new(heap->object_count, sizeof *dominators->dominator)};
    struct search search = {
        .heap = heap,
        .number = dominators->dominator, /* no longer needed when the result is stored */
        .object = ga_column_new(node_count, sizeof *search.object),
        .nodes = ga_column_new(node_count, sizeof *search.nodes),
        .seen = ga_bits_new(heap->object_count),
        .deferred = ga_bits_new(node_count),
    };
    bool ok = search.number && search.object && search.nodes && search.seen && search.deferred &&
              find_dominators(&search, paths);
    free(search.edges);
    ok = ok && store_by_object(&search, dominators);
    free(search.object);
    free(search.nodes);
    free(search.seen);
    free(search.deferred);
    return ok || ga_fail_memory(error);
}

void ga_dominators_free(struct ga_dominators *dominators) {
    free(dominators->dominator);
    free(dominators->retained);
    *dominators = (struct ga_dominators){0};
}
