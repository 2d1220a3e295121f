#include "cli/command.h"

#include "base/spelling.h"
#include "capture/settings.h"

#include <string.h>

extern const struct ga_command ga_command_run;
extern const struct ga_command ga_command_env;
extern const struct ga_command ga_command_ps;
extern const struct ga_command ga_command_attach;
extern const struct ga_command ga_command_snapshot;
extern const struct ga_command ga_command_leaks;
extern const struct ga_command ga_command_report;
extern const struct ga_command ga_command_memory;
extern const struct ga_command ga_command_edges;
extern const struct ga_command ga_command_types;
extern const struct ga_command ga_command_why;
extern const struct ga_command ga_command_inspect;
extern const struct ga_command ga_command_redact;
extern const struct ga_command ga_command_diff;
extern const struct ga_command ga_command_timeline;
extern const struct ga_command ga_command_profile;
extern const struct ga_command ga_command_sql;
extern const struct ga_command ga_command_check;
extern const struct ga_command ga_command_metrics;
extern const struct ga_command ga_command_import;
extern const struct ga_command ga_command_help;

const struct ga_command *const ga_commands[] = {
    &ga_command_run,      &ga_command_env,
    &ga_command_ps,       &ga_command_attach,
    &ga_command_snapshot, &ga_command_leaks,
    &ga_command_report,   &ga_command_memory,
    &ga_command_edges,    &ga_command_types,
    &ga_command_why,      &ga_command_inspect,
    &ga_command_diff,     &ga_command_timeline,
    &ga_command_profile,  &ga_command_sql,
    &ga_command_check,    &ga_command_metrics,
    &ga_command_import,   &ga_command_redact,
    &ga_command_help,     NULL,
};

const struct ga_command *ga_command_find(const char *name, struct ga_error *error) {
    struct ga_spelling spelling = {.typed = name};
    for (const struct ga_command *const *command = ga_commands; *command != NULL; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        ga_spelling_offer(&spelling, (*command)->name);
    }
    if (spelling.best != NULL)
        ga_error_set(error, "unknown command '%s'; did you mean '%s'?", name, spelling.best);
    else
        ga_error_set(error, "unknown command '%s'", name);
    return NULL;
}

bool ga_command_option(const struct ga_command *command, size_t index, struct ga_option *option) {
    for (const struct ga_option *own = command->options; own != NULL && own->name != NULL; own++) {
        if (index-- == 0) {
            *option = *own;
            return true;
        }
    }
    for (size_t i = 0; command->takes_settings && i < ga_setting_count; i++) {
        const struct ga_setting *setting = &ga_setting_table[i];
        if (setting->flag != NULL && index-- == 0) {
            *option = (struct ga_option){
                .name = setting->flag, .value = setting->value_name, .help = setting->help};
            return true;
        }
    }
    *option = (struct ga_option){.name = "help", .letter = 'h', .help = "show this help"};
    return index == 0;
}
