#include "verdict/parts.h"

#include "base/numbers.h"
#include "base/units.h"
#include "rules/runtime.h"
#include "verdict/holder.h"

/* Assemblies and compiled code may take this much, in about this time. */
#define START_UP_BYTES 250000000
#define START_UP_US 120000000
#define LEAST_BYTES 16000000

/* The rule asks for a rise of a megabyte, and so of this many threads or assemblies. A pool adds
 * threads one by one for as long as its work blocks, and may yet settle. */
#define LEAST_COUNT 32
#define LEAST_POOL_THREADS 200

/* What the runtime takes from malloc for each of those, at most. */
#define MALLOC_FOR_EACH 400000

struct work {
    ga_judged_holder_list *holders;
    struct ga_process_verdict *verdict;
    const struct ga_census_list *list;
    const ga_account_list *last;
    struct ga_point *points;
    uint64_t grown_count; /* of the threads and assemblies that leak */
    bool failed;
};

static const ga_account_list *accounts_at(const struct work *work, size_t census) {
    return &work->list->censuses.items[census].accounts;
}

static struct ga_account sum_at(const struct work *work, size_t census, struct ga_account like) {
    return ga_accounts_sum(accounts_at(work, census), like.kind, like.item, like.name);
}

static struct ga_account gain_since(const struct work *work, size_t census,
                                    struct ga_account like) {
    struct ga_account then = sum_at(work, census, like);
    struct ga_account now = ga_accounts_sum(work->last, like.kind, like.item, like.name);
    return (struct ga_account){like.kind, like.item, like.name, ga_excess(now.count, then.count),
                               ga_excess(now.value, then.value)};
}

static struct ga_account part_of(enum ga_part_kind part) {
    return (struct ga_account){.kind = GA_ACCOUNT_PART, .item = part};
}

/* Leaves the series in `points`. */
static struct ga_growth judge(struct work *work, struct ga_account like, bool by_count) {
    for (size_t i = 0; i < work->list->censuses.count; i++) {
        struct ga_account sum = sum_at(work, i, like);
        work->points[i] = ga_verdict_point(
            work->list, i, by_count ? sum.count * (1000000 / LEAST_COUNT) : sum.value, 0);
    }
    return ga_growth_judge(work->points, work->list->censuses.count,
                           ga_verdict_in_window(work->list));
}

/* `counted` gives its objects, and `part` its bytes. */
static void add_leak(struct work *work, struct ga_judged_holder leak, struct ga_account counted) {
    size_t count = work->list->censuses.count;
    struct ga_holder_series series = {.holdings = calloc(count, sizeof *series.holdings)};
    if (series.holdings == NULL || leak.name == NULL ||
        !ga_array_push(&work->verdict->series, series)) {
        free(series.holdings);
        work->failed = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        leak.bytes = sum_at(work, i, part_of(leak.part)).value;
        leak.peak_bytes += ga_excess(leak.bytes, leak.peak_bytes);
        series.holdings[i] =
            (struct ga_holding){.objects = sum_at(work, i, counted).count, .bytes = leak.bytes};
    }
    leak.process = work->verdict;
    leak.holdings = series.holdings;
    leak.is_confirmed = ga_verdict_is_confirmed(work->list, work->points);
    leak.grown_count = gain_since(work, leak.growth.since, counted).count;
    leak.growth.grown_bytes = gain_since(work, leak.growth.since, part_of(leak.part)).value + 1;
    uint64_t span_us =
        ga_census_time(work->list, count - 1) - ga_census_time(work->list, leak.growth.since);
    double rate = (double)leak.growth.grown_bytes * 3600e6 / ((double)span_us + 1);
    leak.growth.bytes_per_hour =
        work->list->lacks_times || rate > 0x1p60 ? GA_UNKNOWN : (uint64_t)rate;
    leak.fingerprint =
        ga_finding_fingerprint(&work->verdict->names, GA_FINDING_HELD, &leak.name, 1);
    work->failed |= leak.fingerprint == NULL || !ga_array_push(work->holders, leak);
    work->verdict->parts[leak.part].verdict = GA_HOLDER_LEAK;
    work->verdict->parts[leak.part].grown_bytes = leak.growth.grown_bytes;
    work->grown_count += leak.grown_count;
}

/* The named account of this kind that gained most, if it has half of what `whole` did. */
static struct ga_account main_gainer(const struct work *work, size_t since,
                                     enum ga_account_kind kind, unsigned item,
                                     struct ga_account whole) {
    for (size_t i = 0; i < work->last->count; i++) {
        const struct ga_account *account = &work->last->items[i];
        if (account->kind != kind || account->item != item || account->name == NULL)
            continue;
        struct ga_account gain = gain_since(work, since, *account);
        if (2 * gain.count >= whole.count && 2 * gain.value >= whole.value)
            return gain;
    }
    return (struct ga_account){0};
}

static void judge_threads(struct work *work) {
    struct ga_account all = {.kind = GA_ACCOUNT_THREADS};
    struct ga_growth growth = judge(work, all, true);
    struct ga_account gain = {.count = gain_since(work, growth.since, all).count};
    const char *method = main_gainer(work, growth.since, all.kind, 0, gain).name;
    if (growth.course != GA_COURSE_STEADY ||
        (method != NULL && ga_rules_role_of(&ga_rules_dotnet, method) == GA_ROLE_POOL_WORKER &&
         gain.count < LEAST_POOL_THREADS))
        return;
    add_leak(work,
             (struct ga_judged_holder){
                 .part = GA_PART_STACKS,
                 .growth = growth,
                 .name = method ? ga_names_format(&work->verdict->names,
                                                  "The count of threads in %s", method)
                                : "The count of threads",
                 .pattern = "leaked-threads",
                 .advice = ga_rules_advice_on(all.kind, 0)},
             all);
}

/* An application loads each of its files once, so those count only where one name multiplies. */
static void judge_assemblies(struct work *work, enum ga_assembly_item item) {
    const struct ga_account *first = ga_accounts_first(work->last, GA_ACCOUNT_ASSEMBLIES, item);
    if (first == NULL || work->verdict->parts[GA_PART_CODE].verdict == GA_HOLDER_LEAK)
        return;
    struct ga_account all = {.kind = GA_ACCOUNT_ASSEMBLIES,
                             .item = item,
                             .name = item == GA_ASSEMBLY_LOADED ? first->name : NULL};
    struct ga_growth growth = judge(work, all, true);
    struct ga_account gain = gain_since(work, growth.since, all);
    const char *name = main_gainer(work, growth.since, all.kind, item, gain).name;
    if (growth.course == GA_COURSE_STEADY)
        add_leak(
            work,
            (struct ga_judged_holder){
                .part = GA_PART_CODE,
                .growth = growth,
                .name = ga_names_format(&work->verdict->names, "The count of %s assemblies%s%s",
                                        ga_account_item_name(all.kind, item), name ? " named " : "",
                                        name ? name : ""),
                .pattern = "leaked-assemblies",
                .advice = ga_rules_advice_on(all.kind, item)},
            all);
}

static bool is_young(const struct work *work) {
    return !work->list->lacks_times &&
           ga_census_time(work->list, work->list->censuses.count - 1) < START_UP_US;
}

static const char *advise_on_blocks(struct work *work, uint64_t grown_bytes) {
    const char *advice = ga_rules_advice_on(GA_ACCOUNT_PART, GA_PART_MALLOC_USED);
    for (size_t i = 0; i < work->last->count; i++) {
        const struct ga_account *blocks = &work->last->items[i];
        if (blocks->kind == GA_ACCOUNT_BLOCKS && blocks->count > 0 &&
            blocks->value >= grown_bytes / 2)
            return ga_names_format(
                &work->verdict->names,
                "Most of it is in %s blocks of %s, which no object points at. %s",
                ga_units_count(blocks->count).text,
                ga_units_size(blocks->value / blocks->count).text, advice);
    }
    return advice;
}

/* The runtime's own use of malloc rises with the code that it compiles and loads. */
static void judge_malloc(struct work *work) {
    struct ga_growth growth = judge(work, part_of(GA_PART_MALLOC_USED), false);
    uint64_t least = (is_young(work) ? 2 * LEAST_BYTES : LEAST_BYTES / 4) +
                     MALLOC_FOR_EACH * work->grown_count +
                     3 * gain_since(work, growth.since, part_of(GA_PART_CODE)).value;
    if (growth.course != GA_COURSE_STEADY || growth.grown_bytes < least)
        return;
    const char *owner = main_gainer(work, growth.since, GA_ACCOUNT_NATIVE, 0,
                                    (struct ga_account){.value = growth.grown_bytes})
                            .name;
    add_leak(
        work,
        (struct ga_judged_holder){
            .part = GA_PART_MALLOC_USED,
            .growth = growth,
            .name = owner ? ga_names_format(&work->verdict->names, "Native memory behind %s", owner)
                          : "Native memory from malloc",
            .pattern = "leaked-native-memory",
            .advice = owner ? ga_rules_advice_on(GA_ACCOUNT_NATIVE, 0)
                            : advise_on_blocks(work, growth.grown_bytes)},
        part_of(GA_PART_MALLOC_USED));
}

/* The collector and the allocator take and give back memory at their own pace, so growth in these
 * parts decides nothing. */
static void judge_by_size(struct work *work, enum ga_part_kind kind) {
    struct ga_growth growth = judge(work, part_of(kind), false);
    uint64_t bytes = ga_accounts_value(work->last, GA_ACCOUNT_PART, kind);
    bool grows = growth.course == GA_COURSE_STEADY &&
                 growth.grown_bytes >= (is_young(work) ? START_UP_BYTES : LEAST_BYTES + bytes / 10);
    work->verdict->parts[kind] = (struct ga_part){
        grows || growth.course == GA_COURSE_TOO_FEW ? GA_HOLDER_UNDECIDED : GA_HOLDER_BOUNDED,
        bytes, growth.grown_bytes};
}

static void judge_code(struct work *work) {
    const struct ga_part *code = &work->verdict->parts[GA_PART_CODE];
    struct ga_growth growth = judge(work, part_of(GA_PART_CODE), false);
    if (code->verdict == GA_HOLDER_UNDECIDED && growth.course == GA_COURSE_STEADY &&
        growth.grown_bytes >= START_UP_BYTES / 2)
        add_leak(
            work,
            (struct ga_judged_holder){.part = GA_PART_CODE,
                                      .growth = growth,
                                      .name = "Compiled code",
                                      .pattern = "leaked-code",
                                      .advice = ga_rules_advice_on(GA_ACCOUNT_PART, GA_PART_CODE)},
            part_of(GA_PART_CODE));
}

bool ga_verdict_on_parts(ga_judged_holder_list *holders, struct ga_process_verdict *verdict) {
    const struct ga_census_list *list = &verdict->process->list;
    size_t count = list->censuses.count;
    verdict->has_parts = count > 0;
    for (size_t i = 0; i < count; i++)
        verdict->has_parts &= ga_accounts_resident(&list->censuses.items[i].accounts) > 0;
    if (count == 0)
        return true;
    struct work work = {.holders = holders,
                        .verdict = verdict,
                        .list = list,
                        .last = &list->censuses.items[count - 1].accounts,
                        .points = calloc(count, sizeof *work.points)};
    if (work.points == NULL)
        return false;
    for (int kind = GA_PART_GARBAGE; verdict->has_parts && kind < GA_PART_COUNT; kind++)
        judge_by_size(&work, kind);
    for (int item = GA_ASSEMBLY_LOADED; item < GA_ASSEMBLY_CONTEXT; item++)
        judge_assemblies(&work, item);
    if (verdict->has_parts) {
        judge_threads(&work);
        judge_code(&work);
        judge_malloc(&work);
    }
    free(work.points);
    return !work.failed;
}
