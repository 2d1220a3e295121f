/* The accounts of one moment: see spool/accounts.h. */
#ifndef GA_GRAPH_ACCOUNTS_H
#define GA_GRAPH_ACCOUNTS_H

#include "base/array.h"
#include "spool/accounts.h"

struct ga_account {
    enum ga_account_kind kind;
    unsigned item;
    const char *name; /* may be NULL */
    uint64_t count;
    uint64_t value;
};

typedef GA_ARRAY(struct ga_account) ga_account_list;

#define GA_ANY_ITEM (~0U)

/* So that no sum of them overflows. */
#define GA_ACCOUNT_LIMIT_OF_FIGURES ((uint64_t)1 << 48)

/* Adds up those that are alike, and orders them by kind, and then from the largest down. It keeps
 * at most `most` of an item, and gives the rest to one with no name. */
void ga_accounts_settle(ga_account_list *list, size_t most);

/* The largest of a settled list that has a name, or NULL. */
const struct ga_account *ga_accounts_first(const ga_account_list *list, enum ga_account_kind kind,
                                           unsigned item);

/* The sum of those that match. A NULL name matches any. */
struct ga_account ga_accounts_sum(const ga_account_list *list, enum ga_account_kind kind,
                                  unsigned item, const char *name);

static inline uint64_t ga_accounts_value(const ga_account_list *list, enum ga_account_kind kind,
                                         unsigned item) {
    return ga_accounts_sum(list, kind, item, NULL).value;
}

/* 0 where the parts were not measured. */
static inline uint64_t ga_accounts_resident(const ga_account_list *list) {
    return ga_accounts_value(list, GA_ACCOUNT_PART, GA_ANY_ITEM);
}

#endif
