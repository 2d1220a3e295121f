#include "graph/profile.h"

#include "base/text.h"

const char *ga_sample_kind_unit(enum ga_sample_kind kind) {
    if (kind == GA_SAMPLE_ALLOC || kind == GA_SAMPLE_LIVE)
        return "bytes";
    return kind == GA_SAMPLE_EXCEPTIONS ? "count" : "nanoseconds";
}

const char *ga_alloc_method_name(enum ga_alloc_method method) {
    static const char *const names[] = {NULL, "random", "ticks"};
    return names[method];
}

void ga_sample_add(struct ga_profile_sample *sum, const struct ga_profile_sample *term) {
    sum->value = ga_profile_sum(sum->value, term->value);
    sum->count = ga_profile_sum(sum->count, term->count);
    sum->samples = ga_profile_sum(sum->samples, term->samples);
    sum->age = term->age > sum->age ? term->age : sum->age;
}

void ga_profile_add_source(struct ga_profile *profile, const struct ga_profile *header) {
    if (profile->sources++ == 0 || header->unix_time_ms >= profile->unix_time_ms) {
        profile->pid = header->pid;
        profile->unix_time_ms = header->unix_time_ms;
        profile->runtime = header->runtime;
        profile->command = header->command;
    }
    profile->duration_us = ga_profile_sum(profile->duration_us, header->duration_us);
    profile->kinds |= header->kinds;
    /* A sum is biased if any of its terms is. */
    if (header->alloc_method != GA_ALLOC_NONE && profile->alloc_method != GA_ALLOC_TICKS)
        profile->alloc_method = header->alloc_method;
}

/* A name in brackets is no method: it stands for native code, or for frames that were cut off. */
static bool is_users(const char *name) {
    return !ga_starts_with(name, "System.") && !ga_starts_with(name, "Microsoft.") &&
           !ga_starts_with(name, "Interop.") && !ga_starts_with(name, "Interop+") &&
           name[0] != '(' && name[0] != '[';
}

ga_stack_id ga_profile_add_frame(struct ga_profile *profile, ga_stack_id caller, const char *name) {
    uint32_t name_number = ga_map_number(&profile->name_numbers, (uintptr_t)name);
    if (name_number == GA_NONE || !ga_array_reserve(&profile->frames, profile->frames.count + 1))
        return GA_NONE;
    ga_stack_id frame = ga_map_number(&profile->frame_numbers, ga_map_pair(caller, name_number));
    if (frame == profile->frames.count) {
        uint32_t depth = caller == GA_NONE ? 1 : profile->frames.items[caller].depth + 1;
        profile->frames.items[profile->frames.count++] =
            (struct ga_frame){caller, depth, name, is_users(name)};
    }
    return frame;
}

size_t ga_profile_frames(const struct ga_profile *profile, ga_stack_id stack,
                         const char *names[GA_STACK_DEPTH_LIMIT]) {
    size_t count = 0;
    for (; stack != GA_NONE; stack = profile->frames.items[stack].caller)
        names[count++] = profile->frames.items[stack].name;
    if (count == 0)
        names[count++] = GA_STACK_DROPPED;
    return count;
}

const char *ga_profile_method(const struct ga_profile *profile, ga_stack_id stack) {
    const struct ga_frame *frames = profile->frames.items;
    for (ga_stack_id frame = stack; frame != GA_NONE; frame = frames[frame].caller) {
        if (frames[frame].users)
            return frames[frame].name;
    }
    return stack == GA_NONE ? GA_STACK_DROPPED : frames[stack].name;
}

void ga_profile_free(struct ga_profile *profile) {
    ga_array_free(&profile->frames);
    ga_array_free(&profile->samples);
    ga_array_free(&profile->recent);
    ga_names_free(&profile->names);
    ga_map_free(&profile->name_numbers);
    ga_map_free(&profile->frame_numbers);
    *profile = (struct ga_profile){0};
}
