#include "cli/capturing/census.h"

#include "cli/lines.h"
#include "input/input.h"
#include "query/series/census_file.h"
#include "render/text/verdict.h"
#include "store/census_file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#define MOST_LEAK_DUMPS 3
#define QUIET_US 60000000
#define URGENT_QUIET_US 15000000
#define URGENT_SECONDS 900

static bool add_census(const char *spool_path, const char *symbols, struct ga_census_list *list,
                       struct ga_census_outcome *outcome, struct ga_error *error) {
    struct ga_input_file file = {0};
    struct ga_heap heap = {0};

    bool ok =
        ga_input_file_open(spool_path, &file, error) &&
        ga_input_parse_for_census(&file, &heap, error) &&
        (list->censuses.count == 0 || list->pid == heap.capture.pid ||
         ga_fail(error, "%s has the censuses of process %" PRIu64 ", and the spool is of %" PRIu64,
                 list->path, list->pid, heap.capture.pid)) &&
        (ga_census_take(&heap, list) || ga_fail_memory(error)) &&
        ga_lines_for_censuses(&heap, list, symbols, error);
    outcome->is_only_census = heap.capture.trigger == GA_TRIGGER_LEAK;
    outcome->collection = heap.capture.collection;
    ga_heap_free(&heap);
    ga_input_file_close(&file);
    return ok;
}

static const struct ga_judged_holder *first_confirmed(const struct ga_leaks *leaks) {
    for (size_t i = 0; i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->verdict == GA_HOLDER_LEAK && holder->is_confirmed)
            return holder;
    }
    return NULL;
}

static bool still_grows(const struct ga_leaks *leaks, const char *fingerprint) {
    for (size_t i = 0; i < leaks->holders.count; i++) {
        const struct ga_judged_holder *holder = &leaks->holders.items[i];
        if (holder->verdict <= GA_HOLDER_UNDECIDED && strcmp(holder->fingerprint, fingerprint) == 0)
            return true;
    }
    return false;
}

/* What grew at first may have been a cache that filled, so once that has stopped, the next leak has
 * a dump of its own. Censuses may be added out of order, and only the latest is sure to show it. */
static void conclude(const struct ga_leaks *leaks, const char *path, bool is_unasked,
                     struct ga_census_list *list, struct ga_census_outcome *outcome) {
    if (list->dumped_leak != NULL && !still_grows(leaks, list->dumped_leak))
        list->dumped_leak = NULL;
    const struct ga_judged_holder *leak = first_confirmed(leaks);
    size_t last = list->censuses.count - 1;
    if (leak == NULL || list->censuses.items[last].figures.collection != outcome->collection)
        return;
    outcome->wants_dump = list->dumped_leak == NULL && list->leak_dumps < MOST_LEAK_DUMPS;
    if (outcome->wants_dump) {
        list->dumped_leak = leak->fingerprint;
        list->leak_dumps++;
        list->leak_collection = outcome->collection;
        list->has_told_of_leak = false;
    }
    uint64_t quiet_us =
        leaks->worst->limit.reached_in_s < URGENT_SECONDS ? URGENT_QUIET_US : QUIET_US;
    if (list->has_told_of_leak || (is_unasked && ga_census_time(list, last) < quiet_us))
        return;
    list->has_told_of_leak = true;
    struct ga_page line = {0};
    ga_render_verdict(&line, leaks);
    ga_page_add(&line, " A cache that is still filling looks the same. See: ");
    ga_page_command(&line, "leaks", path, NULL);
    outcome->alarm = line.text;
}

bool ga_census_import(const char *spool_path, const char *census_path, const char *symbols_or_null,
                      bool is_unasked, struct ga_census_outcome *outcome, struct ga_error *error) {
    struct ga_leaks leaks = {0};
    *outcome = (struct ga_census_outcome){0};
    if (!ga_array_push(&leaks.processes.all, (struct ga_process){.collections = GA_UNKNOWN}))
        return ga_fail_memory(error);
    struct ga_census_list *list = &leaks.processes.all.items[0].list;
    bool is_new = access(census_path, F_OK) != 0 && errno == ENOENT;
    bool ok = (is_new || ga_census_file_read(census_path, list, error)) &&
              add_census(spool_path, symbols_or_null, list, outcome, error);
    if (ok)
        ga_census_thin(list, GA_CENSUS_MOST_KEPT);
    ok = ok && (ga_leaks_judge(&leaks, NULL) || ga_fail_memory(error));
    if (ok)
        conclude(&leaks, census_path, is_unasked, list, outcome);
    ok = ok && ga_census_file_write(census_path, list, error);
    ga_leaks_free(&leaks);
    return ok;
}
