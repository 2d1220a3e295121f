/* An assembly's file (ECMA-335 II.25), plain or compiled ahead of time as ReadyToRun. */
#ifndef GA_INPUT_ASSEMBLY_IMAGE_H
#define GA_INPUT_ASSEMBLY_IMAGE_H

#include "input/assembly/metadata.h"

/* It points into the bytes that it was parsed from. */
struct ga_image {
    struct ga_reader file;
    struct ga_reader sections;
    struct ga_metadata metadata;
    const uint8_t *build;          /* its MVID, which each compilation makes anew */
    const uint8_t *pdb_guid;       /* of its portable PDB, or NULL */
    struct ga_reader embedded_pdb; /* deflated; empty if there is none */
    uint64_t embedded_pdb_size;
};

/* False for a damaged file, or one of another format. */
bool ga_image_parse(struct ga_reader file, struct ga_image *image);

/* Empty for a method that has none. */
struct ga_reader ga_image_il(const struct ga_image *image, ga_token method);

#endif
