#include "input/nettrace/blocks.h"

#include "input/common/foreign_text.h"
#include "spool/facts.h"

#include <string.h>

enum header_flag {
    HAS_METADATA_ID = 1,
    HAS_SEQUENCE = 2,
    HAS_THREAD = 4,
    HAS_STACK = 8,
    HAS_ACTIVITY = 16, /* a list of labels, from version 6 */
    HAS_RELATED_ACTIVITY = 32,
    HAS_LENGTH = 128
};

enum {
    BLOCK_IS_COMPRESSED = 1,
    FORGETS_THREADS = 1,
    FORGETS_METADATA = 2,
    RUNDOWN_METHOD = 144,
    GUID_SIZE = 16
};

struct header {
    uint32_t metadata_id;
    uint32_t sequence;
    uint64_t thread;  /* that recorded it */
    uint64_t subject; /* the thread that it is about */
    uint64_t ticks;
    uint32_t length;
};

static void add_event(struct ga_block_parser *parser, struct ga_event event) {
    parser->out_of_memory |= !ga_array_push(&parser->trace->events, event);
}

/* From version 6, each thread may be of another process than the trace's header says. */
static uint32_t pid_of(const struct ga_block_parser *parser, uint64_t thread_id) {
    uint32_t pid = ga_map_get(&parser->pids, thread_id);
    if (pid != GA_NONE && pid != 0)
        return pid;
    return parser->trace->pid == GA_UNKNOWN ? 0 : (uint32_t)parser->trace->pid;
}

/* Notes that a thread has used every number up to `used`, and gives the thread's index. */
static uint32_t count_up_to(struct ga_block_parser *parser, uint64_t id, uint32_t used,
                            uint64_t ticks, size_t offset) {
    uint32_t thread = ga_map_get(&parser->threads, id);
    if (thread == GA_NONE) {
        thread = (uint32_t)parser->sequence.count;
        if (!ga_array_push(&parser->sequence, 0) || !ga_map_put(&parser->threads, id, thread)) {
            parser->out_of_memory = true;
            return GA_NONE;
        }
    }
    /* Numbers wrap around. Going back to the start is a new thread with an old id. */
    uint32_t missing = used - parser->sequence.items[thread];
    if (used != 0 && missing != 0 && missing <= INT32_MAX) {
        parser->trace->lost_events += missing;
        parser->sequence.items[thread] = used;
        add_event(parser, (struct ga_event){ticks, offset, missing, thread, GA_EVENT_LOSS,
                                            pid_of(parser, id)});
    }
    return thread;
}

static uint32_t id_of_interest(const char *provider, uint64_t id) {
    static const uint8_t wanted[] = {
        GA_EVENT_GC_START,       GA_EVENT_GC_END,      GA_EVENT_RESTARTED, GA_EVENT_HEAP_STATS,
        GA_EVENT_SUSPENDED,      GA_EVENT_SUSPENDING,  GA_EVENT_TYPES,     GA_EVENT_ROOTS,
        GA_EVENT_NODES,          GA_EVENT_DEPENDENTS,  GA_EVENT_EDGES,     GA_EVENT_RANGE,
        GA_EVENT_STATICS,        GA_EVENT_METHOD,      GA_EVENT_RUNTIME,   GA_EVENT_MARK,
        GA_EVENT_ANALYSIS_BEGIN, GA_EVENT_ANALYSIS_END};
    if (strcmp(provider, "Microsoft-Windows-DotNETRuntime") == 0)
        return id <= UINT8_MAX && memchr(wanted, (int)id, sizeof wanted) ? (uint32_t)id : 0;
    if (strcmp(provider, "Microsoft-Windows-DotNETRuntimeRundown") != 0)
        return 0;
    if (id == RUNDOWN_METHOD)
        return GA_EVENT_METHOD;
    return id == GA_EVENT_RUNTIME ? GA_EVENT_RUNTIME : 0;
}

static void define_event(struct ga_block_parser *parser, struct ga_reader *row) {
    struct ga_foreign_text provider;
    uint64_t metadata_id;
    uint64_t id;
    if (parser->is_version_6) {
        metadata_id = ga_reader_varint(row);
        ga_foreign_read_utf8(row, &provider);
        id = ga_reader_varint(row);
    } else {
        metadata_id = ga_reader_fixed(row, 4);
        ga_foreign_read_utf16(row, &provider);
        id = ga_reader_fixed(row, 4);
    }
    parser->out_of_memory |=
        !ga_map_put(&parser->event_ids, metadata_id, id_of_interest(provider.bytes, id));
}

/* What a compressed header leaves out is as in the one before. */
static void read_compressed_header(const struct ga_block_parser *parser, struct ga_reader *block,
                                   struct header *header) {
    uint64_t flags = ga_reader_fixed(block, 1);
    if (flags & HAS_METADATA_ID)
        header->metadata_id = (uint32_t)ga_reader_varint(block);
    if (flags & HAS_SEQUENCE) {
        header->sequence += (uint32_t)ga_reader_varint(block);
        header->thread = ga_reader_varint(block);
        ga_reader_varint(block);
    }
    header->sequence++;
    if (flags & HAS_THREAD)
        header->subject = ga_reader_varint(block);
    if (flags & HAS_STACK)
        ga_reader_varint(block);
    header->ticks += ga_reader_varint(block);
    if (parser->is_version_6 && flags & HAS_ACTIVITY)
        ga_reader_varint(block);
    if (!parser->is_version_6)
        ga_reader_bytes(block, (flags & HAS_ACTIVITY ? GUID_SIZE : 0) +
                                   (flags & HAS_RELATED_ACTIVITY ? GUID_SIZE : 0));
    if (flags & HAS_LENGTH)
        header->length = (uint32_t)ga_reader_varint(block);
}

static void read_plain_header(const struct ga_block_parser *parser, struct ga_reader *block,
                              struct header *header) {
    ga_reader_bytes(block, 4);
    header->metadata_id = (uint32_t)ga_reader_fixed(block, 4) & INT32_MAX;
    header->sequence = (uint32_t)ga_reader_fixed(block, 4);
    header->subject = ga_reader_fixed(block, 8);
    header->thread = ga_reader_fixed(block, 8);
    ga_reader_bytes(block, 8);
    header->ticks = ga_reader_fixed(block, 8);
    ga_reader_bytes(block, parser->is_version_6 ? 4 : 2 * GUID_SIZE);
    header->length = (uint32_t)ga_reader_fixed(block, 4);
}

static void take_event(struct ga_block_parser *parser, struct ga_reader *block,
                       const struct header *header, size_t offset) {
    uint32_t id = ga_map_get(&parser->event_ids, header->metadata_id);
    if (id == GA_NONE) {
        block->position = offset;
        ga_reader_fail(block, "an event is of a kind that was never defined");
        return;
    }
    uint32_t thread =
        count_up_to(parser, header->thread, header->sequence - 1, header->ticks, offset - 1);
    if (thread == GA_NONE)
        return;
    parser->sequence.items[thread] = header->sequence;
    parser->trace->all_events++;
    if (header->ticks > parser->latest_ticks)
        parser->latest_ticks = header->ticks;
    if (id != 0)
        add_event(parser, (struct ga_event){header->ticks, offset, header->length, thread, id,
                                            pid_of(parser, header->subject)});
}

static void parse_events(struct ga_block_parser *parser, struct ga_reader *block,
                         bool are_metadata) {
    uint64_t header_size = ga_reader_fixed(block, 2);
    bool is_compressed = ga_reader_fixed(block, 2) & BLOCK_IS_COMPRESSED;
    ga_reader_bytes(block, header_size - 4);
    struct header header = {0};
    while (ga_reader_left(block) > 0 && !parser->out_of_memory) {
        (is_compressed ? read_compressed_header : read_plain_header)(parser, block, &header);
        struct ga_reader payload = ga_foreign_read_part(block, header.length);
        if (block->problem != NULL)
            return;
        if (are_metadata)
            define_event(parser, &payload);
        else
            take_event(parser, block, &header, payload.position);
        if (!is_compressed && !parser->is_version_6 && ga_reader_left(block) > 0)
            ga_reader_bytes(block, -block->position % 4);
    }
}

static void parse_metadata_rows(struct ga_block_parser *parser, struct ga_reader *block) {
    ga_reader_bytes(block, ga_reader_fixed(block, 2));
    while (ga_reader_left(block) > 0) {
        struct ga_reader row = ga_foreign_read_part(block, ga_reader_fixed(block, 2));
        if (block->problem == NULL)
            define_event(parser, &row);
    }
}

/* A thread's id and the last number that it used. Gives the thread's index, or GA_NONE. */
static uint32_t read_last_number(struct ga_block_parser *parser, struct ga_reader *block,
                                 uint64_t ticks) {
    uint64_t id = parser->is_version_6 ? ga_reader_varint(block) : ga_reader_fixed(block, 8);
    uint64_t used = parser->is_version_6 ? ga_reader_varint(block) : ga_reader_fixed(block, 4);
    return block->problem ? GA_NONE
                          : count_up_to(parser, id, (uint32_t)used, ticks, block->position);
}

static void parse_sequence_point(struct ga_block_parser *parser, struct ga_reader *block) {
    uint64_t ticks = ga_reader_fixed(block, 8);
    uint64_t flags = parser->is_version_6 ? ga_reader_fixed(block, 4) : 0;
    for (uint64_t left = ga_reader_fixed(block, 4); left > 0 && block->problem == NULL; left--)
        read_last_number(parser, block, ticks);
    if (flags & FORGETS_THREADS)
        ga_map_free(&parser->threads);
    if (flags & FORGETS_METADATA)
        ga_map_free(&parser->event_ids);
}

static void remove_threads(struct ga_block_parser *parser, struct ga_reader *block) {
    while (ga_reader_left(block) > 0) {
        uint32_t thread = read_last_number(parser, block, parser->latest_ticks);
        if (thread != GA_NONE)
            parser->sequence.items[thread] = 0;
    }
}

/* 0 if the row has none. The length of an unknown kind of entry is unknown too. */
static uint32_t read_pid(struct ga_reader *row) {
    enum {
        NAME = 1,
        PROCESS_ID,
        THREAD_ID,
        KEY_AND_VALUE
    };
    while (ga_reader_left(row) > 0) {
        uint64_t kind = ga_reader_fixed(row, 1);
        if (kind < NAME || kind > KEY_AND_VALUE)
            break;
        uint64_t number = ga_reader_varint(row);
        if (kind == PROCESS_ID)
            return number < GA_NONE ? (uint32_t)number : 0;
        if (kind != THREAD_ID)
            ga_reader_bytes(row, number);
        if (kind == KEY_AND_VALUE)
            ga_reader_bytes(row, ga_reader_varint(row));
    }
    return 0;
}

static void define_threads(struct ga_block_parser *parser, struct ga_reader *block) {
    while (ga_reader_left(block) > 0) {
        struct ga_reader row = ga_foreign_read_part(block, ga_reader_fixed(block, 2));
        uint64_t id = ga_reader_varint(&row);
        parser->out_of_memory |= !ga_map_put(&parser->pids, id, read_pid(&row));
    }
}

void ga_block_parse(struct ga_block_parser *parser, enum ga_block_kind kind,
                    struct ga_reader *block) {
    if (kind == GA_BLOCK_METADATA && parser->is_version_6)
        parse_metadata_rows(parser, block);
    else if (kind == GA_BLOCK_EVENTS || kind == GA_BLOCK_METADATA)
        parse_events(parser, block, kind == GA_BLOCK_METADATA);
    else if (kind == GA_BLOCK_SEQUENCE_POINT)
        parse_sequence_point(parser, block);
    else if (kind == GA_BLOCK_REMOVE_THREADS)
        remove_threads(parser, block);
    else if (kind == GA_BLOCK_THREADS)
        define_threads(parser, block);
}

void ga_block_parser_free(struct ga_block_parser *parser) {
    ga_map_free(&parser->event_ids);
    ga_map_free(&parser->threads);
    ga_map_free(&parser->pids);
    ga_array_free(&parser->sequence);
}
