/* Names the locals of methods compiled for runtime async. The hook knows only their slots: the
 * names are in the assembly's PDB, beside it or embedded in it. */
#ifndef GA_INPUT_ASSEMBLY_LOCAL_NAMES_H
#define GA_INPUT_ASSEMBLY_LOCAL_NAMES_H

#include "base/text.h"
#include "input/assembly/assembly_file.h"

/* Keeps the PDB of the latest assembly. Zero it to start. */
struct ga_local_names {
    const char *assembly;
    struct ga_assembly_file file;
};

/* Appends the source name, or "(local 2)" where there is no PDB of that very build. False if `name`
 * is no GA_SPOOL_LOCAL. The assembly's path must outlive `locals`. */
bool ga_local_names_add(struct ga_local_names *locals, const char *assembly, const char *name,
                        struct ga_text *text);

void ga_local_names_free(struct ga_local_names *locals);

#endif
