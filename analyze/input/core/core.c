#include "input/core/core.h"

#include "base/files.h"
#include "base/unicode.h"
#include "graph/paths.h"
#include "input/core/confined.h"
#include "input/core/convert.h"
#include "input/core/installed.h"

#include <string.h>

#define MEGABYTE ((uint64_t)1 << 20)

struct job {
    struct ga_core_memory memory;
    int fd;
    uint64_t core_size;
    bool with_values;
};

/* The most that an object or a reference takes in a spool is less than twice its size,
 * and so is what its values take. */
static bool convert(const void *argument, void *outcome, struct ga_error *error) {
    const struct job *job = argument;
    return ga_core_convert(&job->memory, job->fd, 4 * job->core_size + 256 * MEGABYTE,
                           job->with_values, outcome, error);
}

static bool convert_confined(const struct job *job, struct ga_core_outcome *outcome,
                             struct ga_error *error) {
    unsigned cpu_seconds = (unsigned)(20 + job->core_size / (20 * MEGABYTE));
    struct ga_confinement limits = {cpu_seconds, 20 * cpu_seconds,
                                    1024 * MEGABYTE + job->core_size};
    enum ga_confined_end end =
        ga_confined_run(limits, convert, job, outcome, sizeof *outcome, error);
    if (end == GA_CONFINED_STOPPED)
        return ga_fail(
            error,
            "%s is probably damaged: the process that read it %s; copy it again, or take another",
            job->memory.core->path, error->text);
    return end == GA_CONFINED_DONE;
}

static bool read_spool(const struct job *job, struct ga_heap *heap, struct ga_error *error) {
    struct ga_input_file spool = {0};
    bool ok = ga_input_file_adopt(job->fd, "the heap that was read from it", &spool, error) &&
              ga_spool_read(&spool, heap, error);
    ga_input_file_close(&spool);
    return ok || ga_fail(error, "%s cannot be read: %s", job->memory.core->path, error->text);
}

static bool add_loss(const struct ga_core_outcome *outcome, struct ga_heap *heap) {
    const char *loss = outcome->loss.text;
    char text[3 * sizeof outcome->loss.text + 1];
    ga_unicode_repair(loss, strnlen(loss, sizeof outcome->loss.text), text);
    return *text == '\0' || ga_heap_warn_of_loss(heap, "%s", text);
}

/* No collection kept anything, so the findings are about the young objects that are still held. */
static bool mark_young(struct ga_heap *heap, struct ga_error *error) {
    heap->capture.gen = GA_UNKNOWN;
    struct ga_paths paths = {0};
    bool ok = ga_paths_compute(heap, &paths, error);
    for (uint32_t i = 0; ok && i < paths.live_count; i++) {
        struct ga_age *age = &heap->age[paths.order[i]];
        age->survivor = age->gen < GA_GEN_OLDEST;
    }
    ga_paths_free(&paths);
    return ok;
}

bool ga_core_read(const struct ga_input_file *file, struct ga_input_choice choice,
                  struct ga_heap *heap, struct ga_error *error) {
    struct ga_core core = {0};
    struct ga_core_runtime runtime;
    struct ga_core_outcome outcome;
    char folder[PATH_MAX];
    struct job job = {.fd = -1, .core_size = file->length, .with_values = choice.values};
    bool ok =
        ga_core_parse(file, &core, error) && ga_core_runtime_find(&core, &runtime, error) &&
        ga_core_installed_find(&core, &runtime, choice.runtime, folder, error) &&
        (ga_core_memory_open(&job.memory, &core, &runtime, folder) || ga_fail_memory(error)) &&
        (job.fd = ga_input_temporary_file(error)) >= 0 && convert_confined(&job, &outcome, error) &&
        read_spool(&job, heap, error) && (add_loss(&outcome, heap) || ga_fail_memory(error));
    ga_files_close(&job.fd);
    ga_core_memory_close(&job.memory);
    ga_core_free(&core);
    return ok && mark_young(heap, error);
}
