/* The rows of SQL statements, as tables, CSV or one JSON array. Memory stays bounded as long as the
 * caller keeps draining the output. */
#ifndef GA_RENDER_RESULTS_H
#define GA_RENDER_RESULTS_H

#include "query/user_sql.h"
#include "render/json/json.h"
#include "render/text/table.h"

enum ga_results_format {
    GA_RESULTS_TABLE,
    GA_RESULTS_CSV,
    GA_RESULTS_JSON
};

/* Set `format` and `page.colour`. For each statement, add its columns and then its values, row by
 * row, and end it. */
struct ga_results {
    enum ga_results_format format;
    struct ga_page page;
    struct ga_json json;
    struct ga_table table;
    struct ga_names keys; /* of the current statement's columns, made distinct */
    uint64_t values;      /* of the current statement */
    uint64_t statements;  /* that had columns and are done */
};

void ga_results_add_column(struct ga_results *results, const char *name);
void ga_results_add_value(struct ga_results *results, struct ga_value value);
void ga_results_end_statement(struct ga_results *results);
void ga_results_end(struct ga_results *results);

/* What is ready to print. The caller may print and empty it at any time. */
struct ga_text *ga_results_output(struct ga_results *results);

void ga_results_free(struct ga_results *results);

#endif
