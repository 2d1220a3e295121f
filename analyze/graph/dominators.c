/* Lengauer and Tarjan's algorithm, with path halving: O(m log n) on every shape. (Semi-NCA is
 * simpler, but quadratic on a doubly linked list that an array also points into: an LRU cache.)
 *
 * Objects go by their number in a depth-first search, from 1. Number 0 is the root above all roots,
 * which is never a target or in a bucket, so 0 also ends lists and marks an object as unseen. */
#include "graph/dominators.h"

#include "graph/column.h"

#include <string.h>

/* Members whose uses never overlap share their memory. Nodes are linked from the last to the first,
 * so "is linked" is a comparison of numbers. */
struct node {
    uint32_t ancestor; /* its parent in the search, until paths through it are shortened */
    uint32_t semi;     /* once linked, the least semidominator from here up to `ancestor` */
    union {
        uint32_t first_edge; /* until linked */
        uint32_t label;      /* the node that `semi` belongs to */
    };
    union {
        ga_ref_id next_ref;      /* while the search is below it */
        uint32_t bucket;         /* until linked: the first node that it semidominates */
        uint32_t next_in_bucket; /* until its semidominator is linked */
        uint32_t dominator;
    };
};

/* A reference from a later node. One from an earlier node lowers `semi` at once and is not kept. */
struct edge {
    uint32_t source;
    uint32_t next;
};

struct search {
    const struct ga_heap *heap;
    uint32_t *number;     /* by object */
    ga_object_id *object; /* by number */
    struct node *nodes;
    uint32_t last;
    GA_ARRAY(struct edge) edges;
    uint8_t *deferred; /* a bit by number: `dominator` is a node that has the same dominator */
};

static uint32_t enter(struct search *search, ga_object_id object, uint32_t parent) {
    uint32_t number = ++search->last;
    search->number[object] = number;
    search->object[number] = object;
    search->nodes[number] = (struct node){
        .ancestor = parent, .semi = parent, .next_ref = search->heap->first_ref[object]};
    return number;
}

static bool note_edge(struct search *search, uint32_t source, uint32_t target) {
    struct node *node = &search->nodes[target];
    if (source < node->semi)
        node->semi = source;
    if (source <= target || node->semi == 0)
        return true;
    if (!ga_array_push(&search->edges, (struct edge){source, node->first_edge}))
        return false;
    node->first_edge = search->edges.count - 1;
    return true;
}

static bool search_from(struct search *search, ga_object_id root) {
    const struct ga_heap *heap = search->heap;
    if (search->number[root] != 0)
        return note_edge(search, 0, search->number[root]);
    for (uint32_t current = enter(search, root, 0); current != 0;) {
        struct node *node = &search->nodes[current];
        if (node->next_ref == heap->first_ref[search->object[current] + 1]) {
            node->bucket = 0;
            current = node->ancestor;
            continue;
        }
        ga_ref_id ref = node->next_ref++;
        if (!ga_heap_ref_counts(heap, ref))
            continue;
        ga_object_id target = heap->ref_target[ref];
        if (search->number[target] == 0)
            current = enter(search, target, current);
        else if (!note_edge(search, current, search->number[target]))
            return false;
    }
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
            search->deferred[member / 8] |= 1U << member % 8;
        } else {
            nodes[member].dominator = number;
        }
        member = next;
    }
}

static void link_node(struct search *search, uint32_t number) {
    struct node *nodes = search->nodes;
    struct node *node = &nodes[number];
    for (uint32_t at = node->first_edge; at != 0 && node->semi != 0;) {
        const struct edge *edge = &search->edges.items[at];
        uint32_t semi = least_above(nodes, edge->source, number)->semi;
        if (semi < node->semi)
            node->semi = semi;
        at = edge->next;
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
    const struct ga_heap *heap = search->heap;
    if (!ga_array_push(&search->edges, (struct edge){0}))
        return false;
    for (ga_root_id id = 0; id < heap->roots.count; id++) {
        if (ga_paths_root_counts(heap, paths, id) &&
            !search_from(search, heap->roots.items[id].object))
            return false;
    }
    for (uint32_t number = search->last; number > 0; number--) {
        empty_bucket(search, number);
        link_node(search, number);
    }
    struct node *nodes = search->nodes;
    for (uint32_t number = 1; number <= search->last; number++) {
        if (search->deferred[number / 8] >> number % 8 & 1)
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
        .deferred = ga_column_new(node_count / 8 + 1, 1),
    };
    bool ok = search.number && search.object && search.nodes && search.deferred &&
              find_dominators(&search, paths);
    ga_array_free(&search.edges);
    ok = ok && store_by_object(&search, dominators);
    free(search.object);
    free(search.nodes);
    free(search.deferred);
    return ok || ga_fail_memory(error);
}

void ga_dominators_free(struct ga_dominators *dominators) {
    free(dominators->dominator);
    free(dominators->retained);
    *dominators = (struct ga_dominators){0};
}
