#include "analysis/chains/chain_builder.h"

/* A node that holds its children in a concurrent dictionary repeats every five steps. */
#define MAX_PERIOD 5
#define SHORT_ENOUGH 40
#define KEPT_AT_ENDS 8
#define KEPT_AROUND_FLAGS 5

static const struct ga_link gap = {GA_NONE, GA_NONE, GA_NONE, 0, 1, 0};

static bool repeats(const struct ga_link *earlier, const struct ga_link *later, size_t period,
                    const struct ga_link *first) {
    return earlier->type == later->type && earlier->field == later->field && later->period == 0 &&
           (earlier->period == 0 || earlier->period == period) &&
           earlier->repeat == first->repeat && earlier->object != GA_NONE &&
           (earlier->flags | later->flags) == 0;
}

static bool fold(struct ga_trail *trail, size_t period) {
    struct ga_link *later = &trail->links[trail->count - period];
    struct ga_link *earlier = later - period;
    for (size_t i = 0; i < period; i++) {
        if (!repeats(&earlier[i], &later[i], period, earlier))
            return false;
    }
    for (size_t i = 0; i < period; i++) {
        if (trail->upward)
            earlier[i].object = later[i].object;
        earlier[i].repeat++;
        earlier[i].period = period;
    }
    trail->count -= period;
    return true;
}

static void append(struct ga_trail *trail, struct ga_link link) {
    if (trail->count == GA_TRAIL_CAPACITY)
        ga_trail_shorten(trail);
    trail->links[trail->count++] = link;
}

void ga_trail_add(struct ga_trail *trail, ga_object_id object, ga_type_id type, ga_field_id field,
                  uint32_t flags) {
    append(trail, (struct ga_link){object, type, field, flags, 1, 0});
    for (size_t period = 1; period <= MAX_PERIOD && 2 * period <= trail->count; period++) {
        if (fold(trail, period))
            break;
    }
}

void ga_trail_add_end(struct ga_trail *trail, ga_object_id object, ga_type_id type) {
    append(trail, (struct ga_link){object, type, GA_NONE, 0, 1, 0});
}

void ga_trail_add_gap(struct ga_trail *trail) {
    append(trail, gap);
}

void ga_trail_reverse(struct ga_trail *trail) {
    trail->upward = false;
    for (size_t i = 0; i < trail->count / 2; i++) {
        struct ga_link link = trail->links[i];
        trail->links[i] = trail->links[trail->count - 1 - i];
        trail->links[trail->count - 1 - i] = link;
    }
}

void ga_trail_shorten(struct ga_trail *trail) {
    if (trail->count <= SHORT_ENOUGH)
        return;
    bool keep[GA_TRAIL_CAPACITY] = {false};
    for (size_t i = 0; i < trail->count; i++) {
        keep[i] |= i < KEPT_AT_ENDS || i + KEPT_AT_ENDS >= trail->count;
        if (trail->links[i].flags == 0)
            continue;
        size_t first = i > KEPT_AROUND_FLAGS ? i - KEPT_AROUND_FLAGS : 0;
        for (size_t near = first; near <= i + KEPT_AROUND_FLAGS && near < trail->count; near++)
            keep[near] = true;
    }
    size_t count = 0;
    for (size_t i = 0; i < trail->count; i++) {
        struct ga_link link = keep[i] ? trail->links[i] : gap;
        if (link.object != GA_NONE || count == 0 || trail->links[count - 1].object != GA_NONE)
            trail->links[count++] = link;
    }
    trail->count = count;
}
