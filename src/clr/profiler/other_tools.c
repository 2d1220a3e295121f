#include "clr/profiler/other_tools.h"

#include "capture/thread.h"
#include "clr/profiler/info.h"

#include <stdatomic.h>

#define KEYWORD_TYPES 0x80000
#define KEYWORD_HEAP_DUMP 0x100000

static struct ga_com *runtime;
static atomic_bool is_refreshing;

static void *refresh_keywords(void *unused) {
    uint64_t session = 0;
    struct ga_clr_events none = {GA_CLR_KEYWORD_GC, GA_CLR_LEVEL_CRITICAL};
    if (ga_clr_info_start_events(runtime, none, &session) >= 0)
        ga_clr_info_stop_events(runtime, session);
    is_refreshing = false;
    return unused;
}

/* The caller may hold locks that a session's start needs, so it does not wait for that. */
static void on_sessions_changed(const void *started, uint32_t has_sessions, uint8_t level,
                                uint64_t keywords) {
    (void)level;
    if (started != NULL || !has_sessions || !(keywords & (KEYWORD_TYPES | KEYWORD_HEAP_DUMP)) ||
        atomic_exchange(&is_refreshing, true))
        return;
    pthread_t thread;
    if (ga_thread_start(&thread, refresh_keywords, NULL))
        pthread_detach(thread);
    else
        is_refreshing = false;
}

void ga_clr_other_tools_follow(struct ga_com *info) {
    if (runtime != NULL)
        return;
    runtime = info;
    ga_clr_info_follow_sessions(info, on_sessions_changed);
}

/* The start of an EventPipeProvider. A tool's collection is over before on_sessions_changed hears
 * of its session, and no call tells the keywords. */
struct provider {
    uint64_t keywords; /* of all sessions together */
    uint64_t sessions; /* a bit for each */
};

bool ga_clr_other_tools_may_want_heap(uint64_t provider) {
    const volatile struct provider *known = (const struct provider *)provider;
    /* The hook's own session must show in both. */
    bool is_as_expected =
        known != NULL && (known->keywords & GA_CLR_KEYWORD_GC) && known->sessions != 0;
    return !is_as_expected || (known->keywords & KEYWORD_HEAP_DUMP);
}
