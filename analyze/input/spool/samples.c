#include "input/spool/samples.h"

#include "input/spool/profile.h"

bool ga_spool_samples_make(const struct ga_spool_records *records, struct ga_heap *heap) {
    if (records->profile == NULL)
        return true;
    struct ga_input_file file = {
        .path = "its profile", .bytes = records->profile, .length = records->profile_length};
    struct ga_error error;
    if (!ga_profile_read(&file, &heap->profile, &error)) {
        ga_profile_free(&heap->profile);
        return ga_heap_warn(heap, "The capture's samples were dropped: %s.", error.text);
    }
    struct ga_map object_of = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < records->tracked.count; i++) {
        const struct ga_tracked_record *tracked = &records->tracked.items[i];
        ga_object_id object = ga_addresses_find(&heap->addresses, tracked->address);
        ok = object == GA_NONE || ga_map_put(&object_of, tracked->id, object);
    }
    for (size_t i = 0; i < heap->profile.samples.count; i++) {
        struct ga_profile_sample *sample = &heap->profile.samples.items[i];
        if (sample->kind == GA_SAMPLE_LIVE && sample->tracking_id != 0)
            sample->object = ga_map_get(&object_of, sample->tracking_id);
    }
    ga_map_free(&object_of);
    return ok;
}
