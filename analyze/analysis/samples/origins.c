#include "analysis/samples/origins.h"

#include "analysis/samples/stack_sums.h"

enum {
    MOST_ORIGINS = 10,
    ENOUGH_SAMPLES = 30, /* with as many of its own, a finding borrows none */
    /* The older samples of a class count as this many at most, so that what was loaded long ago
     * cannot outvote what leaks now. */
    OLDER_VOTES = 5,
    /* Weights are whole numbers, and a small finding may share its bytes among many samples. */
    WEIGHT_OF_A_BYTE = 1024
};

/* A class is the objects that are held in the same way: a group, or the garbage of one type. */
struct classed_sample {
    uint32_t class;
    const struct ga_profile_sample *sample;
};

/* What one finding has in one class. */
struct part {
    uint32_t owner;
    uint32_t first_sample; /* of the class */
    uint64_t bytes;
};

struct search {
    const struct ga_heap *heap;
    const struct ga_ids *owner_of;
    const struct ga_ids *group_of;
    GA_ARRAY(struct classed_sample) samples; /* by class */
    GA_ARRAY(struct part) parts;             /* by owner */
    ga_sample_list weighted; /* of the current finding; `count` is of the borrowed ones */
};

static uint32_t class_of(const struct search *search, ga_object_id object) {
    if (search->group_of == NULL)
        return 0;
    return ga_ids_get(search->group_of, object) != GA_NONE ? ga_ids_get(search->group_of, object)
                                                           : ~ga_heap_type(search->heap, object);
}

static int compare_classes(const void *a, const void *b) {
    return GA_ORDER(((const struct classed_sample *)a)->class,
                    ((const struct classed_sample *)b)->class);
}

static int compare_owners(const void *a, const void *b) {
    return GA_ORDER(((const struct part *)a)->owner, ((const struct part *)b)->owner);
}

static bool list_samples(struct search *search) {
    const ga_sample_list *all = &search->heap->profile.samples;
    for (size_t i = 0; i < all->count; i++) {
        const struct ga_profile_sample *sample = &all->items[i];
        if (sample->object != GA_NONE && sample->value > 0 &&
            !ga_array_push(&search->samples,
                           (struct classed_sample){class_of(search, sample->object), sample}))
            return false;
    }
    ga_array_sort(&search->samples, compare_classes);
    return true;
}

static bool list_parts(struct search *search) {
    struct ga_map first_samples = {0};
    struct ga_map numbers = {0};
    bool ok = true;
    for (size_t i = search->samples.count; ok && i-- > 0;)
        ok = ga_map_put(&first_samples, search->samples.items[i].class, (uint32_t)i);
    for (ga_object_id object = 0; ok && object < search->heap->object_count; object++) {
        struct part part = {.owner = ga_ids_get(search->owner_of, object)};
        if (part.owner == GA_NONE ||
            (part.first_sample = ga_map_get(&first_samples, class_of(search, object))) == GA_NONE)
            continue;
        uint32_t number = ga_map_number(&numbers, ga_map_pair(part.owner, part.first_sample));
        ok = number < search->parts.count ||
             (number == search->parts.count && ga_array_push(&search->parts, part));
        if (ok)
            search->parts.items[number].bytes += ga_heap_size(search->heap, object);
    }
    ga_map_free(&first_samples);
    ga_map_free(&numbers);
    ga_array_sort(&search->parts, compare_owners);
    return ok;
}

/* Steps through the samples of a part's class that belong to `owner`. NULL after the last. */
static const struct ga_profile_sample *
next_sample(const struct search *search, const struct part *part, uint32_t owner, size_t *offset) {
    const struct classed_sample *class = &search->samples.items[part->first_sample];
    while (part->first_sample + *offset < search->samples.count &&
           class[*offset].class == class->class) {
        const struct ga_profile_sample *sample = class[(*offset)++].sample;
        if (ga_ids_get(search->owner_of, sample->object) == owner)
            return sample;
    }
    return NULL;
}

struct side {
    uint32_t owner; /* GA_NONE for the older objects */
    uint64_t votes;
    double value;
};

static struct side count_side(const struct search *search, const struct part *part,
                              uint32_t owner) {
    struct side side = {.owner = owner};
    size_t offset = 0;
    for (const struct ga_profile_sample *sample;
         (sample = next_sample(search, part, owner, &offset));) {
        side.votes += owner != GA_NONE || side.votes < OLDER_VOTES;
        side.value += (double)sample->value;
    }
    return side;
}

static bool weigh_side(struct search *search, const struct part *part, struct side side,
                       uint64_t all_votes) {
    if (side.votes == 0)
        return true;
    double weight = (double)part->bytes * WEIGHT_OF_A_BYTE * (double)side.votes / (double)all_votes;
    size_t offset = 0;
    for (const struct ga_profile_sample *next;
         (next = next_sample(search, part, side.owner, &offset));) {
        double value = weight * (double)next->value / side.value;
        struct ga_profile_sample sample = {.stack = next->stack,
                                           .value =
                                               value < 0x1p62 ? (uint64_t)value + 1 : INT64_MAX,
                                           .count = side.owner == GA_NONE,
                                           .samples = 1,
                                           .tracking_id = next->tracking_id,
                                           .object = next->object};
        if (!ga_array_push(&search->weighted, sample))
            return false;
    }
    return true;
}

static bool weigh_parts(struct search *search, const struct part *first, const struct part *end) {
    uint64_t own_samples = 0;
    for (const struct part *part = first; part < end; part++)
        own_samples += count_side(search, part, part->owner).votes;
    bool borrows = search->group_of != NULL && own_samples < ENOUGH_SAMPLES;
    search->weighted.count = 0;
    for (const struct part *part = first; part < end; part++) {
        struct side own = count_side(search, part, part->owner);
        struct side older = borrows ? count_side(search, part, GA_NONE) : (struct side){0};
        if (!weigh_side(search, part, own, own.votes + older.votes) ||
            !weigh_side(search, part, older, own.votes + older.votes))
            return false;
    }
    return true;
}

static bool add_origin(const struct ga_profile *profile, const struct ga_stack_sum *sum,
                       double whole, struct ga_finding *finding) {
    struct ga_alloc_origin origin = {.method = sum->method,
                                     .share = (double)sum->sum.value / whole,
                                     .samples = sum->sum.samples,
                                     .older_samples = sum->sum.count};
    origin.bytes = (uint64_t)(origin.share * (double)finding->bytes + 0.5);
    if (!ga_array_push(&finding->allocated_at, origin))
        return false;
    ga_name_list *frames = &finding->allocated_at.items[finding->allocated_at.count - 1].frames;
    const char *names[GA_STACK_DEPTH_LIMIT];
    size_t count = ga_profile_frames(profile, sum->sum.stack, names);
    for (size_t i = 0; i < count; i++) {
        if (!ga_array_push(frames, names[i]))
            return false;
    }
    return true;
}

/* Of the places at which the origin's method made the current finding's samples. */
static bool choose_place(const struct search *search, struct ga_alloc_origin *origin) {
    const struct ga_heap *heap = search->heap;
    struct ga_map numbers = {0};
    GA_ARRAY(double) weights = {0};
    double most = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < search->weighted.count; i++) {
        const struct ga_profile_sample *sample = &search->weighted.items[i];
        uint32_t made = ga_map_get(&heap->made_at_numbers, sample->tracking_id);
        if (made == GA_NONE || ga_profile_method(&heap->profile, sample->stack) != origin->method)
            continue;
        const struct ga_il_place *place = &heap->made_at.items[made];
        ga_type_id type = ga_heap_type(heap, sample->object);
        uint32_t number = ga_map_number(&numbers, ga_map_hash(place->build + type) ^
                                                      ga_map_pair(place->method, place->offset));
        ok = number < weights.count || (number == weights.count && ga_array_push(&weights, 0));
        if (ok && (weights.items[number] += (double)sample->value) > most) {
            most = weights.items[number];
            origin->place = *place;
            origin->type = heap->types.items[type].name;
        }
    }
    ga_map_free(&numbers);
    ga_array_free(&weights);
    return ok;
}

static bool add_origins(const struct search *search, struct ga_finding *finding) {
    const struct ga_profile *profile = &search->heap->profile;
    ga_stack_sums sums = {0};
    bool ok = ga_stack_sums_make(profile, &search->weighted, 0, &sums);
    double whole = 0;
    for (size_t i = 0; i < sums.count; i++)
        whole += (double)sums.items[i].sum.value;
    for (size_t i = 0; ok && i < sums.count && i < MOST_ORIGINS; i++)
        ok = add_origin(profile, &sums.items[i], whole, finding) &&
             choose_place(search, &finding->allocated_at.items[i]);
    ga_array_free(&sums);
    return ok;
}

bool ga_origins_find(const struct ga_heap *heap, const struct ga_ids *owner_of,
                     const struct ga_ids *group_of_or_null, ga_finding_list *list) {
    struct search search = {.heap = heap, .owner_of = owner_of, .group_of = group_of_or_null};
    bool ok = list->count == 0 ||
              (list_samples(&search) && (search.samples.count == 0 || list_parts(&search)));
    for (size_t first = 0, end = 0; ok && first < search.parts.count; first = end) {
        const struct part *parts = search.parts.items;
        while (end < search.parts.count && parts[end].owner == parts[first].owner)
            end++;
        ok = weigh_parts(&search, parts + first, parts + end) &&
             add_origins(&search, &list->items[parts[first].owner]);
    }
    ga_array_free(&search.samples);
    ga_array_free(&search.parts);
    ga_array_free(&search.weighted);
    return ok;
}
