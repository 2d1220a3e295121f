#include "render/text/symptoms.h"

#include "base/units.h"
#include "render/short_name.h"
#include "rules/runtime.h"

#include <inttypes.h>

enum {
    INDENT = 3,
    PARTS_IN_A_LINE = 4
};

void ga_render_resident(struct ga_page *page, const ga_account_list *accounts) {
    size_t shown = 0;
    ga_page_add(page, "%s is resident", ga_units_size(ga_accounts_resident(accounts)).text);
    for (size_t i = 0; i < accounts->count && shown < PARTS_IN_A_LINE; i++) {
        const struct ga_account *part = &accounts->items[i];
        if (part->kind == GA_ACCOUNT_PART)
            ga_page_add(page, "%s %s %s", shown++ ? "," : ":",
                        ga_account_item_name(part->kind, part->item),
                        ga_units_size(part->value).text);
    }
    ga_page_add(page, ".");
}

void ga_render_excess(struct ga_page *page, const struct ga_account *account) {
    static const char *const words[GA_WASTE_COUNT][3] = {
        {"has", "in", "duplicate string"},
        {"has", "of spare capacity in", "collection"},
        {"spends", "on boxing", "value"},
        {"keeps", "free, between", "pinned object"},
        {"keeps", "of the large object heap free, between", "object"},
        {"keeps", "of the heap free, between", "object"},
    };
    struct ga_figure size = ga_units_size(account->value);
    if (account->kind == GA_ACCOUNT_WASTE) {
        const char *const *own = words[account->item];
        ga_short_holder(page, account->name, GA_HOLDER_COLUMNS);
        ga_page_add(page, " %s %s %s ", own[0], size.text, own[1]);
        ga_page_count(page, account->count, own[2]);
        ga_page_add(page, ".");
    } else if (account->item == GA_PART_GARBAGE) {
        ga_page_add(page, "Most of the heap, %s, is garbage that no full collection has freed yet.",
                    size.text);
    } else {
        ga_page_add(page,
                    "Most of what malloc has, %s, is free, and has not gone back to the system.",
                    size.text);
    }
}

void ga_render_pauses(struct ga_page *page, const struct ga_symptoms *symptoms) {
    if (symptoms->paused_us > 0)
        ga_page_add(page, "Pauses took %s of the time (%s of %s):",
                    ga_page_percent(symptoms->paused_us, symptoms->within_us).text,
                    ga_units_time(symptoms->paused_us).text,
                    ga_units_time(symptoms->within_us).text);
    else
        ga_page_add(page, "Collection %" PRIu64 " paused for %s, where %s is usual:",
                    symptoms->longest_collection, ga_units_time(symptoms->longest_us).text,
                    ga_units_time(symptoms->usual_us).text);
}

void ga_render_cause(struct ga_page *page, const struct ga_cause *cause) {
    static const char *const words[GA_PAUSE_CAUSE_COUNT][2] = {
        {"promoting survivors", ""},
        {"scanning old objects", "young reference"},
        {"sync blocks", "sync block"},
        {"GC handles", "handle"},
        {"waiting for threads to stop", ""},
        {"full collections", ""},
        {"nothing that the runtime's timings explain", ""},
    };
    const struct ga_account *holder = &cause->holder;
    ga_page_add(page, "%.0f%% went to %s", 100 * cause->share, words[cause->cause][0]);
    if (holder->name != NULL) {
        ga_page_add(page, ": ");
        ga_short_holder(page, holder->name, GA_HOLDER_COLUMNS);
        ga_page_add(page, " has ");
        if (holder->count > 0)
            ga_page_count(page, holder->count, words[cause->cause][1]);
        else
            ga_page_add(page, "up to %s of them at a time", ga_units_size(holder->value).text);
    }
    ga_page_add(page, ".");
}

static void add_advice(struct ga_page *page, const char *advice) {
    ga_page_end_line(page);
    if (advice != NULL)
        ga_page_wrap(page, INDENT, "%s", advice);
}

void ga_render_symptoms(struct ga_page *page, const struct ga_symptoms *symptoms) {
    if (symptoms->excess_count > 0)
        ga_page_heading(page, "Memory that is not put to use:");
    for (size_t i = 0; i < symptoms->excess_count; i++) {
        const struct ga_account *account = &symptoms->excesses[i];
        ga_page_add(page, "%zu. ", i + 1);
        ga_render_excess(page, account);
        add_advice(page, ga_rules_advice_on(account->kind, account->item));
    }
    if (symptoms->cause_count > 0) {
        ga_page_gap(page);
        ga_render_pauses(page, symptoms);
        ga_page_end_line(page);
    }
    for (size_t i = 0; i < symptoms->cause_count; i++) {
        ga_page_add(page, "%zu. ", i + 1);
        ga_render_cause(page, &symptoms->causes[i]);
        add_advice(page, i == 0 ? ga_rules_advice_on(GA_ACCOUNT_PAUSES, symptoms->causes[i].cause)
                                : NULL);
    }
}
