#include "dotnet/names/closures.h"

#include <stdio.h>
#include <string.h>

/* It is followed by "<the method's ordinal>_<the scope's ordinal>". */
#define PREFIX "+<>c__DisplayClass"

/* More scopes than one method has. */
#define SCOPES_MAX 256

/* The compiler emits the closures of one method side by side. They share `length` of their name. */
static const char *search_neighbours(struct ga_clr_metadata *metadata, ga_clr_module module,
                                     ga_clr_token type, const char *name, size_t length, int step) {
    for (int distance = 1; distance <= SCOPES_MAX; distance++) {
        ga_clr_token neighbour = type + (ga_clr_token)(step * distance);
        /* This also refuses a token that is out of range. */
        if (ga_clr_metadata_outer_type(metadata, module, neighbour) == 0)
            break;
        const char *other = ga_clr_metadata_type(metadata, module, neighbour);
        if (other == NULL || strncmp(other, name, length) != 0)
            break;
        const char *method = ga_clr_metadata_generated_method(metadata, module, neighbour, "");
        if (method != NULL)
            return method;
    }
    return NULL;
}

const char *ga_clr_closures_method(struct ga_clr_metadata *metadata, ga_clr_module module,
                                   ga_clr_token type, const char *name) {
    const char *own = strrchr(name, '+');
    if (own == NULL || strncmp(own, PREFIX, strlen(PREFIX)) != 0)
        return NULL;
    const char *method = ga_clr_metadata_generated_method(metadata, module, type, "");
    const char *ordinal = own + strlen(PREFIX);
    size_t digits = strspn(ordinal, "0123456789");
    if (method != NULL || ordinal[digits] != '_')
        return method;

    /* A lambda is a method of the innermost scope that it uses, which leaves the outer with none.
     */
    size_t length = (size_t)(ordinal - name) + digits + 1;
    method = search_neighbours(metadata, module, type, name, length, 1);
    if (method == NULL)
        method = search_neighbours(metadata, module, type, name, length, -1);
    if (method != NULL)
        return method;

    /* A struct's local functions are methods of the class around it: "<Load>g__Read|3_0". */
    char part[16];
    snprintf(part, sizeof part, "|%.*s_", (int)digits, ordinal);
    ga_clr_token outer = ga_clr_metadata_outer_type(metadata, module, type);
    return outer ? ga_clr_metadata_generated_method(metadata, module, outer, part) : NULL;
}
