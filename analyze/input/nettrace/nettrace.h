/* Reads a .nettrace: one of its heap walks, and its collections. What is lost or damaged becomes a
 * warning, as long as there is anything left to read. */
#ifndef GA_INPUT_NETTRACE_NETTRACE_H
#define GA_INPUT_NETTRACE_NETTRACE_H

#include "input/input.h"

#define GA_NETTRACE_RECORD_COLLECTIONS "dotnet-trace collect -p PID --profile gc-collect"

bool ga_nettrace_read(const struct ga_input_file *file, struct ga_input_choice choice,
                      struct ga_heap *heap, struct ga_error *error);

#endif
