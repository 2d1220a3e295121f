#include "base/text.h"
#include "rules/evidence.h"

/* Fewer strings than this in the runtime's arrays may as well be statics that have no name. */
#define MANY_STRINGS 100

#define TIMER "System.Threading.TimerQueueTimer"
#define DELAY "System.Threading.Tasks.Task+DelayPromise"
#define WORK_QUEUE "System.Threading.ThreadPoolWorkQueue*"
#define CALLBACK "System.Threading.CancellationTokenSource+CallbackNode"

/* A container that is itself new has not been growing. */
static bool passes_old(const struct ga_evidence *seen, const char *name) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (strcmp(ga_evidence_type(seen, i)->name, name) == 0 &&
            !seen->heap->age[seen->links[i].object].survivor)
            return true;
    }
    return false;
}

static bool is_load_context(const struct ga_evidence *seen) {
    for (size_t i = seen->start; i < seen->count; i++) {
        if (ga_evidence_field(seen, i)->flags & GA_FIELD_LOADER ||
            strcmp(ga_evidence_type(seen, i)->name, "System.Reflection.LoaderAllocator") == 0)
            return true;
    }
    return false;
}

static bool is_captured_context(const struct ga_evidence *seen) {
    /* A thread's current context is not a captured one. */
    for (size_t i = seen->below + 1; i < seen->end; i++) {
        if (strcmp(ga_evidence_type(seen, i)->name, "System.Threading.ExecutionContext") == 0)
            return strcmp(ga_evidence_type(seen, i - 1)->name, "System.Threading.Thread") != 0;
    }
    return false;
}

static bool is_async_local(const struct ga_evidence *seen) {
    size_t context = ga_traits_current_context(seen->traits, seen->links, seen->count);
    return context >= seen->start && context + 1 < seen->end;
}

/* A pool that keeps only its own arrays is doing its job. */
static bool is_pooled_array(const struct ga_evidence *seen) {
    bool in_pool = false;
    for (size_t i = seen->start; i < seen->count; i++) {
        const char *name = ga_evidence_type(seen, i)->name;
        bool is_pool = ga_starts_with(name, "System.Buffers.") && strstr(name, "ArrayPool") != NULL;
        if (in_pool && !is_pool && i + 1 < seen->count &&
            ga_evidence_field(seen, i)->flags & GA_FIELD_ELEMENT)
            return strcmp(name, "System.Array[]") != 0 || i + 2 < seen->count;
        in_pool |= is_pool && i < seen->end;
    }
    return false;
}

static bool is_thread_local(const struct ga_evidence *seen) {
    if (seen->root != NULL && seen->root->kind == GA_ROOT_THREAD_STATIC &&
        ga_evidence_holder_is_users(seen))
        return true;
    /* A ConcurrentBag is made of thread-local lists, but is a collection to its user. */
    return ga_evidence_passes(seen, "System.Threading.ThreadLocal<*") &&
           !ga_evidence_passes(seen, "System.Collections.Concurrent.ConcurrentBag<*");
}

/* The runtime keeps interned strings as it does statics, in pinned arrays. */
static bool is_interned(const struct ga_evidence *seen) {
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->count == 2 &&
           strcmp(ga_evidence_type(seen, 0)->name, "System.Object[]") == 0 &&
           seen->heap->age[seen->links[0].object].space == GA_SPACE_PINNED &&
           !(ga_evidence_field(seen, 0)->flags & GA_FIELD_STATIC) &&
           strcmp(ga_evidence_type(seen, 1)->name, "System.String") == 0 &&
           seen->objects >= MANY_STRINGS;
}

static bool is_memory_stream(const struct ga_evidence *seen) {
    return ga_evidence_concerns_user(seen) && passes_old(seen, "System.IO.MemoryStream");
}

static bool finalizes_users(const struct ga_evidence *seen) {
    return seen->end == 0;
}

/* The base library's two other timers are built on this one. */
static bool user_started_timer(const struct ga_evidence *seen) {
    bool concerns_user = ga_evidence_concerns_user(seen);
    return ga_evidence_calls_user(seen, ga_evidence_find(seen, seen->start, TIMER),
                                  "_timerCallback", concerns_user) ||
           (concerns_user && (ga_evidence_passes(seen, "System.Timers.Timer") ||
                              ga_evidence_passes(seen, "System.Threading.PeriodicTimer*")));
}

static bool user_captured(const struct ga_evidence *seen) {
    return ga_evidence_concerns_user(seen) || user_started_timer(seen) ||
           ga_evidence_calls_user(seen, ga_evidence_find(seen, seen->start, CALLBACK), "Callback",
                                  false);
}

/* A linked source does not tell who made it, so it goes by whose the token is. */
static bool user_registered(const struct ga_evidence *seen) {
    const struct ga_heap *heap = seen->heap;
    size_t node = ga_evidence_find(seen, seen->start, CALLBACK);
    ga_object_id state = ga_evidence_follow(seen, node, "CallbackState");
    if (state != GA_NONE && ga_starts_with(heap->types.items[ga_heap_type(heap, state)].name,
                                           "System.Threading.CancellationTokenSource+Linked"))
        return ga_evidence_concerns_user(seen);
    return ga_evidence_calls_user(seen, node, "Callback", ga_evidence_concerns_user(seen));
}

/* The first delegate that calls anything is a subscriber. */
static bool user_subscribed(const struct ga_evidence *seen) {
    const struct ga_heap *heap = seen->heap;
    for (size_t i = seen->below; i < seen->end; i++) {
        if (ga_heap_call_method(heap, seen->links[i].object) != NULL)
            return ga_evidence_holder_is_users(seen);
    }
    return true;
}

static bool is_continuation(const struct ga_evidence *seen) {
    return ga_evidence_passes_field(seen, "m_continuationObject") ||
           ga_evidence_passes(seen, "System.Threading.SemaphoreSlim+TaskNode*");
}

static bool is_pin(const struct ga_evidence *seen) {
    return ga_evidence_is_handle(seen) && seen->root->kind == GA_ROOT_PINNED_HANDLE;
}

static bool is_work_queue(const struct ga_evidence *seen) {
    return ga_evidence_concerns_user(seen) &&
           (ga_evidence_passes(seen, "System.Threading.Channels.*") ||
            ga_evidence_passes(seen, "System.Collections.Concurrent.BlockingCollection<*"));
}

static bool is_cache(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, "Microsoft.Extensions.Caching.*") ||
           ga_evidence_passes(seen, "System.Runtime.Caching.*");
}

static bool is_text_or_tree(const struct ga_evidence *seen) {
    return ga_evidence_concerns_user(seen) && (ga_evidence_passes_field(seen, "m_ChunkPrevious") ||
                                               passes_old(seen, "System.Xml.Linq.XElement"));
}

/* A context and queued work lead to whatever some code was working on. A timer that is due is
 * queued too, but only in passing. */
static bool is_no_work(const struct ga_evidence *seen) {
    return (!ga_evidence_passes(seen, WORK_QUEUE) || ga_evidence_passes(seen, TIMER)) &&
           !ga_evidence_passes(seen, "System.Threading.ExecutionContext");
}

/* A mechanism comes before those that it is built from. */
const struct ga_pattern ga_patterns_of_dotnet[] = {
    {.table = ga_patterns_of_garbage},
    {.table = ga_patterns_of_framework, .also = is_no_work},
    {"finalizer-backlog", .also = ga_evidence_is_finalizer_queue,
     .advice = "These objects are waiting for their finalizers. Dispose them, with "
               "GC.SuppressFinalize in Dispose, and make sure that no finalizer is slow or blocks.",
     .is_users = finalizes_users,
     .foreign_advice = "These objects are waiting for their finalizers. Dispose those that your "
                       "code makes or opens, or make fewer."},
    {"load-context", .also = is_load_context,
     .advice =
         "One object, type or delegate from a collectible assembly keeps its whole load context "
         "alive, with all of its statics. Drop these references before you call Unload."},
    {"thread-pool-backlog", .through = WORK_QUEUE,
     .advice = "This work is waiting for a pool thread, which is normal for a moment. If it piles "
               "up, look for pool threads that block (Wait, Result, a lock), or limit how much is "
               "started at once."},
    {"captured-execution-context", .also = is_captured_context,
     .advice = "A long-lived timer, task or registration captured the AsyncLocal values of the "
               "code that created it. Create it, or the object that starts it, inside "
               "ExecutionContext.SuppressFlow().",
     .is_users = user_captured},
    {"cancellation-registration", .through = CALLBACK,
     .advice = "Callbacks stay registered on a long-lived cancellation token. Dispose what "
               "Register returns, and every linked token source, when the work is done.",
     .is_users = user_registered,
     .foreign_advice =
         "The framework or a library waits on a long-lived token for each of these. End the "
         "operation that was given the token, or dispose the object that started it."},
    {"pending-continuation", .also = is_continuation,
     .advice =
         "These are waiting on a task, which is normal if it is about to complete. If it may never "
         "do so, stop waiting when the work is done: use WaitAsync with a token, or Task.WhenAny.",
     .is_users = ga_evidence_concerns_user},
    {"undisposed-timer", .through = TIMER, .then = DELAY, .many = DELAY,
     .advice = "A Task.Delay keeps its timer until it is due, though nothing waits for it any "
               "more. Cancel it when the work ends first, or use WaitAsync with a timeout."},
    {"undisposed-timer", .through = TIMER,
     .advice = "A scheduled timer keeps its callback and its state alive. Dispose the timer when "
               "its owner is done.",
     .is_users = user_started_timer,
     .foreign_advice =
         "A timer of the framework or a library keeps each of these until it fires or its owner is "
         "disposed. If your code makes what the timer leads to, dispose that."},
    {"registered-wait", .through = "System.Threading.RegisteredWaitHandle*",
     .advice = "The thread pool keeps a registered wait's callback and state until the wait ends. "
               "Call Unregister on what RegisterWaitForSingleObject returns.",
     .is_users = ga_evidence_concerns_user},
    {"di-scope", .through = "Microsoft.Extensions.DependencyInjection.*", .field = "_disposables",
     .advice =
         "A service provider keeps each disposable that it creates until it is disposed itself. "
         "Resolve these from a short-lived scope (CreateScope), not from the root provider."},
    {"unbounded-cache", .also = is_cache,
     .advice = "A cache has no limit unless it is given one. Set its SizeLimit and each entry's "
               "Size, or let entries expire."},
    {"pooled-array", .also = is_pooled_array,
     .advice = "An array went back to its pool with objects still in it. Return it with "
               "clearArray: true.",
     .is_users = ga_evidence_concerns_user},
    {"thread-local", .also = is_thread_local,
     .advice = "A thread's own value lives as long as the thread. Clear it after each piece of "
               "work, and dispose a ThreadLocal that is no longer needed.",
     .is_users = ga_evidence_holder_may_be_users,
     .foreign_advice =
         "The framework or a library keeps this for each thread, as long as the thread lives. "
         "Close what your code opens on that thread after each piece of work."},
    {"async-local", .also = is_async_local,
     .advice = "An AsyncLocal's value lasts as long as the code that set it runs on. Put the "
               "earlier value back after each piece of work: stop each Activity, and dispose each "
               "logging scope."},
    {"event-subscription", .also = ga_evidence_passes_event,
     .advice = "An event keeps its subscribers alive. When one is done, unsubscribe the same "
               "delegate with -=, or dispose its subscription.",
     .is_users = user_subscribed,
     .foreign_advice = "The framework or a library subscribed each of these to a long-lived event. "
                       "If your code makes the subscribers, make them once or dispose them."},
    {"unfreed-handle", .also = is_pin,
     .advice = "A pin keeps its target alive and in place. If their number grows, dispose what "
               "owns them. If they come and go, make the buffers on the pinned heap, or take them "
               "from a pool."},
    {"unfreed-handle", .also = ga_evidence_is_handle,
     .advice = "A GC handle keeps its target alive until it is freed. Call Free on each GCHandle, "
               "or dispose what owns it."},
    {"interned-strings", .also = is_interned,
     .advice = "A string that String.Intern has seen is never freed. Intern only values from a "
               "small, fixed set, or share them through a table of your own that has a limit."},
    {"growing-collection", .also = is_memory_stream,
     .advice = "A MemoryStream keeps all that is written to it, and never shrinks. Replace it when "
               "its contents are done with.",
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {"growing-collection", .also = is_text_or_tree, .advice = GA_COLLECTION_ADVICE,
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {"growing-collection", .also = is_work_queue,
     .advice = "Items are written faster than they are read. Give it a bounded capacity, so that "
               "writers wait or drop, or make the reader keep up.",
     .is_users = ga_evidence_holder_may_be_users, .foreign_advice = GA_FOREIGN_COLLECTION},
    {.table = ga_patterns_of_collections},
    {"old-to-young-field", .also = ga_evidence_is_plain_field,
     .advice = "Clear this field when the work is done, or keep the data somewhere shorter-lived."},
    {0},
};
