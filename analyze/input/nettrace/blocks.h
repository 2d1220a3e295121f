/* The insides of a .nettrace's blocks, for nettrace_events.c. */
#ifndef GA_INPUT_NETTRACE_BLOCKS_H
#define GA_INPUT_NETTRACE_BLOCKS_H

#include "base/map.h"
#include "input/nettrace/events.h"

/* As version 6 numbers them. */
enum ga_block_kind {
    GA_BLOCK_END = 0,
    GA_BLOCK_TRACE = 1,
    GA_BLOCK_EVENTS = 2,
    GA_BLOCK_METADATA = 3,
    GA_BLOCK_SEQUENCE_POINT = 4,
    GA_BLOCK_THREADS = 6,
    GA_BLOCK_REMOVE_THREADS = 7,
    GA_BLOCK_OTHER = 256
};

struct ga_block_parser {
    struct ga_trace *trace;
    bool is_version_6;
    struct ga_map event_ids;     /* by metadata id: an enum ga_event_id, or 0 for no interest */
    struct ga_map threads;       /* by the file's id: an index into `sequence` */
    struct ga_map pids;          /* by the file's id of a thread */
    GA_ARRAY(uint32_t) sequence; /* the last number of each thread */
    uint64_t latest_ticks;
    bool out_of_memory;
};

/* Adds the block's events to the trace. A problem is left in the reader. */
void ga_block_parse(struct ga_block_parser *parser, enum ga_block_kind kind,
                    struct ga_reader *block);

void ga_block_parser_free(struct ga_block_parser *parser);

#endif
