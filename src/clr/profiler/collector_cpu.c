#include "clr/profiler/collector_cpu.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/files.h"

#include <dirent.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The list of threads is read again after this many times what reading it took. */
#define REST_FACTOR 1000

static struct {
    pthread_mutex_t lock;
    struct {
        uint32_t tid;
        uint64_t cpu_ns;
    } threads[2048];
    size_t count;
    uint64_t ended_ns;
    uint64_t next_search_us;
} collector = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The kernel's id for a thread's scheduler clock, which pthread_getcpuclockid builds in this way.
 */
uint64_t ga_clr_thread_cpu_ns(uint32_t tid) {
    struct timespec used;
    if (tid == 0 || clock_gettime((clockid_t)(~tid << 3 | 6), &used) != 0)
        return 0;
    return (uint64_t)used.tv_sec * 1000000000 + (uint64_t)used.tv_nsec;
}

static void read_task_file(uint32_t tid, const char *name, char *text, size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%u/%s", tid, name);
    ga_files_read_small(path, text, size);
}

bool ga_clr_thread_is_running(uint32_t tid) {
    char text[48];
    read_task_file(tid, "stat", text, sizeof text);
    const char *name_end = strrchr(text, ')');
    return name_end == NULL || strncmp(name_end, ") R", 3) == 0;
}

void ga_clr_thread_short_name(uint32_t tid, char name[16]) {
    read_task_file(tid, "comm", name, 16);
    name[strcspn(name, "\n")] = '\0';
}

static void consider(uint32_t tid) {
    char name[16];
    for (size_t i = 0; i < collector.count; i++) {
        if (collector.threads[i].tid == tid)
            return;
    }
    ga_clr_thread_short_name(tid, name);
    if (collector.count < GA_COUNT_OF(collector.threads) &&
        (strcmp(name, ".NET Server GC") == 0 || strcmp(name, ".NET BGC") == 0)) {
        collector.threads[collector.count].tid = tid;
        collector.threads[collector.count++].cpu_ns = 0;
    }
}

static void search(void) {
    uint64_t start_us = ga_clock_read_us(CLOCK_THREAD_CPUTIME_ID);
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *entry; tasks != NULL && (entry = readdir(tasks)) != NULL;) {
        if (entry->d_name[0] != '.')
            consider((uint32_t)strtoul(entry->d_name, NULL, 10));
    }
    if (tasks != NULL)
        closedir(tasks);
    collector.next_search_us =
        ga_clock_us() + REST_FACTOR * (ga_clock_read_us(CLOCK_THREAD_CPUTIME_ID) - start_us);
}

uint64_t ga_clr_collector_cpu_us(void) {
    pthread_mutex_lock(&collector.lock);
    if (ga_clock_us() >= collector.next_search_us)
        search();
    uint64_t running_ns = 0;
    size_t kept = 0;
    for (size_t i = 0; i < collector.count; i++) {
        uint64_t cpu_ns = ga_clr_thread_cpu_ns(collector.threads[i].tid);
        if (cpu_ns == 0) {
            collector.ended_ns += collector.threads[i].cpu_ns;
            continue;
        }
        collector.threads[kept].tid = collector.threads[i].tid;
        collector.threads[kept++].cpu_ns = cpu_ns;
        running_ns += cpu_ns;
    }
    collector.count = kept;
    uint64_t total_us = (collector.ended_ns + running_ns) / 1000;
    pthread_mutex_unlock(&collector.lock);
    return total_us;
}
