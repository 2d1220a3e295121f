/* Which AsyncLocal a chain passes through. Its value lies in an execution context and is not
 * reached from the AsyncLocal at all, so no path to a root shows the field that declares it. */
#ifndef GA_ANALYSIS_CHAINS_ASYNC_LOCALS_H
#define GA_ANALYSIS_CHAINS_ASYNC_LOCALS_H

#include "analysis/chains/chain_builder.h"
#include "analysis/holders/holders.h"

/* Starts zeroed, but for `holders`. Running out of memory sets holders->failed. */
struct ga_async_locals {
    struct ga_holders *holders;
    bool listed;
    struct ga_map holder_of; /* by the AsyncLocal object */
};

/* The field that holds the AsyncLocal whose current value the chain enters, or GA_NONE. The first
 * call that meets one is linear in the heap. */
ga_holder_id ga_async_locals_holder(struct ga_async_locals *locals,
                                    const struct ga_chain_builder *builder);

void ga_async_locals_free(struct ga_async_locals *locals);

#endif
