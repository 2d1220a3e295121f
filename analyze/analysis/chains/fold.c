#include "analysis/chains/fold.h"

#include "rules/traits.h"

#include <string.h>

/* A group of a dictionary's insides serves its keys and its values alike, so only the way out of
 * it tells them apart. */
static const char *folded_field(const struct ga_step *shown, const struct ga_step *hidden) {
    if (strcmp(shown->folded_field, "[entry]") != 0)
        return shown->folded_field;
    if (ga_traits_field_is(hidden->field, "key"))
        return "[key]";
    return ga_traits_field_is(hidden->field, "value") ? "[value]" : shown->folded_field;
}

void ga_fold_chain(ga_chain *chain) {
    size_t kept = 0;
    for (size_t i = 0; i < chain->count; i++) {
        struct ga_step step = chain->items[i];
        if (!(step.flags & GA_STEP_INTERNAL) || kept == 0 || i + 1 == chain->count) {
            chain->items[kept++] = step;
            continue;
        }
        struct ga_step *shown = &chain->items[kept - 1];
        if (shown->folded_field != NULL)
            shown->field = folded_field(shown, &step);
        if (shown->method == NULL)
            shown->method = step.method;
        shown->flags |= step.flags & GA_STEP_MARKS;
    }
    chain->count = kept;
}

void ga_fold_conclusions(struct ga_conclusions *conclusions) {
    for (size_t i = 0; i < conclusions->findings.count; i++)
        ga_fold_chain(&conclusions->findings.items[i].chain);
    for (size_t i = 0; i < conclusions->retainers.count; i++)
        ga_fold_chain(&conclusions->retainers.items[i].chain);
}
