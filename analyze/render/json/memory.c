#include "render/json/memory.h"

#include "render/text/memory.h"
#include "render/text/values.h"
#include "rules/runtime.h"

/* The keys of a list's items. A member whose key is NULL is left out. */
static const struct list {
    const char *key;
    enum ga_account_kind kind;
    const char *item;
    const char *name;
    const char *count;
    const char *value;
} lists[] = {
    {"parts", GA_ACCOUNT_PART, "part", NULL, NULL, "bytes"},
    {"limits", GA_ACCOUNT_LIMIT, "of", NULL, NULL, "bytes"},
    {"heap", GA_ACCOUNT_HEAP, "item", NULL, NULL, "bytes"},
    {"malloc", GA_ACCOUNT_MALLOC, "item", "library", "count", "bytes"},
    {"native_holders", GA_ACCOUNT_NATIVE, NULL, "holder", "blocks", "bytes"},
    {"unowned_blocks", GA_ACCOUNT_BLOCKS, NULL, NULL, "blocks", "bytes"},
    {"threads", GA_ACCOUNT_THREADS, NULL, "method", "count", "stack_bytes"},
    {"assemblies", GA_ACCOUNT_ASSEMBLIES, "kind", "name", "count", NULL},
};

static void add_list(struct ga_json *json, const ga_account_list *accounts,
                     const struct list *list) {
    ga_json_open(json, list->key, '[');
    for (size_t i = 0; i < accounts->count; i++) {
        const struct ga_account *account = &accounts->items[i];
        if (account->kind != list->kind)
            continue;
        ga_json_open_line(json, NULL, '{');
        if (list->item != NULL)
            ga_json_string(json, list->item, ga_account_item_name(account->kind, account->item));
        if (list->name != NULL)
            ga_json_string(json, list->name, account->name);
        if (list->count != NULL)
            ga_json_number(json, list->count, account->count);
        if (list->value != NULL)
            ga_json_number(json, list->value, account->value);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
}

void ga_render_parts_json(struct ga_json *json, const ga_account_list *accounts) {
    uint64_t resident = ga_accounts_resident(accounts);
    ga_json_number(json, "rss_bytes", resident ? resident : GA_UNKNOWN);
    add_list(json, accounts, &lists[0]);
}

static void add_excess(struct ga_json *json, const struct ga_account *account) {
    bool is_gap = account->kind == GA_ACCOUNT_WASTE && account->item >= GA_WASTE_PINNED_GAPS;
    ga_json_open_line(json, NULL, '{');
    ga_json_string(json, "kind",
                   is_gap ? "fragmentation" : ga_account_item_name(account->kind, account->item));
    ga_json_string(json, "holder", account->name);
    ga_json_number(json, "count", account->count);
    ga_json_number(json, "bytes", account->value);
    ga_json_string(json, "advice", ga_rules_advice_on(account->kind, account->item));
    ga_json_close(json, '}');
}

void ga_render_excesses_json(struct ga_json *json, const struct ga_symptoms *symptoms) {
    ga_json_open(json, "excesses", '[');
    for (size_t i = 0; i < symptoms->excess_count; i++)
        add_excess(json, &symptoms->excesses[i]);
    ga_json_close(json, ']');
}

void ga_render_causes_json(struct ga_json *json, const struct ga_symptoms *symptoms) {
    for (size_t i = 0; i < symptoms->cause_count; i++) {
        const struct ga_cause *cause = &symptoms->causes[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "cause", ga_account_item_name(GA_ACCOUNT_PAUSES, cause->cause));
        ga_json_string(json, "holder", cause->holder.name);
        ga_json_share(json, "share", cause->share);
        ga_json_close(json, '}');
    }
}

void ga_render_memory_json(struct ga_json *json, const struct ga_report *report) {
    const ga_account_list *accounts = &report->accounts;
    ga_json_start(json);
    ga_render_parts_json(json, accounts);
    for (size_t i = 1; i < GA_COUNT_OF(lists); i++)
        add_list(json, accounts, &lists[i]);
    ga_json_open(json, "waste", '[');
    for (size_t i = 0; i < accounts->count; i++) {
        if (accounts->items[i].kind == GA_ACCOUNT_WASTE)
            add_excess(json, &accounts->items[i]);
    }
    ga_json_close(json, ']');
    ga_json_open(json, "duplicate_strings", '[');
    for (size_t i = 0; i < report->duplicates.count; i++) {
        const struct ga_quoted_string *string = &report->duplicates.items[i];
        ga_json_open_line(json, NULL, '{');
        ga_json_string(json, "holder", string->holder);
        ga_render_value_json(json, "value", &string->value);
        ga_json_number(json, "count", string->copies);
        ga_json_number(json, "bytes", string->bytes);
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_open(json, "warnings", '[');
    if (ga_accounts_resident(accounts) == 0)
        ga_json_string(json, NULL, GA_NO_PARTS);
    for (size_t i = 0; i < report->warnings.count; i++)
        ga_json_string(json, NULL, report->warnings.items[i].text);
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
