#include "cli/conversion.h"

#include "base/numbers.h"
#include "base/units.h"
#include "capture/clone/headroom.h"
#include "cli/lines.h"
#include "cli/output.h"
#include "input/common/file.h"
#include "render/text/report.h"
#include "store/summary.h"
#include "store/write.h"
#include "verdict/ranking.h"

/* The analysis, the tables that need none, and the writing of their pages. */
#define MOST_JOBS 3

static unsigned count_jobs(struct ga_conversion conversion) {
    uint64_t jobs = conversion.jobs;
    if (jobs == 0 || jobs == GA_UNKNOWN)
        jobs = ga_headroom_cores("") / (conversion.beside_application ? 2 : 1);
    return jobs > 1 ? (unsigned)ga_least(jobs, MOST_JOBS) : 1;
}

/* From a summary that has no name. If that fails, the dump still has the report. */
static void show_report(const char *path, const struct ga_heap *heap,
                        const struct ga_analysis *analysis) {
    struct ga_error error;
    struct ga_atomic_file file = {.path = path, .fd = ga_input_temporary_file(&error)};
    struct ga_atomic_file_vfs vfs = {0};
    struct ga_report_set set = {0};
    bool ok = file.fd >= 0 && ga_dump_fill_summary(&file, heap, analysis, &error) &&
              ((ga_atomic_file_vfs_register(&vfs, &file) &&
                ga_report_set_add_dump(&set, (struct ga_source){.path = path, .vfs = vfs.name})) ||
               ga_fail_memory(&error)) &&
              (set.reports.count > 0 || ga_fail(&error, "%s", set.unreadable.items[0].message));
    ga_report_set_fold(&set);
    if (ok && (ga_ranking_make(&set) || ga_fail_memory(&error))) {
        struct ga_page page = ga_output_page(stdout);
        ga_render_report(&page, &set.reports.items[0], (struct ga_detail){0});
        ga_page_gap(&page);
        ga_output_write(stdout, &page.text);
        fflush(stdout);
    } else {
        ga_output_message("cannot show the report yet: %s", error.text);
    }
    ga_report_set_free(&set);
    ga_atomic_file_vfs_unregister(&vfs);
    ga_atomic_file_close(&file);
}

static bool analyse(struct ga_conversion conversion, const char *path, struct ga_heap *heap,
                    struct ga_analysis *analysis, struct ga_progress *progress,
                    struct ga_error *error) {
    ga_progress_say(progress, "step 2 of 3: analysing %s objects",
                    ga_units_count(heap->object_count).text);
    if (!ga_analysis_run(heap, analysis, error) ||
        (conversion.finds_lines && !ga_lines_for_dump(heap, analysis, conversion.symbols, error)))
        return false;
    /* No table needs it, and sorting the references needs the room. */
    free(analysis->paths.order);
    analysis->paths.order = NULL;
    if (conversion.shows_report) {
        ga_progress_end(progress);
        show_report(path, heap, analysis);
        ga_progress_begin(progress);
    }
    if (!conversion.summary)
        ga_progress_say(progress, "step 3 of 3: writing %s objects",
                        ga_units_count(heap->object_count).text);
    return true;
}

bool ga_conversion_run(struct ga_conversion conversion, struct ga_heap *heap,
                       const struct ga_atomic_file *file, struct ga_progress *progress,
                       struct ga_error *error) {
    struct ga_analysis analysis = {0};
    struct ga_dump_writer writer;
    if (!conversion.summary && !ga_dump_begin(&writer, file, heap, count_jobs(conversion), error))
        return false;
    bool ok = analyse(conversion, file->path, heap, &analysis, progress, error);
    if (conversion.summary)
        ok = ok && ga_dump_fill_summary(file, heap, &analysis, error) &&
             ga_summary_trim(file, GA_SUMMARY_MOST_BYTES, error);
    else
        ok = ga_dump_finish(&writer, ok ? &analysis : NULL, error);
    ga_analysis_free(&analysis);
    return ok;
}
