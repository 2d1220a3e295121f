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

static bool fold(struct ga_chain_builder *builder, size_t period) {
    struct ga_link *later = &builder->links[builder->count - period];
    struct ga_link *earlier = later - period;
    for (size_t i = 0; i < period; i++) {
        if (!repeats(&earlier[i], &later[i], period, earlier))
            return false;
    }
    for (size_t i = 0; i < period; i++) {
        if (builder->upward)
            earlier[i].object = later[i].object;
        earlier[i].repeat++;
        earlier[i].period = period;
    }
    builder->count -= period;
    return true;
}

static void append(struct ga_chain_builder *builder, struct ga_link link) {
    if (builder->count == GA_CHAIN_BUILDER_CAPACITY)
        ga_chain_builder_shorten(builder);
    builder->links[builder->count++] = link;
}

void ga_chain_builder_add(struct ga_chain_builder *builder, ga_object_id object, ga_type_id type,
                          ga_field_id field, uint32_t flags) {
    append(builder, (struct ga_link){object, type, field, flags, 1, 0});
    for (size_t period = 1; period <= MAX_PERIOD && 2 * period <= builder->count; period++) {
        if (fold(builder, period))
            break;
    }
}

void ga_chain_builder_add_end(struct ga_chain_builder *builder, ga_object_id object,
                              ga_type_id type) {
    append(builder, (struct ga_link){object, type, GA_NONE, 0, 1, 0});
}

void ga_chain_builder_add_gap(struct ga_chain_builder *builder) {
    append(builder, gap);
}

void ga_chain_builder_reverse(struct ga_chain_builder *builder) {
    builder->upward = false;
    for (size_t i = 0; i < builder->count / 2; i++) {
        struct ga_link link = builder->links[i];
        builder->links[i] = builder->links[builder->count - 1 - i];
        builder->links[builder->count - 1 - i] = link;
    }
}

void ga_chain_builder_shorten(struct ga_chain_builder *builder) {
    if (builder->count <= SHORT_ENOUGH)
        return;
    bool keep[GA_CHAIN_BUILDER_CAPACITY] = {false};
    for (size_t i = 0; i < builder->count; i++) {
        keep[i] |= i < KEPT_AT_ENDS || i + KEPT_AT_ENDS >= builder->count;
        if (builder->links[i].flags == 0)
            continue;
        size_t first = i > KEPT_AROUND_FLAGS ? i - KEPT_AROUND_FLAGS : 0;
        for (size_t near = first; near <= i + KEPT_AROUND_FLAGS && near < builder->count; near++)
            keep[near] = true;
    }
    size_t count = 0;
    for (size_t i = 0; i < builder->count; i++) {
        struct ga_link link = keep[i] ? builder->links[i] : gap;
        if (link.object != GA_NONE || count == 0 || builder->links[count - 1].object != GA_NONE)
            builder->links[count++] = link;
    }
    builder->count = count;
}
