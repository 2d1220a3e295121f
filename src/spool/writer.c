#include "spool/writer.h"

#include "base/files.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ga_spool_open(struct ga_spool_writer *writer, int fd, uint64_t limit) {
    memset(writer, 0, offsetof(struct ga_spool_writer, buffer));
    writer->fd = fd;
    writer->limit = limit;
}

void ga_spool_open_memory(struct ga_spool_writer *writer, struct ga_pages *memory, uint64_t limit) {
    ga_spool_open(writer, -1, limit);
    writer->memory = memory;
}

static bool emit(struct ga_spool_writer *writer) {
    if (writer->memory != NULL)
        return ga_pages_append(writer->memory, writer->buffer, writer->used);
    return ga_files_write(writer->fd, writer->buffer, writer->used);
}

bool ga_spool_flush(struct ga_spool_writer *writer) {
    writer->written += writer->used;
    if (writer->failure == 0 && writer->written > writer->limit)
        writer->failure = EDQUOT;
    if (writer->failure == 0 && !emit(writer))
        writer->failure = errno;
    writer->used = 0;
    errno = writer->failure;
    return writer->failure == 0;
}

void ga_spool_add_bytes(struct ga_spool_writer *writer, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        if (writer->used == sizeof writer->buffer)
            ga_spool_flush(writer);
        size_t room = sizeof writer->buffer - writer->used;
        size_t count = length - done < room ? length - done : room;
        memcpy(writer->buffer + writer->used, (const char *)bytes + done, count);
        writer->used += count;
        done += count;
    }
}

void ga_spool_put_all(struct ga_spool_writer *writer, const uint64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        ga_spool_put(writer, values[i]);
}

void ga_spool_put_text(struct ga_spool_writer *writer, const char *text) {
    size_t length = text ? strnlen(text, GA_SPOOL_TEXT_MAX) : 0;
    ga_spool_put(writer, length);
    ga_spool_add_bytes(writer, text, length);
}

static uint64_t optional(uint32_t index) {
    return index == GA_NONE ? 0 : (uint64_t)index + 1;
}

void ga_spool_add_capture(struct ga_spool_writer *writer, const struct ga_spool_capture *capture) {
    const struct ga_collection *collection = capture->collection;
    ga_spool_add_bytes(writer, GA_SPOOL_MAGIC, strlen(GA_SPOOL_MAGIC));
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_VERSION, GA_SPOOL_CAPTURE, capture->pid,
                     capture->unix_time_ms, collection->number, collection->gen,
                     collection->promoted_bytes, capture->trigger, capture->syntax);
    ga_spool_put_text(writer, capture->runtime);
    ga_spool_put_text(writer, capture->gc_mode);
    ga_spool_put_text(writer, capture->command);
    ga_spool_put_text(writer, capture->trigger_text);
}

void ga_spool_add_pause(struct ga_spool_writer *writer, uint64_t pause_us, uint64_t capture_us) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_PAUSE, pause_us, capture_us);
}

void ga_spool_add_collection(struct ga_spool_writer *writer,
                             const struct ga_collection *collection) {
    uint64_t members[sizeof *collection / sizeof(uint64_t)];
    memcpy(members, collection, sizeof members);
    size_t count = sizeof members / sizeof members[0];
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_COLLECTION, count);
    for (size_t i = 0; i < count; i++)
        ga_spool_put(writer, members[i] + 1);
}

void ga_spool_add_region(struct ga_spool_writer *writer, bool after,
                         const struct ga_spool_region *region) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_REGION, after, region->start, region->length, region->gen,
                     region->space);
}

void ga_spool_add_survivors(struct ga_spool_writer *writer, const struct ga_spool_survivors *run) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_SURVIVORS, run->old_start, run->new_start, run->length);
}

void ga_spool_add_root(struct ga_spool_writer *writer, enum ga_root_kind kind, uint64_t address,
                       uint32_t label) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_ROOT, kind, address, optional(label));
}

void ga_spool_add_stack_word(struct ga_spool_writer *writer, uint64_t address, uint32_t label) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_STACK_WORD, address, optional(label));
}

void ga_spool_add_dependent(struct ga_spool_writer *writer, uint64_t key, uint64_t value) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_DEPENDENT, key, value);
}

void ga_spool_add_static(struct ga_spool_writer *writer, uint64_t slot, uint32_t label,
                         enum ga_root_kind kind, bool rooted) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_STATIC, slot, label, kind, rooted);
}

void ga_spool_add_loader(struct ga_spool_writer *writer, uint32_t type, uint64_t address) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_LOADER, type, address);
}

void ga_spool_add_type(struct ga_spool_writer *writer, uint32_t index,
                       const struct ga_spool_type *type) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_TYPE, index, type->flags, optional(type->base),
                     optional(type->element), type->rank, type->element_size, type->element_refs,
                     type->data_offset, type->header_size);
    ga_spool_put_text(writer, type->name);
    ga_spool_put_text(writer, type->sample_method);
    uint32_t count = type->argument_count < GA_SPOOL_TYPE_ARGUMENTS_MAX
                         ? type->argument_count
                         : GA_SPOOL_TYPE_ARGUMENTS_MAX;
    ga_spool_put(writer, count);
    for (uint32_t i = 0; i < count; i++)
        ga_spool_put(writer, type->arguments[i]);
}

static void put_field(struct ga_spool_writer *writer, const struct ga_spool_field *field) {
    GA_SPOOL_PUT_ALL(writer, field->type, field->offset, field->owner, field->leaf_owner,
                     field->depth);
    for (uint32_t i = 0; i < field->depth; i++)
        ga_spool_put_text(writer, field->path[i]);
}

void ga_spool_add_field(struct ga_spool_writer *writer, const struct ga_spool_field *field) {
    ga_spool_put(writer, GA_SPOOL_FIELD);
    put_field(writer, field);
}

void ga_spool_add_primitive(struct ga_spool_writer *writer, enum ga_primitive kind,
                            const struct ga_spool_field *field) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_PRIMITIVE, kind);
    put_field(writer, field);
}

void ga_spool_add_label(struct ga_spool_writer *writer, uint32_t label, uint32_t type,
                        enum ga_spool_label_kind kind, const char *name) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_LABEL, label, optional(type), kind);
    ga_spool_put_text(writer, name);
}

void ga_spool_add_module(struct ga_spool_writer *writer, const struct ga_spool_module *module) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_MODULE, module->start, module->length, module->bias,
                     module->file_size, module->file_time_ns);
    ga_spool_put_text(writer, module->path);
    ga_spool_put_text(writer, module->build_id);
}

void ga_spool_add_c_type(struct ga_spool_writer *writer, uint32_t type, uint64_t named_at,
                         uint64_t host_address, uint64_t object_size, const char *name) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_C_TYPE, type, named_at, host_address, object_size);
    ga_spool_put_text(writer, name);
}

void ga_spool_add_address(struct ga_spool_writer *writer, uint32_t label,
                          enum ga_spool_label_kind kind, uint64_t address) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_ADDRESS, label, kind, address);
}

void ga_spool_add_debug_folder(struct ga_spool_writer *writer, const char *folder) {
    ga_spool_put(writer, GA_SPOOL_DEBUG_FOLDER);
    ga_spool_put_text(writer, folder);
}

void ga_spool_add_account(struct ga_spool_writer *writer, enum ga_account_kind kind, unsigned item,
                          uint64_t count, uint64_t value, const char *name) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_ACCOUNT, kind, item, count, value);
    ga_spool_put_text(writer, name);
}

void ga_spool_add_warning(struct ga_spool_writer *writer, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ga_spool_put(writer, GA_SPOOL_WARNING);
    ga_spool_put_text(writer, text);
}

void ga_spool_add_end(struct ga_spool_writer *writer, bool named) {
    GA_SPOOL_PUT_ALL(writer, GA_SPOOL_END, named);
}

void ga_spool_begin_objects(struct ga_spool_writer *writer) {
    ga_spool_put(writer, GA_SPOOL_OBJECTS);
}

void ga_spool_end_objects(struct ga_spool_writer *writer) {
    ga_spool_put(writer, 0);
}
