#include "support/random_spool.h"

#include <inttypes.h>

#define WORD ((uint64_t)8)
#define HEADER (2 * WORD)

enum {
    STATICS,
    ROW,
    CLOSURE,
    ACTION,
    LIST,
    PLUGIN,
    OBJECT,
    TYPE_COUNT
};
enum {
    STATIC_LABEL,
    METHOD_LABEL
};

static const struct {
    const char *raw;
    const char *name;
} types[TYPE_COUNT] = {
    {"", "System.Object[]"},
    {"Shop.Row", "Shop.Row"},
    {"Shop.Row+<>c__DisplayClass1_0", "Shop.Row.Load (closure)"},
    {"System.Action", "System.Action"},
    {"System.Collections.Generic.List`1", "System.Collections.Generic.List<Shop.Row>"},
    {"Plugin.Größe", "Plugin.Größe"},
    {"System.Object", "System.Object"},
};

static const struct {
    const char *path[2];
    const char *name;
} fields[] = {
    {{"_next"}, "_next"},
    {{"<Name>k__BackingField"}, "Name"},
    {{"_pair", "First"}, "_pair.First"},
};

struct object {
    uint64_t address;
    uint64_t size;
    uint32_t type;
    uint32_t gen_before;
    uint32_t dependent; /* the value for which it is the key, or GA_NONE */
};

struct model {
    struct ga_random *random;
    struct ga_spool_writer *writer;
    struct ga_text *expected;
    struct object *objects;
    uint32_t count;
    uint32_t static_target;
};

struct ga_spool_writer *ga_test_spool_begin(struct ga_pages *bytes) {
    static struct ga_spool_writer writer;
    struct ga_collection collection = {.number = 7, .gen = 1, .promoted_bytes = GA_UNKNOWN};
    ga_spool_open_memory(&writer, bytes, UINT64_MAX);
    ga_spool_add_capture(&writer, &(struct ga_spool_capture){.pid = 42,
                                                             .collection = &collection,
                                                             .syntax = GA_SPOOL_SYNTAX_CLR,
                                                             .runtime = ".NET 10.0.0"});
    ga_spool_add_collection(&writer, &collection);
    return &writer;
}

void ga_test_spool_end(struct ga_spool_writer *writer) {
    ga_spool_add_end(writer, true);
    require(ga_spool_flush(writer));
}

static uint32_t below(struct model *model, uint32_t limit) {
    return ga_random_below(model->random, limit);
}

/* Each object has regions of its own. The young ones came from somewhere else. */
static void place_objects(struct model *model) {
    uint64_t address = 0x10000;
    for (uint32_t i = 0; i < model->count; i++) {
        struct object *object = &model->objects[i];
        address += below(model, 4) ? 0 : WORD << below(model, 36);
        *object =
            (struct object){address, HEADER + WORD * (GA_COUNT_OF(fields) + below(model, 9)),
                            i == 0 ? STATICS : below(model, OBJECT), below(model, 3), GA_NONE};
        bool young = object->gen_before < GA_GEN_OLDEST;
        uint64_t before = young ? ((uint64_t)1 << 60) - address - object->size : address;
        ga_spool_add_region(model->writer, false,
                            &(struct ga_spool_region){before, object->size, object->gen_before, 0});
        ga_spool_add_region(
            model->writer, true,
            &(struct ga_spool_region){address, object->size, object->gen_before + young, 0});
        if (young)
            ga_spool_add_survivors(model->writer,
                                   &(struct ga_spool_survivors){before, address, object->size});
        address += object->size;
    }
    for (uint32_t i = model->count; i-- > 0;) {
        if (below(model, 8) > 0)
            continue;
        model->objects[i].dependent = below(model, model->count);
        ga_spool_add_dependent(model->writer, model->objects[i].address,
                               model->objects[model->objects[i].dependent].address);
    }
}

static void describe_object(struct ga_text *text, uint64_t address, uint64_t size, const char *type,
                            struct ga_age age, const char *method) {
    ga_text_format(text,
                   "\n%" PRIx64 " %" PRIu64 " %s gen %d to %d, survivor %d, calls %s:", address,
                   size, type, age.gen_before, age.gen, age.survivor, method ? method : "nothing");
}

static void write_object(struct model *model, uint32_t id) {
    const struct object *object = &model->objects[id];
    bool young = object->gen_before < GA_GEN_OLDEST;
    struct ga_age age = {
        .gen = object->gen_before + young, .gen_before = object->gen_before, .survivor = young};
    ga_spool_begin_object(model->writer, object->address, object->size, object->type,
                          object->type == ACTION ? METHOD_LABEL : GA_NONE);
    describe_object(model->expected, object->address, object->size, types[object->type].name, age,
                    object->type == ACTION ? "Shop.Row.Load (lambda)" : NULL);
    for (size_t slot = 0; slot < GA_COUNT_OF(fields); slot++) {
        bool is_static = id == 0 && slot == 0;
        if (!is_static && below(model, 3) == 0)
            continue;
        uint32_t target = is_static ? model->static_target : below(model, model->count);
        const char *name = object->type == STATICS ? "[]" : fields[slot].name;
        ga_spool_add_ref(model->writer, HEADER + slot * WORD, model->objects[target].address);
        ga_text_format(model->expected, " %s=%u", is_static ? "Cache" : name, target);
    }
    ga_spool_end_object(model->writer);
    if (object->type == PLUGIN)
        ga_text_format(model->expected, " (loader)=%u", model->count - 1);
    if (object->dependent != GA_NONE)
        ga_text_format(model->expected, " (dependent handle)=%u", object->dependent);
}

static void describe_root(struct ga_text *text, struct ga_root root) {
    ga_text_format(text, "\nroot %s %s=%u%s", ga_root_kind_name(root.kind),
                   root.name ? root.name : "", root.object, root.inferred ? " inferred" : "");
}

static void write_roots(struct model *model) {
    ga_spool_add_static(model->writer, model->objects[0].address + HEADER, STATIC_LABEL,
                        GA_ROOT_STATIC, true);
    describe_root(model->expected, (struct ga_root){.kind = GA_ROOT_STATIC,
                                                    .object = model->static_target,
                                                    .name = "Shop.Row.Cache"});
    for (uint32_t left = below(model, 6); left > 0; left--) {
        struct ga_root root = {.kind = GA_ROOT_HANDLE +
                                       below(model, GA_ROOT_KIND_COUNT - GA_ROOT_HANDLE)};
        root.object = below(model, model->count);
        root.name = root.kind == GA_ROOT_STACK ? "Shop.Row.Load (lambda)" : NULL;
        ga_spool_add_root(model->writer, root.kind, model->objects[root.object].address,
                          root.name ? METHOD_LABEL : GA_NONE);
        describe_root(model->expected, root);
    }
    uint32_t id = below(model, model->count);
    const struct object *object = &model->objects[id];
    ga_spool_add_stack_word(model->writer, object->address + below(model, (uint32_t)object->size),
                            GA_NONE);
    if (object->gen_before == GA_GEN_OLDEST)
        describe_root(model->expected,
                      (struct ga_root){.kind = GA_ROOT_STACK, .object = id, .inferred = true});
}

static void write_names(struct ga_spool_writer *writer) {
    ga_spool_add_label(writer, STATIC_LABEL, ROW, GA_SPOOL_LABEL_FIELD, "Cache");
    ga_spool_add_label(writer, METHOD_LABEL, CLOSURE, GA_SPOOL_LABEL_METHOD, "<Load>b__0");
    ga_spool_add_type(writer, STATICS,
                      &(struct ga_spool_type){.base = GA_NONE,
                                              .element = OBJECT,
                                              .rank = 1,
                                              .element_size = WORD,
                                              .element_refs = 1,
                                              .data_offset = HEADER,
                                              .header_size = HEADER + WORD});
    for (uint32_t id = ROW; id < TYPE_COUNT; id++) {
        struct ga_spool_type type = {.base = id == OBJECT ? GA_NONE : OBJECT,
                                     .element = GA_NONE,
                                     .name = types[id].raw,
                                     .sample_method = id == CLOSURE ? "<Load>b__0" : NULL,
                                     .argument_count = id == LIST,
                                     .arguments = (const uint32_t[]){ROW}};
        type.flags |= id == ACTION ? GA_SPOOL_TYPE_DELEGATE : 0;
        type.flags |= id == PLUGIN ? GA_SPOOL_TYPE_COLLECTIBLE : 0;
        ga_spool_add_type(writer, id, &type);
        for (size_t slot = 0; slot < GA_COUNT_OF(fields); slot++) {
            const char *const *path = fields[slot].path;
            ga_spool_add_field(
                writer, &(struct ga_spool_field){
                            id, HEADER + slot * WORD, id, id, path[1] ? 2 : 1, {path[0], path[1]}});
        }
    }
}

/* Any bytes, to be read as any kind of value at any offset. */
static void write_values(struct model *model) {
    ga_spool_put(model->writer, GA_SPOOL_CONTENTS);
    for (uint32_t id = 0; id < model->count; id++) {
        uint64_t step = model->objects[id].address - (id > 0 ? model->objects[id - 1].address : 0);
        uint32_t length = 1 + ga_random_below(model->random, 40);
        GA_SPOOL_PUT_ALL(model->writer, length, ga_spool_zigzag(step));
        while (length-- > 0)
            ga_spool_add_bytes(model->writer,
                               &(uint8_t){(uint8_t)ga_random_below(model->random, 256)}, 1);
    }
    GA_SPOOL_PUT_ALL(model->writer, 0, 0);
    for (unsigned kind = 0; kind < GA_PRIMITIVE_COUNT; kind++) {
        uint32_t type = ga_random_below(model->random, PLUGIN + 1);
        ga_spool_add_primitive(
            model->writer, kind,
            &(struct ga_spool_field){
                type, ga_random_below(model->random, 24), type, type, kind % 2, {"number"}});
    }
}

void ga_random_spool(struct ga_random *random, uint32_t object_count, struct ga_pages *bytes,
                     struct ga_text *expected) {
    struct object *objects = calloc(object_count, sizeof *objects);
    require(objects != NULL);
    struct model model = {random,       ga_test_spool_begin(bytes),           expected, objects,
                          object_count, ga_random_below(random, object_count)};
    place_objects(&model);
    ga_spool_begin_objects(model.writer);
    for (uint32_t id = 0; id < object_count; id++)
        write_object(&model, id);
    ga_spool_end_objects(model.writer);
    write_roots(&model);
    write_values(&model);
    ga_spool_add_loader(model.writer, PLUGIN, objects[object_count - 1].address);
    ga_spool_add_pause(model.writer, 900, 300);
    ga_spool_add_warning(model.writer, "This spool is made up.");
    write_names(model.writer);
    ga_test_spool_end(model.writer);
    free(objects);
}

void ga_test_spool_describe(const struct ga_heap *heap, struct ga_text *text) {
    for (ga_object_id id = 0; id < heap->object_count; id++) {
        describe_object(text, ga_heap_address(heap, id), ga_heap_size(heap, id),
                        heap->types.items[ga_heap_type(heap, id)].name, heap->age[id],
                        ga_heap_call_method(heap, id));
        for (ga_ref_id ref = heap->first_ref[id]; ref < heap->first_ref[id + 1]; ref++)
            ga_text_format(text, " %s=%u", heap->fields.items[ga_heap_field(heap, ref)].name,
                           heap->ref_target[ref]);
    }
    for (size_t i = 0; i < heap->roots.count; i++)
        describe_root(text, heap->roots.items[i]);
}
