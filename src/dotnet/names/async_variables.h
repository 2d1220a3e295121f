/* Which variable a continuation keeps at each offset, as the JIT recorded for debuggers. The format
 * is in docs/design/datacontracts/DebugInfo.md of dotnet/runtime. */
#ifndef GA_DOTNET_NAMES_ASYNC_VARIABLES_H
#define GA_DOTNET_NAMES_ASYNC_VARIABLES_H

#include "dotnet/method_table.h"

#define GA_CLR_ASYNC_VARIABLES_MAX 256

struct ga_clr_async_variables {
    bool are_known;
    uint32_t count;
    struct {
        uint32_t offset; /* in the object */
        uint32_t number; /* in IL: `this`, the parameters, and then the locals */
    } items[GA_CLR_ASYNC_VARIABLES_MAX];
};

/* For the suspension point at `code`, in the version of a function's code that begins at `start`.
 * Precompiled code has no such record. False if there should be one, and it fails its checks. */
bool ga_clr_async_variables_read(struct ga_peek *peek, ga_clr_function function, uint64_t start,
                                 uint64_t code, struct ga_clr_async_variables *variables);

#endif
