#include "clr/sampler/thread_table.h"

#include "clr/layouts.h"
#include "clr/profiler/collector_cpu.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool ga_clr_roster_create(struct ga_clr_roster *roster, struct ga_com *info, const char *pattern) {
    *roster = (struct ga_clr_roster){.lock = PTHREAD_MUTEX_INITIALIZER, .info = info};
    snprintf(roster->pattern, sizeof roster->pattern, "%s", pattern ? pattern : "");
    roster->members = ga_pages_extend(&roster->memory, GA_CLR_ROSTER_MAX * sizeof *roster->members);
    return roster->members != NULL;
}

static struct ga_clr_roster_entry *find(struct ga_clr_roster *roster, ga_clr_thread thread) {
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->members[i].thread == thread)
            return &roster->members[i];
    }
    return NULL;
}

/* The runtime does not report the end of a thread that never started, so those give way. */
static struct ga_clr_roster_entry *find_room(struct ga_clr_roster *roster) {
    if (roster->count < GA_CLR_ROSTER_MAX)
        return &roster->members[roster->count++];
    for (size_t i = 0; i < roster->count; i++) {
        roster->hand = (roster->hand + 1) % roster->count;
        if (roster->members[roster->hand].tid == 0)
            return &roster->members[roster->hand];
    }
    return NULL;
}

/* A thread can be given its name before it starts. */
static struct ga_clr_roster_entry *find_or_add(struct ga_clr_roster *roster, ga_clr_thread thread) {
    struct ga_clr_roster_entry *member = find(roster, thread);
    if (member == NULL && (member = find_room(roster)) != NULL)
        *member = (struct ga_clr_roster_entry){.thread = thread};
    return member;
}

/* The runtime tells only the kernel what these are called. Any other new thread has its creator's
 * name there. */
static bool is_runtime_thread(const char *name) {
    return strcmp(name, ".NET Finalizer") == 0 || strncmp(name, ".NET Tiered", 11) == 0;
}

static void set_name(const struct ga_clr_roster *roster, struct ga_clr_roster_entry *member,
                     const char *name) {
    snprintf(member->name, sizeof member->name, "%s", name);
    member->matches_pattern = roster->pattern[0] != '\0' && fnmatch(roster->pattern, name, 0) == 0;
}

void ga_clr_roster_add(struct ga_clr_roster *roster, ga_clr_thread thread, bool is_new) {
    pthread_mutex_lock(&roster->lock);
    struct ga_clr_roster_entry *member = find_or_add(roster, thread);
    if (member != NULL) {
        char name[16] = "";
        member->tid = ga_clr_info_thread_id(roster->info, thread);
        member->accounted_ns = ga_clr_thread_cpu_ns(member->tid);
        if (member->name[0] == '\0')
            ga_clr_thread_short_name(member->tid, name);
        if (is_new && !is_runtime_thread(name))
            name[0] = '\0';
        if (member->name[0] == '\0')
            set_name(roster, member, member->tid == (uint32_t)getpid() ? "main" : name);
    }
    pthread_mutex_unlock(&roster->lock);
}

void ga_clr_roster_remove(struct ga_clr_roster *roster, ga_clr_thread thread) {
    pthread_mutex_lock(&roster->lock);
    struct ga_clr_roster_entry *member = find(roster, thread);
    if (member != NULL) {
        uint64_t cpu_ns = ga_clr_thread_cpu_ns(member->tid);
        roster->unseen_ns += cpu_ns > member->accounted_ns ? cpu_ns - member->accounted_ns : 0;
        *member = roster->members[--roster->count];
    }
    pthread_mutex_unlock(&roster->lock);
}

void ga_clr_roster_rename(struct ga_clr_roster *roster, ga_clr_thread thread, const char *name) {
    pthread_mutex_lock(&roster->lock);
    struct ga_clr_roster_entry *member = find_or_add(roster, thread);
    if (member != NULL)
        set_name(roster, member, name);
    pthread_mutex_unlock(&roster->lock);
}

/* Takes the lock, whether or not the thread is found. */
static struct ga_clr_roster_entry *lock_current(struct ga_clr_roster *roster) {
    ga_clr_thread thread = ga_clr_info_current_thread(roster->info);
    pthread_mutex_lock(&roster->lock);
    return find(roster, thread);
}

void ga_clr_roster_select(struct ga_clr_roster *roster, const char *label) {
    struct ga_clr_roster_entry *member = lock_current(roster);
    if (member != NULL) {
        member->has_selected_itself = label != NULL;
        snprintf(member->label, sizeof member->label, "%s", label ? label : "");
    }
    pthread_mutex_unlock(&roster->lock);
}

void ga_clr_roster_sign(struct ga_clr_roster *roster, struct ga_sample *sample) {
    const struct ga_clr_roster_entry *member = lock_current(roster);
    if (member != NULL) {
        memcpy(sample->thread, member->name, sizeof sample->thread);
        memcpy(sample->label, member->label, sizeof sample->label);
    }
    pthread_mutex_unlock(&roster->lock);
}

void ga_clr_roster_set_collecting(struct ga_clr_roster *roster, bool collecting) {
    struct ga_clr_roster_entry *member = lock_current(roster);
    if (member != NULL) {
        uint64_t cpu_ns = ga_clr_thread_cpu_ns(member->tid);
        uint64_t spent_ns =
            member->collecting_since_ns && !collecting ? cpu_ns - member->collecting_since_ns : 0;
        roster->collector_ns += spent_ns;
        member->accounted_ns += spent_ns;
        member->collecting_since_ns = collecting ? cpu_ns : 0;
    }
    pthread_mutex_unlock(&roster->lock);
}

uint64_t ga_clr_roster_tid_of(struct ga_clr_roster *roster, uint64_t managed_id) {
    uint64_t offset = ga_clr_layouts.thread.managed_id;
    uint64_t tid = 0;
    pthread_mutex_lock(&roster->lock);
    for (size_t i = 0; offset != GA_CLR_UNSTATED && i < roster->count; i++) {
        if (*(const uint32_t *)(roster->members[i].thread + offset) == managed_id)
            tid = roster->members[i].tid;
    }
    pthread_mutex_unlock(&roster->lock);
    return tid;
}

void ga_clr_roster_name_of(struct ga_clr_roster *roster, uint64_t tid,
                           char name[GA_THREAD_NAME_SIZE]) {
    snprintf(name, GA_THREAD_NAME_SIZE, "thread %u", (unsigned)tid);
    pthread_mutex_lock(&roster->lock);
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->members[i].tid == tid && roster->members[i].name[0] != '\0')
            memcpy(name, roster->members[i].name, GA_THREAD_NAME_SIZE);
    }
    pthread_mutex_unlock(&roster->lock);
}

void ga_clr_roster_free(struct ga_clr_roster *roster) {
    ga_pages_free(&roster->memory);
}
