#include "input/nettrace/events.h"

#include "input/common/foreign_text.h"
#include "input/common/kind.h"
#include "input/nettrace/blocks.h"
#include "spool/facts.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#define NEWEST_VERSION 6

/* Before version 6, each block is an object of the FastSerialization library. */
enum tag {
    TAG_NULL = 1,
    TAG_BEGIN = 5,
    TAG_END = 6
};

static void expect(struct ga_reader *reader, enum tag tag) {
    if (ga_reader_left(reader) > 0 && reader->bytes[reader->position] != tag)
        ga_reader_fail(reader, "a block does not start or end as it should");
    ga_reader_bytes(reader, 1);
}

/* Reads up to an object's contents. *version is the oldest reader that understands them. */
static enum ga_block_kind begin_object(struct ga_reader *reader, uint64_t *version) {
    static const char *const names[] = {[GA_BLOCK_TRACE] = "Trace",
                                        [GA_BLOCK_EVENTS] = "EventBlock",
                                        [GA_BLOCK_METADATA] = "MetadataBlock",
                                        [GA_BLOCK_SEQUENCE_POINT] = "SPBlock"};
    expect(reader, TAG_BEGIN);
    expect(reader, TAG_BEGIN);
    expect(reader, TAG_NULL);
    ga_reader_bytes(reader, 4);
    *version = ga_reader_fixed(reader, 4);
    struct ga_foreign_text name;
    ga_foreign_read_counted(reader, &name);
    expect(reader, TAG_END);
    for (unsigned kind = GA_BLOCK_TRACE; kind < GA_COUNT_OF(names); kind++) {
        if (strcmp(name.bytes, names[kind]) == 0)
            return kind;
    }
    return GA_BLOCK_OTHER;
}

static void read_clock(struct ga_reader *reader, struct ga_trace *trace) {
    enum {
        YEAR,
        MONTH,
        WEEKDAY,
        DAY,
        HOUR,
        MINUTE,
        SECOND,
        MILLISECOND,
        PARTS
    };
    int parts[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        parts[i] = (int)ga_reader_fixed(reader, 2);
    struct tm date = {.tm_year = parts[YEAR] - 1900,
                      .tm_mon = parts[MONTH] - 1,
                      .tm_mday = parts[DAY],
                      .tm_hour = parts[HOUR],
                      .tm_min = parts[MINUTE],
                      .tm_sec = parts[SECOND]};
    time_t seconds = timegm(&date);
    trace->unix_time_ms = seconds > 0 ? (uint64_t)seconds * 1000 + parts[MILLISECOND] : GA_UNKNOWN;
    trace->start_ticks = ga_reader_fixed(reader, 8);
    trace->ticks_per_second = ga_reader_fixed(reader, 8);
    if (trace->ticks_per_second == 0)
        ga_reader_fail(reader, "its clock has no frequency");
    trace->pointer_size = (unsigned)ga_reader_fixed(reader, 4);
    if (trace->pointer_size != 4 && trace->pointer_size != 8)
        ga_reader_fail(reader, "a pointer has neither 4 nor 8 bytes");
}

/* Each of these two gives the format's version. */
static uint64_t read_old_header(struct ga_reader *reader, struct ga_trace *trace) {
    uint64_t version;
    ga_reader_bytes(reader, sizeof GA_SERIALIZATION_MAGIC - 1 - 4);
    if (begin_object(reader, &version) != GA_BLOCK_TRACE || version > 5)
        ga_reader_fail(reader, "it does not start with the header of version 4 or 5");
    read_clock(reader, trace);
    trace->pid = ga_reader_fixed(reader, 4);
    ga_reader_bytes(reader, 8);
    expect(reader, TAG_END);
    return reader->problem ? 0 : version;
}

static uint64_t read_new_header(struct ga_reader *reader, struct ga_trace *trace) {
    uint64_t version = ga_reader_fixed(reader, 4);
    ga_reader_bytes(reader, 4);
    uint64_t size = ga_reader_fixed(reader, 3);
    if (ga_reader_fixed(reader, 1) != GA_BLOCK_TRACE || version != NEWEST_VERSION)
        ga_reader_fail(reader, "it does not start with the header of version 6");
    size_t end = reader->position + size;
    read_clock(reader, trace);
    for (uint64_t left = ga_reader_fixed(reader, 4); left > 0 && !reader->problem; left--) {
        struct ga_foreign_text text;
        ga_foreign_read_utf8(reader, &text);
        bool is_pid = strcmp(text.bytes, "ProcessId") == 0;
        ga_foreign_read_utf8(reader, &text);
        if (is_pid)
            trace->pid = (uint32_t)strtoul(text.bytes, NULL, 10);
    }
    if (reader->position > end)
        ga_reader_fail(reader, "its header is longer than it says");
    ga_reader_bytes(reader, end - reader->position);
    return version;
}

/* Reads up to a block's contents. */
static enum ga_block_kind begin_block(struct ga_reader *reader, bool is_version_6, uint64_t *size) {
    if (is_version_6) {
        *size = ga_reader_fixed(reader, 3);
        return (enum ga_block_kind)ga_reader_fixed(reader, 1);
    }
    if (ga_reader_left(reader) > 0 && reader->bytes[reader->position] == TAG_NULL)
        return GA_BLOCK_END;
    uint64_t version;
    enum ga_block_kind kind = begin_object(reader, &version);
    *size = ga_reader_fixed(reader, 4);
    ga_reader_bytes(reader, -reader->position % 4);
    return kind;
}

static void read_blocks(struct ga_reader *reader, struct ga_block_parser *parser) {
    while (!parser->out_of_memory) {
        uint64_t size = 0;
        enum ga_block_kind kind = begin_block(reader, parser->is_version_6, &size);
        if (kind == GA_BLOCK_END || reader->problem != NULL)
            return;
        /* The whole events of a block that was cut are still good. */
        bool is_cut = size > ga_reader_left(reader);
        struct ga_reader block =
            ga_foreign_read_part(reader, is_cut ? ga_reader_left(reader) : size);
        ga_block_parse(parser, kind, &block);
        if (is_cut) {
            ga_reader_fail(reader, ga_reader_truncated);
        } else if (block.problem != NULL) {
            reader->position = block.problem_offset;
            ga_reader_fail(reader, block.problem == ga_reader_truncated
                                       ? "a record is longer than its block"
                                       : block.problem);
        } else if (!parser->is_version_6) {
            expect(reader, TAG_END);
        }
    }
}

static int compare_events(const void *left, const void *right) {
    const struct ga_event *a = left;
    const struct ga_event *b = right;
    return a->ticks != b->ticks ? GA_ORDER(a->ticks, b->ticks) : GA_ORDER(a->offset, b->offset);
}

bool ga_trace_read(const struct ga_input_file *file, struct ga_trace *trace,
                   struct ga_error *error) {
    *trace = (struct ga_trace){.file = file, .pid = GA_UNKNOWN};
    struct ga_reader reader = ga_reader_over(file->bytes, file->length);
    ga_reader_bytes(&reader, strlen(GA_NETTRACE_MAGIC));
    struct ga_block_parser parser = {.trace = trace};
    parser.is_version_6 = ga_reader_fixed(&reader, 4) == 0;
    uint64_t version = (parser.is_version_6 ? read_new_header : read_old_header)(&reader, trace);
    if (version > NEWEST_VERSION)
        return ga_fail(error,
                       "%s is a .nettrace of version %" PRIu64
                       ", and this genaware reads 4 to %d: upgrade to read it",
                       file->path, version, NEWEST_VERSION);
    if (reader.problem != NULL)
        return ga_fail(error, "%s %s, in the header of a .nettrace; copy or record it again",
                       file->path,
                       ga_foreign_damage(file, reader.problem, reader.problem_offset).text);
    read_blocks(&reader, &parser);
    ga_block_parser_free(&parser);
    trace->problem = reader.problem;
    trace->problem_offset = reader.problem_offset;
    ga_array_sort(&trace->events, compare_events);
    return !parser.out_of_memory || ga_fail_memory(error);
}

void ga_trace_free(struct ga_trace *trace) {
    ga_array_free(&trace->events);
    *trace = (struct ga_trace){0};
}

uint64_t ga_trace_microseconds(const struct ga_trace *trace, uint64_t ticks) {
    static const uint64_t most = (uint64_t)1 << 53;
    uint64_t elapsed = ticks > trace->start_ticks ? ticks - trace->start_ticks : 0;
    double microseconds = (double)elapsed * 1e6 / (double)trace->ticks_per_second;
    return microseconds < (double)most ? (uint64_t)microseconds : most;
}

size_t ga_trace_item_size(const struct ga_trace *trace, enum ga_event_id id) {
    size_t pointer = trace->pointer_size;
    if (id == GA_EVENT_NODES)
        return pointer + 24; /* address; size, type and count of edges */
    if (id == GA_EVENT_EDGES)
        return pointer + 4; /* target; a field's id, which is always 0 */
    if (id == GA_EVENT_ROOTS)
        return 2 * pointer + 5; /* object, kind, flags, method or handle */
    return 3 * pointer;         /* key, value, handle */
}

struct ga_bulk ga_trace_bulk(const struct ga_trace *trace, const struct ga_event *event) {
    struct ga_reader payload = ga_trace_payload(trace, event);
    struct ga_bulk bulk = {.index = (uint32_t)ga_reader_fixed(&payload, 4)};
    bulk.count = (uint32_t)ga_reader_fixed(&payload, 4);
    ga_reader_bytes(&payload, 2);
    size_t room = ga_reader_left(&payload) / ga_trace_item_size(trace, event->id);
    if (bulk.count > room)
        bulk.count = (uint32_t)room;
    bulk.items = payload.bytes + payload.position;
    return bulk;
}
