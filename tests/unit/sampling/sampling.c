#include "sampling/chance.h"
#include "sampling/sample_store.h"
#include "sampling/schedule.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define HANDLES_MAX 200000

/* A made-up runtime. A frame's name is its id with the current epoch, as ids are used again after
 * an unload, and a sample's label is a digest of the names that its stack truly had. */
struct world {
    struct ga_sample_store store;
    struct ga_random random;
    unsigned epoch;
    uint64_t handle_count;
    bool is_dead[HANDLES_MAX];
    bool is_released[HANDLES_MAX];
    double total;
};

static void name(void *context, uint64_t id, bool is_type, char text[GA_STACK_TEXT_MAX]) {
    (void)is_type;
    snprintf(text, GA_STACK_TEXT_MAX, "%0*" PRIu64 "/%u", (int)(id % 90), id,
             ((struct world *)context)->epoch);
}

static bool is_alive(void *context, uint64_t handle) {
    return !((struct world *)context)->is_dead[handle];
}

static void release(void *context, uint64_t handle) {
    struct world *world = context;
    assert_false(world->is_released[handle]);
    world->is_released[handle] = true;
}

static struct ga_code_place locate(void *context, const struct ga_sample *sample) {
    (void)context;
    (void)sample;
    return (struct ga_code_place){0};
}

static struct world *create_world(struct ga_random random, uint32_t stacks, uint32_t objects) {
    struct world *world = calloc(1, sizeof *world);
    require(world != NULL);
    world->random = random;
    require(ga_sample_store_create(
        &world->store, (struct ga_sample_store_host){world, name, is_alive, release, locate},
        stacks, objects));
    return world;
}

static void destroy_world(struct world *world) {
    ga_sample_store_free(&world->store);
    for (uint64_t handle = 1; handle <= world->handle_count; handle++)
        assert_true(world->is_released[handle]);
    free(world);
}

static uint64_t digest(uint64_t so_far, const char *text) {
    for (; *text != '\0'; text++)
        so_far = so_far * 131 + (unsigned char)*text;
    return so_far;
}

static void add_sample(struct world *world, enum ga_sample_kind kind, uint32_t depth,
                       uint32_t variety, double value) {
    struct ga_sample sample = {
        .kind = kind, .depth = depth, .time_us = 1, .value = value, .count = 1};
    uint64_t truth = 0;
    for (uint32_t i = 0; i < depth; i++) {
        char text[GA_STACK_TEXT_MAX];
        sample.frames[i] = 1 + ga_random_below(&world->random, variety);
        name(world, sample.frames[i], false, text);
        truth = digest(truth, text);
    }
    snprintf(sample.label, sizeof sample.label, "%" PRIu64, truth);
    double chance = world->store.follow_chance;
    if (kind == GA_SAMPLE_ALLOC && ga_chance_draw(&world->store.random) < chance) {
        sample.handle = ++world->handle_count;
        sample.live_scale = 1 / chance;
    }
    world->total += value;
    ga_sample_store_add(&world->store, &sample);
}

static void check_key(const struct ga_stacks *stacks, const struct ga_sample_store_key *key) {
    uint64_t found = 0;
    for (ga_node_id node = key->node; node != 0; node = ga_stacks_node(stacks, node)->caller) {
        require(ga_set_has(&stacks->nodes, node - 1));
        found =
            digest(found, ga_stacks_text(stacks, (ga_text_id)ga_stacks_node(stacks, node)->text));
    }
    assert_int_equal(found, strtoull(ga_stacks_text(stacks, key->label), NULL, 10));
}

static void check_store(const struct world *world) {
    const struct ga_sample_store *store = &world->store;
    double total = 0;
    for (uint32_t i = 0; i < store->sums.capacity; i++) {
        const struct ga_sample_store_sum *sum = ga_set_item(&store->sums, i);
        if (ga_set_has(&store->sums, i)) {
            check_key(&store->stacks, &sum->key);
            total += sum->value;
        }
    }
    for (uint32_t i = 0; i < store->object_count; i++)
        check_key(&store->stacks, &ga_sample_store_objects(store)[i].key);
    for (size_t i = 0; i < GA_SAMPLE_STORE_RECENT; i++) {
        if (store->recent[i].time_us != 0)
            check_key(&store->stacks, &store->recent[i].sum.key);
    }
    for (size_t kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++)
        total += store->trimmed[kind].value;
    assert_int_equal((uint64_t)total, (uint64_t)world->total);
}

static void take_a_step(struct world *world) {
    uint32_t choice = ga_random_below(&world->random, 40);
    if (choice == 0) {
        world->epoch++;
        ga_sample_store_forget_ids(&world->store);
    } else if (choice == 1) {
        for (uint64_t handle = 1; handle <= world->handle_count; handle++)
            world->is_dead[handle] |= ga_random_below(&world->random, 4) == 0;
        ga_sample_store_sweep_objects(&world->store);
    }
    uint32_t depth =
        choice % 16 == 4 ? GA_PROFILE_DEPTH_MAX : 1 + ga_random_below(&world->random, 6);
    add_sample(world, choice % 2 ? GA_SAMPLE_ALLOC : GA_SAMPLE_CPU, depth, choice % 3 ? 3 : 5000,
               1 + choice);
}

/* A trim can only come between two samples, so these are all the moments that there are. */
static void a_trim_at_any_moment_leaves_every_stack_true(void **state) {
    (void)state;
    enum {
        STEPS = 120
    };
    struct ga_random random = ga_random_seed(11);
    for (int moment = 0; moment <= STEPS; moment++) {
        struct world *world = create_world(random, 100, 16);
        for (int step = 0; step < STEPS; step++) {
            if (step == moment || moment == STEPS)
                ga_sample_store_trim(&world->store);
            take_a_step(world);
            if (step == moment || moment == STEPS)
                check_store(world);
        }
        check_store(world);
        destroy_world(world);
    }
}

static void a_full_table_keeps_its_heaviest_stack_and_its_totals(void **state) {
    (void)state;
    struct world *world = create_world(ga_random_seed(12), 300, 2000);
    add_sample(world, GA_SAMPLE_LOCKS, 3, 1, 1e9);
    for (int step = 0; step < 4000; step++) {
        take_a_step(world);
        if (step % 100 == 0)
            check_store(world);
    }
    assert_true(world->store.trimmed[GA_SAMPLE_CPU].samples > 1000);
    assert_int_equal(world->store.trimmed[GA_SAMPLE_LOCKS].samples, 0);
    destroy_world(world);
}

static void live_estimates_hold_past_the_bound_on_handles(void **state) {
    (void)state;
    struct world *world = create_world(ga_random_seed(13), 1000, 4096);
    for (int i = 0; i < 150000; i++)
        add_sample(world, GA_SAMPLE_ALLOC, i < 50000 ? 1 : 2, 1, 1000);
    double by_depth[2] = {0};
    for (uint32_t i = 0; i < world->store.object_count; i++) {
        const struct ga_sample_store_object *object = &ga_sample_store_objects(&world->store)[i];
        by_depth[ga_stacks_node(&world->store.stacks, object->key.node)->caller != 0] +=
            object->value;
    }
    assert_in_range((uint64_t)by_depth[0], 45000000, 55000000);
    assert_in_range((uint64_t)by_depth[1], 90000000, 110000000);
    destroy_world(world);
}

static void a_full_queue_counts_what_it_loses(void **state) {
    (void)state;
    struct ga_queue queue;
    require(ga_queue_create(&queue, 8 * sizeof(struct ga_sample)));
    const struct ga_sample sample = {
        .kind = GA_SAMPLE_WALL, .depth = GA_PROFILE_DEPTH_MAX, .value = 5};
    for (int turn = 0; turn < 3; turn++) {
        for (int i = 0; i < 11; i++)
            assert_int_equal(ga_queue_add(&queue, &sample), i < 8);
        struct ga_batch batch = ga_queue_take(&queue);
        assert_int_equal(batch.length, 8 * sizeof sample);
        assert_int_equal(batch.lost[GA_SAMPLE_WALL].samples, 3);
        assert_int_equal((int)batch.lost[GA_SAMPLE_WALL].value, 15);
    }
    ga_queue_free(&queue);
}

static size_t resident_bytes(const struct ga_pages *memory) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char is_resident[8 * GA_QUEUE_RESIDENT / 4096];
    require(memory->length / page <= sizeof is_resident);
    require(mincore(memory->bytes, memory->length, is_resident) == 0);
    size_t bytes = 0;
    for (size_t i = 0; i < memory->length / page; i++)
        bytes += (is_resident[i] & 1) * page;
    return bytes;
}

static void a_queue_gives_back_the_memory_of_a_burst_once_that_is_read(void **state) {
    (void)state;
    struct ga_queue queue;
    require(ga_queue_create(&queue, 4 * GA_QUEUE_RESIDENT));
    const struct ga_sample sample = {.depth = GA_PROFILE_DEPTH_MAX, .value = 5};
    for (int turn = 0; turn < 2; turn++) {
        while (ga_queue_add(&queue, &sample))
            continue;
        struct ga_batch batch = ga_queue_take(&queue);
        assert_true(resident_bytes(&queue.memory) > 3 * GA_QUEUE_RESIDENT);
        assert_memory_equal(batch.bytes + batch.length - sizeof sample, &sample, sizeof sample);
    }
    ga_queue_take(&queue);
    assert_true(resident_bytes(&queue.memory) <= 2 * GA_QUEUE_RESIDENT);
    ga_queue_free(&queue);
}

static void the_limiter_bounds_the_rate_and_keeps_the_total(void **state) {
    (void)state;
    _Atomic uint64_t random = ga_random_seed(14).state;
    struct ga_limiter limiter = {.burst = 1000};
    double estimate = 0;
    uint64_t kept_late = 0;
    /* 10,000 events a second, for 100 s. */
    for (uint64_t event = 0; event < 1000000; event++) {
        double chance = ga_limiter_chance(&limiter, event * 100);
        assert_true(event >= 1000 || chance == 1);
        if (ga_chance_draw(&random) < chance) {
            estimate += 1 / chance;
            kept_late += event >= 500000;
        }
    }
    assert_in_range((uint64_t)estimate, 950000, 1050000);
    assert_in_range(kept_late / 50, 90, 110);
    assert_in_range((uint64_t)(1e6 * ga_chance_of_size(102400, 102400)), 632000, 632300);
    assert_in_range((uint64_t)(24 / ga_chance_of_size(24, 102400)), 102400, 102424);
}

static void each_group_gets_exactly_the_samples_that_are_due(void **state) {
    (void)state;
    struct ga_schedule schedule = {.origin_us = 5000};
    ga_schedule_start(&schedule, GA_THREADS_OTHER, 100000, 5000);
    ga_schedule_start(&schedule, GA_THREADS_SELECTED, 30000, 5000);
    struct ga_round round;
    unsigned suspensions = 0;
    for (uint64_t ms = 1; ms <= 3000; ms++) {
        uint64_t now = 5000 + ms * 1000;
        bool expected = ms % 100 == 0 || ms % 30 == 0;
        assert_int_equal(ga_schedule_next_us(&schedule) == now, expected);
        suspensions += ga_schedule_take(&schedule, now, &round);
        assert_int_equal(round.elapsed_us[GA_THREADS_OTHER], ms % 100 == 0 ? 100000 : 0);
        assert_int_equal(round.elapsed_us[GA_THREADS_SELECTED], ms % 30 == 0 ? 30000 : 0);
    }
    assert_int_equal(suspensions, 30 + 100 - 10);
}

static void a_late_round_stands_for_the_time_that_it_missed(void **state) {
    (void)state;
    struct ga_schedule schedule = {0};
    ga_schedule_start(&schedule, GA_THREADS_OTHER, 0, 0);
    ga_schedule_start(&schedule, GA_THREADS_SELECTED, 30000, 0);
    struct ga_round round;
    assert_true(ga_schedule_take(&schedule, 100000, &round));
    assert_int_equal(round.elapsed_us[GA_THREADS_OTHER], 0);
    assert_int_equal(round.elapsed_us[GA_THREADS_SELECTED], 90000);
    assert_int_equal(ga_schedule_next_us(&schedule), 120000);
}

static void a_group_that_starts_late_keeps_step_with_the_other(void **state) {
    (void)state;
    struct ga_schedule schedule = {.origin_us = 7};
    struct ga_round round;
    ga_schedule_start(&schedule, GA_THREADS_OTHER, 50000, 7);
    assert_int_equal(ga_schedule_next_us(&schedule), 50007);
    ga_schedule_start(&schedule, GA_THREADS_SELECTED, 10000, 43210);
    assert_int_equal(ga_schedule_next_us(&schedule), 50007);
    assert_true(ga_schedule_take(&schedule, 50007, &round));
    assert_int_equal(round.elapsed_us[GA_THREADS_OTHER], 50000);
    assert_int_equal(round.elapsed_us[GA_THREADS_SELECTED], 10000);
}

#define SECOND_US 1000000
#define TWO_PERCENT 20000

static struct ga_schedule every_10_ms(uint64_t fixed_us, uint64_t parts_per_million) {
    struct ga_schedule schedule = {.fixed_us = fixed_us, .parts_per_million = parts_per_million};
    ga_schedule_start(&schedule, GA_THREADS_OTHER, 10000, 0);
    return schedule;
}

/* Moves the time on to the next round, and gives that round's weight. */
static uint64_t take_next(struct ga_schedule *schedule, uint64_t *now_us) {
    struct ga_round round;
    *now_us = ga_schedule_next_us(schedule);
    assert_false(ga_schedule_take(schedule, *now_us - 1, &round));
    require(ga_schedule_take(schedule, *now_us, &round));
    return round.elapsed_us[GA_THREADS_OTHER];
}

static void suspensions_stay_within_their_share_and_no_time_is_lost(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(14);
    for (uint32_t usual_us = 10; usual_us <= SECOND_US; usual_us *= 10) {
        struct ga_schedule schedule = every_10_ms(0, TWO_PERCENT);
        uint64_t now_us = 0;
        uint64_t suspended_us = 0;
        uint64_t weight_us = 0;
        for (int i = 0; i < 5000; i++) {
            weight_us += take_next(&schedule, &now_us);
            require(suspended_us * 50 <= now_us);
            assert_int_equal(weight_us, now_us - now_us % 10000);
            uint32_t most_us = ga_random_below(&random, 100) == 0 ? 50 * usual_us : usual_us;
            uint64_t suspension_us = ga_random_below(&random, most_us);
            ga_schedule_charge(&schedule, now_us, suspension_us);
            suspended_us += suspension_us;
        }
        /* Cheap rounds are not put off, and costly ones use most of the share. */
        if (usual_us == 10)
            assert_in_range(now_us, 50 * SECOND_US, 51 * SECOND_US);
        if (usual_us >= 1000)
            require(suspended_us * 100 > now_us);
    }
}

static void a_quiet_hour_does_not_pay_for_a_costly_minute(void **state) {
    (void)state;
    struct ga_schedule schedule = every_10_ms(0, TWO_PERCENT);
    const uint64_t hour_us = (uint64_t)3600 * SECOND_US;
    uint64_t suspended_us = 0;
    for (uint64_t now_us = 0; now_us < hour_us + (uint64_t)60 * SECOND_US;) {
        take_next(&schedule, &now_us);
        if (now_us >= hour_us)
            require(suspended_us * 50 <= now_us - hour_us + (uint64_t)10 * SECOND_US);
        uint64_t suspension_us = now_us < hour_us ? 0 : 100000;
        ga_schedule_charge(&schedule, now_us, suspension_us);
        suspended_us += suspension_us;
    }
}

static void the_fixed_part_of_the_budget_is_spent_first(void **state) {
    (void)state;
    struct ga_schedule schedule = every_10_ms(50000, 0);
    uint64_t now_us = 0;
    for (int i = 0; i < 11; i++) {
        assert_int_equal(take_next(&schedule, &now_us), 10000);
        ga_schedule_charge(&schedule, now_us, 5000);
    }
    require(ga_schedule_next_us(&schedule) > (uint64_t)3600 * SECOND_US);
}

/* A program is in a phase that costs 20 times as much to sample for about 30% of the time. */
static void code_that_is_costly_to_sample_keeps_its_share(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(15);
    for (uint32_t phase_us = 1000; phase_us <= 10 * SECOND_US; phase_us *= 10) {
        struct ga_schedule schedule = every_10_ms(0, TWO_PERCENT);
        uint64_t now_us = 0;
        uint64_t phase_end_us = 0;
        uint64_t true_us = 0;
        uint64_t estimate_us = 0;
        bool is_costly = false;
        for (int i = 0; i < 40000; i++) {
            uint64_t weight_us = take_next(&schedule, &now_us);
            while (phase_end_us <= now_us) {
                uint64_t length_us = 1 + ga_random_below(&random, 2 * phase_us);
                is_costly = ga_random_below(&random, 10) < 3;
                phase_end_us += length_us;
                true_us += is_costly ? length_us : 0;
            }
            estimate_us += is_costly ? weight_us : 0;
            ga_schedule_charge(&schedule, now_us, is_costly ? 4000 : 200);
        }
        assert_float_equal((double)estimate_us / (double)now_us,
                           (double)true_us / (double)phase_end_us, 0.015);
    }
}

static void each_of_many_threads_is_chosen_as_often_and_the_total_is_exact(void **state) {
    (void)state;
    enum {
        MOST = 8,
        ROUNDS = 1000,
        LARGEST = 50
    };
    struct ga_random random = ga_random_seed(16);
    uint64_t turn = ga_random_next(&random);
    for (unsigned count = 1; count <= LARGEST; count += 7) {
        double estimates[LARGEST] = {0};
        for (int round = 0; round < ROUNDS; round++) {
            struct ga_choice choice = ga_choice_start(count, MOST, turn++);
            unsigned chosen = 0;
            double total = 0;
            for (unsigned i = 0; i < count; i++) {
                double weight = ga_choice_next(&choice);
                chosen += weight > 0;
                total += weight;
                estimates[i] += weight / ROUNDS;
            }
            assert_int_equal(chosen, count < MOST ? count : MOST);
            assert_float_equal(total, count, 1e-4);
        }
        /* Independent draws would have a standard error of up to 7%. */
        for (unsigned i = 0; i < count; i++)
            assert_float_equal(estimates[i], 1, 0.04);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trim_at_any_moment_leaves_every_stack_true),
        cmocka_unit_test(a_full_table_keeps_its_heaviest_stack_and_its_totals),
        cmocka_unit_test(live_estimates_hold_past_the_bound_on_handles),
        cmocka_unit_test(a_full_queue_counts_what_it_loses),
        cmocka_unit_test(a_queue_gives_back_the_memory_of_a_burst_once_that_is_read),
        cmocka_unit_test(the_limiter_bounds_the_rate_and_keeps_the_total),
        cmocka_unit_test(each_group_gets_exactly_the_samples_that_are_due),
        cmocka_unit_test(a_late_round_stands_for_the_time_that_it_missed),
        cmocka_unit_test(a_group_that_starts_late_keeps_step_with_the_other),
        cmocka_unit_test(suspensions_stay_within_their_share_and_no_time_is_lost),
        cmocka_unit_test(a_quiet_hour_does_not_pay_for_a_costly_minute),
        cmocka_unit_test(the_fixed_part_of_the_budget_is_spent_first),
        cmocka_unit_test(code_that_is_costly_to_sample_keeps_its_share),
        cmocka_unit_test(each_of_many_threads_is_chosen_as_often_and_the_total_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
