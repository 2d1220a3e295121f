/* The hook and the program find each other by relative paths: side by side, as in the build tree,
 * or as `make install` lays them out, wherever that tree has been moved. */
#ifndef GA_CAPTURE_LOCATE_H
#define GA_CAPTURE_LOCATE_H

#include "base/error.h"

#include <limits.h>
#include <stdint.h>

#define GA_HOOK_FILE "libgenaware-clr.so"
#define GA_HOOK_CLSID "{6B1E5A0C-7D43-4F29-9C8E-3A52D0F7B914}"

/* To attach, the first part of the class id is one of these: for the main profiler's slot, or for a
 * notification slot beside it. */
#define GA_HOOK_ATTACH_MAIN 0x6B1E5A0D
#define GA_HOOK_ATTACH_BESIDE 0x6B1E5A0E

/* The status that unloads a profiler without an error in the runtime's log. */
#define GA_HOOK_CANCELLED ((int32_t)0x80131375)

/* For the program: the absolute path of libgenaware-clr.so. */
bool ga_locate_hook(char path[PATH_MAX], struct ga_error *error);

/* For a library: the absolute path of the genaware program. */
bool ga_locate_program(char path[PATH_MAX], struct ga_error *error);

#endif
