#include "sampling/sample_store.h"

#include "sampling/chance.h"

#include <string.h>

#define CACHED_FRAMES_MAX 40000
#define TEXTS_BESIDE_FRAMES 4
#define RANKS 64

bool ga_ledger_create(struct ga_ledger *ledger, struct ga_ledger_host host, uint32_t stack_budget,
                      uint32_t object_budget) {
    ledger->host = host;
    ledger->follow_chance = 1;
    return ga_stacks_create(&ledger->stacks, stack_budget) &&
           ga_set_create(&ledger->sums, stack_budget, sizeof(struct ga_ledger_sum),
                         sizeof(struct ga_ledger_key)) &&
           ga_pages_extend(&ledger->objects, object_budget * sizeof(struct ga_ledger_object)) !=
               NULL;
}

static void add_loss(struct ga_loss *total, struct ga_loss loss) {
    total->samples += loss.samples;
    total->value += loss.value;
    total->count += loss.count;
}

static struct ga_ledger_sum *sum_at(const struct ga_ledger *ledger, uint32_t number) {
    return ga_set_has(&ledger->sums, number) ? ga_set_item(&ledger->sums, number) : NULL;
}

/* The logarithm of its share of its kind, so that kinds with different units compare. */
static unsigned rank_of(const struct ga_ledger_sum *sum, const double *totals) {
    double share = totals[sum->key.kind] > 0 ? sum->value / totals[sum->key.kind] : 0;
    return (unsigned)(RANKS - 1 - __builtin_clzll((uint64_t)(share * 0x1p62) | 1));
}

static void keep_heaviest(struct ga_ledger *ledger, uint32_t quota) {
    double totals[GA_SAMPLE_KIND_COUNT] = {0};
    uint32_t allowed[RANKS] = {0};
    struct ga_ledger_sum *sum;
    for (uint32_t i = 0; i < ledger->sums.capacity; i++) {
        if ((sum = sum_at(ledger, i)) != NULL)
            totals[sum->key.kind] += sum->value;
    }
    for (uint32_t i = 0; i < ledger->sums.capacity; i++) {
        if ((sum = sum_at(ledger, i)) != NULL)
            allowed[rank_of(sum, totals)]++;
    }
    for (unsigned rank = RANKS; rank-- > 0;) {
        allowed[rank] = allowed[rank] < quota ? allowed[rank] : quota;
        quota -= allowed[rank];
    }
    for (uint32_t i = 0; i < ledger->sums.capacity; i++) {
        if ((sum = sum_at(ledger, i)) == NULL)
            continue;
        uint32_t *left = &allowed[rank_of(sum, totals)];
        if (*left > 0 && ga_set_mark(&ledger->sums, i))
            --*left;
        else
            add_loss(&ledger->trimmed[sum->key.kind],
                     (struct ga_loss){sum->samples, sum->value, sum->count});
    }
    ga_set_sweep(&ledger->sums);
}

static void mark_key(struct ga_stacks *stacks, const struct ga_ledger_key *key) {
    ga_stacks_mark_node(stacks, key->node);
    ga_stacks_mark_text(stacks, key->thread);
    ga_stacks_mark_text(stacks, key->label);
    ga_stacks_mark_text(stacks, key->detail);
    ga_stacks_mark_text(stacks, key->note);
}

static void sweep_stacks(struct ga_ledger *ledger) {
    for (uint32_t i = 0; i < ledger->sums.capacity; i++) {
        const struct ga_ledger_sum *sum = sum_at(ledger, i);
        if (sum != NULL)
            mark_key(&ledger->stacks, &sum->key);
    }
    for (uint32_t i = 0; i < ledger->object_count; i++)
        mark_key(&ledger->stacks, &ga_ledger_objects(ledger)[i].key);
    for (size_t i = 0; i < GA_LEDGER_RECENT; i++)
        mark_key(&ledger->stacks, &ledger->recent[i].sum.key);
    ga_stacks_sweep(&ledger->stacks);
    ga_ledger_forget_ids(ledger);
}

/* Each stays with a chance of one half, and then counts double. */
static void thin_objects(struct ga_ledger *ledger) {
    struct ga_ledger_object *objects = ga_ledger_objects(ledger);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ledger->object_count; i++) {
        if (ga_chance_draw(&ledger->random) < 0.5) {
            ledger->host.release(ledger->host.context, objects[i].handle);
            continue;
        }
        objects[kept] = objects[i];
        objects[kept].value *= 2;
        objects[kept++].count *= 2;
    }
    ledger->object_count = kept;
    ledger->follow_chance = ledger->follow_chance / 2;
}

/* The oldest go first. */
static void keep_latest(struct ga_ledger *ledger, uint64_t count) {
    for (uint64_t age = count; age < GA_LEDGER_RECENT; age++)
        ledger->recent[(ledger->recent_count - 1 - age) % GA_LEDGER_RECENT] =
            (struct ga_ledger_recent){0};
}

void ga_ledger_trim(struct ga_ledger *ledger) {
    keep_heaviest(ledger, ledger->sums.count / 2);
    sweep_stacks(ledger);
    /* Deep stacks that share little can still fill the table. Whatever has most of them is halved.
     */
    for (uint64_t recent = GA_LEDGER_RECENT; !ga_stacks_is_roomy(&ledger->stacks);
         sweep_stacks(ledger)) {
        if (recent > ledger->sums.count && recent > ledger->object_count)
            keep_latest(ledger, recent /= 2);
        else if (ledger->object_count > ledger->sums.count)
            thin_objects(ledger);
        else
            keep_heaviest(ledger, ledger->sums.count / 2);
    }
}

static ga_text_id name_id(struct ga_ledger *ledger, uint64_t id, bool is_type) {
    uint32_t cached = ga_map_get(&ledger->frame_texts, id);
    if (cached != GA_NONE)
        return (ga_text_id)cached;
    char name[GA_STACK_TEXT_MAX];
    ledger->host.name(ledger->host.context, id, is_type, name);
    ga_text_id text = ga_stacks_add_text(&ledger->stacks, name);
    if (ledger->frame_texts.count >= CACHED_FRAMES_MAX)
        ga_ledger_forget_ids(ledger);
    /* A cache can do without the memory. */
    ga_map_put(&ledger->frame_texts, id, text);
    return text;
}

static struct ga_ledger_key intern_key(struct ga_ledger *ledger, const struct ga_sample *sample) {
    struct ga_stacks *stacks = &ledger->stacks;
    struct ga_ledger_key key = {.kind = sample->kind};
    for (uint32_t i = sample->depth; i-- > 0;)
        key.node = ga_stacks_add_node(stacks, key.node, name_id(ledger, sample->frames[i], false));
    key.thread = ga_stacks_add_text(stacks, sample->thread);
    key.label = ga_stacks_add_text(stacks, sample->label);
    ga_text_id words = ga_stacks_add_text(stacks, sample->note_or_detail);
    key.detail = sample->type ? name_id(ledger, sample->type, true) : words;
    key.note = sample->type ? words : 0;
    return key;
}

static void follow(struct ga_ledger *ledger, const struct ga_sample *sample,
                   struct ga_ledger_key key) {
    while (ledger->object_count == GA_PAGES_COUNT(&ledger->objects, struct ga_ledger_object))
        thin_objects(ledger);
    key.kind = GA_SAMPLE_LIVE;
    ga_ledger_objects(ledger)[ledger->object_count++] =
        (struct ga_ledger_object){key,
                                  (float)(sample->value * sample->live_scale),
                                  (float)(sample->count * sample->live_scale),
                                  sample->handle,
                                  sample->collections,
                                  sample->time_us};
}

void ga_ledger_add(struct ga_ledger *ledger, const struct ga_sample *sample) {
    if (ga_set_room(&ledger->sums) == 0 ||
        !ga_stacks_has_room(&ledger->stacks, sample->depth + TEXTS_BESIDE_FRAMES))
        ga_ledger_trim(ledger);
    struct ga_ledger_key key = intern_key(ledger, sample);
    struct ga_ledger_sum *sum = ga_set_item(&ledger->sums, ga_set_add(&ledger->sums, &key));
    sum->value += sample->value;
    sum->count += sample->count;
    sum->samples++;
    if (sample->handle != 0)
        follow(ledger, sample, key);
    if (sample->kind != GA_SAMPLE_ALLOC)
        ledger->recent[ledger->recent_count++ % GA_LEDGER_RECENT] =
            (struct ga_ledger_recent){{key, sample->value, sample->count, 1}, sample->time_us};
}

void ga_ledger_add_batch(struct ga_ledger *ledger, const struct ga_batch *batch) {
    for (size_t at = 0; at < batch->length;) {
        const struct ga_sample *sample = (const struct ga_sample *)(batch->bytes + at);
        ga_ledger_add(ledger, sample);
        at += ga_sample_size(sample);
    }
    for (size_t kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++)
        add_loss(&ledger->lost[kind], batch->lost[kind]);
}

void ga_ledger_sweep_objects(struct ga_ledger *ledger) {
    struct ga_ledger_object *objects = ga_ledger_objects(ledger);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ledger->object_count; i++) {
        if (ledger->host.is_alive(ledger->host.context, objects[i].handle))
            objects[kept++] = objects[i];
        else
            ledger->host.release(ledger->host.context, objects[i].handle);
    }
    ledger->object_count = kept;
    if (kept < GA_PAGES_COUNT(&ledger->objects, *objects) / 4 && ledger->follow_chance < 1)
        ledger->follow_chance = ledger->follow_chance * 2;
}

void ga_ledger_forget_ids(struct ga_ledger *ledger) {
    ga_map_clear(&ledger->frame_texts);
}

void ga_ledger_reset(struct ga_ledger *ledger) {
    ga_set_sweep(&ledger->sums);
    sweep_stacks(ledger);
    memset(ledger->lost, 0, sizeof ledger->lost);
    memset(ledger->trimmed, 0, sizeof ledger->trimmed);
}

void ga_ledger_free(struct ga_ledger *ledger) {
    for (uint32_t i = 0; i < ledger->object_count; i++)
        ledger->host.release(ledger->host.context, ga_ledger_objects(ledger)[i].handle);
    ledger->object_count = 0;
    ga_stacks_free(&ledger->stacks);
    ga_set_free(&ledger->sums);
    ga_map_free(&ledger->frame_texts);
    ga_pages_free(&ledger->objects);
}
