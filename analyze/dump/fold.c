#include "dump/fold.h"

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
            shown->field = shown->folded_field;
        if (shown->method == NULL)
            shown->method = step.method;
        shown->flags |= step.flags & (GA_STEP_CROSSES | GA_STEP_HOLDER);
    }
    chain->count = kept;
}

void ga_fold_conclusions(struct ga_conclusions *conclusions) {
    for (size_t i = 0; i < conclusions->findings.count; i++)
        ga_fold_chain(&conclusions->findings.items[i].chain);
    for (size_t i = 0; i < conclusions->retainers.count; i++)
        ga_fold_chain(&conclusions->retainers.items[i].chain);
}
