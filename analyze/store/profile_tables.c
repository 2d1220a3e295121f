#include "store/profile_tables.h"

#define SAMPLE_VALUES(profile, sample)                                                             \
    ga_value_text(ga_sample_kind_name((sample)->kind)), ga_value_id((sample)->stack),              \
        ga_value_text(ga_profile_method(profile, (sample)->stack)),                                \
        ga_value_text((sample)->thread), ga_value_text((sample)->label),                           \
        ga_value_text((sample)->detail), ga_value_text((sample)->note),                            \
        ga_value_number((sample)->value), ga_value_number((sample)->count),                        \
        ga_value_number((sample)->samples)

static void insert_header(struct ga_inserter *inserter, const struct ga_profile *profile) {
    ga_insert(inserter, "profile", ga_value_number(profile->unix_time_ms),
              ga_value_milliseconds(profile->duration_us),
              ga_value_text(ga_alloc_method_name(profile->alloc_method)),
              ga_value_number(profile->suspensions), ga_value_number(profile->suspended_us),
              ga_value_number(profile->longest_suspension_us));
    for (int kind = 0; kind < GA_SAMPLE_KIND_COUNT; kind++) {
        if (ga_profile_has(profile, kind))
            ga_insert(inserter, "sample_kinds", ga_value_text(ga_sample_kind_name(kind)),
                      ga_value_text(ga_sample_kind_unit(kind)),
                      ga_value_number(profile->losses[kind].lost),
                      ga_value_number(profile->losses[kind].trimmed));
    }
}

void ga_profile_tables_insert(struct ga_inserter *inserter, const struct ga_profile *profile) {
    if (profile->sources == 0)
        return;
    insert_header(inserter, profile);
    for (ga_stack_id id = 0; id < profile->frames.count; id++)
        ga_insert(inserter, "frames", ga_value_id(id),
                  ga_value_id(profile->frames.items[id].caller),
                  ga_value_text(profile->frames.items[id].name));
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct ga_profile_sample *sample = &profile->samples.items[i];
        ga_insert(inserter, "samples", SAMPLE_VALUES(profile, sample),
                  ga_value_number(sample->kind == GA_SAMPLE_LIVE ? sample->age : GA_UNKNOWN),
                  ga_value_id(sample->object));
    }
    for (size_t i = 0; i < profile->recent.count; i++) {
        const struct ga_profile_sample *sample = &profile->recent.items[i];
        ga_insert(inserter, "recent_samples", SAMPLE_VALUES(profile, sample),
                  ga_value_milliseconds(sample->before_us));
    }
}
