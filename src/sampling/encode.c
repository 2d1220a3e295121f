#include "sampling/encode.h"

#include <string.h>

/* Ids are numbers plus one, which is also how an optional one is stored. */
static void put_sum(struct ga_spool_writer *out, const struct ga_sample_store_sum *sum,
                    uint64_t age, uint64_t handle) {
    const struct ga_sample_store_key *key = &sum->key;
    GA_SPOOL_PUT_ALL(out, key->kind, key->node, key->thread, key->label, key->detail, key->note,
                     (uint64_t)(sum->value + 0.5), (uint64_t)(sum->count + 0.5), sum->samples, age,
                     handle);
}

static void put_header(struct ga_spool_writer *out, const struct ga_profile_facts *facts) {
    const struct ga_suspensions *suspensions = &facts->suspensions;
    ga_spool_add_bytes(out, GA_PROFILE_MAGIC, strlen(GA_PROFILE_MAGIC));
    GA_SPOOL_PUT_ALL(out, GA_PROFILE_VERSION, GA_PROFILE_HEADER, facts->pid, facts->unix_time_ms,
                     facts->duration_us, facts->kinds, facts->alloc_method);
    ga_spool_put_text(out, facts->runtime);
    ga_spool_put_text(out, facts->command);
    GA_SPOOL_PUT_ALL(out, GA_PROFILE_SUSPENSIONS, suspensions->count, suspensions->total_us,
                     suspensions->longest_us);
}

static void put_stacks(struct ga_spool_writer *out, const struct ga_stacks *stacks) {
    for (uint32_t number = 0; number < stacks->texts.capacity; number++) {
        if (!ga_set_has(&stacks->texts, number))
            continue;
        GA_SPOOL_PUT_ALL(out, GA_PROFILE_TEXT, number);
        ga_spool_put_text(out, ga_stacks_text(stacks, (ga_text_id)(number + 1)));
    }
    for (uint32_t number = 0; number < stacks->nodes.capacity; number++) {
        const struct ga_stack_node *node = ga_stacks_node(stacks, number + 1);
        if (ga_set_has(&stacks->nodes, number))
            GA_SPOOL_PUT_ALL(out, GA_PROFILE_NODE, number, node->caller, node->text - 1);
    }
}

static void put_sums(struct ga_spool_writer *out, const struct ga_sample_store *store) {
    for (uint32_t number = 0; number < store->sums.capacity; number++) {
        if (!ga_set_has(&store->sums, number))
            continue;
        ga_spool_put(out, GA_PROFILE_SAMPLES);
        put_sum(out, ga_set_item(&store->sums, number), 0, 0);
    }
    for (uint32_t kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        const struct ga_loss *lost = &store->lost[kind];
        const struct ga_loss *trimmed = &store->trimmed[kind];
        struct ga_sample_store_sum rest = {{.kind = kind},
                                           lost->value + trimmed->value,
                                           lost->count + trimmed->count,
                                           lost->samples + trimmed->samples};
        if (rest.samples == 0)
            continue;
        GA_SPOOL_PUT_ALL(out, GA_PROFILE_LOSSES, kind, lost->samples, trimmed->samples,
                         GA_PROFILE_SAMPLES);
        put_sum(out, &rest, 0, 0);
    }
}

static void put_objects(struct ga_spool_writer *out, const struct ga_sample_store *store,
                        const struct ga_profile_facts *facts) {
    for (uint32_t i = 0; i < store->object_count; i++) {
        const struct ga_sample_store_object *object = &ga_sample_store_objects(store)[i];
        uint64_t age =
            facts->collections > object->collections ? facts->collections - object->collections : 0;
        /* A handle that is newer than the capture may have had another object then. */
        bool counts = facts->captured_us
                          ? object->time_us < facts->captured_us &&
                                facts->was_alive(facts->context, object->handle)
                          : age > 0 && store->host.is_alive(store->host.context, object->handle);
        if (!counts)
            continue;
        ga_spool_put(out, GA_PROFILE_SAMPLES);
        put_sum(out, &(struct ga_sample_store_sum){object->key, object->value, object->count, 1},
                age, facts->captured_us ? object->handle : 0);
    }
}

static void put_recent(struct ga_spool_writer *out, const struct ga_sample_store *store,
                       uint64_t captured_us) {
    for (size_t i = 0; i < GA_SAMPLE_STORE_RECENT; i++) {
        const struct ga_sample_store_recent *recent = &store->recent[i];
        if (recent->time_us == 0 || recent->time_us > captured_us ||
            captured_us - recent->time_us > GA_RECENT_US)
            continue;
        GA_SPOOL_PUT_ALL(out, GA_PROFILE_RECENT, captured_us - recent->time_us);
        put_sum(out, &recent->sum, 0, 0);
    }
}

void ga_sample_store_encode(const struct ga_sample_store *store,
                            const struct ga_profile_facts *facts, struct ga_spool_writer *out) {
    put_header(out, facts);
    put_stacks(out, &store->stacks);
    put_sums(out, store);
    put_objects(out, store, facts);
    put_recent(out, store, facts->captured_us);
    ga_spool_put(out, GA_PROFILE_END);
}
