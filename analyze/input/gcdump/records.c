#include "input/gcdump/records.h"

#include "base/text.h"
#include "input/common/foreign_text.h"
#include "input/common/kind.h"

#include <inttypes.h>

#define NEWEST_VERSION 10

enum tag {
    TAG_NULL = 1,
    TAG_REFERENCE = 2,
    TAG_BEGIN = 4,
    TAG_BEGIN_PRIVATE = 5,
    TAG_END = 6,
    TAG_BYTE = 8
};

struct object_type {
    uint64_t version;
    uint64_t oldest_reader;
    struct ga_foreign_text name;
};

struct parser {
    struct ga_reader reader;
    struct ga_gcdump *dump;
    struct object_type type; /* of the object that began last */
    bool out_of_memory;
};

static bool accept(struct ga_reader *reader, enum tag tag) {
    bool is_next = ga_reader_left(reader) > 0 && reader->bytes[reader->position] == tag;
    reader->position += is_next;
    return is_next;
}

static void expect(struct ga_reader *reader, enum tag tag) {
    if (!accept(reader, tag))
        ga_reader_fail(reader, ga_reader_left(reader) == 0
                                   ? ga_reader_truncated
                                   : "an object does not start or end as it should");
}

static void read_type(struct ga_reader *reader, struct object_type *type, bool with_name) {
    expect(reader, TAG_BEGIN);
    expect(reader, TAG_NULL);
    type->version = ga_reader_fixed(reader, 4);
    type->oldest_reader = ga_reader_fixed(reader, 4);
    if (with_name) {
        ga_foreign_read_counted(reader, &type->name);
        expect(reader, TAG_END);
    }
}

/* False for null, and for an object that was written before. A type is written once too, and is
 * then referred to by its offset. */
static bool begin_object(struct parser *parser) {
    struct ga_reader *reader = &parser->reader;
    if (accept(reader, TAG_NULL))
        return false;
    if (accept(reader, TAG_REFERENCE)) {
        ga_reader_bytes(reader, 4);
        return false;
    }
    if (!accept(reader, TAG_BEGIN_PRIVATE))
        expect(reader, TAG_BEGIN);
    if (accept(reader, TAG_REFERENCE)) {
        struct ga_reader earlier = ga_reader_over(reader->bytes, reader->length);
        ga_reader_bytes(&earlier, ga_reader_fixed(reader, 4));
        read_type(&earlier, &parser->type, false);
        if (earlier.problem != NULL)
            ga_reader_fail(reader, "an object has no type");
    } else {
        read_type(reader, &parser->type, true);
    }
    return reader->problem == NULL;
}

static const char *read_name(struct parser *parser) {
    struct ga_foreign_text text;
    ga_foreign_read_counted(&parser->reader, &text);
    const char *name = ga_names_add(&parser->dump->names, text.bytes);
    parser->out_of_memory |= name == NULL;
    return name;
}

static bool is_reading(const struct parser *parser) {
    return parser->reader.problem == NULL && !parser->out_of_memory;
}

/* A count and that many items, or as much of them as there is. */
static struct ga_reader read_array(struct ga_reader *reader, unsigned item_size) {
    uint64_t length = ga_reader_fixed(reader, 4) * item_size;
    size_t left = ga_reader_left(reader);
    struct ga_reader items =
        ga_reader_over(reader->bytes + reader->position, length < left ? length : left);
    ga_reader_bytes(reader, length);
    return items;
}

/* .NET Native leaves its types' names to a symbol file, and lists their modules here. */
static void skip_deferred_types(struct parser *parser) {
    struct ga_reader *reader = &parser->reader;
    struct ga_foreign_text ignored;
    ga_reader_bytes(reader, 4);
    for (uint64_t left = ga_reader_fixed(reader, 4); left > 0 && is_reading(parser); left--) {
        ga_reader_bytes(reader, 4);
        if (begin_object(parser)) {
            ga_foreign_read_counted(reader, &ignored);
            ga_reader_bytes(reader, 20);
            ga_foreign_read_counted(reader, &ignored);
            ga_reader_bytes(reader, 20);
            expect(reader, TAG_END);
        }
        ga_foreign_read_counted(reader, &ignored);
    }
    expect(reader, TAG_END);
}

static void read_graph(struct parser *parser) {
    struct ga_reader *reader = &parser->reader;
    struct ga_gcdump *dump = parser->dump;
    if (!begin_object(parser))
        ga_reader_fail(reader, "it has no graph");
    bool defers_types = parser->type.oldest_reader >= 1;
    ga_reader_bytes(reader, 8);
    dump->root = (uint32_t)ga_reader_fixed(reader, 4);
    for (uint64_t left = ga_reader_fixed(reader, 4); left > 0 && is_reading(parser); left--) {
        struct ga_gcdump_type type = {.name = read_name(parser)};
        int32_t size = (int32_t)ga_reader_fixed(reader, 4);
        type.size = size > 0 ? (uint32_t)size : 0;
        type.module = read_name(parser);
        parser->out_of_memory |= !ga_array_push(&dump->types, type);
    }
    dump->offsets = read_array(reader, 4);
    dump->node_count = (uint32_t)(dump->offsets.length / 4);
    if (dump->types.count == 0 || dump->root >= dump->node_count)
        ga_reader_fail(reader, "its graph has no types, or no root");
    dump->records = read_array(reader, 1);
    if (dump->records.length == 0)
        ga_reader_fail(reader, "its graph has no nodes");
    if (defers_types)
        skip_deferred_types(parser);
    dump->addresses = read_array(reader, 8);
    if (accept(reader, TAG_BYTE))
        ga_reader_bytes(reader, 1);
    expect(reader, TAG_END);
}

/* A segment has its oldest objects first, and gives the end of each generation that it has. */
static void read_segments(struct parser *parser) {
    struct ga_reader *reader = &parser->reader;
    for (uint64_t left = ga_reader_fixed(reader, 4); left > 0 && is_reading(parser); left--) {
        if (!begin_object(parser))
            continue;
        uint64_t start = ga_reader_fixed(reader, 8);
        uint64_t end = ga_reader_fixed(reader, 8);
        uint64_t ends[5];
        unsigned count = parser->type.version >= 1 ? 5 : 4;
        for (unsigned gen = 0; gen < count; gen++)
            ends[gen] = ga_reader_fixed(reader, 8);
        expect(reader, TAG_END);
        for (unsigned gen = count; is_reading(parser) && gen-- > 0;) {
            struct ga_foreign_range range = {start, ends[gen] < end ? ends[gen] : end, gen};
            if (range.end <= start)
                continue;
            parser->out_of_memory |= !ga_array_push(&parser->dump->ranges, range);
            start = range.end;
        }
    }
}

static void read_process(struct parser *parser) {
    static const char limit[] = "exceeded the maximum number of node";
    static const uint64_t year_1970_ms = 62135596800000;
    struct ga_reader *reader = &parser->reader;
    struct ga_gcdump *dump = parser->dump;
    size_t log_start = reader->position;
    read_name(parser);
    dump->logged_limit = memmem(reader->bytes + log_start, reader->position - log_start, limit,
                                strlen(limit)) != NULL;
    /* In tenths of a microsecond since the year 1, by the machine's own clock. */
    uint64_t time_ms = ga_reader_fixed(reader, 8) / 10000;
    dump->unix_time_ms = time_ms > year_1970_ms ? time_ms - year_1970_ms : 0;
    read_name(parser);
    const char *process = read_name(parser);
    uint64_t pid = ga_reader_fixed(reader, 4);
    ga_reader_bytes(reader, 16);
    if (is_reading(parser) && pid != 0) {
        dump->pid = pid;
        dump->process = *process != '\0' ? process : NULL;
    }
}

static float read_float(struct ga_reader *reader) {
    uint32_t bits = (uint32_t)ga_reader_fixed(reader, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void read_facts(struct parser *parser) {
    struct ga_reader *reader = &parser->reader;
    ga_reader_bytes(reader, 1);
    parser->dump->count_multiplier = read_float(reader);
    parser->dump->size_multiplier = read_float(reader);
    if (begin_object(parser)) /* what is known of a JavaScript heap, which is nothing */
        expect(reader, TAG_END);
    if (begin_object(parser)) {
        ga_reader_bytes(reader, 8);
        read_segments(parser);
        expect(reader, TAG_END);
    }
    read_process(parser);
}

static void read_old_facts(struct parser *parser, uint64_t version) {
    struct ga_reader *reader = &parser->reader;
    ga_reader_bytes(reader, 24);
    bool is_whole = ga_reader_fixed(reader, 1) != 0 || reader->problem != NULL;
    if (version >= 5)
        read_process(parser);
    if (version >= 6)
        read_segments(parser);
    parser->dump->logged_limit |= !is_whole;
}

/* A whole file ends with a table of offsets, the table's own offset, and the offset of that. */
static void check_end(struct ga_reader *reader) {
    if (ga_reader_left(reader) >= 8)
        ga_reader_bytes(reader, ga_reader_left(reader) - 8);
    struct ga_reader table = ga_reader_over(reader->bytes, reader->length);
    ga_reader_bytes(&table, ga_reader_fixed(reader, 4));
    ga_reader_bytes(&table, 4 * ga_reader_fixed(&table, 4));
    if (ga_reader_fixed(reader, 4) != reader->length - 8 || ga_reader_left(&table) != 8)
        ga_reader_fail(reader, ga_reader_truncated);
}

bool ga_gcdump_parse(const struct ga_input_file *file, struct ga_gcdump *dump,
                     struct ga_error *error) {
    *dump = (struct ga_gcdump){.file = file, .pid = GA_UNKNOWN};
    struct parser parser = {.reader = ga_reader_over(file->bytes, file->length), .dump = dump};
    ga_reader_bytes(&parser.reader, sizeof GA_SERIALIZATION_MAGIC - 1);
    if (begin_object(&parser) && !ga_ends_with(parser.type.name.bytes, "GCHeapDump"))
        return ga_fail(error,
                       "%s is one of PerfView's files, such as an .etlx, but not a .gcdump: save "
                       "its heap snapshot as one",
                       file->path);
    uint64_t version = parser.type.version;
    if (parser.type.oldest_reader > NEWEST_VERSION && parser.reader.problem == NULL)
        return ga_fail(error,
                       "%s is a .gcdump of version %" PRIu64
                       ", and this genaware reads up to %d: upgrade to read it",
                       file->path, version, NEWEST_VERSION);
    read_graph(&parser);
    /* Version 8 was given up, and what followed its graph is not documented. */
    if (version < 8)
        read_old_facts(&parser, version);
    else if (version > 8)
        read_facts(&parser);
    check_end(&parser.reader);
    dump->problem = parser.reader.problem;
    dump->problem_offset = parser.reader.problem_offset;
    if (parser.out_of_memory)
        return ga_fail_memory(error);
    return dump->records.length > 0 ||
           ga_fail(error, "%s %s, before the first object of a .gcdump; copy or record it again",
                   file->path, ga_foreign_damage(file, dump->problem, dump->problem_offset).text);
}

void ga_gcdump_free(struct ga_gcdump *dump) {
    ga_array_free(&dump->types);
    ga_array_free(&dump->ranges);
    ga_names_free(&dump->names);
    *dump = (struct ga_gcdump){0};
}
