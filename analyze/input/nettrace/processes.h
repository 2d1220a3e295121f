/* From version 6, a .nettrace may have the events of several processes. */
#ifndef GA_INPUT_NETTRACE_PROCESSES_H
#define GA_INPUT_NETTRACE_PROCESSES_H

#include "input/input.h"
#include "input/nettrace/events.h"

/* Leaves the events of one process in the trace: the one that is chosen, or else the only one that
 * has what is wanted. Where there is no such one, the error lists them. */
bool ga_trace_keep_one_process(struct ga_trace *trace, struct ga_input_choice choice,
                               struct ga_error *error);

#endif
