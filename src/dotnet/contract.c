#include "dotnet/contract.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

#define SYMBOL "DotNetRuntimeContractDescriptor"

/* The rest of the JSON, from some value on. Empty where there is no such value. */
struct rest {
    const char *at;
    const char *end;
};

const struct ga_clr_contract *ga_clr_contract_find(const void *address) {
    Dl_info image;
    if (dladdr(address, &image) == 0)
        return NULL;
    /* In a single-file application the runtime is the program, which dlopen knows by no name. */
    void *library = dlopen(image.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    const struct ga_clr_contract *contract = dlsym(library ? library : RTLD_DEFAULT, SYMBOL);
    if (library != NULL)
        dlclose(library);
    return contract != NULL &&
                   memcmp(contract->magic, GA_CLR_CONTRACT_MAGIC, sizeof contract->magic) == 0
               ? contract
               : NULL;
}

static struct rest skip(struct rest json, const char *characters) {
    while (json.at < json.end && *json.at != '\0' && strchr(characters, *json.at) != NULL)
        json.at++;
    return json;
}

/* The value of a member of the object that starts here. No name in a contract has an escape. */
static struct rest member(struct rest json, const char *name) {
    for (int depth = 0; json.at < json.end;) {
        char next = *json.at++;
        depth += (next == '{') - (next == '}');
        if (depth <= 0)
            break;
        const char *quote = next == '"' ? memchr(json.at, '"', (size_t)(json.end - json.at)) : NULL;
        if (quote == NULL)
            continue;
        bool matches = depth == 1 && (size_t)(quote - json.at) == strlen(name) &&
                       memcmp(json.at, name, strlen(name)) == 0;
        json = skip((struct rest){quote + 1, json.end}, " \n");
        if (matches && json.at < json.end && *json.at == ':')
            return skip(json, ": \n");
    }
    return (struct rest){json.end, json.end};
}

static struct rest section(const struct ga_clr_contract *contract, const char *name) {
    return member((struct rest){contract->json, contract->json + contract->length}, name);
}

/* A number may come first in an array, before the name of its type. */
static bool read_number(struct rest json, uint64_t *result) {
    json = skip(json, "[ \n");
    const char *first = json.at;
    uint64_t number = 0;
    for (; json.at < json.end && isdigit((unsigned char)*json.at); json.at++) {
        number = number * 10 + (uint64_t)(*json.at - '0');
        if (number > UINT32_MAX)
            return false;
    }
    if (json.at == first || json.at == json.end)
        return false;
    *result = number;
    return true;
}

bool ga_clr_contract_offset(const struct ga_clr_contract *contract, const char *type,
                            const char *field, uint64_t *offset) {
    return read_number(member(member(section(contract, "types"), type), field), offset);
}

bool ga_clr_contract_global(const struct ga_clr_contract *contract, const char *name,
                            uint64_t *address) {
    uint64_t index;
    if (!read_number(member(section(contract, "globals"), name), &index) ||
        index >= contract->pointer_count)
        return false;
    *address = contract->pointers[index];
    return true;
}
