/* A spool's records, parsed and checked but not yet connected: the first step of ga_spool_read. */
#ifndef GA_INPUT_SPOOL_RECORDS_H
#define GA_INPUT_SPOOL_RECORDS_H

#include "base/reader.h"
#include "graph/heap.h"
#include "spool/writer.h"

struct ga_type_record {
    struct ga_spool_type facts; /* `arguments` is unused; `name` is NULL until it is defined */
    size_t first_argument;
    const char *c_name; /* this and the next three are from GA_SPOOL_C_TYPE, if there is one */
    uint64_t named_at;
    uint64_t host_address;
    uint64_t object_size;
    uint64_t loader;
    uint32_t assembly; /* plus one; 0 for none */
    uint64_t object_count;
};

struct ga_field_record {
    uint32_t type;
    uint64_t offset;
    uint32_t owner;
    uint32_t leaf_owner;
    uint32_t depth;
    size_t first_name;
    enum ga_primitive primitive; /* GA_PRIMITIVE_COUNT for a reference */
};

struct ga_label_record {
    uint32_t type;
    enum ga_spool_label_kind kind;
    const char *name; /* NULL until it is defined */
    uint64_t address; /* to find the name by, or 0 */
};

struct ga_root_record {
    uint64_t address; /* of the object; for a static, of its slot */
    uint32_t label;
    enum ga_root_kind kind;
    bool rooted;
};

struct ga_dependent_record {
    uint64_t key;
    uint64_t value;
};

struct ga_tracked_record {
    uint64_t id;
    uint64_t address;
};

struct ga_fill_record {
    uint64_t address;
    uint64_t elements;
    bool is_exact;
};

struct ga_charge_record {
    uint64_t address;
    struct ga_charge charge; /* with no object yet */
};

struct ga_thread_record {
    uint64_t stack_bytes;
    uint32_t count;
    uint32_t labels[GA_SPOOL_THREAD_METHODS_MAX];
};

typedef GA_ARRAY(struct ga_spool_region) ga_region_list;
typedef GA_ARRAY(struct ga_root_record) ga_root_records;

/* Every type and label that a record mentions has an entry. Names are in the heap's pool. */
struct ga_spool_records {
    bool for_census; /* set by the caller; see ga_spool_read_for_census */
    enum ga_spool_syntax syntax;
    bool named;
    GA_ARRAY(struct ga_type_record) types;
    GA_ARRAY(uint32_t) arguments;
    GA_ARRAY(struct ga_field_record) fields;
    GA_ARRAY(const char *) path_names;
    GA_ARRAY(struct ga_label_record) labels;
    ga_region_list regions[2]; /* before and after */
    GA_ARRAY(struct ga_spool_survivors) survivors;
    ga_root_records roots;
    ga_root_records stack_words;
    ga_root_records statics;
    GA_ARRAY(struct ga_dependent_record) dependents;
    GA_ARRAY(struct ga_tracked_record) tracked;
    GA_ARRAY(struct ga_fill_record) fills;
    GA_ARRAY(struct ga_charge_record) charges;
    GA_ARRAY(struct ga_thread_record) threads;
    const uint8_t *profile; /* in the file; may be NULL */
    size_t profile_length;
    GA_ARRAY(struct ga_spool_module) modules;
    GA_ARRAY(const char *) assemblies; /* their paths */
    const uint8_t *deps;               /* in the file; may be NULL */
    size_t deps_length;
    const char *debug_folder; /* may be NULL */

    struct ga_reader objects; /* at the first object */
    uint64_t object_count;
    uint64_t ref_count;
};

/* The reader's `problem` past GA_SPOOL_COUNT_MAX, which is no damage. */
extern const char ga_spool_too_large[];

/* Starts after the version. It also fills the heap's capture, addresses, collections and warnings.
 * False if memory ran out; damage is left in the reader. */
bool ga_spool_records_parse(struct ga_reader *reader, struct ga_spool_records *records,
                            struct ga_heap *heap);

void ga_spool_records_free(struct ga_spool_records *records);

/* Steps through the objects and their references. It stays in registers as long as its address
 * goes to no other function than these. */
struct ga_object_cursor {
    struct ga_reader reader;
    uint64_t type;
    uint64_t address;
    uint64_t size;
    uint64_t label; /* GA_UNKNOWN for none */
    uint64_t offset;
    uint64_t target;
    bool releases; /* the file's pages, once they are behind it */
    size_t released;
};

#define GA_CURSOR_RELEASE_STEP ((size_t)1 << 20)

/* At the first object. */
static inline struct ga_object_cursor
ga_object_cursor_start(const struct ga_spool_records *records) {
    return (struct ga_object_cursor){.reader = records->objects, .releases = records->for_census};
}

/* Gives back the pages of a mapped file below this offset. */
void ga_object_cursor_release(const uint8_t *bytes, size_t offset);

/* Most have one byte. */
__attribute__((always_inline)) static inline uint64_t
ga_object_cursor_number(struct ga_object_cursor *cursor) {
    struct ga_reader *reader = &cursor->reader;
    if (__builtin_expect(
            reader->position < reader->length && reader->bytes[reader->position] < 0x80, 1))
        return reader->bytes[reader->position++];
    return ga_reader_varint(reader);
}

/* The references of the object before must all have been read. */
__attribute__((always_inline)) static inline bool
ga_object_cursor_next(struct ga_object_cursor *cursor) {
    if (cursor->releases && cursor->reader.position - cursor->released > GA_CURSOR_RELEASE_STEP)
        ga_object_cursor_release(cursor->reader.bytes, cursor->released = cursor->reader.position);
    uint64_t head = ga_object_cursor_number(cursor);
    if (head-- == 0)
        return false;
    cursor->type = head / 2;
    cursor->address += cursor->size + ga_object_cursor_number(cursor);
    cursor->size = ga_object_cursor_number(cursor);
    cursor->label = head % 2 ? ga_object_cursor_number(cursor) : GA_UNKNOWN;
    cursor->offset = 0;
    cursor->target = cursor->address;
    return true;
}

__attribute__((always_inline)) static inline bool
ga_object_cursor_next_ref(struct ga_object_cursor *cursor) {
    uint64_t step = ga_object_cursor_number(cursor);
    if (step-- == 0)
        return false;
    cursor->offset += ga_spool_unzigzag(step);
    cursor->target += ga_spool_unzigzag(ga_object_cursor_number(cursor));
    return true;
}

/* Returns how many there were. */
__attribute__((always_inline)) static inline uint64_t
ga_object_cursor_skip_refs(struct ga_object_cursor *cursor) {
    uint64_t count = 0;
    for (; ga_object_cursor_number(cursor) != 0; count++)
        ga_object_cursor_number(cursor);
    return count;
}

#endif
