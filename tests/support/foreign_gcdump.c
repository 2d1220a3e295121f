#include "base/array.h"
#include "support/foreign_files.h"

#define put ga_model_put
#define ROOT_NODES 4
#define FIRST_TITLE (1 + GA_MODEL_TYPES)

enum {
    TAG_NULL = 1,
    TAG_REFERENCE = 2,
    TAG_BEGIN = 4,
    TAG_END = 6,
    TAG_BYTE = 8
};

static void put_string(struct ga_pages *bytes, const char *text) {
    put(bytes, text ? strlen(text) : UINT32_MAX, 4);
    for (; text != NULL && *text != '\0'; text++)
        put(bytes, (uint8_t)*text, 1);
}

/* Returns the offset of the type. */
static size_t begin(struct ga_pages *bytes, const char *type, unsigned version, unsigned reader) {
    size_t offset = bytes->length + 1;
    put(bytes, TAG_BEGIN | TAG_BEGIN << 8 | TAG_NULL << 16, 3);
    put(bytes, version, 4);
    put(bytes, reader, 4);
    put_string(bytes, type);
    put(bytes, TAG_END, 1);
    return offset;
}

static void put_number(struct ga_pages *bytes, int64_t value) {
    int shift = 0;
    while (value >> shift < -64 || value >> shift > 63)
        shift += 7;
    for (; shift >= 0; shift -= 7)
        put(bytes, (value >> shift & 0x7F) | (shift > 0 ? 0x80 : 0), 1);
}

static void put_node(struct ga_pages *bytes, struct ga_pages *records, uint32_t index,
                     const struct ga_model_object *node) {
    put(bytes, records->length, 4);
    put_number(records, node->type << 1 | (node->size != 0));
    if (node->size != 0)
        put_number(records, node->size);
    put_number(records, node->ref_count);
    for (uint32_t i = 0; i < node->ref_count; i++)
        put_number(records, (int64_t)node->refs[i] - index);
}

static void put_nodes(const struct ga_model *model, struct ga_pages *bytes) {
    uint32_t top = model->count;
    const struct ga_model_object roots[ROOT_NODES] = {
        {.type = FIRST_TITLE, .ref_count = 2, .refs = {top + 1, top + 2}},
        {.type = FIRST_TITLE + 1,
         .ref_count = 1,
         .refs = {model->objects[model->on_stack].position}},
        {.type = FIRST_TITLE + 2, .ref_count = 1, .refs = {top + 3}},
        {.type = FIRST_TITLE + 3,
         .ref_count = 1,
         .refs = {model->objects[model->in_static].position}},
    };
    struct ga_pages records = {0};
    put(bytes, top + ROOT_NODES, 4);
    for (uint32_t index = 0; index < top; index++) {
        struct ga_model_object node = model->objects[model->order[index]];
        node.type++;
        for (uint32_t i = 0; i < node.ref_count; i++)
            node.refs[i] = model->objects[node.refs[i]].position;
        put_node(bytes, &records, index, &node);
    }
    for (uint32_t i = 0; i < ROOT_NODES; i++)
        put_node(bytes, &records, top + i, &roots[i]);
    put(bytes, records.length, 4);
    require(ga_pages_append(bytes, records.bytes, records.length));
    ga_pages_free(&records);
}

static void put_graph(const struct ga_model *model, struct ga_gcdump_form form,
                      struct ga_pages *bytes) {
    static const char *const types[] = {"UNDEFINED",
                                        "Shop.Row",
                                        "System.Byte[] (Bytes > 1K,NoPtrs,ElemSize=1)",
                                        "System.Collections.Generic.List<Shop.Row>",
                                        "Shop.Cart+Line<,>",
                                        "[.NET Roots]",
                                        "[local vars]",
                                        "[static vars]",
                                        "[static var Shop.Catalog.<Rows>k__BackingField]"};
    begin(bytes, "Graphs.MemoryGraph", 1, form.defers_types);
    put(bytes, 0, 8);
    put(bytes, model->count, 4);
    put(bytes, GA_COUNT_OF(types), 4);
    for (size_t i = 0; i < GA_COUNT_OF(types); i++) {
        put_string(bytes, types[i]);
        put(bytes, 0, 4);
        put_string(bytes, NULL);
    }
    put_nodes(model, bytes);
    if (form.defers_types) {
        put(bytes, (uint64_t)1 << 32, 12);
        begin(bytes, "Graphs.Module", 0, 0);
        put_string(bytes, "app.dll");
        put(bytes, 0, 20 + 4 + 20);
        put(bytes, TAG_END, 1 + 4);
        put(bytes, TAG_END, 1);
    }
    put(bytes, model->count + ROOT_NODES, 4);
    for (uint32_t index = 0; index < model->count; index++)
        put(bytes, model->objects[model->order[index]].address, 8);
    put(bytes, 0, 8 * ROOT_NODES);
    if (form.version > 8)
        put(bytes, TAG_BYTE, 2);
    put(bytes, TAG_END, 1);
}

/* An empty segment, and one with all three generations. Only the newest has a pinned heap's end. */
static void put_segments(const struct ga_model *model, unsigned version, struct ga_pages *bytes) {
    bool has_pinned = version == 10;
    put(bytes, 2, 4);
    size_t type = begin(bytes, "GCHeapDumpSegment", has_pinned, has_pinned);
    put(bytes, 0, has_pinned ? 56 : 48);
    put(bytes, TAG_END | TAG_BEGIN << 8 | TAG_REFERENCE << 16, 3);
    put(bytes, type, 4);
    uint64_t ends[3] = {0};
    for (uint32_t i = 0; i < model->count; i++)
        ends[model->objects[i].gen] = model->objects[i].address + model->objects[i].size;
    put(bytes, model->objects[0].address, 8);
    put(bytes, UINT32_MAX, 8);
    for (size_t gen = 0; gen < 3; gen++)
        put(bytes, ends[gen], 8);
    put(bytes, 0, has_pinned ? 16 : 8);
    put(bytes, TAG_END, 1);
}

static void put_process(struct ga_gcdump_form form, struct ga_pages *bytes) {
    put_string(bytes, form.log);
    put(bytes, 637162848000000000, 8);
    put_string(bytes, "machine");
    put_string(bytes, "shop");
    put(bytes, 42, 20);
}

void ga_model_write_gcdump(const struct ga_model *model, struct ga_gcdump_form form,
                           struct ga_pages *bytes) {
    put_string(bytes, "!FastSerialization.1");
    begin(bytes, "GCHeapDump", form.version, form.version < 8 ? 4 : 8);
    put_graph(model, form, bytes);
    if (form.version > 8) {
        put(bytes, 0, 1);
        for (int i = 0; i < 2; i++)
            require(ga_pages_append(bytes, &form.multiplier, sizeof form.multiplier));
        put(bytes, TAG_NULL, 1);
        begin(bytes, "DotNetHeapInfo", 0, 0);
        put(bytes, 0, 8);
        put_segments(model, form.version, bytes);
        put(bytes, TAG_END, 1);
        put_process(form, bytes);
        put(bytes, 0, 4);
    } else {
        put(bytes, 0, 24);
        put(bytes, 1, 1);
        if (form.version >= 5)
            put_process(form, bytes);
        if (form.version >= 6)
            put_segments(model, form.version, bytes);
    }
    put(bytes, TAG_END | TAG_END << 8, 2 + 4);
    put(bytes, bytes->length - 4, 4);
    put(bytes, bytes->length - 4, 4);
}
