#include "input/nettrace/processes.h"

#include "base/map.h"
#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

#define MOST_LISTED 8

struct process {
    uint32_t pid;
    uint64_t objects;
    uint64_t collections;
};

struct processes {
    GA_ARRAY(struct process) all; /* with a .NET runtime, in the order of their first events */
    struct ga_map index_by_pid;
};

static bool find_processes(const struct ga_trace *trace, struct processes *processes) {
    for (size_t i = 0; i < trace->events.count; i++) {
        const struct ga_event *event = &trace->events.items[i];
        if (event->id == GA_EVENT_LOSS)
            continue;
        uint32_t index = ga_map_number(&processes->index_by_pid, event->pid);
        if (index == GA_NONE ||
            (index == processes->all.count &&
             !ga_array_push(&processes->all, (struct process){.pid = event->pid})))
            return false;
        struct process *process = &processes->all.items[index];
        process->collections += event->id == GA_EVENT_GC_START;
        process->objects += event->id == GA_EVENT_NODES ? ga_trace_bulk(trace, event).count : 0;
    }
    return true;
}

static bool is_candidate(const struct process *process, struct ga_input_choice choice) {
    if (choice.has_pid)
        return process->pid == choice.pid;
    return (choice.only_collections ? process->collections : process->objects) > 0;
}

static bool fail_on_choice(const struct ga_trace *trace, const struct processes *processes,
                           const char *problem, struct ga_error *error) {
    struct ga_text list = {0};
    for (size_t i = 0; i < processes->all.count && i < MOST_LISTED; i++) {
        const struct process *process = &processes->all.items[i];
        ga_text_format(&list, "%spid %" PRIu32 ", with %s collections and %s objects",
                       i ? "; " : "", process->pid, ga_units_count(process->collections).text,
                       ga_units_count(process->objects).text);
    }
    ga_text_add(&list, processes->all.count > MOST_LISTED ? "; ..." : "");
    ga_error_set(error, "%s %s. Choose one with FILE@pidNUMBER, or `import --pid NUMBER`: %s",
                 trace->file->path, problem, ga_text_string(&list));
    ga_text_free(&list);
    return false;
}

/* What a thread outside these processes has lost, such as a recorder's, may be anybody's. */
static void keep_process(struct ga_trace *trace, const struct processes *processes, uint32_t pid) {
    size_t kept = 0;
    for (size_t i = 0; i < trace->events.count; i++) {
        struct ga_event event = trace->events.items[i];
        if (event.pid == pid || ga_map_get(&processes->index_by_pid, event.pid) == GA_NONE)
            trace->events.items[kept++] = event;
        else if (event.id == GA_EVENT_LOSS)
            trace->lost_events -= event.length;
    }
    trace->events.count = kept;
    if (pid != 0)
        trace->pid = pid;
}

static bool choose(struct ga_trace *trace, const struct processes *processes,
                   struct ga_input_choice choice, struct ga_error *error) {
    uint32_t pid = 0;
    size_t candidates = 0;
    for (size_t i = 0; i < processes->all.count; i++) {
        if (is_candidate(&processes->all.items[i], choice)) {
            pid = processes->all.items[i].pid;
            candidates++;
        }
    }
    if (candidates > 1)
        return fail_on_choice(trace, processes, "is a trace of several processes", error);
    if (candidates == 0 && choice.has_pid)
        return fail_on_choice(trace, processes, "has no such process", error);
    /* With none that has what is wanted, the caller will say what is missing. */
    if (candidates == 1)
        keep_process(trace, processes, pid);
    return true;
}

bool ga_trace_keep_one_process(struct ga_trace *trace, struct ga_input_choice choice,
                               struct ga_error *error) {
    struct processes processes = {0};
    bool ok = (find_processes(trace, &processes) || ga_fail_memory(error)) &&
              (processes.all.count == 0 || choose(trace, &processes, choice, error));
    ga_array_free(&processes.all);
    ga_map_free(&processes.index_by_pid);
    return ok;
}
