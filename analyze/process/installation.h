/* Puts genaware where a service can use it, whoever its user is and whatever becomes of the
 * original. */
#ifndef GA_PROCESS_INSTALLATION_H
#define GA_PROCESS_INSTALLATION_H

#include "base/error.h"

/* Copies the hook and the program to a folder, for every user to read and run; of a portable
 * installation, all of them. Each file is replaced whole, so a process keeps the one that it has.
 */
bool ga_installation_copy(const char *folder, struct ga_error *error);

/* Whether a path is in the folder of one version of a .NET tool. */
bool ga_installation_is_tool(const char *path);

#endif
