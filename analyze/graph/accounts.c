#include "graph/accounts.h"

#include <string.h>

static int compare_identities(const void *left, const void *right) {
    const struct ga_account *a = left;
    const struct ga_account *b = right;
    if (a->kind != b->kind || a->item != b->item)
        return a->kind != b->kind ? GA_ORDER(a->kind, b->kind) : GA_ORDER(a->item, b->item);
    /* Blocks have their size in place of a name. */
    if (a->kind == GA_ACCOUNT_BLOCKS)
        return GA_ORDER(a->value / (a->count + !a->count), b->value / (b->count + !b->count));
    return a->name && b->name ? strcmp(a->name, b->name)
                              : GA_ORDER(a->name == NULL, b->name == NULL);
}

static int compare_sizes(const void *left, const void *right) {
    const struct ga_account *a = left;
    const struct ga_account *b = right;
    int order = GA_ORDER(a->kind, b->kind);
    if (order == 0 && a->kind != GA_ACCOUNT_THREADS)
        order = GA_ORDER(b->value, a->value);
    order = order != 0 ? order : GA_ORDER(b->count, a->count);
    return order != 0 ? order : compare_identities(a, b);
}

static void add_up(ga_account_list *list) {
    struct ga_account *all = list->items;
    size_t kept = 0;
    ga_array_sort(list, compare_identities);
    for (size_t i = 0; i < list->count; i++) {
        if (kept == 0 || compare_identities(&all[kept - 1], &all[i]) != 0) {
            all[kept++] = all[i];
        } else {
            all[kept - 1].count += all[i].count;
            all[kept - 1].value += all[i].value;
        }
    }
    list->count = kept;
    ga_array_sort(list, compare_sizes);
}

void ga_accounts_settle(ga_account_list *list, size_t most) {
    size_t named[GA_ACCOUNT_KIND_COUNT][GA_PART_COUNT] = {0};
    add_up(list);
    for (size_t i = 0; i < list->count; i++) {
        struct ga_account *account = &list->items[i];
        if (account->name != NULL && ++named[account->kind][account->item] > most)
            account->name = NULL;
    }
    add_up(list);
}

static bool is_of(const struct ga_account *account, enum ga_account_kind kind, unsigned item) {
    return account->kind == kind && (item == GA_ANY_ITEM || account->item == item);
}

const struct ga_account *ga_accounts_first(const ga_account_list *list, enum ga_account_kind kind,
                                           unsigned item) {
    for (size_t i = 0; i < list->count; i++) {
        if (is_of(&list->items[i], kind, item) && list->items[i].name != NULL)
            return &list->items[i];
    }
    return NULL;
}

struct ga_account ga_accounts_sum(const ga_account_list *list, enum ga_account_kind kind,
                                  unsigned item, const char *name) {
    struct ga_account sum = {kind, item, name, 0, 0};
    for (size_t i = 0; i < list->count; i++) {
        const struct ga_account *account = &list->items[i];
        if (is_of(account, kind, item) &&
            (name == NULL || (account->name != NULL && strcmp(account->name, name) == 0))) {
            sum.count += account->count;
            sum.value += account->value;
        }
    }
    return sum;
}
