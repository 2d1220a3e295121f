/* The settings of .NET's built-in analysis (DOTNET_GCGenAnalysis*), in genaware's terms. */
#ifndef GA_CLI_CAPTURING_BUILTIN_H
#define GA_CLI_CAPTURING_BUILTIN_H

#include "base/names.h"

/* The built-in analysis runs only in processes whose command line starts with this variable's
 * value. That turns it off with an assignment, which every format of `env` can express. */
#define GA_BUILTIN_OFF_VARIABLE "DOTNET_GCGenAnalysisCmd"
#define GA_BUILTIN_OFF_VALUE "taken-over-by-genaware"

struct ga_builtin {
    bool configured;
    size_t count;
    struct {
        const char *flag;
        const char *value; /* in the pool, or the environment */
    } settings[6];
};

/* Reads the environment. Fails on a number that is not 32-bit hexadecimal. */
bool ga_builtin_read(struct ga_builtin *builtin, struct ga_names *names, struct ga_error *error);

/* A runtime setting, by the DOTNET_ prefix or else COMPlus_. NULL if it is unset or empty. */
const char *ga_builtin_getenv(const char *suffix, char name[64]);

#endif
