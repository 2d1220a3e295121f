/* The place in IL at which a sample's innermost frame outside the framework stood. */
#ifndef GA_CLR_SAMPLER_PLACES_H
#define GA_CLR_SAMPLER_PLACES_H

#include "base/array.h"
#include "base/map.h"
#include "dotnet/com.h"
#include "sampling/sample.h"

/* A cache. Set the first two, and zero the rest. */
struct ga_clr_places {
    struct ga_com *info;
    unsigned version;
    struct ga_map numbers; /* by address */
    GA_ARRAY(struct ga_code_place) known;
};

/* Its build is the first half of the module's MVID, and its method a token. Like naming, this is
 * for a thread of the hook, before the frames' modules unload. */
struct ga_code_place ga_clr_places_find(struct ga_clr_places *places,
                                        const struct ga_sample *sample);

/* Frees the cache, which may be used again. */
void ga_clr_places_forget(struct ga_clr_places *places);

#endif
