#include "input/nettrace/events.h"
#include "support/foreign_files.h"

#define PROVIDER "Microsoft-Windows-DotNETRuntime"
#define THREAD 7
#define put ga_model_put

enum {
    END,
    TRACE,
    EVENTS,
    METADATA,
    SEQUENCE_POINT
};

struct writer {
    const struct ga_model *model;
    struct ga_trace_form form;
    struct ga_pages *file;
    struct ga_pages block;
    struct ga_pages payload;
    uint32_t sequence;
    uint32_t unshown;
    uint64_t ticks;
};

static void put_varint(struct ga_pages *bytes, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        put(bytes, value | 0x80, 1);
    put(bytes, value, 1);
}

static void put_text(struct ga_pages *bytes, const char *text, unsigned unit_size) {
    for (; *text != '\0'; text++)
        put(bytes, (uint8_t)*text, unit_size);
    if (unit_size == 2)
        put(bytes, 0, 2);
}

static void move(struct ga_pages *to, struct ga_pages *from) {
    require(from->length == 0 || ga_pages_append(to, from->bytes, from->length));
    ga_pages_free(from);
}

static void end_block(struct writer *writer, unsigned kind) {
    static const char *const names[] = {"", "Trace", "EventBlock", "MetadataBlock", "SPBlock"};
    struct ga_pages *file = writer->file;
    if (writer->form.version == 6) {
        put(file, writer->block.length | kind << 24, 4);
        move(file, &writer->block);
        return;
    }
    put(file, 0x010505, 3);
    put(file, kind == TRACE ? writer->form.version : 2, 4);
    put(file, kind == TRACE ? 4 : 2, 4);
    put(file, strlen(names[kind]), 4);
    put_text(file, names[kind], 1);
    put(file, 6, 1);
    if (kind != TRACE) {
        put(file, writer->block.length, 4);
        put(file, 0, -file->length % 4);
    }
    move(file, &writer->block);
    put(file, 6, 1);
}

/* A block with the payload as its one event. */
static void put_block(struct writer *writer, unsigned kind, unsigned metadata_id) {
    struct ga_pages *block = &writer->block;
    size_t length = writer->payload.length;
    bool is_new = writer->form.version == 6;
    put(block, 20 | (uint32_t)writer->form.is_compressed << 16, 20);
    if (writer->form.is_compressed) {
        put(block, 1 | 2 | 16 | 128, 1);
        put_varint(block, metadata_id);
        put_varint(block, writer->sequence - 1);
        put(block, THREAD, 2);
        put_varint(block, writer->ticks);
        put(block, 0, is_new ? 1 : 16);
        put_varint(block, length);
    } else {
        put(block, length + (is_new ? 48 : 76), 4);
        put(block, metadata_id, 4);
        put(block, writer->sequence, 4);
        put(block, THREAD, 8);
        put(block, THREAD, 16);
        put(block, writer->ticks, is_new ? 12 : 40);
        put(block, length, 4);
    }
    move(block, &writer->payload);
    if (!writer->form.is_compressed && !is_new)
        put(block, 0, -block->length % 4);
    end_block(writer, kind);
}

static void define(struct writer *writer, unsigned id) {
    struct ga_pages *row = &writer->payload;
    if (writer->form.version < 6) {
        put(row, id, 4);
        put_text(row, PROVIDER, 2);
        put(row, id, 4 + 2 + 8 + 4 + 4 + 4);
        put_block(writer, METADATA, 0);
        return;
    }
    put_varint(row, id);
    put_varint(row, strlen(PROVIDER));
    put_text(row, PROVIDER, 1);
    put_varint(row, id);
    put(row, 0, 1 + 2 + 2);
    put(&writer->block, row->length << 16, 4);
    move(&writer->block, row);
    end_block(writer, METADATA);
}

static void emit(struct writer *writer, enum ga_event_id id, bool is_lost) {
    ++*(is_lost && writer->form.shows_losses_late ? &writer->unshown : &writer->sequence);
    writer->ticks += 1000;
    if (is_lost)
        ga_pages_free(&writer->payload);
    else
        put_block(writer, EVENTS, id);
}

static void put_header(struct writer *writer) {
    static const uint8_t ids[] = {1, 2, 15, 16, 18, 19, 23, 38, 206, 207};
    struct ga_pages *block = &writer->block;
    put_text(writer->file, "Nettrace", 1);
    if (writer->form.version == 6) {
        put(writer->file, (uint64_t)6 << 32, 12);
    } else {
        put(writer->file, 20, 4);
        put_text(writer->file, "!FastSerialization.1", 1);
    }
    put(block, 2020 | 2 << 16 | (uint64_t)3 << 48, 24);
    put(block, 1000000, 8);
    put(block, writer->form.pointer_size, 4);
    if (writer->form.version == 6) {
        put(block, 1, 4);
        put_text(block, "\11ProcessId\00242", 1);
    } else {
        put(block, 42, 12);
    }
    end_block(writer, TRACE);
    for (size_t i = 0; i < sizeof ids; i++)
        define(writer, ids[i]);
}

static void put_types_and_roots(struct writer *writer) {
    static const char *const names[GA_MODEL_TYPES] = {"Shop.Row", "System.Byte[]",
                                                      "System.Collections.Generic.List`1[Shop.Row]",
                                                      "Shop.Cart+Line[,]"};
    const struct ga_model *model = writer->model;
    struct ga_pages *payload = &writer->payload;
    put(payload, GA_MODEL_TYPES, 6);
    for (unsigned type = 0; type < GA_MODEL_TYPES; type++) {
        put(payload, 0x1000 + type, 25);
        put_text(payload, names[type], 2);
        put(payload, 1, 12);
    }
    emit(writer, GA_EVENT_TYPES, false);

    put(payload, 1, 14 + 8);
    put(payload, model->objects[model->in_static].address, 20);
    put_text(payload, "<Rows>k__BackingField", 2);
    emit(writer, GA_EVENT_STATICS, false);

    /* One on a stack, and a weak handle. */
    unsigned pointer = writer->form.pointer_size;
    put(payload, (uint64_t)2 << 32, 10);
    put(payload, model->objects[model->on_stack].address, 2 * pointer + 5);
    put(payload, model->objects[model->count - 1].address, pointer);
    put(payload, 0x0202, pointer + 5);
    emit(writer, GA_EVENT_ROOTS, false);
}

static void put_list(struct writer *writer, enum ga_event_id id, const uint32_t *items,
                     uint32_t total, uint64_t lost) {
    struct ga_pages *payload = &writer->payload;
    for (uint32_t first = 0, index = 0; first < total; first += GA_FORM_ITEMS_IN_EVENT, index++) {
        uint32_t count =
            total - first < GA_FORM_ITEMS_IN_EVENT ? total - first : GA_FORM_ITEMS_IN_EVENT;
        put(payload, index, 4);
        put(payload, count, 6);
        for (uint32_t i = first; i < first + count; i++) {
            const struct ga_model_object *object = &writer->model->objects[items[i]];
            put(payload, object->address,
                writer->form.pointer_size + (id == GA_EVENT_EDGES ? 4 : 0));
            if (id == GA_EVENT_EDGES)
                continue;
            put(payload, object->size, 8);
            put(payload, 0x1000 + object->type, 8);
            put(payload, object->ref_count, 8);
        }
        emit(writer, id, lost >> index & 1);
    }
}

static void put_walk(struct writer *writer) {
    const struct ga_model *model = writer->model;
    uint32_t targets[GA_MODEL_OBJECTS_MAX * GA_MODEL_REFS_MAX];
    uint32_t count = 0;
    for (uint32_t position = 0; position < model->count; position++) {
        const struct ga_model_object *object = &model->objects[model->order[position]];
        for (uint32_t ref = 0; ref < object->ref_count; ref++)
            targets[count++] = object->refs[ref];
    }
    put_types_and_roots(writer);
    put_list(writer, GA_EVENT_EDGES, targets, count, writer->form.lost_edges);
    put_list(writer, GA_EVENT_NODES, model->order, model->count, writer->form.lost_nodes);
    for (uint32_t first = 0, last = 0; last < model->count; last++) {
        const struct ga_model_object *object = &model->objects[last];
        if (last + 1 < model->count && object[1].gen == object->gen)
            continue;
        put(&writer->payload, object->gen, 1);
        put(&writer->payload, model->objects[first].address, writer->form.pointer_size);
        put(&writer->payload, object->address + object->size - model->objects[first].address, 18);
        emit(writer, GA_EVENT_RANGE, writer->form.loses_end);
        first = last + 1;
    }
}

void ga_model_write_trace(const struct ga_model *model, struct ga_trace_form form,
                          struct ga_pages *bytes) {
    struct writer writer = {.model = model, .form = form, .file = bytes};
    put_header(&writer);
    writer.sequence = form.first_sequence;
    put(&writer.payload, 66 | (uint64_t)2 << 32, 26);
    emit(&writer, form.is_snapshot ? GA_EVENT_GC_START : GA_EVENT_ANALYSIS_BEGIN, false);
    put_walk(&writer);
    put(&writer.payload, 66, 10);
    emit(&writer, form.is_snapshot ? GA_EVENT_GC_END : GA_EVENT_ANALYSIS_END, form.loses_end);

    writer.sequence += writer.unshown;
    put(&writer.block, writer.ticks + 1, form.version == 6 ? 12 : 8);
    put(&writer.block, 1, 4);
    put(&writer.block, THREAD, form.version == 6 ? 1 : 8);
    if (form.version == 6)
        put_varint(&writer.block, writer.sequence);
    else
        put(&writer.block, writer.sequence, 4);
    end_block(&writer, SEQUENCE_POINT);
    put(bytes, form.version < 6, form.version < 6 ? 1 : 4);
}
