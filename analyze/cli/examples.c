#include "cli/examples.h"

#include "cli/output.h"

#define MOST_HOLDERS 10

bool ga_examples_are_wanted(const struct ga_arguments *arguments) {
    return !ga_arguments_has(arguments, "html") || ga_arguments_has(arguments, "values");
}

/* Whatever is wrong with the dump as a whole has been said by now. A conversion that was not made
 * for its values may be gone. */
static bool open_values(struct ga_source source, struct ga_dump *dump) {
    struct ga_error error;
    struct ga_value_summary summary;
    return ga_dump_open(source, dump, &error) && ga_values_read_summary(dump, &summary, &error) &&
           summary.has_values;
}

static void add(const struct ga_dump *dump, const char *holder, struct ga_names *names,
                struct ga_examples *examples) {
    struct ga_error error;
    if (!ga_values_read_examples(dump, holder, names, examples, &error))
        ga_output_message("warning: %s", error.text);
}

static void add_to_findings(const struct ga_dump *dump, struct ga_names *names,
                            ga_finding_list *list) {
    for (size_t i = 0; i < list->count && i < MOST_HOLDERS; i++) {
        struct ga_finding *finding = &list->items[i];
        if (finding->holders.count > 0 && finding->kind == GA_FINDING_HELD)
            add(dump, finding->holders.items[0], names, &finding->examples);
    }
}

void ga_examples_add_to_reports(struct ga_report_set *set) {
    for (size_t i = 0; i < set->reports.count; i++) {
        struct ga_conclusions *conclusions = &set->reports.items[i].conclusions;
        struct ga_dump dump;
        if (open_values(ga_report_source(&set->reports.items[i]), &dump)) {
            add_to_findings(&dump, &conclusions->names, &conclusions->findings);
            add_to_findings(&dump, &conclusions->names, &conclusions->retainers);
        }
        ga_dump_close(&dump);
    }
}

void ga_examples_add_to_diff(struct ga_diff *diff) {
    struct ga_dump dump;
    bool has_values = open_values(ga_report_source(&diff->reports[GA_NEW]), &dump);
    for (size_t i = 0; has_values && i < diff->comparison.holders.count && i < MOST_HOLDERS; i++) {
        struct ga_holder_change *holder = &diff->comparison.holders.items[i];
        if (holder->side == GA_NEW)
            add(&dump, holder->holder, &diff->names, &holder->examples);
    }
    ga_dump_close(&dump);
}

void ga_examples_add_to_leaks(struct ga_leaks *leaks) {
    for (size_t i = 0; i < leaks->holders.count && i < MOST_HOLDERS; i++) {
        struct ga_judged_holder *holder = &leaks->holders.items[i];
        const char *path = holder->process->process->leak_dump;
        struct ga_dump dump = {0};
        if (path != NULL && holder->verdict == GA_HOLDER_LEAK &&
            open_values(GA_SOURCE_AT(path), &dump))
            add(&dump, holder->name, &leaks->processes.names, &holder->examples);
        ga_dump_close(&dump);
    }
}
