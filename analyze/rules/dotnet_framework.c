/* What the framework keeps on the user's behalf. These patterns are built from timers, callbacks
 * and collections that the user's code never touched, so they come before the general ones. */
#include "rules/evidence.h"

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

/* Where the user's own collection holds such objects, that is the thing to change, and so most rows
 * ask for another holder. */
const struct ga_pattern ga_patterns_of_framework[] = {
    {"undisposed-telemetry", .through = "*<" DIAGNOSTICS "Metrics.Meter>",
     .many = DIAGNOSTICS "Metrics.Meter", .also = is_not_users,
     .advice = "The runtime lists every Meter, with its instruments, until it is disposed. Make "
               "each Meter once, in a static field or with IMeterFactory, or dispose it."},
    {"undisposed-telemetry", .through = DIAGNOSTICS "Metrics.Meter",
     .then = "*" DIAGNOSTICS "Metrics.Instrument>",
     .advice = "A Meter keeps each of its instruments, and an observable one's callback, until the "
               "Meter is disposed. Create each instrument once, and put what varies in tags."},
    {"undisposed-telemetry", .through = "*<" DIAGNOSTICS "ActivitySource>",
     .many = DIAGNOSTICS "ActivitySource", .also = is_not_users,
     .advice = "The runtime lists every ActivitySource until it is disposed. Make each one once, "
               "in a static field, or dispose it."},
    {"undisposed-telemetry", .through = "*<" DIAGNOSTICS "ActivityListener>",
     .many = DIAGNOSTICS "ActivityListener", .also = is_not_users,
     .advice = "The runtime lists every ActivityListener until it is disposed. Set up tracing "
               "once, or dispose each listener or the provider that made it."},
    {"undisposed-telemetry", .through = "*<" DIAGNOSTICS "Metrics.MeterListener>",
     .many = DIAGNOSTICS "Metrics.MeterListener", .also = is_not_users,
     .advice = "The runtime lists every started MeterListener until it is disposed. Set up metrics "
               "once, or dispose each listener or the provider that made it."},
    {"undisposed-telemetry", .through = DIAGNOSTICS "DiagnosticListener",
     .many = DIAGNOSTICS "DiagnosticListener", .also = is_not_users,
     .advice = "The runtime lists every DiagnosticListener, with its subscribers, until it is "
               "disposed. Make each one once, in a static field, or dispose it."},
    {"undisposed-telemetry", .through = DIAGNOSTICS "DiagnosticListener+*Subscription",
     .also = ga_evidence_concerns_user,
     .advice = "A DiagnosticListener keeps its subscribers, and so does AllListeners. Subscribe "
               "once, or dispose what Subscribe returns."},

    {"configuration-reload", .through = RELOAD_TOKEN, .then = CALLBACK, .also = reload_calls_user,
     .advice = "A configuration keeps the callbacks that wait for its reload. Dispose what "
               "ChangeToken.OnChange or RegisterChangeCallback returns."},
    {"configuration-reload", .through = RELOAD_TOKEN, .then = CALLBACK, .also = starts_at_reload,
     .advice = "What is built on a lasting configuration, such as another one or a service "
               "provider, listens for its reloads until it is disposed. Build it once, or dispose "
               "each one that you build."},
    {"event-subscription", .through = "Microsoft.Extensions.Options.OptionsMonitor<*>",
     .also = ga_evidence_passes_event,
     .advice = "An options monitor keeps its listeners alive. Dispose what OnChange returns, or "
               "read CurrentValue when you need it."},

    {"file-watcher", .through = "Microsoft.Extensions.Primitives.ChangeToken+*",
     .then = CONFIGURATION "*Provider", .also = is_not_users,
     .advice =
         "A configuration file with reloadOnChange is watched until its configuration and its file "
         "provider are disposed. Build the configuration once, or turn reloadOnChange off."},
    {"file-watcher", .through = "*Microsoft.Extensions.FileProviders.IPollingChangeToken*",
     .many = "Microsoft.Extensions.FileProviders.Physical.PhysicalFilesWatcher",
     .also = is_not_users, .advice = ONE_WATCHER},
    {"file-watcher", .through = "System.IO.FileSystemWatcher*",
     .many = "System.IO.FileSystemWatcher", .also = is_not_event, .advice = ONE_WATCHER},

    {"http-handler", .through = "*Microsoft.Extensions.Http.ActiveHandlerTrackingEntry*",
     .many = "Microsoft.Extensions.Http.ActiveHandlerTrackingEntry", .also = is_not_users,
     .advice = "IHttpClientFactory keeps a handler, options and loggers for each name that it is "
               "asked for. Use a small, fixed set of names."},
    {"http-handler", .through = "System.Net.Http.Http*Connection*",
     .many = "System.Net.Http.HttpConnectionPoolManager", .also = is_not_users,
     .advice = "There are many HTTP handlers, and each keeps its own connections until they have "
               "been idle for a while. Share one HttpClient, or get each from IHttpClientFactory."},

    {"serializer-options", .through = "System.Collections.*",
     .then = "System.Text.Json.JsonSerializerOptions",
     .many = "System.Text.Json.JsonSerializerOptions", .also = ga_evidence_holder_is_users,
     .advice = "Each JsonSerializerOptions with its own converters or resolver builds its own "
               "cache of metadata. Share one for each set of settings, in a static field."},
    {0},
};
