#include "cli/import.h"

#include "base/units.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "dump/write.h"
#include "input/input.h"

#include <signal.h>
#include <sys/stat.h>

bool ga_import_file(const char *input_path, const char *dump_path, struct ga_error *error) {
    /* The writer refuses too, but only after the long part of the work. */
    struct stat status;
    if (lstat(dump_path, &status) == 0)
        return ga_fail(error, "%s exists already, and is never overwritten", dump_path);
    signal(SIGXFSZ, SIG_IGN);
    struct ga_heap heap = {0};
    struct ga_analysis analysis = {0};
    struct ga_progress progress;
    ga_progress_begin(&progress);
    ga_progress_say(&progress, "step 1 of 3: reading the heap");
    bool ok = ga_input_read(input_path, &heap, error);
    if (ok) {
        ga_progress_say(&progress, "step 2 of 3: analysing %s objects",
                        ga_units_count(heap.object_count).text);
        ok = ga_analysis_run(&heap, &analysis, error);
    }
    if (ok) {
        ga_progress_say(&progress, "step 3 of 3: writing %s objects",
                        ga_units_count(heap.object_count).text);
        ok = ga_dump_write(dump_path, &heap, &analysis, error);
    }
    ga_progress_end(&progress);
    ga_analysis_free(&analysis);
    ga_heap_free(&heap);
    return ok;
}

static int run_import(const struct ga_arguments *arguments) {
    const char *input = arguments->operands.items[0];
    const char *chosen = ga_arguments_value(arguments, "output");
    const char *ending = strrchr(input, '.');
    int stem = (int)(ending && !strchr(ending, '/') ? (size_t)(ending - input) : strlen(input));
    struct ga_text dump = {0};
    if (chosen != NULL)
        ga_text_add(&dump, chosen);
    else
        ga_text_format(&dump, "%.*s.db", stem, input);

    struct ga_error error;
    bool ok = (!dump.failed || ga_fail_memory(&error)) &&
              ga_import_file(input, ga_text_string(&dump), &error);
    if (ok)
        ga_output_message("wrote %s", ga_text_string(&dump));
    ga_text_free(&dump);
    return ok ? GA_EXIT_DONE : ga_output_failure(&error);
}

const struct ga_command ga_command_import = {
    .name = "import",
    .operands = "FILE",
    .summary = "make a dump from a spool",
    .description =
        "The hook keeps a capture as a spool where there is no memory or disk to convert it. "
        "A spool needs nothing else, so this can run on another machine.",
    .example = "import genaware.4242.66.spool -o leak.db",
    .options =
        (const struct ga_option[]){
            {.name = "output",
             .letter = 'o',
             .value = "DUMP",
             .help = "the dump to create (default: FILE, ending in .db)"},
            {0},
        },
    .least_operands = 1,
    .most_operands = 1,
    .run = run_import,
};
