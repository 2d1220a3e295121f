#include "clr/sampler/thread_table.h"

#include "clr/profiler/collector_cpu.h"
#include "dotnet/layouts.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool ga_clr_thread_table_create(struct ga_clr_thread_table *thread_table, struct ga_com *info,
                                const char *pattern) {
    *thread_table = (struct ga_clr_thread_table){.lock = PTHREAD_MUTEX_INITIALIZER, .info = info};
    snprintf(thread_table->pattern, sizeof thread_table->pattern, "%s", pattern ? pattern : "");
    thread_table->members = ga_pages_extend(
        &thread_table->memory, GA_CLR_THREAD_TABLE_MAX * sizeof *thread_table->members);
    return thread_table->members != NULL;
}

static struct ga_clr_thread_table_entry *find(struct ga_clr_thread_table *thread_table,
                                              ga_clr_thread thread) {
    for (size_t i = 0; i < thread_table->count; i++) {
        if (thread_table->members[i].thread == thread)
            return &thread_table->members[i];
    }
    return NULL;
}

/* The runtime does not report the end of a thread that never started, so those give way. */
static struct ga_clr_thread_table_entry *find_room(struct ga_clr_thread_table *thread_table) {
    if (thread_table->count < GA_CLR_THREAD_TABLE_MAX)
        return &thread_table->members[thread_table->count++];
    for (size_t i = 0; i < thread_table->count; i++) {
        thread_table->hand = (thread_table->hand + 1) % thread_table->count;
        if (thread_table->members[thread_table->hand].tid == 0)
            return &thread_table->members[thread_table->hand];
    }
    return NULL;
}

/* A thread can be given its name before it starts. */
static struct ga_clr_thread_table_entry *find_or_add(struct ga_clr_thread_table *thread_table,
                                                     ga_clr_thread thread) {
    struct ga_clr_thread_table_entry *member = find(thread_table, thread);
    if (member == NULL && (member = find_room(thread_table)) != NULL)
        *member = (struct ga_clr_thread_table_entry){.thread = thread};
    return member;
}

/* The runtime tells only the kernel what these are called. Any other new thread has its creator's
 * name there. */
static bool is_runtime_thread(const char *name) {
    return strcmp(name, ".NET Finalizer") == 0 || strncmp(name, ".NET Tiered", 11) == 0;
}

static void set_name(const struct ga_clr_thread_table *thread_table,
                     struct ga_clr_thread_table_entry *member, const char *name) {
    snprintf(member->name, sizeof member->name, "%s", name);
    member->matches_pattern =
        thread_table->pattern[0] != '\0' && fnmatch(thread_table->pattern, name, 0) == 0;
}

void ga_clr_thread_table_add(struct ga_clr_thread_table *thread_table, ga_clr_thread thread,
                             bool is_new) {
    pthread_mutex_lock(&thread_table->lock);
    struct ga_clr_thread_table_entry *member = find_or_add(thread_table, thread);
    if (member != NULL) {
        char name[16] = "";
        member->tid = ga_clr_info_thread_id(thread_table->info, thread);
        member->accounted_ns = ga_clr_thread_cpu_ns(member->tid);
        if (member->name[0] == '\0')
            ga_clr_thread_short_name(member->tid, name);
        if (is_new && !is_runtime_thread(name))
            name[0] = '\0';
        if (member->name[0] == '\0')
            set_name(thread_table, member, member->tid == (uint32_t)getpid() ? "main" : name);
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_thread_table_remove(struct ga_clr_thread_table *thread_table, ga_clr_thread thread) {
    pthread_mutex_lock(&thread_table->lock);
    struct ga_clr_thread_table_entry *member = find(thread_table, thread);
    if (member != NULL) {
        uint64_t cpu_ns = ga_clr_thread_cpu_ns(member->tid);
        thread_table->unseen_ns +=
            cpu_ns > member->accounted_ns ? cpu_ns - member->accounted_ns : 0;
        *member = thread_table->members[--thread_table->count];
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_thread_table_rename(struct ga_clr_thread_table *thread_table, ga_clr_thread thread,
                                const char *name) {
    pthread_mutex_lock(&thread_table->lock);
    struct ga_clr_thread_table_entry *member = find_or_add(thread_table, thread);
    if (member != NULL)
        set_name(thread_table, member, name);
    pthread_mutex_unlock(&thread_table->lock);
}

/* Takes the lock, whether or not the thread is found. */
static struct ga_clr_thread_table_entry *lock_current(struct ga_clr_thread_table *thread_table) {
    ga_clr_thread thread = ga_clr_info_current_thread(thread_table->info);
    pthread_mutex_lock(&thread_table->lock);
    return find(thread_table, thread);
}

void ga_clr_thread_table_select(struct ga_clr_thread_table *thread_table, const char *label) {
    struct ga_clr_thread_table_entry *member = lock_current(thread_table);
    if (member != NULL) {
        member->has_selected_itself = label != NULL;
        snprintf(member->label, sizeof member->label, "%s", label ? label : "");
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_thread_table_sign(struct ga_clr_thread_table *thread_table, struct ga_sample *sample) {
    const struct ga_clr_thread_table_entry *member = lock_current(thread_table);
    if (member != NULL) {
        memcpy(sample->thread, member->name, sizeof sample->thread);
        memcpy(sample->label, member->label, sizeof sample->label);
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_thread_table_set_collecting(struct ga_clr_thread_table *thread_table, bool collecting) {
    struct ga_clr_thread_table_entry *member = lock_current(thread_table);
    if (member != NULL) {
        uint64_t cpu_ns = ga_clr_thread_cpu_ns(member->tid);
        uint64_t spent_ns =
            member->collecting_since_ns && !collecting ? cpu_ns - member->collecting_since_ns : 0;
        thread_table->collector_ns += spent_ns;
        member->accounted_ns += spent_ns;
        member->collecting_since_ns = collecting ? cpu_ns : 0;
    }
    pthread_mutex_unlock(&thread_table->lock);
}

uint64_t ga_clr_thread_table_tid_of(struct ga_clr_thread_table *thread_table, uint64_t managed_id) {
    uint64_t offset = ga_clr_layouts.thread.managed_id;
    uint64_t tid = 0;
    pthread_mutex_lock(&thread_table->lock);
    for (size_t i = 0; offset != GA_CLR_UNSTATED && i < thread_table->count; i++) {
        if (*(const uint32_t *)(thread_table->members[i].thread + offset) == managed_id)
            tid = thread_table->members[i].tid;
    }
    pthread_mutex_unlock(&thread_table->lock);
    return tid;
}

void ga_clr_thread_table_name_of(struct ga_clr_thread_table *thread_table, uint64_t tid,
                                 char name[GA_THREAD_NAME_SIZE]) {
    snprintf(name, GA_THREAD_NAME_SIZE, "thread %u", (unsigned)tid);
    pthread_mutex_lock(&thread_table->lock);
    for (size_t i = 0; i < thread_table->count; i++) {
        if (thread_table->members[i].tid == tid && thread_table->members[i].name[0] != '\0')
            memcpy(name, thread_table->members[i].name, GA_THREAD_NAME_SIZE);
    }
    pthread_mutex_unlock(&thread_table->lock);
}

void ga_clr_thread_table_free(struct ga_clr_thread_table *thread_table) {
    ga_pages_free(&thread_table->memory);
}
