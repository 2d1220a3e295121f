/* Finds the file of an assembly that ran, and the PDB that was made with it.
 *
 * An assembly is looked for in the folder of --symbols, the one that it was loaded from, that of
 * the executable, and inside a single-file executable. It counts only with the MVID of the one that
 * ran. Its PDB is embedded or in those folders, and counts only with the id that it names. */
#ifndef GA_INPUT_ASSEMBLY_ASSEMBLY_FILE_H
#define GA_INPUT_ASSEMBLY_ASSEMBLY_FILE_H

#include "input/assembly/image.h"
#include "input/common/file.h"

/* Where to look. All but the path may be NULL. */
struct ga_assembly_search {
    const char *path;       /* as the process knew it; only a name if it had no file of its own */
    const uint8_t *build;   /* the MVID that it must have */
    const char *executable; /* of the process, which may have the assembly inside it */
    const char *symbols;    /* a folder with copies of any of these, which is tried first */
};

/* In rising order of what they tell. */
enum ga_file_match {
    GA_FILE_MISSING,
    GA_FILE_DAMAGED,
    GA_FILE_OF_OTHER_BUILD,
    GA_FILE_FOUND
};

struct ga_assembly_file {
    enum ga_file_match match; /* nothing else is valid unless it is found */
    struct ga_image image;
    enum ga_file_match pdb_match;
    struct ga_metadata pdb;

    struct ga_file_contents {
        struct ga_input_file mapped;
        uint8_t *inflated;
    } image_contents, pdb_contents;
};

/* Lack of memory counts as damage. */
void ga_assembly_file_open(const struct ga_assembly_search *search, struct ga_assembly_file *file);

/* The same for bytes at hand, which must outlive the result: an assembly, or a single-file program
 * that has one of this name. Only an embedded PDB is found. */
void ga_assembly_file_parse(struct ga_reader bytes, const char *name,
                            struct ga_assembly_file *file);

void ga_assembly_file_close(struct ga_assembly_file *file);

#endif
