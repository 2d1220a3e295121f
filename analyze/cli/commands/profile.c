#include "render/text/profile.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "cli/save.h"
#include "query/profile.h"

enum {
    NO_KIND = GA_SAMPLE_KIND_COUNT,
    NAMES_OFFERED = 8
};

/* What is live is a state and no sum, so the file that was written last has all of it. */
static bool read_latest(const struct ga_arguments *arguments, struct ga_profile *latest,
                        struct ga_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->operands.count; i++) {
        struct ga_profile next = {0};
        ok = ga_profile_add_file(arguments->operands.items[i], &next, error);
        if (ok && i > 0 && next.pid != latest->pid)
            ok = ga_fail(error, "--kind live shows one process, and %s is of another",
                         arguments->operands.items[i]);
        if (next.unix_time_ms >= latest->unix_time_ms) {
            struct ga_profile earlier = *latest;
            *latest = next;
            next = earlier;
        }
        ga_profile_free(&next);
    }
    return ok;
}

static bool read_all(const struct ga_arguments *arguments, struct ga_profile *profile,
                     struct ga_error *error) {
    for (size_t i = 0; i < arguments->operands.count; i++) {
        ga_operand_tell_of_values(arguments->operands.items[i]);
        if (!ga_profile_add_file(arguments->operands.items[i], profile, error))
            return false;
    }
    return true;
}

/* Gives the exit status. With only allocations sampled, the kind that is meant is `alloc`. */
static int settle_kind(const struct ga_arguments *arguments, const struct ga_profile *profile,
                       size_t *kind) {
    char sampled[80] = "nothing";
    size_t length = 0;
    for (int known = 0; known < GA_SAMPLE_KIND_COUNT; known++) {
        if (ga_profile_has(profile, known))
            length += (size_t)snprintf(sampled + length, sizeof sampled - length, "%s%s",
                                       length > 0 ? ", " : "", ga_sample_kind_name(known));
        if (*kind == NO_KIND && (profile->kinds & ~(1U << GA_SAMPLE_LIVE)) == 1U << known)
            *kind = known;
    }
    if (*kind == NO_KIND)
        return ga_output_usage(arguments->command, "choose with --kind from what was sampled: %s",
                               sampled);
    if (ga_profile_has(profile, *kind))
        return GA_EXIT_DONE;
    const char *sampler = ga_sample_kind_name(*kind == GA_SAMPLE_LIVE ? GA_SAMPLE_ALLOC : *kind);
    ga_output_message("%s was not sampled, only %s: record with `genaware run --sample %s`, or "
                      "with GENAWARE_SAMPLE=%s",
                      ga_sample_kind_name(*kind), sampled, sampler, sampler);
    return GA_EXIT_FAILED;
}

static void offer_names(const struct ga_selection *selection, bool of_threads) {
    const ga_sample_list *all = &selection->profile->samples;
    struct ga_map seen = {0};
    struct ga_text names = {0};
    for (size_t i = 0; i < all->count && seen.count <= NAMES_OFFERED; i++) {
        const char *name = of_threads ? all->items[i].thread : all->items[i].label;
        size_t known = seen.count;
        if (all->items[i].kind == selection->kind && name != NULL &&
            ga_map_number(&seen, (uintptr_t)name) == known)
            ga_text_format(&names, known == NAMES_OFFERED ? "%s..." : "%s'%s'", known ? ", " : "",
                           name);
    }
    ga_output_message("no sample matches; the %s of %s are: %s", of_threads ? "threads" : "labels",
                      ga_sample_kind_name(selection->kind),
                      seen.count > 0 ? ga_text_string(&names) : "none");
    ga_text_free(&names);
    ga_map_free(&seen);
}

static int print(const struct ga_arguments *arguments, const struct ga_selection *selection) {
    if (selection->samples.count == 0 && selection->filtered_out > 0)
        offer_names(selection, selection->label == NULL);
    if (ga_arguments_has(arguments, "json")) {
        struct ga_json json = {0};
        ga_render_profile_json(&json, selection);
        return ga_output_write(stdout, &json.text);
    }
    struct ga_page page = ga_output_page(stdout);
    if (ga_arguments_has(arguments, "html")) {
        ga_render_profile_html(&page.text, selection);
        return ga_save_result(arguments, "html", &page.text);
    }
    if (ga_arguments_has(arguments, "pprof")) {
        ga_render_profile_pprof(&page.text, selection);
        return ga_save_result(arguments, "pprof", &page.text);
    }
    if (ga_arguments_has(arguments, "folded"))
        ga_render_profile_folded(&page.text, selection);
    else
        ga_render_profile(&page, selection, ga_arguments_has(arguments, "all"));
    return ga_output_write(stdout, &page.text);
}

static int show(const struct ga_arguments *arguments, const struct ga_profile *profile,
                size_t kind) {
    int status = settle_kind(arguments, profile, &kind);
    if (status != GA_EXIT_DONE)
        return status;
    struct ga_selection selection = {.profile = profile,
                                     .kind = kind,
                                     .thread = ga_arguments_value(arguments, "thread"),
                                     .label = ga_arguments_value(arguments, "label"),
                                     .recent = ga_arguments_has(arguments, "recent")};
    if (selection.recent && profile->recent.count == 0)
        ga_output_message("--recent finds no samples: only a dump has those before its trigger");
    status = ga_selection_make(&selection) ? print(arguments, &selection) : ga_output_no_memory();
    ga_selection_free(&selection);
    return status;
}

static int run_profile(const struct ga_arguments *arguments) {
    const char *kinds[GA_SAMPLE_KIND_COUNT + 1] = {0};
    for (int known = 0; known < GA_SAMPLE_KIND_COUNT; known++)
        kinds[known] = ga_sample_kind_name(known);
    size_t kind = NO_KIND;
    struct ga_error error;
    if (!ga_arguments_choice(arguments, "kind", kinds, &kind, &error) ||
        !ga_arguments_at_most_one(
            arguments, (const char *[]){"folded", "json", "html", "pprof", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_profile profile = {0};
    int status = (kind == GA_SAMPLE_LIVE ? read_latest : read_all)(arguments, &profile, &error)
                     ? show(arguments, &profile, kind)
                     : ga_output_failure(&error);
    ga_profile_free(&profile);
    return status;
}

const struct ga_command ga_command_profile = {
    .name = "profile",
    .operands = "FILE...",
    .summary = "show sampled stacks: allocations, CPU, wall time, exceptions, locks",
    .description = "Reads the profiles or dumps of a program that ran with --sample, and shows "
                   "which methods and stacks account for most. Several files add up; for --kind "
                   "live, the latest counts.",
    .example = "profile genaware.4242.profile --kind alloc",
    .options =
        (const struct ga_option[]){
            {.name = "kind",
             .value = "KIND",
             .help = "alloc, live, cpu, wall, exceptions or locks"},
            {.name = "thread", .value = "PATTERN", .help = "only threads with such a name"},
            {.name = "label", .value = "PATTERN", .help = "only samples with such a label"},
            {.name = "recent", .help = "only the seconds before a dump's trigger"},
            {.name = "all", .help = "list every method, stack and frame"},
            {.name = "folded", .help = "print one line a stack, for a flame graph viewer"},
            {.name = "pprof", .value = "FILE", .help = "write a profile for pprof"},
            GA_OPTION_JSON,
            GA_OPTION_HTML,
            {0},
        },
    .least_operands = 1,
    .most_operands = GA_ANY_NUMBER,
    .run = run_profile,
};
