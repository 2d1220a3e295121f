/* The files inside a program that was published as a single file. */
#ifndef GA_INPUT_ASSEMBLY_BUNDLE_H
#define GA_INPUT_ASSEMBLY_BUNDLE_H

#include "base/reader.h"

struct ga_bundled_file {
    struct ga_reader bytes; /* empty if there is no such file */
    uint64_t inflated_size; /* 0 unless they are deflated */
};

/* `name` is relative to the application's folder: "Shop.dll". */
struct ga_bundled_file ga_bundle_find(struct ga_reader program, const char *name);

#endif
