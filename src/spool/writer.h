/* Writes a spool's records to a descriptor or to memory, without malloc. The first failure sticks,
 * and ga_spool_flush reports it. Optional types and labels are GA_NONE when absent. */
#ifndef GA_SPOOL_WRITER_H
#define GA_SPOOL_WRITER_H

#include "base/error.h"
#include "base/map.h"
#include "base/pages.h"
#include "spool/format.h"

struct ga_spool_writer {
    int fd;
    struct ga_pages *memory; /* in place of the descriptor */
    int failure;             /* an errno, or 0 */
    uint64_t limit;          /* more bytes than this fail with EDQUOT */
    uint64_t written;
    uint64_t object_count;
    uint64_t ref_count;
    uint64_t object_end;
    uint64_t last_offset;
    uint64_t last_target;
    size_t used;
    uint8_t buffer[128 * 1024];
};

struct ga_spool_capture {
    uint64_t pid;
    uint64_t unix_time_ms;
    const struct ga_collection *collection;
    enum ga_trigger_kind trigger;
    enum ga_spool_syntax syntax;
    const char *runtime;
    const char *gc_mode;
    const char *command;
    const char *trigger_text;
};

struct ga_spool_region {
    uint64_t start;
    uint64_t length;
    uint32_t gen;
    enum ga_space space;
};

struct ga_spool_survivors {
    uint64_t old_start;
    uint64_t new_start;
    uint64_t length;
};

struct ga_spool_type {
    uint32_t flags;
    uint32_t base;
    uint32_t element;
    uint32_t rank; /* 0 unless it is an array */
    uint32_t element_size;
    uint32_t element_refs;
    uint32_t data_offset;
    uint32_t header_size;
    const char *name;
    const char *sample_method; /* tells a closure's source method; may be NULL */
    uint32_t argument_count;
    const uint32_t *arguments;
};

struct ga_spool_field {
    uint32_t type;
    uint64_t offset;
    uint32_t owner;
    uint32_t leaf_owner;
    uint32_t depth;
    const char *path[GA_SPOOL_PATH_MAX];
};

struct ga_spool_module {
    uint64_t start; /* of its memory */
    uint64_t length;
    uint64_t bias;      /* what was added to the addresses in its file */
    uint64_t file_size; /* these two identify a file that has no build id; 0 if it was deleted */
    uint64_t file_time_ns;
    const char *path;
    const char *build_id; /* in hexadecimal; may be empty */
};

void ga_spool_open(struct ga_spool_writer *writer, int fd, uint64_t limit);
void ga_spool_open_memory(struct ga_spool_writer *writer, struct ga_pages *memory, uint64_t limit);

/* False, with errno set, if any write failed. */
bool ga_spool_flush(struct ga_spool_writer *writer);

/* The first record, with the magic before it. */
void ga_spool_add_capture(struct ga_spool_writer *writer, const struct ga_spool_capture *capture);
void ga_spool_add_pause(struct ga_spool_writer *writer, uint64_t pause_us, uint64_t capture_us);
void ga_spool_add_collection(struct ga_spool_writer *writer,
                             const struct ga_collection *collection);
void ga_spool_add_region(struct ga_spool_writer *writer, bool after,
                         const struct ga_spool_region *region);
void ga_spool_add_survivors(struct ga_spool_writer *writer, const struct ga_spool_survivors *run);
void ga_spool_add_root(struct ga_spool_writer *writer, enum ga_root_kind kind, uint64_t address,
                       uint32_t label);
void ga_spool_add_stack_word(struct ga_spool_writer *writer, uint64_t address, uint32_t label);
void ga_spool_add_dependent(struct ga_spool_writer *writer, uint64_t key, uint64_t value);
void ga_spool_add_static(struct ga_spool_writer *writer, uint64_t slot, uint32_t label,
                         enum ga_root_kind kind, bool rooted);
void ga_spool_add_loader(struct ga_spool_writer *writer, uint32_t type, uint64_t address);
void ga_spool_add_type(struct ga_spool_writer *writer, uint32_t index,
                       const struct ga_spool_type *type);
void ga_spool_add_field(struct ga_spool_writer *writer, const struct ga_spool_field *field);
void ga_spool_add_primitive(struct ga_spool_writer *writer, enum ga_primitive kind,
                            const struct ga_spool_field *field);
void ga_spool_add_label(struct ga_spool_writer *writer, uint32_t label, uint32_t type,
                        enum ga_spool_label_kind kind, const char *name);
void ga_spool_add_module(struct ga_spool_writer *writer, const struct ga_spool_module *module);
void ga_spool_add_c_type(struct ga_spool_writer *writer, uint32_t type, uint64_t named_at,
                         uint64_t host_address, uint64_t object_size, const char *name);
void ga_spool_add_address(struct ga_spool_writer *writer, uint32_t label,
                          enum ga_spool_label_kind kind, uint64_t address);
void ga_spool_add_debug_folder(struct ga_spool_writer *writer, const char *folder);
void ga_spool_add_account(struct ga_spool_writer *writer, enum ga_account_kind kind, unsigned item,
                          uint64_t count, uint64_t value, const char *name);
void ga_spool_add_warning(struct ga_spool_writer *writer, const char *format, ...) GA_PRINTF(2);
void ga_spool_add_end(struct ga_spool_writer *writer, bool named);

/* The parts of records, for those that have no function here. A NULL text is an empty one. */
#define GA_SPOOL_PUT_ALL(writer, ...)                                                              \
    ga_spool_put_all(writer, (const uint64_t[]){__VA_ARGS__},                                      \
                     sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
void ga_spool_put_all(struct ga_spool_writer *writer, const uint64_t *values, size_t count);
void ga_spool_put_text(struct ga_spool_writer *writer, const char *text);

/* Records that another writer encoded. */
void ga_spool_add_bytes(struct ga_spool_writer *writer, const void *bytes, size_t length);

/* Objects go between these two, once a spool, with no other record among them. */
void ga_spool_begin_objects(struct ga_spool_writer *writer);
void ga_spool_end_objects(struct ga_spool_writer *writer);

/* Room for four numbers. Writing them through a pointer keeps `used` out of the way. */
static inline uint8_t *ga_spool_room(struct ga_spool_writer *writer) {
    if (writer->used > sizeof writer->buffer - 40)
        ga_spool_flush(writer);
    return writer->buffer + writer->used;
}

static inline uint8_t *ga_spool_encode(uint8_t *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        *out++ = (uint8_t)(value | 0x80);
    *out = (uint8_t)value;
    return out + 1;
}

static inline void ga_spool_put(struct ga_spool_writer *writer, uint64_t value) {
    writer->used = (size_t)(ga_spool_encode(ga_spool_room(writer), value) - writer->buffer);
}

/* The object must start at or after writer->object_end. */
static inline void ga_spool_begin_object(struct ga_spool_writer *writer, uint64_t address,
                                         uint64_t size, uint32_t type, uint32_t label) {
    uint8_t *out =
        ga_spool_encode(ga_spool_room(writer), 1 + 2 * (uint64_t)type + (label != GA_NONE));
    out = ga_spool_encode(ga_spool_encode(out, address - writer->object_end), size);
    if (label != GA_NONE)
        out = ga_spool_encode(out, label);
    writer->used = (size_t)(out - writer->buffer);
    writer->object_end = address + size;
    writer->last_offset = 0;
    writer->last_target = address;
    writer->object_count++;
}

static inline void ga_spool_add_ref(struct ga_spool_writer *writer, uint64_t offset,
                                    uint64_t target) {
    uint8_t *out =
        ga_spool_encode(ga_spool_room(writer), 1 + ga_spool_zigzag(offset - writer->last_offset));
    out = ga_spool_encode(out, ga_spool_zigzag(target - writer->last_target));
    writer->used = (size_t)(out - writer->buffer);
    writer->last_offset = offset;
    writer->last_target = target;
    writer->ref_count++;
}

static inline void ga_spool_end_object(struct ga_spool_writer *writer) {
    ga_spool_put(writer, 0);
}

#endif
