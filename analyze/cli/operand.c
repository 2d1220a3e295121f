#include "cli/operand.h"

#include "cli/conversion.h"
#include "cli/output.h"
#include "input/input.h"
#include "query/folder.h"
#include "query/reports/report.h"

static bool convert(struct ga_operand *operand, struct ga_input_choice choice,
                    struct ga_error *error) {
    struct ga_heap heap = {0};
    bool ok =
        ga_input_read(operand->source.path, choice, &heap, error) &&
        (operand->converted.fd = ga_input_temporary_file(error)) >= 0 &&
        ga_conversion_run((struct ga_conversion){0}, &heap, &operand->converted,
                          &(struct ga_progress){0}, error) &&
        (ga_atomic_file_vfs_register(&operand->vfs, &operand->converted) || ga_fail_memory(error));
    ga_heap_free(&heap);
    return ok;
}

static bool has_values(const char *path) {
    struct ga_dump dump = {0};
    struct ga_value_summary values;
    struct ga_error error;
    bool has = ga_dump_is_dump(path) && ga_dump_open(GA_SOURCE_AT(path), &dump, &error) &&
               ga_values_read_summary(&dump, &values, &error) && values.has_values;
    ga_dump_close(&dump);
    return has;
}

void ga_operand_tell_of_values(const char *path) {
    struct ga_folder files = {0};
    struct ga_error error;
    const char *found = has_values(path) ? path : NULL;
    if (ga_folder_exists(path) && ga_folder_list(path, "*.db", &files, &error)) {
        for (size_t i = 0; found == NULL && i < files.paths.count; i++)
            found = has_values(files.paths.items[i]) ? files.paths.items[i] : NULL;
    }
    if (found != NULL)
        ga_output_message(
            "%s holds values, which may be secrets; `genaware redact` copies a dump without them",
            found);
    ga_folder_free(&files);
}

void ga_operand_convert(struct ga_operand *operand, const struct ga_arguments *arguments,
                        size_t index, bool only_collections) {
    const char *path = arguments->operands.items[index];
    struct ga_input_choice choice = {.only_collections = only_collections,
                                     .runtime = ga_arguments_value(arguments, "runtime"),
                                     .values = ga_arguments_has(arguments, "values")};
    *operand = (struct ga_operand){.source.path = path,
                                   .converted = {.path = "a temporary dump in TMPDIR", .fd = -1}};
    ga_operand_tell_of_values(path);
    if (!ga_dump_needs_converting(path))
        return;
    if (convert(operand, choice, &operand->problem))
        operand->source.vfs = operand->vfs.name;
    else
        operand->source.problem = operand->problem.text;
}

bool ga_operand_tell_losses(struct ga_operand *operand, struct ga_error *error) {
    if (!ga_dump_open(operand->source, &operand->dump, error))
        return false;
    struct ga_names names = {0};
    ga_warning_list warnings = {0};
    bool ok = ga_report_read_warnings(&operand->dump, &names, &warnings, error);
    ga_output_losses(&warnings);
    ga_array_free(&warnings);
    ga_names_free(&names);
    return ok;
}

bool ga_operand_open(struct ga_operand *operand, const struct ga_arguments *arguments, size_t index,
                     struct ga_error *error) {
    ga_operand_convert(operand, arguments, index, false);
    return ga_operand_tell_losses(operand, error);
}

void ga_operand_close(struct ga_operand *operand) {
    ga_dump_close(&operand->dump);
    if (operand->source.vfs != NULL)
        ga_atomic_file_vfs_unregister(&operand->vfs);
    ga_atomic_file_close(&operand->converted);
}
