#include "query/series/processes.h"

#include "base/files.h"
#include "base/text.h"
#include "query/accounts.h"
#include "query/folder.h"
#include "query/objects/chain_tree.h"
#include "query/reports/source_lines.h"
#include "query/series/census_file.h"
#include "spool/format.h"
#include "spool/history.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "genaware."
#define LATEST_RECORDS 64

struct path {
    char text[PATH_MAX + 16];
};

/* "<folder>/genaware.<pid>" of any of a process's files, and then this ending. */
static struct path sibling(const char *path, const char *ending) {
    const char *name = basename(path);
    size_t length = strlen(path);
    if (ga_starts_with(name, PREFIX))
        length = (size_t)(name - path) + strlen(PREFIX) + strcspn(name + strlen(PREFIX), ".");
    else if (strrchr(name, '.') != NULL)
        length = (size_t)(strrchr(name, '.') - path);
    struct path result;
    snprintf(result.text, sizeof result.text, "%.*s%s", (int)length, path, ending);
    return result;
}

static bool has_magic(const char *path, const char *magic) {
    char start[16] = "";
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        ga_files_read_small(path, start, sizeof start);
    return ga_starts_with(start, magic);
}

bool ga_processes_is_census_file(const char *path) {
    return ga_ends_with(path, ".census") || ga_ends_with(path, ".census.gz") ||
           has_magic(path, GA_CENSUS_MAGIC);
}

static bool describe_problem(struct ga_names *names, const char *path, const char *message,
                             struct ga_unreadable *problem) {
    *problem = (struct ga_unreadable){ga_names_add(names, path), ga_names_add(names, message)};
    return problem->path != NULL && problem->message != NULL;
}

static bool add_unreadable(struct ga_processes *processes, const char *path, const char *message) {
    struct ga_unreadable problem;
    return describe_problem(&processes->names, path, message, &problem) &&
           ga_array_push(&processes->unreadable, problem);
}

static bool is_blocking(const struct ga_collection *row) {
    return row->gen != GA_UNKNOWN && row->background != 1 && row->time_us != GA_UNKNOWN;
}

/* Returns whether it has any. */
static bool find_last_collection(const struct ga_history *history, struct ga_process *process) {
    bool found = false;
    for (size_t i = 0; i < history->collections.count; i++) {
        const struct ga_collection *row = &history->collections.items[i];
        if (is_blocking(row) && row->time_us >= process->last_collection_us) {
            process->last_collection_us = row->time_us;
            found = true;
        }
    }
    return found;
}

static bool judge_heap(const struct ga_history *history, struct ga_growth *growth) {
    GA_ARRAY(struct ga_point) heap = {0};
    bool ok = true;
    uint64_t latest_us = 0;
    for (size_t i = 0; ok && i < history->collections.count; i++) {
        const struct ga_collection *row = &history->collections.items[i];
        if (!is_blocking(row) || row->time_us < latest_us)
            continue;
        latest_us = row->time_us;
        struct ga_point point = {row->time_us, row->time_us, row->heap_bytes, row->heap_bytes};
        ok = row->heap_bytes == GA_UNKNOWN || ga_array_push(&heap, point);
    }
    *growth = ga_growth_judge(heap.items, heap.count, 2);
    ga_array_free(&heap);
    return ok;
}

/* A history is far larger than the censuses, and beside them only its end is of use. */
static bool read_history(const char *path, struct ga_process *process, struct ga_error *error) {
    struct ga_history history = {0};
    bool has_censuses = process->list.censuses.count > 0;
    bool ok = !has_censuses || ga_history_read_latest(path, LATEST_RECORDS, &history, error);
    if (ok && !find_last_collection(&history, process)) {
        ga_history_free(&history);
        ok = ga_history_read(path, &history, error);
        find_last_collection(&history, process);
    }
    process->started_ms = history.summary.unix_time_ms;
    process->has_exited = history.summary.exited == 1;
    process->collections = history.summary.collections;
    process->censuses_due = history.summary.censuses_due;
    if (ok && !has_censuses) {
        process->list.pid = history.summary.pid;
        ok = judge_heap(&history, &process->heap_growth) || ga_fail_memory(error);
    }
    ga_history_free(&history);
    return ok;
}

static bool find_leak_dump(struct ga_process *process) {
    struct ga_census_list *list = &process->list;
    char ending[32];
    snprintf(ending, sizeof ending, ".%" PRIu64 ".db", list->leak_collection);
    struct path dump = sibling(list->path, ending);
    return list->leak_dumps == 0 || access(dump.text, F_OK) != 0 ||
           (process->leak_dump = ga_names_add(&list->names, dump.text)) != NULL;
}

/* Either path may be NULL. */
static bool read_process(const char *censuses, const char *history, struct ga_process *process) {
    struct ga_census_list *list = &process->list;
    struct ga_error error;
    if (censuses != NULL && !ga_census_file_read(censuses, list, &error))
        return describe_problem(&list->names, censuses, error.text, &process->problem);
    if (history != NULL && !read_history(history, process, &error))
        return describe_problem(&list->names, history, error.text, &process->problem);
    if (censuses == NULL)
        list->path = ga_names_add(&list->names, history);
    return list->path != NULL && find_leak_dump(process);
}

/* Takes it over: it joins the processes, or its problem the unreadable. */
static bool adopt(struct ga_processes *processes, struct ga_process process) {
    if (process.problem.message == NULL && ga_array_push(&processes->all, process))
        return true;
    bool ok = process.problem.message != NULL &&
              add_unreadable(processes, process.problem.path, process.problem.message);
    ga_census_list_free(&process.list);
    return ok;
}

static bool add_process(struct ga_processes *processes, const char *censuses, const char *history) {
    struct ga_process process = {.collections = GA_UNKNOWN};
    if (read_process(censuses, history, &process))
        return adopt(processes, process);
    ga_census_list_free(&process.list);
    return false;
}

static const char *if_there(const struct path *path) {
    return access(path->text, F_OK) == 0 ? path->text : NULL;
}

static bool add_census_file(struct ga_processes *processes, const char *path) {
    struct path history = sibling(path, ".history");
    return add_process(processes, path, if_there(&history));
}

static bool add_unread(struct ga_processes *processes, const char *path) {
    struct ga_process process = {.list.path = ga_names_add(&processes->names, path),
                                 .is_unread = true,
                                 .collections = GA_UNKNOWN};
    return process.list.path != NULL && adopt(processes, process);
}

bool ga_process_read(struct ga_process *process) {
    struct path history = sibling(process->list.path, ".history");
    process->is_unread = false;
    return read_process(process->list.path, if_there(&history), process);
}

bool ga_processes_drop_unreadable(struct ga_processes *processes) {
    size_t count = processes->all.count;
    bool ok = true;
    processes->all.count = 0;
    for (size_t i = 0; i < count; i++)
        ok = adopt(processes, processes->all.items[i]) && ok;
    return ok;
}

static bool add_history(struct ga_processes *processes, const char *path) {
    struct path censuses = sibling(path, ".census");
    return add_process(processes, if_there(&censuses), path);
}

bool ga_processes_add_censuses_of(struct ga_processes *processes, const char *path) {
    struct path censuses = sibling(path, ".census");
    return if_there(&censuses) == NULL || add_census_file(processes, censuses.text);
}

/* The process of an earlier dump, or of a history that has no censuses, or else a new one. NULL
 * when memory runs out. */
static struct ga_process *process_of_dump(struct ga_processes *processes, size_t first,
                                          uint64_t pid) {
    for (size_t i = first; i < processes->all.count; i++) {
        struct ga_census_list *list = &processes->all.items[i].list;
        if (list->pid == pid && (list->of_dumps || list->censuses.count == 0) &&
            !processes->all.items[i].is_unread)
            return &processes->all.items[i];
    }
    struct ga_process fresh = {.list.pid = pid, .collections = GA_UNKNOWN};
    return ga_array_push(&processes->all, fresh) ? &processes->all.items[processes->all.count - 1]
                                                 : NULL;
}

static bool has_censuses(const struct ga_processes *processes, size_t first, uint64_t pid) {
    for (size_t i = first; i < processes->all.count; i++) {
        const struct ga_census_list *list = &processes->all.items[i].list;
        if (list->pid == pid && !list->of_dumps && list->censuses.count > 0)
            return true;
    }
    return false;
}

/* A dump with no time comes a second after the one that was added before it. */
static bool add_tree(const struct ga_dump *dump, struct ga_rows *row, struct ga_census_list *list,
                     struct ga_error *error) {
    struct ga_census_figures figures = {.collection = ga_rows_number(row),
                                        .rss_bytes = GA_UNKNOWN,
                                        .pause_us = GA_UNKNOWN,
                                        .promoted_bytes = GA_UNKNOWN,
                                        .usage = GA_USAGE_UNKNOWN};
    figures.time_us = ga_rows_milliseconds(row);
    figures.heap_bytes = ga_rows_number(row);
    row->names = &list->names;
    list->command = ga_rows_text(row);
    list->runtime = ga_rows_text(row);
    list->path = ga_names_add(&list->names, dump->path);
    list->of_dumps = true;
    list->leak_collection = figures.collection;
    list->lacks_times |= figures.time_us == GA_UNKNOWN;
    size_t count = list->censuses.count;
    if (figures.time_us == GA_UNKNOWN)
        figures.time_us = count ? list->censuses.items[count - 1].figures.time_us + 1000000 : 0;
    struct ga_names names = {0};
    ga_chain_tree tree = {0};
    ga_account_list accounts = {0};
    bool ok = ga_chain_tree_read(dump, &names, &tree, error) &&
              ga_source_lines_read(dump, &list->lines, error) &&
              ga_accounts_read(dump, &names, &accounts, error) &&
              ((list->path != NULL && ga_census_add(list, figures, &tree, &accounts)) ||
               ga_fail_memory(error));
    ga_array_free(&tree);
    ga_array_free(&accounts);
    ga_names_free(&names);
    return ok;
}

/* With `in_folder`, it is among the processes from `first` on, which are that folder's. */
static bool add_dump(struct ga_processes *processes, struct ga_source source, size_t first,
                     bool in_folder) {
    struct ga_dump dump;
    struct ga_error error;
    bool ok = ga_dump_open(source, &dump, &error);
    if (ok) {
        struct ga_rows row = ga_rows_open(
            &dump, NULL,
            "SELECT pid, collection, round((julianday(time) - 2440587.5) * 86400000), bytes,"
            " command, runtime, trigger_kind = 'snapshot' FROM capture");
        uint64_t pid = ga_rows_next(&row) ? ga_rows_number(&row) : GA_UNKNOWN;
        if (!row.failed && !(in_folder && has_censuses(processes, first, pid))) {
            struct ga_process *process = process_of_dump(processes, first, pid);
            ok = ga_rows_keep(&row, process != NULL) && process != NULL &&
                 add_tree(&dump, &row, &process->list, &error);
            if (ok)
                process->leak_dump = process->list.path;
            /* A trigger picks the moments at which the heap is high. */
            if (ok && in_folder && ga_rows_count(&row) == 0)
                process->list.of_triggers = true;
        }
        ok = ga_rows_close(&row, &error) && ok;
    }
    ga_dump_close(&dump);
    return ok || add_unreadable(processes, source.path, error.text);
}

static bool add_census_files(struct ga_processes *processes, const struct ga_folder *files,
                             bool defers) {
    bool ok = true;
    for (size_t i = 0; ok && i < files->paths.count; i++) {
        const char *path = files->paths.items[i];
        if (ga_ends_with(path, ".census"))
            ok = defers ? add_unread(processes, path) : add_census_file(processes, path);
    }
    return ok;
}

bool ga_processes_add_census_files(struct ga_processes *processes, const char *folder) {
    struct ga_folder files = {0};
    struct ga_error error;
    bool ok = ga_folder_list(folder, "*.census", &files, &error)
                  ? add_census_files(processes, &files, processes->defers_reading)
                  : add_unreadable(processes, folder, error.text);
    ga_folder_free(&files);
    return ok;
}

static bool is_lone_dump(const char *path) {
    if (!ga_ends_with(path, ".db"))
        return false;
    struct path censuses = sibling(path, ".census");
    return if_there(&censuses) == NULL && ga_dump_is_dump(path);
}

static bool add_folder(struct ga_processes *processes, const char *folder) {
    struct ga_folder files = {0};
    struct ga_error error;
    size_t first = processes->all.count;
    bool ok = ga_folder_list(folder, "*", &files, &error) ||
              add_unreadable(processes, folder, error.text);
    /* Whether such a dump counts depends on the pids that have censuses. */
    bool defers = processes->defers_reading;
    for (size_t i = 0; defers && i < files.paths.count; i++)
        defers = !is_lone_dump(files.paths.items[i]);
    ok = ok && add_census_files(processes, &files, defers);
    for (size_t i = 0; ok && i < files.paths.count; i++) {
        const char *path = files.paths.items[i];
        struct path censuses = sibling(path, ".census");
        if (ga_starts_with(basename(path), PREFIX) && ga_ends_with(path, ".history") &&
            if_there(&censuses) == NULL)
            ok = add_history(processes, path);
    }
    for (size_t i = 0; ok && i < files.paths.count; i++) {
        if (is_lone_dump(files.paths.items[i]))
            ok = add_dump(processes, GA_SOURCE_AT(files.paths.items[i]), first, true);
    }
    ga_folder_free(&files);
    return ok;
}

bool ga_processes_add(struct ga_processes *processes, struct ga_source source) {
    const char *path = source.path;
    if (ga_folder_exists(path))
        return add_folder(processes, path);
    if (ga_processes_is_census_file(path))
        return add_census_file(processes, path);
    if (has_magic(path, GA_HISTORY_MAGIC))
        return add_history(processes, path);
    return add_dump(processes, source, 0, false);
}

void ga_processes_free(struct ga_processes *processes) {
    for (size_t i = 0; i < processes->all.count; i++)
        ga_census_list_free(&processes->all.items[i].list);
    ga_array_free(&processes->all);
    ga_array_free(&processes->unreadable);
    ga_names_free(&processes->names);
}
