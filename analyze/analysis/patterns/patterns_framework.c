#include "analysis/patterns/patterns_framework.h"

/* An application has a few meters, watchers or handlers for its whole life. With more than this,
 * it makes them as it goes. */
#define MANY 32

#define DIAGNOSTICS "System.Diagnostics."
#define CONFIGURATION "Microsoft.Extensions.Configuration."
#define CALLBACK "System.Threading.CancellationTokenSource+CallbackNode"
#define RELOAD_TOKEN CONFIGURATION "ConfigurationReloadToken"

static bool is_not_users(const struct ga_evidence *seen) {
    return !ga_evidence_holder_is_users(seen);
}

static bool is_not_event(const struct ga_evidence *seen) {
    return is_not_users(seen) && !ga_evidence_passes_event(seen);
}

/* Not a token that is itself kept by a callback on another. */
static bool starts_at_reload(const struct ga_evidence *seen) {
    return ga_evidence_find(seen, seen->start, RELOAD_TOKEN) <
           ga_evidence_find(seen, seen->start, CALLBACK);
}

static bool reload_calls_user(const struct ga_evidence *seen) {
    size_t callback = ga_evidence_find(seen, seen->start, CALLBACK);
    bool ends_at_delegate =
        seen->end < seen->count && ga_evidence_type(seen, seen->end)->flags & GA_TYPE_DELEGATE;
    return starts_at_reload(seen) &&
           (ga_evidence_calls_user(seen, callback, "Callback", false) ||
            (ends_at_delegate && !ga_evidence_passes(seen, "Microsoft.Extensions.Options.*")));
}

#define ONE_WATCHER                                                                                \
    "A file watcher or a file provider goes on watching until it is disposed, and keeps all that " \
    "waits for a change. Share one for each folder, or dispose each."

/* The first that matches wins. Where the user's own collection holds such objects, that is the
 * thing to change, and so most rows ask for another holder. */
static const struct pattern {
    const char *id;
    const char *through; /* a shell pattern for a type in the mechanism */
    const char *then;    /* one for a type further down; this and the next two may be NULL */
    const char *many;    /* a type that must have MANY objects in the heap */
    bool (*also)(const struct ga_evidence *seen);
    const char *advice;
} patterns[] = {
    {"undisposed-telemetry", "*<" DIAGNOSTICS "Metrics.Meter>", NULL, DIAGNOSTICS "Metrics.Meter",
     is_not_users,
     "The runtime lists every Meter, with its instruments, until it is disposed. Make each Meter "
     "once, in a static field or with IMeterFactory, or dispose it."},
    {"undisposed-telemetry", DIAGNOSTICS "Metrics.Meter", "*" DIAGNOSTICS "Metrics.Instrument>",
     NULL, NULL,
     "A Meter keeps each of its instruments, and an observable one's callback, until the Meter is "
     "disposed. Create each instrument once, and put what varies in tags."},
    {"undisposed-telemetry", "*<" DIAGNOSTICS "ActivitySource>", NULL, DIAGNOSTICS "ActivitySource",
     is_not_users,
     "The runtime lists every ActivitySource until it is disposed. Make each one once, in a static "
     "field, or dispose it."},
    {"undisposed-telemetry", "*<" DIAGNOSTICS "ActivityListener>", NULL,
     DIAGNOSTICS "ActivityListener", is_not_users,
     "The runtime lists every ActivityListener until it is disposed. Set up tracing once, or "
     "dispose each listener or the provider that made it."},
    {"undisposed-telemetry", "*<" DIAGNOSTICS "Metrics.MeterListener>", NULL,
     DIAGNOSTICS "Metrics.MeterListener", is_not_users,
     "The runtime lists every started MeterListener until it is disposed. Set up metrics once, or "
     "dispose each listener or the provider that made it."},
    {"undisposed-telemetry", DIAGNOSTICS "DiagnosticListener", NULL,
     DIAGNOSTICS "DiagnosticListener", is_not_users,
     "The runtime lists every DiagnosticListener, with its subscribers, until it is disposed. Make "
     "each one once, in a static field, or dispose it."},
    {"undisposed-telemetry", DIAGNOSTICS "DiagnosticListener+*Subscription", NULL, NULL,
     ga_evidence_concerns_user,
     "A DiagnosticListener keeps its subscribers, and so does AllListeners. Subscribe once, or "
     "dispose what Subscribe returns."},

    {"configuration-reload", RELOAD_TOKEN, CALLBACK, NULL, reload_calls_user,
     "A configuration keeps the callbacks that wait for its reload. Dispose what "
     "ChangeToken.OnChange or RegisterChangeCallback returns."},
    {"configuration-reload", RELOAD_TOKEN, CALLBACK, NULL, starts_at_reload,
     "What is built on a lasting configuration, such as another one or a service provider, listens "
     "for its reloads until it is disposed. Build it once, or dispose each one that you build."},
    {"event-subscription", "Microsoft.Extensions.Options.OptionsMonitor<*>", NULL, NULL,
     ga_evidence_passes_event,
     "An options monitor keeps its listeners alive. Dispose what OnChange returns, or read "
     "CurrentValue when you need it."},

    {"file-watcher", "Microsoft.Extensions.Primitives.ChangeToken+*", CONFIGURATION "*Provider",
     NULL, is_not_users,
     "A configuration file with reloadOnChange is watched until its configuration and its file "
     "provider are disposed. Build the configuration once, or turn reloadOnChange off."},
    {"file-watcher", "*Microsoft.Extensions.FileProviders.IPollingChangeToken*", NULL,
     "Microsoft.Extensions.FileProviders.Physical.PhysicalFilesWatcher", is_not_users, ONE_WATCHER},
    {"file-watcher", "System.IO.FileSystemWatcher*", NULL, "System.IO.FileSystemWatcher",
     is_not_event, ONE_WATCHER},

    {"http-handler", "*Microsoft.Extensions.Http.ActiveHandlerTrackingEntry*", NULL,
     "Microsoft.Extensions.Http.ActiveHandlerTrackingEntry", is_not_users,
     "IHttpClientFactory keeps a handler, options and loggers for each name that it is asked for. "
     "Use a small, fixed set of names."},
    {"http-handler", "System.Net.Http.Http*Connection*", NULL,
     "System.Net.Http.HttpConnectionPoolManager", is_not_users,
     "There are many HTTP handlers, and each keeps its own connections until they have been idle "
     "for a while. Share one HttpClient, or get each from IHttpClientFactory."},

    {"serializer-options", "System.Collections.*", "System.Text.Json.JsonSerializerOptions",
     "System.Text.Json.JsonSerializerOptions", ga_evidence_holder_is_users,
     "Each JsonSerializerOptions with its own converters or resolver builds its own cache of "
     "metadata. Share one for each set of settings, in a static field."},
};

static bool has_many(const struct ga_analysis_context *context, const char *name) {
    const struct ga_heap *heap = context->heap;
    ga_type_id type = 0;
    while (type < heap->types.count && strcmp(heap->types.items[type].name, name) != 0)
        type++;
    if (type == heap->types.count)
        return false;
    uint32_t count = 0;
    for (ga_object_id object = 0; object < heap->object_count && count < MANY; object++)
        count += context->traits.types[heap->type[object]].namesake == type;
    return count == MANY;
}

static bool matches(const struct pattern *pattern, const struct ga_evidence *seen) {
    size_t first = ga_evidence_find(seen, seen->start, pattern->through);
    return first < seen->end &&
           (pattern->then == NULL ||
            ga_evidence_find(seen, first + 1, pattern->then) < seen->end) &&
           (pattern->also == NULL || pattern->also(seen)) &&
           (pattern->many == NULL || has_many(seen->context, pattern->many));
}

bool ga_patterns_match_framework(const struct ga_evidence *seen, struct ga_finding *finding) {
    /* A context and queued work lead to whatever some code was working on. A timer that is due is
     * queued too, but only in passing. */
    bool is_work = ga_evidence_passes(seen, "System.Threading.ThreadPoolWorkQueue*") &&
                   !ga_evidence_passes(seen, "System.Threading.TimerQueueTimer");
    if (finding->kind == GA_FINDING_DEAD_HOLDER || is_work ||
        ga_evidence_passes(seen, "System.Threading.ExecutionContext"))
        return false;
    for (size_t i = 0; i < GA_COUNT_OF(patterns); i++) {
        if (matches(&patterns[i], seen)) {
            finding->pattern = patterns[i].id;
            finding->advice = patterns[i].advice;
            return true;
        }
    }
    return false;
}
