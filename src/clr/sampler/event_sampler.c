#include "clr/sampler/event_sampler.h"

#include "arch/libc.h"
#include "base/clock.h"
#include "base/reader.h"
#include "base/unicode.h"
#include "clr/sampler/frames.h"
#include "dotnet/method_table.h"

enum {
    ALLOCATION_TICK = 10,
    CONTENTION_START = 81,
    CONTENTION_STOP = 91,
    ALLOCATION_SAMPLED = 303
};

#define KEYWORD_CONTENTION 0x4000
#define KEYWORD_ALLOCATION_SAMPLING 0x80000000000
#define FIRST_WITH_RANDOM_SAMPLES 10
#define FIRST_WITH_MANAGED_OWNERS 11
#define MEAN_SAMPLE_DISTANCE 102400

/* A wait this long is always kept, since a few of them are most of the total. */
#define LONG_WAIT_NS 5e6
#define IMPOSSIBLE_WAIT_NS 1e18

/* Of an Exception and of a String. */
enum {
    MESSAGE_FIELD = 16,
    STRING_LENGTH = 8,
    STRING_UNITS = 12
};

/* Another profiler's session can make the same event arrive twice in a row. */
static GA_THREAD_LOCAL struct {
    uint64_t last_allocation;
    bool is_waiting;
    uint64_t lock_owner;
} thread_state;

static bool wants(const struct ga_clr_event_sampler *event_sampler, enum ga_sample_kind kind) {
    return event_sampler->kinds >> kind & 1;
}

struct ga_clr_events ga_clr_event_sampler_prepare(struct ga_clr_event_sampler *event_sampler,
                                                  unsigned version) {
    struct ga_clr_events events = {.level = GA_CLR_LEVEL_INFORMATIONAL};
    event_sampler->has_managed_owners = version >= FIRST_WITH_MANAGED_OWNERS;
    event_sampler->limiters[GA_SAMPLE_ALLOC].burst = GA_CLR_ALLOC_BURST;
    event_sampler->limiters[GA_SAMPLE_EXCEPTIONS].burst = GA_CLR_EVENT_BURST;
    event_sampler->limiters[GA_SAMPLE_LOCKS].burst = GA_CLR_EVENT_BURST;
    if (wants(event_sampler, GA_SAMPLE_ALLOC) && version >= FIRST_WITH_RANDOM_SAMPLES) {
        event_sampler->alloc_method = GA_ALLOC_RANDOM;
        events.keywords = KEYWORD_ALLOCATION_SAMPLING;
    } else if (wants(event_sampler, GA_SAMPLE_ALLOC)) {
        event_sampler->alloc_method = GA_ALLOC_TICKS;
        events = (struct ga_clr_events){GA_CLR_KEYWORD_GC, GA_CLR_LEVEL_VERBOSE};
    }
    events.keywords |= wants(event_sampler, GA_SAMPLE_LOCKS) ? KEYWORD_CONTENTION : 0;
    return events;
}

/* False if the limiter drops it. Otherwise the sample has its stack and its weight. */
static bool begin(struct ga_clr_event_sampler *event_sampler, struct ga_sample *sample,
                  enum ga_sample_kind kind, double value, double count, bool is_certain) {
    uint64_t now_us = ga_clock_us();
    double chance = is_certain ? 1 : ga_limiter_chance(&event_sampler->limiters[kind], now_us);
    if (ga_chance_draw(&event_sampler->random) >= chance)
        return false;
    memset(sample, 0, offsetof(struct ga_sample, frames));
    sample->kind = kind;
    sample->time_us = now_us;
    sample->value = value / chance;
    sample->count = count / chance;
    ga_clr_thread_table_sign(event_sampler->thread_table, sample);
    ga_clr_frames_take(event_sampler->info, 0, sample);
    return true;
}

static void sample_allocation(struct ga_clr_event_sampler *event_sampler, uint64_t address,
                              uint64_t size, double bytes) {
    uint64_t identity = address ^ event_sampler->collections << 48;
    if (size == 0 || address == 0 || address % GA_CLR_WORD != 0 ||
        identity == thread_state.last_allocation)
        return;
    thread_state.last_allocation = identity;
    struct ga_sample sample;
    if (!begin(event_sampler, &sample, GA_SAMPLE_ALLOC, bytes, bytes / (double)size, false))
        return;
    double chance = *event_sampler->follow_chance;
    if (ga_chance_draw(&event_sampler->random) < chance) {
        sample.handle = ga_clr_info_create_weak_handle(event_sampler->info, address);
        sample.collections = event_sampler->collections;
        sample.live_scale = 1 / chance;
    }
    if (!ga_queue_add(event_sampler->queue, &sample) && sample.handle != 0)
        ga_clr_info_destroy_handle(event_sampler->info, sample.handle);
}

/* A type's id, and its name in UTF-16. */
static void skip_type(struct ga_reader *event) {
    ga_reader_bytes(event, 8);
    while (ga_reader_fixed(event, 2) != 0)
        continue;
}

static void on_random_sample(struct ga_clr_event_sampler *event_sampler, const uint8_t *data,
                             size_t length) {
    struct ga_reader event = ga_reader_over(data, length);
    ga_reader_bytes(&event, 6);
    skip_type(&event);
    uint64_t address = ga_reader_fixed(&event, 8);
    uint64_t size = ga_reader_fixed(&event, 8);
    if (size > 0)
        sample_allocation(event_sampler, address, size,
                          (double)size / ga_chance_of_size(size, MEAN_SAMPLE_DISTANCE));
}

/* A tick stands for all that was allocated since the one before. */
static void on_tick(struct ga_clr_event_sampler *event_sampler, const uint8_t *data,
                    size_t length) {
    struct ga_reader event = ga_reader_over(data, length);
    ga_reader_bytes(&event, 10);
    uint64_t amount = ga_reader_fixed(&event, 8);
    skip_type(&event);
    ga_reader_bytes(&event, 4);
    uint64_t address = ga_reader_fixed(&event, 8);
    sample_allocation(event_sampler, address, ga_reader_fixed(&event, 8), (double)amount);
}

static void on_wait_start(const uint8_t *data, size_t length) {
    struct ga_reader event = ga_reader_over(data, length);
    ga_reader_bytes(&event, 19);
    thread_state.lock_owner = ga_reader_fixed(&event, 8);
    thread_state.is_waiting = true;
}

static void on_wait_end(struct ga_clr_event_sampler *event_sampler, const uint8_t *data,
                        size_t length) {
    double nanoseconds = 0;
    struct ga_sample sample;
    if (!thread_state.is_waiting || length < 3 + sizeof nanoseconds)
        return;
    thread_state.is_waiting = false;
    memcpy(&nanoseconds, data + 3, sizeof nanoseconds);
    if (!(nanoseconds > 0 && nanoseconds < IMPOSSIBLE_WAIT_NS) ||
        !begin(event_sampler, &sample, GA_SAMPLE_LOCKS, nanoseconds, 1,
               nanoseconds >= LONG_WAIT_NS))
        return;
    uint64_t owner = thread_state.lock_owner;
    if (owner != 0 && event_sampler->has_managed_owners)
        owner = ga_clr_thread_table_tid_of(event_sampler->thread_table, owner);
    if (owner != 0)
        ga_clr_thread_table_name_of(event_sampler->thread_table, owner, sample.note_or_detail);
    ga_queue_add(event_sampler->queue, &sample);
}

void ga_clr_event_sampler_event(struct ga_clr_event_sampler *event_sampler, uint32_t id,
                                const uint8_t *data, size_t length) {
    if (id == ALLOCATION_SAMPLED && event_sampler->alloc_method == GA_ALLOC_RANDOM)
        on_random_sample(event_sampler, data, length);
    else if (id == ALLOCATION_TICK && event_sampler->alloc_method == GA_ALLOC_TICKS)
        on_tick(event_sampler, data, length);
    else if (id == CONTENTION_START && wants(event_sampler, GA_SAMPLE_LOCKS))
        on_wait_start(data, length);
    else if (id == CONTENTION_STOP && wants(event_sampler, GA_SAMPLE_LOCKS))
        on_wait_end(event_sampler, data, length);
}

/* The field's place is private, so it is believed only if it holds something like a string. */
static void read_message(uint64_t object, char *text, size_t size) {
    enum {
        UNITS_MAX = sizeof((struct ga_sample *)0)->note_or_detail
    };
    uint64_t message = *(const uint64_t *)(object + MESSAGE_FIELD);
    if (message == 0 ||
        ga_clr_component_size(ga_clr_table(
            GA_OWN_MEMORY, *(const uint64_t *)message & ~(GA_CLR_WORD - 1))) != sizeof(uint16_t))
        return;
    uint32_t length = *(const uint32_t *)(message + STRING_LENGTH);
    char whole[3 * UNITS_MAX + 1];
    ga_unicode_from_utf16((const uint16_t *)(message + STRING_UNITS),
                          length < UNITS_MAX ? length : UNITS_MAX, whole);
    memcpy(text, whole, strnlen(whole, size - 1));
}

/* The object is read first: nothing that follows is promised to leave it where it is. */
void ga_clr_event_sampler_exception(struct ga_clr_event_sampler *event_sampler, uint64_t object) {
    struct ga_sample sample;
    char message[sizeof sample.note_or_detail] = "";
    if (!wants(event_sampler, GA_SAMPLE_EXCEPTIONS) || object == 0)
        return;
    ga_clr_class class = *(const uint64_t *)object & ~(GA_CLR_WORD - 1);
    if (event_sampler->wants_messages &&
        ga_clr_table(GA_OWN_MEMORY, class)->base_size > MESSAGE_FIELD + 8 * GA_CLR_WORD)
        read_message(object, message, sizeof message);
    if (!begin(event_sampler, &sample, GA_SAMPLE_EXCEPTIONS, 1, 1, false))
        return;
    sample.type = class;
    memcpy(sample.note_or_detail, message, sizeof message);
    ga_queue_add(event_sampler->queue, &sample);
}
