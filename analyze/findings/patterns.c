#include "findings/patterns.h"

#include "base/text.h"
#include "findings/async_locals.h"

/* Fewer strings than this in the runtime's arrays may as well be statics that have no name. */
#define MANY_STRINGS 100

/* What a pattern looks at. The mechanism is the part of the chain that does the holding: from the
 * holder down to the first of the user's objects. What that object holds in turn says nothing on
 * why it is kept. */
struct evidence {
    const struct ga_study *study;
    const struct ga_finding *finding;
    const struct ga_shape *shape;
    const struct ga_link *links;
    size_t count;
    const struct ga_root *root; /* if the holder is the root */
    size_t start;               /* the holder's link, or the first if the holder is the root */
    size_t below;               /* the link that the holder points at */
    size_t end;                 /* the user's object that ends the mechanism, or `count` */
};

static const struct ga_type *type_at(const struct evidence *seen, size_t i) {
    static const struct ga_type gap = {.name = ""};
    ga_type_id type = seen->links[i].type;
    return type == GA_NONE ? &gap : &seen->study->heap->types.items[type];
}

static const struct ga_field *field_at(const struct evidence *seen, size_t i) {
    static const struct ga_field none = {.name = "", .owner = GA_NONE};
    ga_field_id field = seen->links[i].field;
    return field == GA_NONE ? &none : &seen->study->heap->fields.items[field];
}

static bool passes_type(const struct evidence *seen, const char *prefix) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (ga_starts_with(type_at(seen, i)->name, prefix))
            return true;
    }
    return false;
}

/* A container that is itself new has not been growing. */
static bool passes_old(const struct evidence *seen, const char *name) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (strcmp(type_at(seen, i)->name, name) == 0 &&
            !seen->study->heap->age[seen->links[i].object].survivor)
            return true;
    }
    return false;
}

static bool passes_field(const struct evidence *seen, const char *name) {
    for (size_t i = seen->start; i < seen->end; i++) {
        if (strcmp(field_at(seen, i)->name, name) == 0)
            return true;
    }
    return false;
}

static bool is_users_root(const struct evidence *seen) {
    const struct ga_root *root = seen->root;
    return root->kind != GA_ROOT_OTHER && root->name != NULL &&
           ga_origin_of_name(&seen->study->heap->origins, root->name) == GA_ORIGIN_USER;
}

static bool is_dead_holder(const struct evidence *seen) {
    return seen->finding->kind == GA_FINDING_DEAD_HOLDER;
}

static bool is_finalizer_backlog(const struct evidence *seen) {
    return seen->shape->root != NULL && seen->shape->root->kind == GA_ROOT_FINALIZER;
}

static bool is_load_context(const struct evidence *seen) {
    for (size_t i = seen->start; i < seen->count; i++) {
        if (field_at(seen, i)->flags & GA_FIELD_LOADER ||
            strcmp(type_at(seen, i)->name, "System.Reflection.LoaderAllocator") == 0)
            return true;
    }
    return false;
}

static bool is_captured_context(const struct evidence *seen) {
    /* A thread's current context is not a captured one. */
    for (size_t i = seen->below + 1; i < seen->end; i++) {
        if (strcmp(type_at(seen, i)->name, "System.Threading.ExecutionContext") == 0)
            return strcmp(type_at(seen, i - 1)->name, "System.Threading.Thread") != 0;
    }
    return false;
}

static bool is_async_local(const struct evidence *seen) {
    size_t context = ga_async_locals_current_context(seen->study->heap, &seen->shape->trail);
    return context >= seen->start && context + 1 < seen->end;
}

static bool is_pool_backlog(const struct evidence *seen) {
    return passes_type(seen, "System.Threading.ThreadPoolWorkQueue");
}

static bool is_registered_wait(const struct evidence *seen) {
    return passes_type(seen, "System.Threading.RegisteredWaitHandle");
}

static bool is_registration(const struct evidence *seen) {
    return passes_type(seen, "System.Threading.CancellationTokenSource+CallbackNode");
}

static bool is_continuation(const struct evidence *seen) {
    return passes_field(seen, "m_continuationObject") ||
           passes_type(seen, "System.Threading.SemaphoreSlim+TaskNode");
}

static bool is_timer(const struct evidence *seen) {
    return passes_type(seen, "System.Threading.TimerQueueTimer");
}

static bool is_di_scope(const struct evidence *seen) {
    return passes_type(seen, "Microsoft.Extensions.DependencyInjection.") &&
           passes_field(seen, "_disposables");
}

static bool is_cache(const struct evidence *seen) {
    return passes_type(seen, "Microsoft.Extensions.Caching.") ||
           passes_type(seen, "System.Runtime.Caching.");
}

/* A pool that keeps only its own arrays is doing its job. */
static bool is_pooled_array(const struct evidence *seen) {
    bool in_pool = false;
    for (size_t i = seen->start; i < seen->count; i++) {
        const char *name = type_at(seen, i)->name;
        bool is_pool = ga_starts_with(name, "System.Buffers.") && strstr(name, "ArrayPool") != NULL;
        if (in_pool && !is_pool && i + 1 < seen->count &&
            field_at(seen, i)->flags & GA_FIELD_ELEMENT)
            return strcmp(name, "System.Array[]") != 0 || i + 2 < seen->count;
        in_pool |= is_pool && i < seen->end;
    }
    return false;
}

static bool is_thread_local(const struct evidence *seen) {
    if (seen->root != NULL && seen->root->kind == GA_ROOT_THREAD_STATIC && is_users_root(seen))
        return true;
    /* A ConcurrentBag is made of thread-local lists, but is a collection to its user. */
    return passes_type(seen, "System.Threading.ThreadLocal<") &&
           !passes_type(seen, "System.Collections.Concurrent.ConcurrentBag<");
}

static bool is_event(const struct evidence *seen) {
    return passes_field(seen, "_invocationList");
}

static bool is_handle(const struct evidence *seen) {
    /* The runtime keeps statics in arrays of objects that have handles. */
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->finding->edges > 1 &&
           strcmp(type_at(seen, 0)->name, "System.Object[]") != 0 &&
           (seen->shape->root_flags & GA_STEP_CROSSES || seen->end == 0);
}

/* The runtime keeps interned strings as it does statics, in pinned arrays. */
static bool is_interned(const struct evidence *seen) {
    return seen->root != NULL && ga_root_is_handle(seen->root) && seen->count == 2 &&
           strcmp(type_at(seen, 0)->name, "System.Object[]") == 0 &&
           seen->study->heap->age[seen->links[0].object].space == GA_SPACE_PINNED &&
           !(field_at(seen, 0)->flags & GA_FIELD_STATIC) &&
           strcmp(type_at(seen, 1)->name, "System.String") == 0 &&
           seen->finding->objects >= MANY_STRINGS;
}

/* The framework's own collections, with its own contents, are nothing that a user could empty. */
static bool concerns_user(const struct evidence *seen) {
    if (seen->end < seen->count)
        return true;
    if (seen->root != NULL)
        return is_users_root(seen);
    ga_type_id owner = field_at(seen, seen->start)->owner;
    return owner != GA_NONE && (seen->study->traits.types[owner].origin == GA_ORIGIN_USER ||
                                seen->study->traits.types[owner].user_method);
}

static bool is_collection(const struct evidence *seen) {
    if (!concerns_user(seen))
        return false;
    if (passes_field(seen, "m_ChunkPrevious") || passes_old(seen, "System.Xml.Linq.XElement"))
        return true;
    for (size_t i = seen->below; i <= seen->end && i < seen->count; i++) {
        ga_type_id type = seen->links[i].type;
        if (type != GA_NONE && seen->study->traits.types[type].collection &&
            (i < seen->end || !ga_traits_can_hold(seen->study->heap, &seen->study->traits,
                                                  seen->links[i].object, seen->links[i].field)))
            return true;
    }
    return false;
}

static bool is_memory_stream(const struct evidence *seen) {
    return concerns_user(seen) && passes_old(seen, "System.IO.MemoryStream");
}

/* The holder's list of the user's own nodes has old ones, and young ones at one of its ends. */
static bool is_own_list(const struct evidence *seen) {
    if (seen->below >= seen->count || seen->end != seen->below)
        return false;
    for (size_t i = seen->below; i + 1 < seen->count; i++) {
        if (seen->links[i].flags & GA_STEP_CROSSES)
            return seen->links[i + 1].type == seen->links[i].type;
    }
    return seen->shape->extends_old_list;
}

static bool is_own_array(const struct evidence *seen) {
    return seen->below < seen->count && seen->links[seen->below].flags & GA_STEP_CROSSES &&
           type_at(seen, seen->below)->flags & GA_TYPE_ARRAY && concerns_user(seen) &&
           (seen->root == NULL || seen->root->name != NULL);
}

static bool is_plain_field(const struct evidence *seen) {
    if (seen->root != NULL)
        return seen->shape->root_flags & GA_STEP_CROSSES && seen->root->kind == GA_ROOT_STATIC &&
               is_users_root(seen);
    ga_type_id owner = field_at(seen, seen->start)->owner;
    return seen->links[seen->start].flags & GA_STEP_CROSSES && owner != GA_NONE &&
           seen->study->traits.types[owner].origin == GA_ORIGIN_USER;
}

/* The first that matches wins, so a mechanism comes before those that it is built from. */
static const struct pattern {
    const char *id;
    bool (*matches)(const struct evidence *seen);
    const char *advice;
} patterns[] = {
    {"dead-holder", is_dead_holder,
     "The object that has this field is garbage, but it is old, so what it points at survives "
     "until its own generation is collected. Clear the field before you drop the object."},
    {"finalizer-backlog", is_finalizer_backlog,
     "These objects are waiting for their finalizers. Dispose them, with GC.SuppressFinalize in "
     "Dispose, and make sure that no finalizer is slow or blocks."},
    {"load-context", is_load_context,
     "One object, type or delegate from a collectible assembly keeps its whole load context "
     "alive, with all of its statics. Drop these references before you call Unload."},
    {"thread-pool-backlog", is_pool_backlog,
     "This work is waiting for a pool thread, which is normal for a moment. If it piles up, look "
     "for pool threads that block (Wait, Result, a lock), or limit how much is started at once."},
    {"captured-execution-context", is_captured_context,
     "A long-lived timer, task or registration captured the AsyncLocal values of the code that "
     "created it. Create it inside ExecutionContext.SuppressFlow()."},
    {"cancellation-registration", is_registration,
     "Callbacks stay registered on a long-lived cancellation token. Dispose what Register "
     "returns, and every linked token source, when the work is done."},
    {"pending-continuation", is_continuation,
     "These are waiting on a task, which is normal if it is about to complete. If it may never "
     "do so, stop waiting when the work is done: use WaitAsync with a token, or Task.WhenAny."},
    {"undisposed-timer", is_timer,
     "A scheduled timer keeps its callback and its state alive. Dispose the timer when its owner "
     "is done."},
    {"registered-wait", is_registered_wait,
     "The thread pool keeps a registered wait's callback and state until the wait ends. Call "
     "Unregister on what RegisterWaitForSingleObject returns."},
    {"di-scope", is_di_scope,
     "A service provider keeps each disposable that it creates until it is disposed itself. "
     "Resolve these from a short-lived scope (CreateScope), not from the root provider."},
    {"unbounded-cache", is_cache,
     "A cache has no limit unless it is given one. Set its SizeLimit and each entry's Size, or let "
     "entries expire."},
    {"pooled-array", is_pooled_array,
     "An array went back to its pool with objects still in it. Return it with clearArray: true."},
    {"thread-local", is_thread_local,
     "A thread's own value lives as long as the thread. Clear it after each piece of work, and "
     "dispose a ThreadLocal that is no longer needed."},
    {"async-local", is_async_local,
     "An AsyncLocal's value lasts as long as the code that set it runs on. Put the earlier value "
     "back after each piece of work: stop each Activity, and dispose each logging scope."},
    {"event-subscription", is_event,
     "An event keeps its subscribers alive. When one is done, unsubscribe the same delegate with "
     "-=, or dispose its subscription."},
    {"unfreed-handle", is_handle,
     "A GC handle keeps its target alive until it is freed. Call Free on each GCHandle, or "
     "dispose what owns it."},
    {"interned-strings", is_interned,
     "A string that String.Intern has seen is never freed. Intern only values from a small, fixed "
     "set, or share them through a table of your own that has a limit."},
    {"growing-collection", is_memory_stream,
     "A MemoryStream keeps all that is written to it, and never shrinks. Replace it when its "
     "contents are done with."},
    {"growing-collection", is_collection,
     "A collection keeps all that is added to it. Remove each item when it is done with, or give "
     "the collection a limit."},
    {"growing-collection", is_own_list,
     "This linked list is taking in new nodes. Unlink each when it is done with, or give the list "
     "a limit."},
    {"growing-collection", is_own_array,
     "This old array is being filled with new objects. Clear each slot when its object is done "
     "with."},
    {"old-to-young-field", is_plain_field,
     "Clear this field when the work is done, or keep the data somewhere shorter-lived."},
};

static bool is_users(const struct evidence *seen, size_t i) {
    bool is_method;
    return seen->links[i].object != GA_NONE && !(type_at(seen, i)->flags & GA_TYPE_ARRAY) &&
           !seen->study->traits.types[seen->links[i].type].boxed &&
           ga_traits_user_name(seen->study->heap, &seen->study->traits, seen->links[i].object,
                               &is_method) != NULL;
}

/* False when the chain does not show the holder. */
static bool find_mechanism(struct evidence *seen) {
    if (seen->shape->root_flags & GA_STEP_HOLDER) {
        seen->root = seen->shape->root;
    } else {
        while (seen->start < seen->count && !(seen->links[seen->start].flags & GA_STEP_HOLDER))
            seen->start++;
        if (seen->start == seen->count)
            return false;
        seen->below = seen->start + 1;
    }
    seen->end = seen->below;
    while (seen->end < seen->count && !is_users(seen, seen->end))
        seen->end++;
    return true;
}

void ga_patterns_match(const struct ga_study *study, const struct ga_shape *shape,
                       struct ga_finding *finding) {
    struct evidence seen = {
        .study = study,
        .finding = finding,
        .shape = shape,
        .links = shape->trail.links,
        .count = shape->trail.count,
    };
    if (finding->kind == GA_FINDING_STACK || !find_mechanism(&seen))
        return;
    for (size_t i = 0; i < GA_COUNT_OF(patterns); i++) {
        if (patterns[i].matches(&seen)) {
            finding->pattern = patterns[i].id;
            finding->advice = patterns[i].advice;
            return;
        }
    }
}
