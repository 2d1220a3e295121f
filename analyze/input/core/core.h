/* Reads an ELF core dump of a .NET process, or refuses it: it never gives part of a heap. */
#ifndef GA_INPUT_CORE_CORE_H
#define GA_INPUT_CORE_CORE_H

#include "input/input.h"

bool ga_core_read(const struct ga_input_file *file, struct ga_input_choice choice,
                  struct ga_heap *heap, struct ga_error *error);

#endif
