#include "support/foreign_files.h"

const char *const ga_model_type_names[GA_MODEL_TYPES] = {
    "Shop.Row", "System.Byte[]", "System.Collections.Generic.List<Shop.Row>", "Shop.Cart+Line[,]"};

struct ga_model ga_model_random(struct ga_random *random, uint32_t count) {
    struct ga_model model = {.count = count};
    uint32_t address = 0x80001000;
    for (uint32_t i = 0; i < count; i++) {
        struct ga_model_object *object = &model.objects[i];
        object->address = address;
        object->size = 12 + ga_random_below(random, 300);
        object->type = ga_random_below(random, GA_MODEL_TYPES);
        object->gen = 2 - 3 * i / count;
        object->ref_count = ga_random_below(random, GA_MODEL_REFS_MAX + 1);
        for (uint32_t ref = 0; ref < object->ref_count; ref++)
            object->refs[ref] = ga_random_below(random, count);
        address += (object->size + 7) / 8 * 8 + (ga_random_below(random, 8) == 0 ? 0x10000 : 0);

        uint32_t other = ga_random_below(random, i + 1);
        model.order[i] = model.order[other];
        model.order[other] = i;
    }
    for (uint32_t position = 0; position < count; position++)
        model.objects[model.order[position]].position = position;
    model.on_stack = ga_random_below(random, count);
    model.in_static = ga_random_below(random, count);
    return model;
}

void ga_model_put(struct ga_pages *bytes, uint64_t value, unsigned size) {
    if (size == 0)
        return;
    uint8_t *room = ga_pages_extend(bytes, size);
    require(room != NULL);
    memcpy(room, &value, size < sizeof value ? size : sizeof value);
}
