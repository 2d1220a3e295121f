/* Names and lines of an assembly's code, made fit to store. */
#ifndef GA_INPUT_ASSEMBLY_SOURCE_TEXT_H
#define GA_INPUT_ASSEMBLY_SOURCE_TEXT_H

#include "graph/lines.h"
#include "input/assembly/assembly_file.h"
#include "input/assembly/members.h"

/* The method, and with a PDB the file and the line, of an offset in a method's IL. `members` are
 * the file's. The texts are valid UTF-8 from the pool; the method is NULL when memory runs out. */
struct ga_source_line ga_source_text_locate(const struct ga_assembly_file *file,
                                            struct ga_members *members, ga_token method,
                                            uint32_t offset, struct ga_names *names);

/* Appends "Shop.Cache._rows" for "Shop.Cache<Shop.Row>._rows as System.Collections.Queue". */
void ga_source_text_add_stem(struct ga_text *text, const char *name);

#endif
