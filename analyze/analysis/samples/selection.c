#include "analysis/samples/selection.h"

#include <fnmatch.h>
#include <string.h>

/* A name that has a pattern's characters in it matches itself too. */
static bool matches(const char *pattern, const char *name) {
    return pattern == NULL ||
           (name != NULL && (strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0));
}

bool ga_selection_make(struct ga_selection *selection) {
    const struct ga_profile *profile = selection->profile;
    const ga_sample_list *all = selection->recent ? &profile->recent : &profile->samples;
    selection->duration_us = selection->recent ? 0 : profile->duration_us;
    for (size_t i = 0; i < all->count; i++) {
        const struct ga_profile_sample *sample = &all->items[i];
        if (sample->before_us > selection->duration_us)
            selection->duration_us = sample->before_us;
        if (sample->kind != selection->kind || (sample->kind == GA_SAMPLE_LIVE && sample->age == 0))
            continue;
        if (!matches(selection->thread, sample->thread) ||
            !matches(selection->label, sample->label)) {
            selection->filtered_out++;
            continue;
        }
        if (!ga_array_push(&selection->samples, *sample))
            return false;
        ga_sample_add(&selection->total, sample);
    }
    return true;
}

void ga_selection_free(struct ga_selection *selection) {
    ga_array_free(&selection->samples);
    *selection = (struct ga_selection){0};
}
