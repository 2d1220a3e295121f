#include "analysis/patterns/native.h"

#include <string.h>

/* The patterns that a heap without .NET's types can show. NULL keeps the advice. */
static const struct {
    const char *pattern;
    const char *advice;
} general[] = {
    {"dead-holder", NULL},
    {"growing-collection", NULL},
    {"old-to-young-field", "Set it to NULL when the work is done, or keep the data somewhere "
                           "shorter-lived."},
    {"finalizer-backlog", "These objects are waiting for their finalizers. Make sure that "
                          "finalizers are run, and that none is slow or blocks."},
    {"unfreed-handle", "A handle keeps its target alive until it is released. Release each one "
                       "when its object is done with."},
};

/* Several slots of an array that is a member or a variable point at young objects. */
static bool fills_array(const struct ga_finding *finding) {
    return finding->pattern != NULL && strcmp(finding->pattern, "old-to-young-field") == 0 &&
           finding->edges > 1 && finding->holders.count == 1 &&
           strstr(finding->holders.items[0], "[]") != NULL;
}

void ga_native_advise(struct ga_finding *finding) {
    if (finding->kind == GA_FINDING_HELD && ga_finding_callback(finding) != NULL) {
        finding->pattern = "callback-context";
        finding->advice = "A callback that is still registered keeps its context alive. Unregister "
                          "it when the work is done, or keep less in the context.";
        return;
    }
    if (fills_array(finding)) {
        finding->pattern = "growing-collection";
        finding->advice = "This array is taking in new objects. Clear each slot when its object is "
                          "done with.";
        return;
    }
    for (size_t i = 0; finding->pattern != NULL && i < GA_COUNT_OF(general); i++) {
        if (strcmp(finding->pattern, general[i].pattern) == 0) {
            finding->advice = general[i].advice ? general[i].advice : finding->advice;
            return;
        }
    }
    finding->pattern = NULL;
    finding->advice = NULL;
}
