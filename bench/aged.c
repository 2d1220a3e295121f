/* usage: aged CENSUSES FOLDER
 *
 * Writes the files of a process that has run for a week, as genaware.1.*: as many censuses as a
 * file keeps, by repeating those that it is given, and a history whose ring is full. */
#include "base/files.h"
#include "query/series/census_file.h"
#include "spool/history.h"
#include "store/census_file.h"

#include <stdio.h>
#include <unistd.h>

#define AGE_US 604800e6
#define COLLECTIONS 20000

/* The sizes are those of the nearest real census. */
static bool write_censuses(const struct ga_census_list *real, struct ga_error *error) {
    struct ga_census all[GA_CENSUS_MOST_KEPT];
    for (size_t i = 0; i < GA_CENSUS_MOST_KEPT; i++) {
        size_t last = real->censuses.count - 1;
        double us = (double)ga_census_time(real, last) * (double)(i + 1) / GA_CENSUS_MOST_KEPT;
        size_t nearest = 0;
        while (nearest < last && (double)ga_census_time(real, nearest) < us)
            nearest++;
        all[i] = real->censuses.items[nearest];
        all[i].figures.time_us = (uint64_t)(AGE_US * (double)(i + 1) / GA_CENSUS_MOST_KEPT);
        all[i].figures.usage.allocated_bytes = all[i].figures.time_us;
    }
    struct ga_census_list aged = *real;
    aged.censuses.items = all;
    aged.censuses.count = GA_CENSUS_MOST_KEPT;
    return ga_census_file_write("genaware.1.census", &aged, error);
}

static bool write_history(struct ga_error *error) {
    int fd = ga_files_create("genaware.1.history");
    bool ok = fd >= 0 && ga_history_write_summary(
                             fd, &(struct ga_summary){.pid = 1, .collections = COLLECTIONS});
    for (uint64_t i = 0; ok && i < COLLECTIONS; i++) {
        struct ga_collection row = {.number = i + 1,
                                    .time_us = (uint64_t)(AGE_US * (double)i / COLLECTIONS)};
        ok = ga_history_write_collections(fd, i, &row, 1);
    }
    ga_files_close(&fd);
    return ok || ga_fail_errno(error, "cannot write genaware.1.history");
}

int main(int argc, char **argv) {
    struct ga_census_list real = {0};
    struct ga_error error;
    bool ok = (argc == 3 || ga_fail(&error, "usage: aged CENSUSES FOLDER")) &&
              ga_census_file_read(argv[1], &real, &error) &&
              (real.censuses.count > 0 || ga_fail(&error, "%s has no census", argv[1])) &&
              (chdir(argv[2]) == 0 || ga_fail_errno(&error, "cannot enter %s", argv[2])) &&
              write_censuses(&real, &error) && write_history(&error);
    if (!ok)
        fprintf(stderr, "aged: %s\n", error.text);
    ga_census_list_free(&real);
    return !ok;
}
