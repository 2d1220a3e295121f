/* Reads a dump's accounts. */
#ifndef GA_QUERY_ACCOUNTS_H
#define GA_QUERY_ACCOUNTS_H

#include "base/names.h"
#include "graph/accounts.h"
#include "query/open.h"

/* An older dump has none. Their names go to `names`. */
bool ga_accounts_read(const struct ga_dump *dump, struct ga_names *names, ga_account_list *accounts,
                      struct ga_error *error);

#endif
