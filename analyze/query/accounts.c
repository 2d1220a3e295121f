#include "query/accounts.h"

#include "base/numbers.h"
#include "query/rows.h"

#include <string.h>

static bool identify(const char *kind, const char *item, struct ga_account *account) {
    for (account->kind = 0; account->kind < GA_ACCOUNT_KIND_COUNT; account->kind++) {
        const char *known;
        for (account->item = 0;
             (known = ga_account_item_name(account->kind, account->item)) != NULL;
             account->item++) {
            if (strcmp(kind, ga_account_kind_name(account->kind)) == 0 && strcmp(item, known) == 0)
                return true;
        }
    }
    return false;
}

bool ga_accounts_read(const struct ga_dump *dump, struct ga_names *names, ga_account_list *accounts,
                      struct ga_error *error) {
    if (!ga_dump_has_column(dump, "accounts", "kind"))
        return true;
    struct ga_rows rows = ga_rows_open(
        dump, names, "SELECT kind, item, name, count, value FROM accounts ORDER BY rowid");
    while (ga_rows_next(&rows)) {
        const char *kind = ga_rows_name(&rows);
        const char *item = ga_rows_name(&rows);
        struct ga_account account = {.name = ga_rows_text(&rows)};
        account.count = ga_least(ga_rows_count(&rows), GA_ACCOUNT_LIMIT_OF_FIGURES);
        account.value = ga_least(ga_rows_count(&rows), GA_ACCOUNT_LIMIT_OF_FIGURES);
        if (identify(kind, item, &account))
            ga_rows_keep(&rows, ga_array_push(accounts, account));
    }
    return ga_rows_close(&rows, error);
}
