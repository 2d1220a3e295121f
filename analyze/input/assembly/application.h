/* The user's assemblies of a captured process, opened. */
#ifndef GA_INPUT_ASSEMBLY_APPLICATION_H
#define GA_INPUT_ASSEMBLY_APPLICATION_H

#include "graph/heap.h"
#include "input/assembly/assembly_file.h"

/* Zero it to start. */
struct ga_application {
    GA_ARRAY(struct ga_assembly_search) wanted; /* each build once */
    GA_ARRAY(struct ga_assembly_file) files;    /* those of them that were found */
    struct ga_names names;
};

/* Fills `wanted`, and touches no file. A heap that does not say which builds ran has the assemblies
 * of the user's types, but only with a folder of symbols. Both must outlive the application. */
bool ga_application_list(struct ga_application *application, const struct ga_heap *heap,
                         const char *symbols_or_null);

/* Fills `files`, and adds a note to the table for each kind of problem. */
bool ga_application_open(struct ga_application *application, struct ga_line_table *table);

void ga_application_free(struct ga_application *application);

#endif
