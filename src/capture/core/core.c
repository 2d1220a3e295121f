#include "capture/core/core.h"

#include "base/files.h"
#include "base/units.h"
#include "capture/clone/headroom.h"
#include "capture/core/elf_core.h"
#include "capture/core/shared_copy.h"
#include "capture/process.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

/* Its name while it is written, on a filesystem that has no files without one. */
#define PARTIAL "core.partial"

void ga_core_prepare(struct ga_job *job) {
    if (!ga_job_writes_core(job))
        return;
    ga_process_list("/proc/self/task", &job->threads);
    job->shared_copy_is_whole =
        ga_shared_copy_take(&job->shared_copy, ga_headroom_measure("").bytes / 2);
}

static bool fill(struct ga_job *job, struct ga_elf_core *core, struct ga_error *error) {
    uint64_t free_bytes = ga_output_free_bytes(&job->setup->output);
    core->disk_limit = free_bytes < job->disk_allowance ? free_bytes : job->disk_allowance;
    struct rlimit limit;
    core->length_limit = getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
    if (ga_elf_core_write(core))
        return true;
    if (core->stored > job->disk_allowance)
        return ga_fail(error, "it needs more than the %s that is left of GENAWARE_DISK",
                       ga_units_size(job->disk_allowance).text);
    if (core->stored > free_bytes)
        errno = ENOSPC;
    return ga_fail_errno(error, "cannot copy the process's memory to %s",
                         job->setup->output.folder);
}

static bool write_file(struct ga_job *job, const char *path, struct ga_error *error) {
    if (job->threads.length == 0)
        return ga_fail(error, "cannot list the threads in /proc");
    const char *folder = job->setup->output.folder;
    if (!ga_files_make_folder(folder))
        return ga_fail_errno(error, "cannot create the folder %s", folder);
    struct ga_elf_core core = {.fd = ga_files_create_nameless(folder),
                               .pid = (pid_t)job->setup->journal.pid,
                               .command = job->setup->command,
                               .threads = &job->threads,
                               .shared_copy = &job->shared_copy};
    bool is_nameless = core.fd >= 0;
    if (!is_nameless)
        core.fd = ga_files_create(ga_job_path(job, PARTIAL).text);
    if (core.fd < 0)
        return ga_fail_errno(error, "cannot write to the folder %s", folder);

    bool ok = fill(job, &core, error);
    if (ok && !(is_nameless ? ga_files_link(core.fd, path)
                            : ga_files_rename_new(ga_job_path(job, PARTIAL).text, path)))
        ok = ga_fail_errno(error, "cannot create %s", path);
    unlink(ga_job_path(job, PARTIAL).text);
    ga_files_close(&core.fd);
    job->disk_allowance -= ok ? core.stored : 0;
    return ok;
}

void ga_core_write(struct ga_job *job) {
    if (!ga_job_writes_core(job))
        return;
    struct ga_path path = ga_job_path(job, "core");
    struct ga_error error;
    bool written = write_file(job, path.text, &error);
    ga_pages_free(&job->shared_copy);
    if (!written) {
        ga_journal_problem(&job->setup->journal, "collection %" PRIu64 " has no core dump: %s",
                           job->collection.number, error.text);
        return;
    }
    if (!job->shared_copy_is_whole)
        ga_journal_problem(
            &job->setup->journal,
            "%s may have no stacks: there was no memory to freeze the runtime's own data",
            path.text);
    if (!ga_journal_add(&job->setup->journal, GA_JOURNAL_CORE, path.text))
        ga_journal_say("wrote %s; `dotnet-dump analyze` opens it", path.text);
}

void ga_core_finish(struct ga_job *job) {
    /* The clone may have been killed. */
    if (ga_job_writes_core(job))
        unlink(ga_job_path(job, PARTIAL).text);
    ga_pages_free(&job->threads);
    ga_pages_free(&job->shared_copy);
}
