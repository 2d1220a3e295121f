/* Lists the program and the shared libraries of this process, without the dynamic linker, whose
 * lock a clone cannot take. No malloc. */
#ifndef GA_EMBED_MODULES_H
#define GA_EMBED_MODULES_H

#include "spool/writer.h"

/* Writes a record for each, or a warning if they cannot be listed. */
void ga_modules_write(struct ga_spool_writer *spool);

#endif
