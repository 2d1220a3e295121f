/* Names the variables and functions that a spool knows by their addresses. */
#ifndef GA_INPUT_DWARF_LABELS_H
#define GA_INPUT_DWARF_LABELS_H

#include "input/dwarf/modules.h"

/* Gives each such label a name: "sessions", "timers[].context", "load::cache" for a function's
 * static, "cache (a.c)" where two files have one name, and else "host+0x4010". One that is in no
 * module stays unnamed. It also adds the variables' declarations to the heap. */
void ga_dwarf_labels_name(struct ga_dwarf_modules *modules, struct ga_spool_records *records);

#endif
