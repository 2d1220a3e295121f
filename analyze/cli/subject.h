/* Finds what a user has named in a dump: an address, a type or a holder. */
#ifndef GA_CLI_SUBJECT_H
#define GA_CLI_SUBJECT_H

#include "query/objects/type_list.h"

/* One of the first three is set. */
struct ga_subject {
    uint64_t object; /* its id */
    const struct ga_type_total *type;
    const char *holder;
    struct ga_type_list types;
};

/* Gives an exit status, having said why if that is not GA_EXIT_DONE. A type comes before a holder.
 */
int ga_subject_find(const struct ga_dump *dump, const char *typed, bool takes_holders,
                    struct ga_subject *subject);
void ga_subject_free(struct ga_subject *subject);

#endif
