#include "analysis/holders/mixtures.h"

/* So many references of a field, or of an array, are looked at. */
#define MOST_REFS 1000
/* A shorter array is looked at again each time, so that nothing is stored for each object. */
#define LONG_ARRAY 16

struct ga_sighting {
    const char *first; /* the name of the first collection's type */
    uint32_t refs;
    bool mixed;
};

static bool is_whole_collection(const struct ga_analysis_context *context, ga_type_id type) {
    return context->traits.types[type].collection && !context->traits.types[type].part;
}

static const char *arguments_of(const char *type) {
    return type + strcspn(type, "<");
}

/* A List<Row> and a HashSet<Row> are two ways to fill one ICollection<Row>, unless their place is
 * known to take any object. */
static bool differ(const char *a, const char *b, bool takes_any) {
    return *arguments_of(a) == '\0' || strcmp(arguments_of(a), arguments_of(b)) != 0 || takes_any;
}

static void look(const struct ga_analysis_context *context, ga_ref_id ref, ga_type_id place,
                 struct ga_sighting *sighting) {
    const struct ga_type *types = context->heap->types.items;
    ga_type_id target = ga_heap_type(context->heap, context->heap->ref_target[ref]);
    sighting->refs++;
    if (!is_whole_collection(context, target))
        return;
    if (sighting->first == NULL)
        sighting->first = types[target].name;
    sighting->mixed |= sighting->first != types[target].name &&
                       differ(sighting->first, types[target].name,
                              strstr(types[place].name, context->traits.rules->any_type) != NULL);
}

bool ga_mixtures_find(const struct ga_analysis_context *context, struct ga_mixtures *mixtures) {
    const struct ga_heap *heap = context->heap;
    *mixtures = (struct ga_mixtures){.context = context};
    mixtures->of_field = calloc(heap->fields.count + 1, sizeof *mixtures->of_field);
    struct ga_sighting *sightings = mixtures->of_field;
    const struct ga_ids fields = heap->ref_field;
    for (ga_ref_id ref = 0, end = sightings ? heap->ref_count : 0; ref < end; ref++) {
        ga_field_id field = ga_ids_get(&fields, ref);
        if (field != GA_NONE && sightings[field].refs < MOST_REFS &&
            heap->fields.items[field].owner != GA_NONE)
            look(context, ref, heap->fields.items[field].owner, &sightings[field]);
    }
    return mixtures->of_field != NULL;
}

void ga_mixtures_free(struct ga_mixtures *mixtures) {
    free(mixtures->of_field);
    ga_map_free(&mixtures->of_array);
    *mixtures = (struct ga_mixtures){0};
}

/* Arrays of one type share their field, but have nothing else in common. An entry's key and its
 * value are no mixture. */
static bool is_mixed_array(struct ga_mixtures *mixtures, ga_object_id array, ga_field_id field) {
    const struct ga_heap *heap = mixtures->context->heap;
    ga_ref_id first = heap->first_ref[array];
    ga_ref_id count = heap->first_ref[array + 1] - first;
    uint64_t key = ga_map_pair(array, field);
    uint32_t known = count > LONG_ARRAY ? ga_map_get(&mixtures->of_array, key) : GA_NONE;
    if (known != GA_NONE)
        return known;
    struct ga_sighting sighting = {0};
    for (ga_ref_id i = 0; i < count && i < MOST_REFS; i++) {
        if (ga_heap_field(heap, first + i) == field)
            look(mixtures->context, first + i, ga_heap_type(heap, array), &sighting);
    }
    /* With no memory for the answer, it is only found again. */
    if (count > LONG_ARRAY)
        (void)ga_map_put(&mixtures->of_array, key, sighting.mixed);
    return sighting.mixed;
}

bool ga_mixtures_has(struct ga_mixtures *mixtures, struct ga_edge edge) {
    const struct ga_analysis_context *context = mixtures->context;
    const struct ga_heap *heap = context->heap;
    ga_field_id field = ga_heap_field(heap, edge.via);
    ga_type_id source = ga_heap_type(heap, edge.source);
    if (field == GA_NONE || heap->fields.items[field].flags & GA_FIELD_STATIC ||
        !is_whole_collection(context, ga_heap_type(heap, heap->ref_target[edge.via])))
        return false;
    if (heap->types.items[source].flags & GA_TYPE_ARRAY)
        return is_mixed_array(mixtures, edge.source, field);
    /* The base library's other fields, such as a delegate's target, lead to anything. */
    return mixtures->of_field[field].mixed &&
           (context->traits.can_hold[field] || context->traits.types[source].part);
}
