#include "render/html/memory.h"

#include "render/text/memory.h"
#include "render/text/symptoms.h"
#include "rules/runtime.h"

static void add_remark(struct ga_html *html, const char *advice) {
    ga_json_open(&html->json, NULL, '{');
    ga_html_line(html, "text");
    ga_html_text(html, "advice", advice);
    ga_json_close(&html->json, '}');
}

void ga_html_add_memory(struct ga_html *html, const ga_account_list *accounts,
                        const ga_account_list *before, const struct ga_symptoms *symptoms) {
    struct ga_json *json = &html->json;
    ga_json_open(json, "memory", '{');
    ga_json_open(json, "parts", '[');
    for (int part = 0; ga_accounts_resident(accounts) > 0 && part < GA_PART_COUNT; part++) {
        ga_json_open(json, NULL, '{');
        ga_json_string(json, "part", ga_account_item_name(GA_ACCOUNT_PART, part));
        ga_json_string(json, "meaning", ga_render_part_meaning(part));
        ga_json_number(json, "bytes", ga_accounts_value(accounts, GA_ACCOUNT_PART, part));
        if (before != NULL && ga_accounts_resident(before) > 0)
            ga_json_number(json, "before", ga_accounts_value(before, GA_ACCOUNT_PART, part));
        ga_json_close(json, '}');
    }
    ga_json_close(json, ']');
    ga_json_open(json, "excesses", '[');
    for (size_t i = 0; i < symptoms->excess_count; i++) {
        ga_render_excess(&html->line, &symptoms->excesses[i]);
        add_remark(html,
                   ga_rules_advice_on(symptoms->excesses[i].kind, symptoms->excesses[i].item));
    }
    ga_json_close(json, ']');
    if (symptoms->cause_count > 0)
        ga_render_pauses(&html->line, symptoms);
    ga_html_line(html, "pauses");
    ga_json_open(json, "causes", '[');
    for (size_t i = 0; i < symptoms->cause_count; i++) {
        ga_render_cause(&html->line, &symptoms->causes[i]);
        add_remark(html, ga_rules_advice_on(GA_ACCOUNT_PAUSES, symptoms->causes[i].cause));
    }
    ga_json_close(json, ']');
    ga_json_close(json, '}');
}
