#include "cli/operand.h"
#include "cli/output.h"
#include "render/results.h"

enum {
    OUTPUT_CHUNK = 1 << 16,
    LONGEST_QUERY = 1 << 24
};

static bool read_stdin(struct ga_text *sql, struct ga_error *error) {
    char chunk[4096];
    while (!feof(stdin) && !ferror(stdin)) {
        size_t length = fread(chunk, 1, sizeof chunk, stdin);
        if (memchr(chunk, '\0', length) != NULL || sql->bytes.count > LONGEST_QUERY || sql->failed)
            return ga_fail(error, "the standard input is not SQL of up to 16 MiB");
        ga_text_add_bytes(sql, chunk, length);
    }
    return !ferror(stdin) || ga_fail_errno(error, "cannot read the standard input");
}

/* Stops early when nobody can get the rest. */
static bool run_statement(struct ga_query *query, size_t statement, struct ga_results *results,
                          struct ga_error *error) {
    struct ga_text *output = ga_results_output(results);
    size_t columns = ga_query_column_count(query, statement);
    bool has_row;
    if (!ga_query_step(query, statement, &has_row, error))
        return false;
    for (size_t i = 0; i < columns; i++)
        ga_results_add_column(results, ga_query_column_name(query, statement, i));

    bool ok = true;
    while (ok && has_row && !output->failed && !ferror(stdout)) {
        for (size_t i = 0; i < columns; i++)
            ga_results_add_value(results, ga_query_value(query, statement, i));
        if (output->bytes.count >= OUTPUT_CHUNK && !output->failed)
            ga_output_write(stdout, output);
        ok = ga_query_step(query, statement, &has_row, error);
    }
    ga_results_end_statement(results);
    return ok;
}

static int run_query(const struct ga_dump *dump, const char *sql, struct ga_results *results) {
    struct ga_query query = {0};
    struct ga_error error;
    bool ok = ga_query_prepare(dump, sql, &query, &error);
    for (size_t i = 0; ok && i < query.statements.count; i++)
        ok = run_statement(&query, i, results, &error);
    if (ok)
        ga_results_end(results);
    int status = ga_output_write(stdout, ga_results_output(results));
    if (!ok) {
        ga_output_failure(&error);
        status = query.mistaken ? GA_EXIT_USAGE : GA_EXIT_FAILED;
    }
    ga_query_free(&query);
    return status;
}

static int run_sql(const struct ga_arguments *arguments) {
    bool csv = ga_arguments_has(arguments, "csv");
    bool json = ga_arguments_has(arguments, "json");
    struct ga_error error;
    if (!ga_arguments_at_most_one(arguments, (const char *[]){"csv", "json", NULL}, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    struct ga_results results = {.page = ga_output_page(stdout)};
    results.format = json ? GA_RESULTS_JSON : (csv ? GA_RESULTS_CSV : GA_RESULTS_TABLE);

    const char *operand = arguments->operands.items[1];
    bool from_stdin = strcmp(operand, "-") == 0;
    struct ga_text input = {0};
    struct ga_operand file;
    bool ok = ga_operand_open(&file, arguments, 0, &error) &&
              (!from_stdin || read_stdin(&input, &error)) &&
              (!input.failed || ga_fail_memory(&error));
    int status = ok ? run_query(&file.dump, from_stdin ? ga_text_string(&input) : operand, &results)
                    : ga_output_failure(&error);
    ga_results_free(&results);
    ga_text_free(&input);
    ga_operand_close(&file);
    return status;
}

const struct ga_command ga_command_sql = {
    .name = "sql",
    .operands = "DUMP QUERY",
    .summary = "run read-only SQL on a dump",
    .description = "Runs one or more SQLite statements on a dump, and prints their rows. A QUERY "
                   "of - is read from the standard input. To list the tables, run "
                   "'SELECT sql FROM sqlite_master'.",
    .example = "sql genaware.4242.66.db 'SELECT * FROM cross_gen_refs LIMIT 10'",
    .options =
        (const struct ga_option[]){
            {.name = "csv", .help = "print CSV"},
            GA_OPTION_JSON,
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run_sql,
};
