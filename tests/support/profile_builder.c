#include "support/profile_builder.h"

#include "support/test.h"

#define PART GA_PROFILE_SEPARATOR

static void put_text(struct ga_profile_builder *builder, const char *text, size_t length) {
    ga_encode(builder, length);
    ga_spool_add_bytes(&builder->writer, text, length);
}

static uint32_t add_text(struct ga_profile_builder *builder, const char *text, size_t length) {
    ga_encode(builder, GA_PROFILE_TEXT, builder->texts);
    put_text(builder, text, length);
    return builder->texts++;
}

void ga_encode_start(struct ga_profile_builder *builder, uint64_t unix_time_ms, uint32_t kinds,
                     enum ga_alloc_method method) {
    *builder = (struct ga_profile_builder){0};
    ga_spool_open_memory(&builder->writer, &builder->bytes, UINT64_MAX);
    ga_spool_add_bytes(&builder->writer, GA_PROFILE_MAGIC, strlen(GA_PROFILE_MAGIC));
    ga_encode(builder, GA_PROFILE_VERSION, GA_PROFILE_HEADER, 4242, unix_time_ms, 2000000, kinds,
              method);
    put_text(builder, ".NET 10.0.0", strlen(".NET 10.0.0"));
    put_text(builder, "shop", strlen("shop"));
}

void ga_encode_sample(struct ga_profile_builder *builder, const char *stack,
                      struct ga_profile_sample sample) {
    uint64_t caller = 0;
    for (const char *rest = stack; rest != NULL && *rest != '\0';) {
        size_t length = strcspn(rest, ";");
        uint32_t text = add_text(builder, rest, length);
        ga_encode(builder, GA_PROFILE_NODE, builder->nodes, caller, text);
        caller = ++builder->nodes;
        rest += length + (rest[length] == ';');
    }
    const char *texts[] = {sample.thread, sample.label, sample.detail, sample.note};
    uint64_t numbers[GA_COUNT_OF(texts)];
    for (size_t i = 0; i < GA_COUNT_OF(texts); i++)
        numbers[i] = texts[i] ? add_text(builder, texts[i], strlen(texts[i])) + 1 : 0;
    if (sample.before_us > 0)
        ga_encode(builder, GA_PROFILE_RECENT, sample.before_us);
    else
        ga_encode(builder, GA_PROFILE_SAMPLES);
    ga_encode(builder, sample.kind, caller, numbers[0], numbers[1], numbers[2], numbers[3],
              sample.value, sample.count, sample.samples, sample.age, sample.tracking_id);
}

void ga_encode_end(struct ga_profile_builder *builder) {
    ga_encode(builder, GA_PROFILE_END);
    require(ga_spool_flush(&builder->writer));
}

void ga_encode_example(struct ga_profile_builder *builder) {
    static const struct {
        const char *stack;
        struct ga_profile_sample sample;
    } rows[] = {
        {"App.Main;App.Load;System.String.Concat",
         {GA_SAMPLE_ALLOC, .detail = "System.String", .value = 6000000, .count = 900,
          .samples = 60}},
        {"App.Main;Shop.Cache`1+<Fill>d__3" PART "TRow" PART "MoveNext" PART,
         {GA_SAMPLE_ALLOC, .detail = "Shop.Row", .value = 3000000, .count = 50, .samples = 30}},
        {NULL, {GA_SAMPLE_ALLOC, .value = 1000000, .count = 10, .samples = 10}},
        {"App.Main;App.Load",
         {GA_SAMPLE_LIVE, .value = 100000, .count = 4, .samples = 1, .age = 2, .tracking_id = 1}},
        {"App.Main;App.Load",
         {GA_SAMPLE_LIVE, .value = 100000, .count = 4, .samples = 1, .age = 7, .tracking_id = 2}},
        {"App.Main;App.New", {GA_SAMPLE_LIVE, .value = 100000, .count = 4, .samples = 1}},
        {"App.Work;App.Hash",
         {GA_SAMPLE_CPU, .thread = "worker 1", .label = "trace-a", .value = 700000000,
          .samples = 70}},
        {"App.Work;App.Sort",
         {GA_SAMPLE_CPU, .thread = "worker 2", .value = 300000000, .samples = 30}},
        {"App.Work;App.Sort",
         {GA_SAMPLE_CPU, .thread = "worker 2", .value = 10000000, .samples = 1,
          .before_us = 1500000}},
        {"App.Nap;System.Threading.Thread.Sleep",
         {GA_SAMPLE_WALL, .thread = "sleeper", .value = 2000000000, .samples = 200}},
        {"App.Main;App.Parse;System.Runtime.EH.RhThrowEx;System.Runtime.EH.DispatchEx",
         {GA_SAMPLE_EXCEPTIONS, .detail = "System.FormatException", .note = "bad\n", .value = 1200,
          .count = 1200, .samples = 100}},
        {"App.Work;App.Save",
         {GA_SAMPLE_LOCKS, .detail = "writer", .value = 250000000, .count = 5, .samples = 5}},
    };
    ga_encode_start(builder, 1700000000000, (1U << GA_SAMPLE_KIND_COUNT) - 1, GA_ALLOC_TICKS);
    for (size_t i = 0; i < GA_COUNT_OF(rows); i++)
        ga_encode_sample(builder, rows[i].stack, rows[i].sample);
    ga_encode(builder, GA_PROFILE_LOSSES, GA_SAMPLE_ALLOC, 3, 7);
    ga_encode(builder, GA_PROFILE_SUSPENSIONS, 200, 9000, 120);
    ga_encode_end(builder);
}
