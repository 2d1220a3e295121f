/* Finds the debug information of a module that was loaded in a captured process, in its own file or
 * in a separate one, and only if it belongs to that very build. It looks on this machine only:
 * libdwfl, which may ask a debuginfod server, is not used. */
#ifndef GA_INPUT_DWARF_FILE_H
#define GA_INPUT_DWARF_FILE_H

#include "spool/writer.h"

#include <elfutils/libdw.h>

struct ga_elf_file {
    Elf *elf; /* NULL when it is not open */
    int fd;
};

struct ga_dwarf_file {
    struct ga_elf_file own;
    struct ga_elf_file separate;
    Dwarf *dwarf; /* NULL if there is none... */
    /* ...for this reason, which follows the module's path: "has no debug information". */
    const char *problem;
    const char *remedy;
};

/* `folders` ends with NULL, and is searched before /usr/lib/debug. */
void ga_dwarf_file_open(struct ga_dwarf_file *file, const struct ga_spool_module *module,
                        const char *const *folders);

void ga_dwarf_file_close(struct ga_dwarf_file *file);

#endif
