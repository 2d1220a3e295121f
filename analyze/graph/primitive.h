/* Reads one value from the bytes of an object. */
#ifndef GA_GRAPH_PRIMITIVE_H
#define GA_GRAPH_PRIMITIVE_H

#include "base/reader.h"
#include "graph/values.h"

#define GA_PRIMITIVE_TEXT_SIZE (3 * GA_SPOOL_CHARACTERS_MAX + 1)

/* Sets the value's form and its content, which may be in `text`. A reader that is too short fails.
 */
void ga_primitive_read(struct ga_reader *reader, enum ga_primitive kind, struct ga_value *value,
                       char text[GA_PRIMITIVE_TEXT_SIZE]);

#endif
