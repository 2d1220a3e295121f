/* Reads a profile (spool/profile.h), on its own or from within a spool. */
#ifndef GA_INPUT_SPOOL_PROFILE_H
#define GA_INPUT_SPOOL_PROFILE_H

#include "graph/profile.h"
#include "input/common/file.h"

/* Adds the file to what `profile` holds. After a failure, the profile may only be freed. Memory
 * is in proportion to the file's size. */
bool ga_profile_read(const struct ga_input_file *file, struct ga_profile *profile,
                     struct ga_error *error);

#endif
