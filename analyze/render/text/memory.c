#include "render/text/memory.h"

#include "base/numbers.h"
#include "base/units.h"
#include "render/short_name.h"
#include "render/text/symptoms.h"
#include "render/text/table.h"
#include "render/text/values.h"
#include "rules/runtime.h"

enum {
    INDENT = 3,
    BAR_WIDTH = 80,
    MOST_SHOWN = 3,
    QUOTED_BYTES = 60,
    SMALL_BYTES = 250000
};

static const char letters[] = "Lg.rMmScfo";

struct view {
    struct ga_page *page;
    const ga_account_list *accounts;
    const ga_quoted_strings *duplicates;
    size_t most;
    uint64_t least_bytes;
};

const char *ga_render_part_meaning(enum ga_part_kind part) {
    static const char *const meanings[GA_PART_COUNT] = {
        "objects that are in use",
        "objects that are not collected yet",
        "space between objects",
        "the collector's room for new objects, and its tables",
        "native memory in use",
        "freed, and kept by malloc",
        "of threads",
        "compiled methods, and types",
        "libraries, assemblies and other mapped files",
        "all the rest"};
    return meanings[part];
}

static void add_parts(const struct view *view) {
    uint64_t whole = ga_accounts_resident(view->accounts);
    struct ga_table table =
        ga_table_with_heading((const char *[]){"", "Part", "Size", "Share", "", NULL});
    uint64_t sum = 0;
    ga_page_gap(view->page);
    for (int part = 0, column = 0; part < GA_PART_COUNT; part++) {
        uint64_t bytes = ga_accounts_value(view->accounts, GA_ACCOUNT_PART, part);
        for (sum += bytes; column + 0.5 < (double)sum / (double)whole * BAR_WIDTH; column++)
            ga_page_add(view->page, "%c", letters[part]);
        ga_table_cell(&table, GA_LEFT, "%c", letters[part]);
        ga_table_cell(&table, GA_LEFT, "%s", ga_account_item_name(GA_ACCOUNT_PART, part));
        ga_table_cell(&table, GA_RIGHT, "%s", ga_units_size(bytes).text);
        ga_table_cell(&table, GA_RIGHT, "%s", ga_page_percent(bytes, whole).text);
        ga_table_cell(&table, GA_LEFT, "%s", ga_render_part_meaning(part));
    }
    ga_page_end_line(view->page);
    ga_table_finish(&table, view->page);
}

static void add_headline(const struct view *view) {
    uint64_t whole = ga_accounts_resident(view->accounts);
    if (whole == 0) {
        ga_page_wrap(view->page, 0, GA_NO_PARTS);
        return;
    }
    ga_render_resident(view->page, view->accounts);
    ga_page_end_line(view->page);
    for (unsigned item = GA_LIMIT_OF_CGROUP; item <= GA_LIMIT_OF_HEAP; item++) {
        uint64_t limit = ga_accounts_value(view->accounts, GA_ACCOUNT_LIMIT, item);
        ga_page_add(view->page, limit ? "%sThe %s's limit is %s." : "%sThe %s has no limit.",
                    item ? " " : "", ga_account_item_name(GA_ACCOUNT_LIMIT, item),
                    ga_units_size(limit).text);
    }
    ga_page_end_line(view->page);
    add_parts(view);
}

static void add_row(const struct view *view, const struct ga_account *account) {
    struct ga_page *page = view->page;
    struct ga_figure size = ga_units_size(account->value);
    struct ga_figure count = ga_units_count(account->count);
    ga_page_pad(page, INDENT, 0);
    if (account->kind == GA_ACCOUNT_NATIVE) {
        ga_short_holder(page, account->name, GA_HOLDER_COLUMNS);
        ga_page_add(page, " holds %s of native memory, in ", size.text);
        ga_page_count(page, account->count, "block");
        ga_page_add(page, ".");
    } else if (account->kind == GA_ACCOUNT_BLOCKS) {
        ga_page_add(page, "No object points at %s, in %s x %s.", size.text, count.text,
                    ga_units_size(account->value / (account->count + !account->count)).text);
    } else if (account->kind == GA_ACCOUNT_THREADS) {
        ga_page_add(page, "%s x %s (%s)", count.text, account->name, size.text);
    } else if (account->kind == GA_ACCOUNT_ASSEMBLIES) {
        ga_page_add(page, "%s x %s (%s)", count.text, account->name,
                    account->item == GA_ASSEMBLY_CONTEXT
                        ? "load context"
                        : ga_account_item_name(account->kind, account->item));
    } else {
        ga_render_excess(page, account);
    }
    ga_page_end_line(page);
}

static void add_advice(const struct view *view, const struct ga_account *account) {
    if (ga_symptoms_deserves_advice(view->accounts, account))
        ga_page_wrap(view->page, 2 * (size_t)INDENT, "%s",
                     ga_rules_advice_on(account->kind, account->item));
}

static void add_quotes(const struct view *view, const char *holder) {
    for (size_t i = 0, shown = 0; i < view->duplicates->count && shown < MOST_SHOWN; i++) {
        const struct ga_quoted_string *string = &view->duplicates->items[i];
        if (strcmp(string->holder, holder) != 0)
            continue;
        shown++;
        ga_page_add(view->page, "%*s%s x ", 2 * INDENT, "", ga_units_count(string->copies).text);
        ga_render_value(view->page, &string->value, QUOTED_BYTES);
        ga_page_end_line(view->page);
    }
}

/* Those of a kind, from one item to before another. Each item is advised on once. */
static size_t add_rows(const struct view *view, enum ga_account_kind kind, unsigned from,
                       unsigned to) {
    size_t shown = 0;
    unsigned advised = 0;
    for (size_t i = 0; i < view->accounts->count && shown < view->most; i++) {
        const struct ga_account *account = &view->accounts->items[i];
        bool is_small = kind == GA_ACCOUNT_THREADS || kind == GA_ACCOUNT_ASSEMBLIES
                            ? account->count < 2 && view->least_bytes > 0
                            : account->value < view->least_bytes;
        if (account->kind != kind || account->item < from || account->item >= to || is_small ||
            (account->name == NULL && kind != GA_ACCOUNT_BLOCKS))
            continue;
        shown++;
        add_row(view, account);
        if (kind == GA_ACCOUNT_WASTE && account->item == GA_WASTE_STRINGS)
            add_quotes(view, account->name);
        if (!(advised >> account->item & 1))
            add_advice(view, account);
        advised |= 1U << account->item;
    }
    return shown;
}

static void add_part_advice(const struct view *view, enum ga_part_kind kind) {
    struct ga_account part = ga_accounts_sum(view->accounts, GA_ACCOUNT_PART, kind, NULL);
    if (ga_symptoms_deserves_advice(view->accounts, &part))
        add_row(view, &part);
    add_advice(view, &part);
}

static void add_heap(const struct view *view) {
    static const char *const spaces[] = {"gen0", "gen1", "gen2", "large", "pinned"};
    ga_page_gap(view->page);
    ga_page_styled(view->page, GA_STYLE_STRONG, "Free space");
    for (unsigned item = 0; item < GA_COUNT_OF(spaces); item++)
        ga_page_add(view->page, "%s %s %s", item ? "," : ":", spaces[item],
                    ga_units_size(ga_accounts_value(view->accounts, GA_ACCOUNT_HEAP, item)).text);
    ga_page_line(view->page, ".");
    add_rows(view, GA_ACCOUNT_WASTE, GA_WASTE_PINNED_GAPS, GA_WASTE_COUNT);
    add_part_advice(view, GA_PART_GARBAGE);
}

static void add_malloc(const struct view *view) {
    const struct ga_account *foreign =
        ga_accounts_first(view->accounts, GA_ACCOUNT_MALLOC, GA_MALLOC_FOREIGN);
    uint64_t unread = ga_accounts_value(view->accounts, GA_ACCOUNT_MALLOC, GA_MALLOC_UNREAD);
    ga_page_styled(view->page, GA_STYLE_STRONG, "malloc");
    if (foreign != NULL) {
        ga_page_wrap(
            view->page, INDENT,
            ": about %s in all. It is replaced by %s, and only the C library's headers can be "
            "read, so there is no more to tell.",
            ga_units_size(foreign->value).text, foreign->name);
        return;
    }
    ga_page_add(
        view->page, ": %s in use and %s free, resident or not, in ",
        ga_units_size(ga_accounts_value(view->accounts, GA_ACCOUNT_MALLOC, GA_MALLOC_USED)).text,
        ga_units_size(ga_accounts_value(view->accounts, GA_ACCOUNT_MALLOC, GA_MALLOC_FREE)).text);
    ga_page_count(view->page,
                  ga_accounts_sum(view->accounts, GA_ACCOUNT_MALLOC, GA_MALLOC_ARENAS, NULL).count,
                  "arena");
    ga_page_line(view->page, ".");
    if (unread > 0)
        ga_page_line(view->page, "%*s%s of it could not be read, and counts as in use.", INDENT, "",
                     ga_units_size(unread).text);
    add_rows(view, GA_ACCOUNT_NATIVE, 0, 1);
    add_rows(view, GA_ACCOUNT_BLOCKS, 0, 1);
    add_part_advice(view, GA_PART_MALLOC_FREE);
}

static struct ga_figure count_of(const struct view *view, enum ga_account_kind kind,
                                 unsigned item) {
    return ga_units_count(ga_accounts_sum(view->accounts, kind, item, NULL).count);
}

static void add_threads(const struct view *view) {
    ga_page_styled(view->page, GA_STYLE_STRONG, "Threads");
    ga_page_line(view->page, ": %s.", count_of(view, GA_ACCOUNT_THREADS, 0).text);
    add_rows(view, GA_ACCOUNT_THREADS, 0, 1);
}

static void add_assemblies(const struct view *view) {
    ga_page_styled(view->page, GA_STYLE_STRONG, "Assemblies");
    for (unsigned item = 0; item < GA_ASSEMBLY_CONTEXT; item++)
        ga_page_add(view->page, "%s %s %s", item ? "," : ":",
                    count_of(view, GA_ACCOUNT_ASSEMBLIES, item).text,
                    ga_account_item_name(GA_ACCOUNT_ASSEMBLIES, item));
    ga_page_line(view->page, ".");
    add_rows(view, GA_ACCOUNT_ASSEMBLIES, 0, GA_ASSEMBLY_CONTEXT + 1);
}

static void add_waste(const struct view *view) {
    uint64_t bytes = 0;
    for (unsigned item = 0; item < GA_WASTE_PINNED_GAPS; item++)
        bytes += ga_accounts_value(view->accounts, GA_ACCOUNT_WASTE, item);
    ga_page_styled(view->page, GA_STYLE_STRONG, "Waste");
    ga_page_line(view->page, ": %s of the live objects.", ga_units_size(bytes).text);
    struct view longer = *view;
    longer.most += view->most < SIZE_MAX ? 2 : 0;
    add_rows(&longer, GA_ACCOUNT_WASTE, 0, GA_WASTE_PINNED_GAPS);
    for (unsigned item = GA_WASTE_STRINGS; item <= GA_WASTE_CAPACITY; item++) {
        if (ga_accounts_sum(view->accounts, GA_ACCOUNT_SEARCHED, item, NULL).count == 0)
            ga_page_line(view->page,
                         "%*sThis capture did not look for %s; `genaware snapshot` does.", INDENT,
                         "", item == GA_WASTE_STRINGS ? "duplicate strings" : "spare capacity");
    }
}

void ga_render_memory(struct ga_page *page, const struct ga_report *report, bool all) {
    const ga_account_list *accounts = &report->accounts;
    struct view view = {page, accounts, &report->duplicates, all ? SIZE_MAX : MOST_SHOWN,
                        all ? 0 : SMALL_BYTES + ga_accounts_resident(accounts) / 500};
    add_headline(&view);
    if (ga_accounts_value(accounts, GA_ACCOUNT_HEAP, GA_HEAP_OBJECTS) == 0)
        return;
    add_heap(&view);
    if (ga_accounts_resident(accounts) > 0) {
        add_malloc(&view);
        add_threads(&view);
    }
    if (ga_accounts_first(accounts, GA_ACCOUNT_ASSEMBLIES, GA_ASSEMBLY_LOADED) != NULL)
        add_assemblies(&view);
    add_waste(&view);
}

static void add_change(struct ga_page *page, uint64_t before, uint64_t after,
                       struct ga_figure (*unit)(uint64_t), const char *what, const char *name) {
    ga_page_line(page, "%*s%c%s %s%s, to %s", INDENT, "", after > before ? '+' : '-',
                 unit(ga_excess(after, before) + ga_excess(before, after)).text, what, name,
                 unit(after).text);
}

void ga_render_memory_change(struct ga_page *page, const ga_account_list *before,
                             const ga_account_list *after) {
    uint64_t least = 1000000 + ga_accounts_resident(after) / 100;
    if (ga_accounts_resident(before) == 0 || ga_accounts_resident(after) == 0)
        return;
    ga_page_line(page, "Resident memory went from %s to %s.",
                 ga_units_size(ga_accounts_resident(before)).text,
                 ga_units_size(ga_accounts_resident(after)).text);
    for (size_t i = 0; i < after->count; i++) {
        const struct ga_account *now = &after->items[i];
        struct ga_account then = ga_accounts_sum(before, now->kind, now->item, now->name);
        bool has_moved =
            ga_excess(now->value, then.value) + ga_excess(then.value, now->value) >= least;
        bool are_more = now->name != NULL && now->count >= then.count + 10;
        if (now->kind == GA_ACCOUNT_PART && has_moved)
            add_change(page, then.value, now->value, ga_units_size, "",
                       ga_account_item_name(now->kind, now->item));
        else if (now->kind == GA_ACCOUNT_NATIVE && has_moved && now->name != NULL)
            add_change(page, then.value, now->value, ga_units_size, "of native memory behind ",
                       now->name);
        else if (now->kind == GA_ACCOUNT_THREADS && are_more)
            add_change(page, then.count, now->count, ga_units_count, "threads in ", now->name);
        else if (now->kind == GA_ACCOUNT_ASSEMBLIES && are_more && now->item != GA_ASSEMBLY_CONTEXT)
            add_change(page, then.count, now->count, ga_units_count, "assemblies named ",
                       now->name);
    }
    ga_page_gap(page);
}
