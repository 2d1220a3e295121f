/* The one command of .NET's diagnostics protocol that genaware needs: load a profiler. */
#ifndef GA_PROCESS_DIAGNOSTICS_H
#define GA_PROCESS_DIAGNOSTICS_H

#include "base/text.h"
#include "process/target.h"

/* The main profiler's slot is taken. */
#define GA_DIAGNOSTICS_SLOT_TAKEN ((int32_t)0x8013136A)

/* `class_id` is the first part of the hook's, and `path` is as the process sees it. True if the
 * runtime answered, and then *status is its HRESULT. One interrupt (interrupts.h) ends the wait. */
bool ga_diagnostics_attach(const struct ga_target *target, uint32_t class_id, const char *path,
                           const struct ga_text *request, int32_t *status, struct ga_error *error);

#endif
