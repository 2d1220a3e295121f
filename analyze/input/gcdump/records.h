/* The container of a .gcdump: objects of the FastSerialization library, around one graph. */
#ifndef GA_INPUT_GCDUMP_RECORDS_H
#define GA_INPUT_GCDUMP_RECORDS_H

#include "base/reader.h"
#include "input/common/foreign_heap.h"

struct ga_gcdump_type {
    const char *name; /* as in the file; this and the module may be "" */
    const char *module;
    uint32_t size; /* of the nodes that do not give their own */
};

struct ga_gcdump {
    const struct ga_input_file *file;
    GA_ARRAY(struct ga_gcdump_type) types;
    uint32_t root;
    uint32_t node_count;
    /* In a truncated file these end early. */
    struct ga_reader offsets; /* for each node, where its record is in `records`, in 4 bytes */
    struct ga_reader records;
    struct ga_reader addresses; /* for each node, 8 bytes */

    ga_foreign_range_list ranges;
    float count_multiplier; /* more than 1 if the tool kept only a sample; 0 if unknown */
    float size_multiplier;
    bool logged_limit; /* the tool's log says that it stopped at its limit */
    uint64_t pid;      /* may be GA_UNKNOWN */
    uint64_t unix_time_ms;
    const char *process; /* may be NULL */

    const char *problem; /* why the reading stopped early, or NULL */
    size_t problem_offset;
    struct ga_names names;
};

/* Fails only if it ends before the first node's record, or memory runs out. */
bool ga_gcdump_parse(const struct ga_input_file *file, struct ga_gcdump *dump,
                     struct ga_error *error);
void ga_gcdump_free(struct ga_gcdump *dump);

#endif
