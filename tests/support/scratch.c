#include "support/scratch.h"

#include "support/test.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct ga_scratch ga_scratch_create(void) {
    struct ga_scratch scratch;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch.folder, sizeof scratch.folder, "%s/genaware-test.XXXXXX",
             parent ? parent : "/tmp");
    require(mkdtemp(scratch.folder) != NULL);
    snprintf(scratch.path, sizeof scratch.path, "%s/dump.db", scratch.folder);
    return scratch;
}

size_t ga_scratch_count(const struct ga_scratch *scratch) {
    DIR *folder = opendir(scratch->folder);
    require(folder != NULL);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    closedir(folder);
    return count;
}

void ga_scratch_remove(const struct ga_scratch *scratch) {
    unlink(scratch->path);
    require(rmdir(scratch->folder) == 0);
}
