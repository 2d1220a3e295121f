/* For GENAWARE_VALUES: where an object has numbers and characters, and of what kind. */
#ifndef GA_DOTNET_NAMES_PRIMITIVES_H
#define GA_DOTNET_NAMES_PRIMITIVES_H

#include "dotnet/names/fields.h"
#include "spool/writer.h"

/* Writes those that the class has, through its bases and nested structs, as the type's. For an
 * array type, the class is that of its elements. The fields must know GA_CLR_ALL_STRUCTS. */
void ga_clr_primitives_write(struct ga_clr_fields *fields, struct ga_spool_writer *out,
                             uint32_t type, ga_clr_class class, bool is_element);

#endif
