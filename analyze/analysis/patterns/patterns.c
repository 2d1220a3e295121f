#include "analysis/patterns/patterns.h"

#include "analysis/chains/async_locals.h"
#include "analysis/patterns/patterns_framework.h"
#include "base/text.h"

/* Fewer strings than this in the runtime's arrays may as well be statics that have no name. */
#define MANY_STRINGS 100

#define TIMER "System.Threading.TimerQueueTimer"
#define CALLBACK "System.Threading.CancellationTokenSource+CallbackNode"

/* A container that is itself new has not been growing. */
static bool passes_old(const struct ga_evidence *seen, const char *name) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (strcmp(ga_evidence_type(seen, i)->name, name) == 0 &&
            !seen->context->heap->age[seen->links[i].object].survivor)
            return true;
    }
    return false;
}

static bool is_dead_holder(const struct ga_evidence *seen) {
    return seen->finding->kind == GA_FINDING_DEAD_HOLDER;
}

static bool is_finalizer_backlog(const struct ga_evidence *seen) {
    return seen->shape->root != NULL && seen->shape->root->kind == GA_ROOT_FINALIZER;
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
    size_t context = ga_async_locals_current_context(seen->context->heap, &seen->shape->builder);
    return context >= seen->start && context + 1 < seen->end;
}

static bool is_pool_backlog(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, "System.Threading.ThreadPoolWorkQueue*");
}

static bool is_registered_wait(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, "System.Threading.RegisteredWaitHandle*");
}

static bool is_registration(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, CALLBACK);
}

static bool is_continuation(const struct ga_evidence *seen) {
    return ga_evidence_passes_field(seen, "m_continuationObject") ||
           ga_evidence_passes(seen, "System.Threading.SemaphoreSlim+TaskNode*");
}

static bool is_timer(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, TIMER);
}

static bool is_di_scope(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, "Microsoft.Extensions.DependencyInjection.*") &&
           ga_evidence_passes_field(seen, "_disposables");
}

static bool is_cache(const struct ga_evidence *seen) {
    return ga_evidence_passes(seen, "Microsoft.Extensions.Caching.*") ||
           ga_evidence_passes(seen, "System.Runtime.Caching.*");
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

static bool is_handle(const struct ga_evidence *seen) {
    /* The runtime keeps statics in arrays of objects that have handles. */
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->finding->edges > 1 &&
           strcmp(ga_evidence_type(seen, 0)->name, "System.Object[]") != 0 &&
           (seen->shape->root_flags & GA_STEP_CROSSES || seen->end == 0);
}

/* The runtime keeps interned strings as it does statics, in pinned arrays. */
static bool is_interned(const struct ga_evidence *seen) {
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->count == 2 &&
           strcmp(ga_evidence_type(seen, 0)->name, "System.Object[]") == 0 &&
           seen->context->heap->age[seen->links[0].object].space == GA_SPACE_PINNED &&
           !(ga_evidence_field(seen, 0)->flags & GA_FIELD_STATIC) &&
           strcmp(ga_evidence_type(seen, 1)->name, "System.String") == 0 &&
           seen->finding->objects >= MANY_STRINGS;
}

/* The framework's own collections, with its own contents, are nothing that a user could empty. */
static bool is_collection(const struct ga_evidence *seen) {
    if (!ga_evidence_concerns_user(seen))
        return false;
    if (ga_evidence_passes_field(seen, "m_ChunkPrevious") ||
        passes_old(seen, "System.Xml.Linq.XElement"))
        return true;
    for (size_t i = seen->below; i <= seen->end && i < seen->count; i++) {
        ga_type_id type = seen->links[i].type;
        if (type != GA_NONE && seen->context->traits.types[type].collection &&
            (i < seen->end || !ga_traits_can_hold(seen->context->heap, &seen->context->traits,
                                                  seen->links[i].object, seen->links[i].field)))
            return true;
    }
    return false;
}

static bool is_memory_stream(const struct ga_evidence *seen) {
    return ga_evidence_concerns_user(seen) && passes_old(seen, "System.IO.MemoryStream");
}

/* The holder's list of the user's own nodes has old ones, and young ones at one of its ends. */
static bool is_own_list(const struct ga_evidence *seen) {
    if (seen->below >= seen->count || seen->end != seen->below)
        return false;
    for (size_t i = seen->below; i + 1 < seen->count; i++) {
        if (seen->links[i].flags & GA_STEP_CROSSES)
            return seen->links[i + 1].type == seen->links[i].type;
    }
    return seen->shape->extends_old_list;
}

static bool is_own_array(const struct ga_evidence *seen) {
    return seen->below < seen->count && seen->links[seen->below].flags & GA_STEP_CROSSES &&
           ga_evidence_type(seen, seen->below)->flags & GA_TYPE_ARRAY &&
           ga_evidence_concerns_user(seen) && (seen->root == NULL || seen->root->name != NULL);
}

static bool is_plain_field(const struct ga_evidence *seen) {
    if (seen->root != NULL)
        return seen->shape->root_flags & GA_STEP_CROSSES && seen->root->kind == GA_ROOT_STATIC &&
               ga_evidence_holder_is_users(seen);
    ga_type_id owner = ga_evidence_field(seen, seen->start)->owner;
    return seen->links[seen->start].flags & GA_STEP_CROSSES && owner != GA_NONE &&
           seen->context->traits.types[owner].origin == GA_ORIGIN_USER;
}

/* Advice names only what the user's code did, or can change. The tests below tell. */

static bool holder_may_be_users(const struct ga_evidence *seen) {
    return !ga_evidence_holder_is_foreign(seen);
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
    const struct ga_heap *heap = seen->context->heap;
    size_t node = ga_evidence_find(seen, seen->start, CALLBACK);
    ga_object_id state = ga_evidence_follow(seen, node, "CallbackState");
    if (state != GA_NONE && ga_starts_with(heap->types.items[heap->type[state]].name,
                                           "System.Threading.CancellationTokenSource+Linked"))
        return ga_evidence_concerns_user(seen);
    return ga_evidence_calls_user(seen, node, "Callback", ga_evidence_concerns_user(seen));
}

/* The first delegate that calls anything is a subscriber. */
static bool user_subscribed(const struct ga_evidence *seen) {
    const struct ga_heap *heap = seen->context->heap;
    for (size_t i = seen->below; i < seen->end; i++) {
        if (ga_heap_call_method(heap, seen->links[i].object) != NULL)
            return ga_evidence_holder_is_users(seen);
    }
    return true;
}

#define FOREIGN_COLLECTION                                                                         \
    "This is not a field of yours, but it keeps what your code hands to its owner. Undo the call " \
    "that adds these when the work is done, or use a shorter-lived owner."

/* The first that matches wins, so a mechanism comes before those that it is built from. */
static const struct pattern {
    const char *id;
    bool (*matches)(const struct ga_evidence *seen);
    const char *advice;
    bool (*is_users)(const struct ga_evidence *seen); /* NULL if the advice always fits */
    const char *foreign_advice; /* when that fails; NULL for no pattern at all */
} patterns[] = {
    {"dead-holder", is_dead_holder,
     "The object that has this field is garbage, but it is old, so what it points at survives "
     "until its own generation is collected. Clear the field before you drop the object.",
     holder_may_be_users,
     "The object that has this field is garbage, but it is old, so what it points at survives "
     "until its own generation is collected. Reuse such objects, or let them go sooner."},
    {"finalizer-backlog", is_finalizer_backlog,
     "These objects are waiting for their finalizers. Dispose them, with GC.SuppressFinalize in "
     "Dispose, and make sure that no finalizer is slow or blocks.",
     finalizes_users,
     "These objects are waiting for their finalizers. Dispose those that your code makes or opens, "
     "or make fewer."},
    {"load-context", is_load_context,
     "One object, type or delegate from a collectible assembly keeps its whole load context "
     "alive, with all of its statics. Drop these references before you call Unload.",
     NULL, NULL},
    {"thread-pool-backlog", is_pool_backlog,
     "This work is waiting for a pool thread, which is normal for a moment. If it piles up, look "
     "for pool threads that block (Wait, Result, a lock), or limit how much is started at once.",
     NULL, NULL},
    {"captured-execution-context", is_captured_context,
     "A long-lived timer, task or registration captured the AsyncLocal values of the code that "
     "created it. Create it, or the object that starts it, inside ExecutionContext.SuppressFlow().",
     user_captured, NULL},
    {"cancellation-registration", is_registration,
     "Callbacks stay registered on a long-lived cancellation token. Dispose what Register "
     "returns, and every linked token source, when the work is done.",
     user_registered,
     "The framework or a library waits on a long-lived token for each of these. End the operation "
     "that was given the token, or dispose the object that started it."},
    {"pending-continuation", is_continuation,
     "These are waiting on a task, which is normal if it is about to complete. If it may never "
     "do so, stop waiting when the work is done: use WaitAsync with a token, or Task.WhenAny.",
     ga_evidence_concerns_user, NULL},
    {"undisposed-timer", is_timer,
     "A scheduled timer keeps its callback and its state alive. Dispose the timer when its owner "
     "is done.",
     user_started_timer,
     "A timer of the framework or a library keeps each of these until it fires or its owner is "
     "disposed. If your code makes what the timer leads to, dispose that."},
    {"registered-wait", is_registered_wait,
     "The thread pool keeps a registered wait's callback and state until the wait ends. Call "
     "Unregister on what RegisterWaitForSingleObject returns.",
     ga_evidence_concerns_user, NULL},
    {"di-scope", is_di_scope,
     "A service provider keeps each disposable that it creates until it is disposed itself. "
     "Resolve these from a short-lived scope (CreateScope), not from the root provider.",
     NULL, NULL},
    {"unbounded-cache", is_cache,
     "A cache has no limit unless it is given one. Set its SizeLimit and each entry's Size, or let "
     "entries expire.",
     NULL, NULL},
    {"pooled-array", is_pooled_array,
     "An array went back to its pool with objects still in it. Return it with clearArray: true.",
     ga_evidence_concerns_user, NULL},
    {"thread-local", is_thread_local,
     "A thread's own value lives as long as the thread. Clear it after each piece of work, and "
     "dispose a ThreadLocal that is no longer needed.",
     holder_may_be_users,
     "The framework or a library keeps this for each thread, as long as the thread lives. Close "
     "what your code opens on that thread after each piece of work."},
    {"async-local", is_async_local,
     "An AsyncLocal's value lasts as long as the code that set it runs on. Put the earlier value "
     "back after each piece of work: stop each Activity, and dispose each logging scope.",
     NULL, NULL},
    {"event-subscription", ga_evidence_passes_event,
     "An event keeps its subscribers alive. When one is done, unsubscribe the same delegate with "
     "-=, or dispose its subscription.",
     user_subscribed,
     "The framework or a library subscribed each of these to a long-lived event. If your code "
     "makes the subscribers, make them once or dispose them."},
    {"unfreed-handle", is_handle,
     "A GC handle keeps its target alive until it is freed. Call Free on each GCHandle, or "
     "dispose what owns it.",
     NULL, NULL},
    {"interned-strings", is_interned,
     "A string that String.Intern has seen is never freed. Intern only values from a small, fixed "
     "set, or share them through a table of your own that has a limit.",
     NULL, NULL},
    {"growing-collection", is_memory_stream,
     "A MemoryStream keeps all that is written to it, and never shrinks. Replace it when its "
     "contents are done with.",
     holder_may_be_users, FOREIGN_COLLECTION},
    {"growing-collection", is_collection,
     "A collection keeps all that is added to it. Remove each item when it is done with, or give "
     "the collection a limit.",
     holder_may_be_users, FOREIGN_COLLECTION},
    {"growing-collection", is_own_list,
     "This linked list is taking in new nodes. Unlink each when it is done with, or give the list "
     "a limit.",
     holder_may_be_users, FOREIGN_COLLECTION},
    {"growing-collection", is_own_array,
     "This old array is being filled with new objects. Clear each slot when its object is done "
     "with.",
     holder_may_be_users, FOREIGN_COLLECTION},
    {"old-to-young-field", is_plain_field,
     "Clear this field when the work is done, or keep the data somewhere shorter-lived.", NULL,
     NULL},
};

void ga_patterns_match(const struct ga_analysis_context *context, const struct ga_shape *shape,
                       struct ga_finding *finding) {
    struct ga_evidence seen;
    if (finding->kind == GA_FINDING_STACK || !ga_evidence_gather(context, shape, finding, &seen) ||
        ga_patterns_match_framework(&seen, finding))
        return;
    for (size_t i = 0; i < GA_COUNT_OF(patterns); i++) {
        if (patterns[i].matches(&seen)) {
            bool is_foreign = patterns[i].is_users != NULL && !patterns[i].is_users(&seen);
            finding->advice = is_foreign ? patterns[i].foreign_advice : patterns[i].advice;
            finding->pattern = finding->advice ? patterns[i].id : NULL;
            return;
        }
    }
}
