/* Lists the files of a folder. */
#ifndef GA_QUERY_FOLDER_H
#define GA_QUERY_FOLDER_H

#include "base/names.h"

struct ga_folder {
    GA_ARRAY(const char *) paths; /* sorted by name, with numbers in their order */
    struct ga_names names;
};

/* The entries whose names match a pattern of fnmatch. */
bool ga_folder_list(const char *path, const char *pattern, struct ga_folder *folder,
                    struct ga_error *error);
void ga_folder_free(struct ga_folder *folder);

bool ga_folder_exists(const char *path);

#endif
