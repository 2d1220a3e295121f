#include "clr/sampler/places.h"

#include "clr/sampler/frames.h"
#include "dotnet/versions.h"

#define MOST_CACHED 20000

/* Its method is 0 for a frame that is not the application's, and its build is 0 if that is all
 * that can be told. */
static struct ga_code_place ask(const struct ga_clr_places *places, ga_clr_function function,
                                uint64_t address) {
    const struct ga_clr_reflection *reflection = &ga_clr_info_reflection;
    ga_clr_class class = 0;
    ga_clr_module module;
    ga_clr_token method;
    if (reflection->is_dynamic(places->info, function) ||
        !reflection->function(places->info, function, &class, &module, &method) ||
        ga_clr_frames_is_framework(places->info, module))
        return (struct ga_code_place){0};
    /* The runtime's debugger keeps a record of what it is asked, which must not outlive the code.
     */
    bool may_unload =
        ga_clr_info_module_may_unload(places->info, module) ||
        (class != 0 && ga_clr_is_collectible(places->version, ga_clr_table(GA_OWN_MEMORY, class)));
    uint64_t build[2];
    uint32_t offset;
    if (may_unload || !ga_clr_info_module_build(places->info, module, build) ||
        !ga_clr_info_il_offset(places->info, address, &offset))
        return (struct ga_code_place){.method = method};
    return (struct ga_code_place){.build = build[0], .method = method, .offset = offset};
}

static struct ga_code_place look_up(struct ga_clr_places *places, ga_clr_function function,
                                    uint64_t address) {
    uint32_t number = ga_map_get(&places->numbers, address);
    if (number != GA_NONE)
        return places->known.items[number];
    if (places->known.count == MOST_CACHED)
        ga_clr_places_forget(places);
    struct ga_code_place place = ask(places, function, address);
    /* A cache can do without the memory. */
    if (ga_array_push(&places->known, place))
        ga_map_put(&places->numbers, address, (uint32_t)places->known.count - 1);
    return place;
}

struct ga_code_place ga_clr_places_find(struct ga_clr_places *places,
                                        const struct ga_sample *sample) {
    /* A frame that is no method has no address. */
    for (size_t i = 0; i < sample->depth && i < GA_SAMPLE_ADDRESSES && sample->addresses[i] != 0;
         i++) {
        struct ga_code_place place = look_up(places, sample->frames[i], sample->addresses[i]);
        place.is_innermost = i == 0;
        if (place.method != 0)
            return place.build != 0 ? place : (struct ga_code_place){0};
    }
    return (struct ga_code_place){0};
}

void ga_clr_places_forget(struct ga_clr_places *places) {
    ga_map_free(&places->numbers);
    ga_array_free(&places->known);
}
