#include "sampling/sample_store.h"

#include "sampling/chance.h"

#include <string.h>

#define CACHED_FRAMES_MAX 40000
#define TEXTS_BESIDE_FRAMES 4
#define RANKS 64

bool ga_sample_store_create(struct ga_sample_store *store, struct ga_sample_store_host host,
                            uint32_t stack_budget, uint32_t object_budget) {
    store->host = host;
    store->follow_chance = 1;
    return ga_stacks_create(&store->stacks, stack_budget) &&
           ga_set_create(&store->sums, stack_budget, sizeof(struct ga_sample_store_sum),
                         sizeof(struct ga_sample_store_key)) &&
           ga_pages_extend(&store->objects,
                           object_budget * sizeof(struct ga_sample_store_object)) != NULL;
}

static void add_loss(struct ga_loss *total, struct ga_loss loss) {
    total->samples += loss.samples;
    total->value += loss.value;
    total->count += loss.count;
}

static struct ga_sample_store_sum *sum_at(const struct ga_sample_store *store, uint32_t number) {
    return ga_set_has(&store->sums, number) ? ga_set_item(&store->sums, number) : NULL;
}

/* The logarithm of its share of its kind, so that kinds with different units compare. */
static unsigned rank_of(const struct ga_sample_store_sum *sum, const double *totals) {
    double share = totals[sum->key.kind] > 0 ? sum->value / totals[sum->key.kind] : 0;
    return (unsigned)(RANKS - 1 - __builtin_clzll((uint64_t)(share * 0x1p62) | 1));
}

static void keep_heaviest(struct ga_sample_store *store, uint32_t quota) {
    double totals[GA_SAMPLE_KIND_COUNT] = {0};
    uint32_t allowed[RANKS] = {0};
    struct ga_sample_store_sum *sum;
    for (uint32_t i = 0; i < store->sums.capacity; i++) {
        if ((sum = sum_at(store, i)) != NULL)
            totals[sum->key.kind] += sum->value;
    }
    for (uint32_t i = 0; i < store->sums.capacity; i++) {
        if ((sum = sum_at(store, i)) != NULL)
            allowed[rank_of(sum, totals)]++;
    }
    for (unsigned rank = RANKS; rank-- > 0;) {
        allowed[rank] = allowed[rank] < quota ? allowed[rank] : quota;
        quota -= allowed[rank];
    }
    for (uint32_t i = 0; i < store->sums.capacity; i++) {
        if ((sum = sum_at(store, i)) == NULL)
            continue;
        uint32_t *left = &allowed[rank_of(sum, totals)];
        if (*left > 0 && ga_set_mark(&store->sums, i))
            --*left;
        else
            add_loss(&store->trimmed[sum->key.kind],
                     (struct ga_loss){sum->samples, sum->value, sum->count});
    }
    ga_set_sweep(&store->sums);
}

static void mark_key(struct ga_stacks *stacks, const struct ga_sample_store_key *key) {
    ga_stacks_mark_node(stacks, key->node);
    ga_stacks_mark_text(stacks, key->thread);
    ga_stacks_mark_text(stacks, key->label);
    ga_stacks_mark_text(stacks, key->detail);
    ga_stacks_mark_text(stacks, key->note);
}

static void sweep_stacks(struct ga_sample_store *store) {
    for (uint32_t i = 0; i < store->sums.capacity; i++) {
        const struct ga_sample_store_sum *sum = sum_at(store, i);
        if (sum != NULL)
            mark_key(&store->stacks, &sum->key);
    }
    for (uint32_t i = 0; i < store->object_count; i++)
        mark_key(&store->stacks, &ga_sample_store_objects(store)[i].key);
    for (size_t i = 0; i < GA_SAMPLE_STORE_RECENT; i++)
        mark_key(&store->stacks, &store->recent[i].sum.key);
    ga_stacks_sweep(&store->stacks);
    ga_sample_store_forget_ids(store);
}

/* Each stays with a chance of one half, and then counts double. */
static void thin_objects(struct ga_sample_store *store) {
    struct ga_sample_store_object *objects = ga_sample_store_objects(store);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->object_count; i++) {
        if (ga_chance_draw(&store->random) < 0.5) {
            store->host.release(store->host.context, objects[i].handle);
            continue;
        }
        objects[kept] = objects[i];
        objects[kept].value *= 2;
        objects[kept++].count *= 2;
    }
    store->object_count = kept;
    store->follow_chance = store->follow_chance / 2;
}

/* The oldest go first. */
static void keep_latest(struct ga_sample_store *store, uint64_t count) {
    for (uint64_t age = count; age < GA_SAMPLE_STORE_RECENT; age++)
        store->recent[(store->recent_count - 1 - age) % GA_SAMPLE_STORE_RECENT] =
            (struct ga_sample_store_recent){0};
}

void ga_sample_store_trim(struct ga_sample_store *store) {
    keep_heaviest(store, store->sums.count / 2);
    sweep_stacks(store);
    /* Deep stacks that share little can still fill the table. Whatever has most of them is halved.
     */
    for (uint64_t recent = GA_SAMPLE_STORE_RECENT; !ga_stacks_is_roomy(&store->stacks);
         sweep_stacks(store)) {
        if (recent > store->sums.count && recent > store->object_count)
            keep_latest(store, recent /= 2);
        else if (store->object_count > store->sums.count)
            thin_objects(store);
        else
            keep_heaviest(store, store->sums.count / 2);
    }
}

static ga_text_id name_id(struct ga_sample_store *store, uint64_t id, bool is_type) {
    uint32_t cached = ga_map_get(&store->frame_texts, id);
    if (cached != GA_NONE)
        return (ga_text_id)cached;
    char name[GA_STACK_TEXT_MAX];
    store->host.name(store->host.context, id, is_type, name);
    ga_text_id text = ga_stacks_add_text(&store->stacks, name);
    if (store->frame_texts.count >= CACHED_FRAMES_MAX)
        ga_sample_store_forget_ids(store);
    /* A cache can do without the memory. */
    ga_map_put(&store->frame_texts, id, text);
    return text;
}

static struct ga_sample_store_key intern_key(struct ga_sample_store *store,
                                             const struct ga_sample *sample) {
    struct ga_stacks *stacks = &store->stacks;
    struct ga_sample_store_key key = {.kind = sample->kind};
    for (uint32_t i = sample->depth; i-- > 0;)
        key.node = ga_stacks_add_node(stacks, key.node, name_id(store, sample->frames[i], false));
    key.thread = ga_stacks_add_text(stacks, sample->thread);
    key.label = ga_stacks_add_text(stacks, sample->label);
    ga_text_id words = ga_stacks_add_text(stacks, sample->note_or_detail);
    key.detail = sample->type ? name_id(store, sample->type, true) : words;
    key.note = sample->type ? words : 0;
    return key;
}

static void follow(struct ga_sample_store *store, const struct ga_sample *sample,
                   struct ga_sample_store_key key) {
    while (store->object_count == GA_PAGES_COUNT(&store->objects, struct ga_sample_store_object))
        thin_objects(store);
    key.kind = GA_SAMPLE_LIVE;
    ga_sample_store_objects(store)[store->object_count++] =
        (struct ga_sample_store_object){key,
                                        (float)(sample->value * sample->live_scale),
                                        (float)(sample->count * sample->live_scale),
                                        sample->handle,
                                        sample->collections,
                                        sample->time_us,
                                        store->host.locate(store->host.context, sample)};
}

void ga_sample_store_add(struct ga_sample_store *store, const struct ga_sample *sample) {
    if (ga_set_room(&store->sums) == 0 ||
        !ga_stacks_has_room(&store->stacks, sample->depth + TEXTS_BESIDE_FRAMES))
        ga_sample_store_trim(store);
    struct ga_sample_store_key key = intern_key(store, sample);
    struct ga_sample_store_sum *sum = ga_set_item(&store->sums, ga_set_add(&store->sums, &key));
    sum->value += sample->value;
    sum->count += sample->count;
    sum->samples++;
    if (sample->handle != 0)
        follow(store, sample, key);
    if (sample->kind != GA_SAMPLE_ALLOC)
        store->recent[store->recent_count++ % GA_SAMPLE_STORE_RECENT] =
            (struct ga_sample_store_recent){{key, sample->value, sample->count, 1},
                                            sample->time_us};
}

void ga_sample_store_add_batch(struct ga_sample_store *store, const struct ga_batch *batch) {
    for (size_t at = 0; at < batch->length;) {
        const struct ga_sample *sample = (const struct ga_sample *)(batch->bytes + at);
        ga_sample_store_add(store, sample);
        at += ga_sample_size(sample);
    }
    for (size_t kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++)
        add_loss(&store->lost[kind], batch->lost[kind]);
}

void ga_sample_store_sweep_objects(struct ga_sample_store *store) {
    struct ga_sample_store_object *objects = ga_sample_store_objects(store);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < store->object_count; i++) {
        if (store->host.is_alive(store->host.context, objects[i].handle))
            objects[kept++] = objects[i];
        else
            store->host.release(store->host.context, objects[i].handle);
    }
    store->object_count = kept;
    if (kept < GA_PAGES_COUNT(&store->objects, *objects) / 4 && store->follow_chance < 1)
        store->follow_chance = store->follow_chance * 2;
}

void ga_sample_store_forget_ids(struct ga_sample_store *store) {
    ga_map_clear(&store->frame_texts);
}

void ga_sample_store_reset(struct ga_sample_store *store) {
    ga_set_sweep(&store->sums);
    sweep_stacks(store);
    memset(store->lost, 0, sizeof store->lost);
    memset(store->trimmed, 0, sizeof store->trimmed);
}

void ga_sample_store_free(struct ga_sample_store *store) {
    for (uint32_t i = 0; i < store->object_count; i++)
        store->host.release(store->host.context, ga_sample_store_objects(store)[i].handle);
    store->object_count = 0;
    ga_stacks_free(&store->stacks);
    ga_set_free(&store->sums);
    ga_map_free(&store->frame_texts);
    ga_pages_free(&store->objects);
}
