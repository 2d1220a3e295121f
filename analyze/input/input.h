/* Reads any file that can become a dump, telling its kind by its content. */
#ifndef GA_INPUT_INPUT_H
#define GA_INPUT_INPUT_H

#include "graph/heap.h"
#include "input/common/file.h"
#include "input/spool/spool.h"

/* What to take from a file. Zeroed, it asks for the usual. */
struct ga_input_choice {
    uint64_t walk; /* which heap walk, from 1; 0 for the last whole one */
    bool has_pid;
    uint64_t pid; /* which process */
    bool has_gen;
    uint64_t gen;        /* the generation that was collected, where the trace does not say */
    const char *mine;    /* replaces the capture's own --mine; may be NULL */
    const char *symbols; /* the folder of --symbols, for whoever looks for source lines; or NULL */
    const char *runtime; /* the folder of a core dump's runtime; NULL for an installed one */
    bool values;         /* those of a core dump too; a spool gives all that it has */
    /* No objects, and so no need for a heap walk. A spool is still read whole. */
    bool only_collections;
};

/* "-" is the standard input. Unless a file has that very name, "FILE@2" is walk 2 of FILE,
 * "FILE@pid7" is its process 7, and "FILE@pid7@2" is both. */
bool ga_input_read(const char *path, struct ga_input_choice choice, struct ga_heap *heap,
                   struct ga_error *error);

/* The same for bytes at hand. */
bool ga_input_parse(const struct ga_input_file *file, struct ga_input_choice choice,
                    struct ga_heap *heap, struct ga_error *error);

/* Only a spool, as ga_spool_read_for_census reads it. */
bool ga_input_parse_for_census(const struct ga_input_file *file, struct ga_heap *heap,
                               struct ga_error *error);

/* The length of the path without its "@pid7" and "@2". */
size_t ga_input_path_length(const char *path);

#endif
