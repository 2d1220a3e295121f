#include "cli/commands/import.h"

#include "base/files.h"
#include "base/units.h"
#include "capture/clone/job_variable.h"
#include "cli/capturing/census.h"
#include "cli/capturing/converter.h"
#include "cli/operand.h"
#include "cli/output.h"
#include "input/input.h"
#include "query/folder.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>

static bool import(const char *input_path, struct ga_input_choice choice, const char *dump_path,
                   struct ga_conversion conversion, struct ga_error *error) {
    /* The writer refuses too, but only after the long part of the work. */
    struct stat status;
    if (lstat(dump_path, &status) == 0)
        return ga_fail(error, "%s exists already, and is never overwritten", dump_path);
    signal(SIGXFSZ, SIG_IGN);
    struct ga_heap heap = {0};
    struct ga_atomic_file file;
    struct ga_progress progress;
    ga_progress_begin(&progress);
    ga_progress_say(&progress, "step 1 of 3: reading the heap");
    bool ok = ga_input_read(input_path, choice, &heap, error) &&
              ga_atomic_file_open(&file, dump_path, error);
    if (ok) {
        conversion.finds_lines = true;
        conversion.symbols = choice.symbols;
        ok = ga_conversion_run(conversion, &heap, &file, &progress, error) &&
             ga_atomic_file_publish(&file, error);
        ga_atomic_file_close(&file);
    }
    ga_progress_end(&progress);
    if (ok)
        ga_output_losses(&heap.warnings);
    ga_heap_free(&heap);
    return ok;
}

bool ga_import_file(const char *input_path, const char *dump_path, struct ga_conversion conversion,
                    struct ga_error *error) {
    return import(input_path, (struct ga_input_choice){0}, dump_path, conversion, error);
}

void ga_import_mark_completed(const char *dump_path) {
    char marker[PATH_MAX + sizeof ".completed"];
    snprintf(marker, sizeof marker, "%s.completed", dump_path);
    int fd = ga_files_create(marker);
    if (fd < 0)
        ga_output_message("cannot create %s: %s", marker, strerror(errno));
    ga_files_close(&fd);
}

static bool read_choice(const struct ga_arguments *arguments, struct ga_input_choice *choice,
                        struct ga_error *error) {
    *choice = (struct ga_input_choice){.has_pid = ga_arguments_has(arguments, "pid"),
                                       .has_gen = ga_arguments_has(arguments, "gen"),
                                       .mine = ga_arguments_value(arguments, "mine"),
                                       .values = ga_arguments_has(arguments, "values"),
                                       .symbols = ga_arguments_value(arguments, "symbols"),
                                       .runtime = ga_arguments_value(arguments, "runtime")};
    size_t gen = 0;
    if (!ga_arguments_number(arguments, "walk", ga_units_parse_count, &choice->walk, error) ||
        !ga_arguments_number(arguments, "pid", ga_units_parse_count, &choice->pid, error) ||
        !ga_arguments_choice(arguments, "gen", (const char *[]){"0", "1", "2", NULL}, &gen, error))
        return false;
    choice->gen = gen;
    return choice->walk > 0 || !ga_arguments_has(arguments, "walk") ||
           ga_fail(error, "--walk: walks are numbered from 1");
}

/* "a.nettrace.gz" gives "a.db", and "a.nettrace@2" gives "a@2.db". The pid of "core.42" stays. */
static void name_dump(const char *input, struct ga_text *dump) {
    size_t length = ga_input_path_length(input);
    ga_text_add_bytes(dump, input, length);
    if (ga_ends_with(ga_text_string(dump), ".gz"))
        ga_text_truncate(dump, length - strlen(".gz"));
    const char *ending = strrchr(ga_text_string(dump), '.');
    if (ending != NULL && strchr(ending, '/') == NULL &&
        ending[1 + strspn(ending + 1, "0123456789")] != '\0')
        ga_text_truncate(dump, (size_t)(ending - ga_text_string(dump)));
    ga_text_format(dump, "%s.db", input + length);
}

static int add_census(const struct ga_arguments *arguments) {
    struct ga_census_outcome outcome;
    struct ga_error error;
    const char *symbols = ga_arguments_value(arguments, "symbols");
    if (arguments->flags.count > 1U + (symbols != NULL))
        return ga_output_usage(arguments->command,
                               "--census goes with no other flag but --symbols");
    signal(SIGXFSZ, SIG_IGN);
    if (!ga_census_import(arguments->operands.items[0], ga_arguments_value(arguments, "census"),
                          symbols, false, &outcome, &error)) {
        ga_text_free(&outcome.alarm);
        return ga_output_failure(&error);
    }
    return ga_output_write(stdout, &outcome.alarm);
}

static int run_import(const struct ga_arguments *arguments) {
    const char *input = arguments->operands.items[0];
    const char *chosen = ga_arguments_value(arguments, "output");
    struct ga_input_choice choice;
    struct ga_error error;
    const char *job = getenv(GA_JOB_VARIABLE);
    if (job != NULL)
        return ga_converter_run(job, input);
    const char *symbols = ga_arguments_value(arguments, "symbols");
    if (symbols != NULL && !ga_folder_exists(symbols))
        return ga_output_usage(arguments->command, "--symbols: %s is not a folder", symbols);
    if (ga_arguments_has(arguments, "census"))
        return add_census(arguments);
    struct ga_conversion conversion = {.summary = ga_arguments_has(arguments, "summary")};
    if (!read_choice(arguments, &choice, &error) ||
        !ga_arguments_number(arguments, "jobs", ga_units_parse_count, &conversion.jobs, &error))
        return ga_output_usage(arguments->command, "%s", error.text);
    if (chosen == NULL && strcmp(input, "-") == 0)
        return ga_output_usage(arguments->command, "name the dump with -o DUMP");
    struct ga_text dump = {0};
    if (chosen != NULL)
        ga_text_add(&dump, chosen);
    else
        name_dump(input, &dump);

    bool ok = (!dump.failed || ga_fail_memory(&error)) &&
              import(input, choice, ga_text_string(&dump), conversion, &error);
    if (ok) {
        ga_output_message("wrote %s", ga_text_string(&dump));
        ga_operand_tell_of_values(ga_text_string(&dump));
    }
    ga_text_free(&dump);
    return ok ? GA_EXIT_DONE : ga_output_failure(&error);
}

const struct ga_command ga_command_import = {
    .name = "import",
    .operands = "FILE",
    .summary = "make a dump from a core dump, a .nettrace, a .gcdump or a spool",
    .description =
        "Tells the kind of file by its content. It may be gzipped, and - is the standard input. "
        "The commands that read a dump take all but a spool directly, but convert it each time. "
        "Without "
        "--values, a dump has none of the values that are in a core dump. A spool is a capture "
        "that the hook "
        "had no memory or disk to convert.",
    .example = "import gcgenaware.4242.nettrace -o leak.db",
    .options =
        (const struct ga_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "DUMP",
             .help = "the dump to create (default: FILE, ending in .db)"},
            {.name = "census",
             .value = "FILE",
             .help = "add a spool's census to this file, in place of making a dump"},
            {.name = "summary", .help = "leave out the objects, for a dump of under 5 MB"},
            {.name = "jobs",
             .value = "N",
             .help = "the most threads to use (default: one for each core)"},
            {.name = "pid", .value = "N", .help = "which process, in a trace of several"},
            {.name = "walk",
             .value = "N",
             .help = "which of a trace's heap walks (default: the last whole one)"},
            {.name = "gen",
             .value = "N",
             .help = "the generation that the built-in analysis was set to (default: 1)"},
            {.name = "mine",
             .value = "PATTERN",
             .help = "which assemblies or types are your code, as in 'Shop,Acme.*'"},
            {.name = "symbols",
             .value = "FOLDER",
             .help = "where your assemblies and their PDBs are, for source lines"},
            {.name = "values", .help = "also store the strings and numbers of a core dump"},
            GA_OPTION_RUNTIME,
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run_import,
};
