#include "analysis/holders/holder_paths.h"

#define MAX_SITES 200000
#define MAX_DEPTH 100

bool ga_sites_init(struct ga_holders *holders, struct ga_sites *sites) {
    *sites = (struct ga_sites){.holders = holders};
    bool has_routes = holders->study->paths != NULL;
    sites->of_object = ga_study_new_ids(has_routes ? holders->study->heap->object_count : 0);
    struct ga_finding_site unknown = {
        GA_NONE, GA_HOLDER_UNKNOWN, GA_NONE, GA_NONE, GA_SITE_ROOT, false, 0};
    return sites->of_object != NULL && ga_array_push(&sites->all, unknown) &&
           ga_mixtures_find(holders->study, &sites->mixtures);
}

void ga_sites_free(struct ga_sites *sites) {
    ga_array_free(&sites->all);
    ga_mixtures_free(&sites->mixtures);
    free(sites->of_object);
    ga_array_free(&sites->climbed);
    ga_map_free(&sites->marks);
    ga_map_free(&sites->children);
    *sites = (struct ga_sites){0};
}

static ga_site_id fail(struct ga_sites *sites) {
    sites->holders->failed = true;
    return GA_SITE_UNKNOWN;
}

static bool are_alike(const struct ga_finding_site *a, const struct ga_finding_site *b) {
    return a->holder == b->holder && a->owner == b->owner && a->kind == b->kind &&
           a->young == b->young;
}

/* An ancestor that this site repeats, or GA_NONE. Their parents must match too: one field alone
 * may recur below quite another holder. */
static ga_site_id find_repeated(const struct ga_sites *sites, const struct ga_finding_site *site) {
    const struct ga_finding_site *all = sites->all.items;
    for (ga_site_id id = site->parent; id != GA_NONE && all[id].parent != GA_NONE;
         id = all[id].parent) {
        if (are_alike(&all[id], site) && are_alike(&all[all[id].parent], &all[site->parent]))
            return id;
    }
    return GA_NONE;
}

static uint32_t mark_of(struct ga_sites *sites, const struct ga_finding_site *site) {
    uint64_t key = ga_map_pair(site->owner, site->holder << 3 | site->kind << 1 | site->young);
    return ga_map_number(&sites->marks, key);
}

static ga_site_id add(struct ga_sites *sites, struct ga_finding_site site, uint32_t mark) {
    if (site.parent != GA_NONE) {
        site.depth = sites->all.items[site.parent].depth + 1;
        site.root = sites->all.items[site.parent].root;
    }
    ga_site_id id = sites->all.count;
    bool ok = ga_array_push(&sites->all, site) &&
              ga_map_put(&sites->children, ga_map_pair(site.parent, mark), id);
    return ok ? id : fail(sites);
}

static ga_site_id intern(struct ga_sites *sites, struct ga_finding_site site) {
    uint32_t mark = mark_of(sites, &site);
    if (mark == GA_NONE)
        return fail(sites);
    uint64_t key = ga_map_pair(site.parent, mark);
    ga_site_id id = ga_map_get(&sites->children, key);
    if (id != GA_NONE)
        return id;
    id = find_repeated(sites, &site);
    if (id == GA_NONE) {
        const struct ga_finding_site *all = sites->all.items;
        if (site.parent == GA_NONE || all[site.parent].depth == 0 ||
            (sites->all.count < MAX_SITES && all[site.parent].depth < MAX_DEPTH))
            return add(sites, site, mark);
        while (all[site.parent].parent != GA_NONE)
            site.parent = all[site.parent].parent;
        sites->shortened++;
        id = ga_map_get(&sites->children, ga_map_pair(site.parent, mark));
        return id != GA_NONE ? id : add(sites, site, mark);
    }
    return ga_map_put(&sites->children, key, id) ? id : fail(sites);
}

static ga_site_id top_site(struct ga_sites *sites, enum ga_site_kind kind, ga_holder_id holder,
                           ga_root_id root) {
    return intern(sites, (struct ga_finding_site){GA_NONE, holder, GA_NONE, root, kind, false, 0});
}

static ga_site_id root_site(struct ga_sites *sites, ga_root_id id) {
    const struct ga_heap *heap = sites->holders->study->heap;
    const struct ga_root *root = &heap->roots.items[id];
    enum ga_site_kind kind = GA_SITE_ROOT;
    if (root->name != NULL) {
        if (ga_root_is_static(root) &&
            ga_origin_of_name(&heap->origins, root->name) != GA_ORIGIN_SYSTEM)
            kind = GA_SITE_FIELD;
    } else if (root->kind != GA_ROOT_STACK &&
               strcmp(heap->types.items[heap->type[root->object]].name, "System.Object[]") == 0) {
        kind = GA_SITE_TABLE;
    }
    return top_site(sites, kind, ga_holders_of_root(sites->holders, id, root->object), id);
}

static bool is_event(const struct ga_heap *heap, struct ga_edge edge) {
    ga_field_id field = heap->ref_field[edge.via];
    uint32_t source = heap->types.items[heap->type[edge.source]].flags;
    if (field == GA_NONE || heap->fields.items[field].owner == GA_NONE ||
        source & (GA_TYPE_ARRAY | GA_TYPE_DELEGATE))
        return false;
    return heap->types.items[heap->type[heap->ref_target[edge.via]]].flags & GA_TYPE_DELEGATE;
}

static ga_site_id site_of_field(struct ga_sites *sites, ga_site_id above, struct ga_edge edge) {
    const struct ga_study *study = sites->holders->study;
    const struct ga_heap *heap = study->heap;
    const struct ga_finding_site *parent = &sites->all.items[above];
    ga_field_id field = heap->ref_field[edge.via];
    ga_type_id type = heap->type[edge.source];
    bool can_hold = ga_traits_can_hold(heap, &study->traits, edge.source, field);
    if (!can_hold && parent->kind == GA_SITE_TABLE) {
        ga_holder_id holder =
            ga_holders_of_root(sites->holders, parent->root, heap->ref_target[edge.via]);
        return top_site(sites, GA_SITE_ROOT, holder, parent->root);
    }
    if (!can_hold && (study->traits.types[type].collection || !is_event(heap, edge)))
        return above;
    struct ga_finding_site site = {
        /* A field that led to its owner's own type was a link of a list or a tree. */
        .parent = parent->owner == study->traits.types[type].namesake ? parent->parent : above,
        .holder = ga_holders_of_field(sites->holders, edge.source, field),
        .owner = study->traits.types[type].namesake,
        .kind = can_hold ? GA_SITE_FIELD : GA_SITE_EVENT,
        .young = heap->age[edge.source].gen_before < GA_GEN_OLDEST,
    };
    return are_alike(&site, parent) ? above : intern(sites, site);
}

/* What lies in a collection that is named for itself is its contents, whatever their types. */
static ga_site_id site_of_collection(struct ga_sites *sites, ga_site_id above,
                                     ga_object_id object) {
    const struct ga_study *study = sites->holders->study;
    ga_holder_id base = ga_sites_holder(sites, above, NULL, NULL);
    if (sites->holders->all.items[base].base != base)
        return above;
    ga_type_id type = study->traits.types[study->heap->type[object]].namesake;
    return intern(sites, (struct ga_finding_site){
                             .parent = above,
                             .holder = ga_holders_of_collection(sites->holders, base, type),
                             .owner = type,
                             .kind = GA_SITE_FIELD,
                             .young = study->heap->age[object].gen_before < GA_GEN_OLDEST,
                         });
}

ga_site_id ga_sites_below(struct ga_sites *sites, ga_site_id above, struct ga_edge edge) {
    ga_site_id site = site_of_field(sites, above, edge);
    if (sites->all.items[above].kind == GA_SITE_TABLE || !ga_mixtures_has(&sites->mixtures, edge))
        return site;
    return site_of_collection(sites, site, sites->holders->study->heap->ref_target[edge.via]);
}

ga_site_id ga_sites_of_object(struct ga_sites *sites, ga_object_id object) {
    const struct ga_routes *routes = &sites->holders->study->routes;
    sites->climbed.count = 0;
    while (sites->of_object[object] == GA_NONE) {
        struct ga_edge edge = ga_routes_up(routes, object);
        if (edge.source == GA_NONE) {
            sites->of_object[object] = root_site(sites, edge.via);
            break;
        }
        if (!ga_array_push(&sites->climbed, object))
            return fail(sites);
        object = edge.source;
    }
    ga_site_id site = sites->of_object[object];
    while (sites->climbed.count > 0) {
        object = sites->climbed.items[--sites->climbed.count];
        site = ga_sites_below(sites, site, ga_routes_up(routes, object));
        sites->of_object[object] = site;
    }
    return site;
}

ga_site_id ga_sites_of_edge(struct ga_sites *sites, struct ga_edge edge) {
    const struct ga_study *study = sites->holders->study;
    if (edge.source == GA_NONE)
        return edge.via == GA_NONE ? GA_SITE_UNKNOWN : root_site(sites, edge.via);
    if (ga_paths_is_live(study->paths, edge.source))
        return ga_sites_below(sites, ga_sites_of_object(sites, edge.source), edge);
    ga_holder_id own =
        ga_holders_of_field(sites->holders, edge.source, study->heap->ref_field[edge.via]);
    return top_site(sites, GA_SITE_ROOT, own, GA_NONE);
}

ga_holder_id ga_sites_holder(const struct ga_sites *sites, ga_site_id id,
                             ga_sibling_test *is_sibling, const void *context) {
    const struct ga_finding_site *event = NULL;
    const struct ga_finding_site *site = &sites->all.items[id];
    for (; site->parent != GA_NONE; site = &sites->all.items[site->parent]) {
        if (is_sibling != NULL && is_sibling(site, context))
            continue;
        if (site->kind == GA_SITE_FIELD)
            return site->holder;
        if (event == NULL)
            event = site;
    }
    return event != NULL && site->kind != GA_SITE_FIELD ? event->holder : site->holder;
}
