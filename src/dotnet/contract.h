/* Looks things up in the contract descriptor: the JSON in which .NET 9 and later state some of
 * their own layouts (docs/design/datacontracts in dotnet/runtime). */
#ifndef GA_DOTNET_CONTRACT_H
#define GA_DOTNET_CONTRACT_H

#include <stdbool.h>
#include <stdint.h>

#define GA_CLR_CONTRACT_MAGIC "DNCCDAC"

/* As the runtime exports it. */
struct ga_clr_contract {
    char magic[8];
    uint32_t flags;
    uint32_t length;
    const char *json;
    uint32_t pointer_count;
    const uint64_t *pointers;
};

/* That of the library or program which has this address, or NULL. */
const struct ga_clr_contract *ga_clr_contract_find(const void *address);

/* Both leave the result alone, and give false, where the contract is silent. */

/* The offset of a field, or the type's size for the field "!". */
bool ga_clr_contract_offset(const struct ga_clr_contract *contract, const char *type,
                            const char *field, uint64_t *offset);

/* The address of a variable of the runtime. */
bool ga_clr_contract_global(const struct ga_clr_contract *contract, const char *name,
                            uint64_t *address);

#endif
