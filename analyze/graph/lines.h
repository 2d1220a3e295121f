/* The lines of source code that add to holders and remove from them. */
#ifndef GA_GRAPH_LINES_H
#define GA_GRAPH_LINES_H

#include "base/names.h"

/* Stored in censuses, so no value ever changes. */
enum ga_line_action {
    GA_LINE_ADDS,
    GA_LINE_REMOVES,
    GA_LINE_NONE,         /* a holder's only row: its code was read, and has neither */
    GA_LINE_NOT_SEARCHED, /* the same: it is no field of an assembly that could be read */
    GA_LINE_ACTION_COUNT
};

/* Of each action, for one holder. */
#define GA_MOST_LINES 50

struct ga_source_line {
    const char *holder; /* as a finding has it */
    enum ga_line_action action;
    const char *method; /* NULL in a holder's only row, as is the file */
    const char *file;   /* NULL without a PDB */
    uint32_t line;
};

/* Some rows that belong to something else. A holder's are together, the likeliest first. */
struct ga_lines {
    const struct ga_source_line *items;
    size_t count;
};

struct ga_line_table {
    GA_ARRAY(struct ga_source_line) rows;
    struct ga_map first_rows;     /* by the hash of a holder */
    GA_ARRAY(const char *) notes; /* sentences on the files that could not be used */
    uint64_t assemblies;          /* how many the process had loaded when it was filled */
    struct ga_names names;
};

/* Copies the row's texts. One whose holder has rows other than the last ones is left out. False
 * when memory runs out. */
bool ga_line_table_add(struct ga_line_table *table, struct ga_source_line row);

/* The same for a note. */
bool ga_line_table_note(struct ga_line_table *table, const char *text);

/* Valid until the table changes. */
struct ga_lines ga_line_table_find(const struct ga_line_table *table, const char *holder);

void ga_line_table_free(struct ga_line_table *table);

/* Whether the code of some holder among them was read. */
bool ga_lines_were_searched(struct ga_lines lines);

/* As a dump has it: "adds", "removes" or "none". */
const char *ga_line_action_name(enum ga_line_action action);

#endif
