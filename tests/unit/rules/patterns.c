/* Each pattern on the smallest heap that shows it, and shapes that must not get it. */
#include "support/analyzed.h"

#define LIST "System.Collections.Generic.List<T>"
#define THREADING "System.Threading."
#define TIMER THREADING "TimerQueueTimer"
#define CONTEXT THREADING "ExecutionContext | m_localValues | *System.Map | _value1 | *Shop.Request"
#define POOL "System.Buffers.SharedArrayPool<T>"
#define PARTITION POOL " | _buckets | System.Buffers.SharedArrayPoolPartition | _arrays | "

static const struct example {
    const char *pattern; /* "" for none */
    const char *path;
    const char *root_name;
    enum ga_root_kind root_kind; /* GA_ROOT_KIND_COUNT for no root */
} examples[] = {
    {"growing-collection", "Shop.Cart | _rows | " LIST " | _items | Shop.Row[] | [] | *Shop.Row",
     "Shop.App.Root", GA_ROOT_STATIC},
    {"growing-collection", "Shop.Log | _head | Shop.Node | Next | *Shop.Node", "Shop.App.Root",
     GA_ROOT_STATIC},
    {"growing-collection", "Shop.Log | _head | *Shop.Node | Next | *Shop.Node | Next | Shop.Node",
     "Shop.App.Root", GA_ROOT_STATIC},
    /* What the user's object holds says nothing on why it is kept. */
    {"growing-collection", LIST " | _items | Shop.Row[] | [] | *Shop.Row | _timer | *" TIMER,
     "Shop.App.Rows", GA_ROOT_STATIC},
    {"old-to-young-field", "Shop.Cart | _last | *Shop.Node | Next | *Shop.Node", "Shop.App.Root",
     GA_ROOT_STATIC},
    {"growing-collection", "Shop.Row[] | [] | *Shop.Row", "Shop.App.Slots", GA_ROOT_STATIC},
    {"", LIST " | _items | System.Object[] | [] | *System.String", "System.Log.s_all",
     GA_ROOT_STATIC},
    {"old-to-young-field", "*Shop.Row", "Shop.App.Last", GA_ROOT_STATIC},
    {"event-subscription", "*System.Action | _invocationList | *System.Object[] | [] | *Shop.View",
     "Shop.Theme.Changed", GA_ROOT_STATIC},
    {"undisposed-timer", THREADING "TimerQueue | _longTimers | *" TIMER " | _state | *Shop.Poller",
     THREADING "TimerQueue.Instances", GA_ROOT_STATIC},
    {"captured-execution-context",
     THREADING "TimerQueue | _longTimers | *" TIMER " | _executionContext | *" CONTEXT,
     THREADING "TimerQueue.Instances", GA_ROOT_STATIC},
    {"async-local", THREADING "Thread | _executionContext | *" CONTEXT,
     THREADING "Thread.t_currentThread", GA_ROOT_THREAD_STATIC},
    {"thread-pool-backlog",
     THREADING "ThreadPoolWorkQueue | workItems | " LIST " | _items | System.Object[] | [] | "
               "*System.Threading.Tasks.Task | m_stateObject | *Shop.Job",
     THREADING "ThreadPool.s_workQueue", GA_ROOT_STATIC},
    {"registered-wait",
     THREADING "RegisteredWaitHandle[] | [] | *" THREADING "RegisteredWaitHandle | _state | "
               "*Shop.Job",
     THREADING "PortableThreadPool.ThreadPoolInstance", GA_ROOT_STATIC},
    {"growing-collection", "System.IO.MemoryStream | _buffer | *System.Byte[]", "Shop.App.Log",
     GA_ROOT_STATIC},
    {"old-to-young-field", "*System.IO.MemoryStream | _buffer | *System.Byte[]", "Shop.App.Last",
     GA_ROOT_STATIC},
    {"growing-collection", "System.Xml.Linq.XElement | content | *System.Xml.Linq.XElement",
     "Shop.App.Log", GA_ROOT_STATIC},
    {"old-to-young-field", "*System.Xml.Linq.XElement | content | *System.String", "Shop.App.Last",
     GA_ROOT_STATIC},
    {"cancellation-registration",
     THREADING "CancellationTokenSource | _registrations | *" THREADING
               "CancellationTokenSource+CallbackNode | CallbackState | *Shop.Job",
     "Shop.App.Stopping", GA_ROOT_STATIC},
    {"pending-continuation",
     THREADING "Tasks.Task | m_continuationObject | " LIST " | _items | *System.Object[]",
     "Shop.App.Stopped", GA_ROOT_STATIC},
    {"thread-local", LIST " | _items | Shop.Row[] | [] | *Shop.Row", "Shop.Tracer.t_rows",
     GA_ROOT_THREAD_STATIC},
    {"thread-local", THREADING "ThreadLocal<T> | _value | " LIST " | _items | *Shop.Row[]",
     "Shop.App.Seen", GA_ROOT_STATIC},
    {"growing-collection",
     "System.Collections.Concurrent.ConcurrentBag<T> | _locals | " THREADING
     "ThreadLocal<T> | _value | *Shop.Row",
     "Shop.App.Free", GA_ROOT_STATIC},
    {"growing-collection",
     "System.Text.StringBuilder | m_ChunkPrevious | *System.Text.StringBuilder", "Shop.App.Log",
     GA_ROOT_STATIC},
    {"unfreed-handle", "*Shop.Upload", NULL, GA_ROOT_HANDLE},
    {"unfreed-handle", "*System.Byte[]", NULL, GA_ROOT_PINNED_HANDLE},
    {"", "System.Object[] | [] | *Shop.Row", NULL, GA_ROOT_HANDLE},
    {"finalizer-backlog", "*Shop.Scan", NULL, GA_ROOT_FINALIZER},
    {"dead-holder", "Shop.Job | _output | *System.String", NULL, GA_ROOT_KIND_COUNT},
    {"pooled-array", PARTITION "System.Array[] | [] | Shop.Row[] | [] | *Shop.Row",
     "System.Buffers.ArrayPool<T>.s_shared", GA_ROOT_STATIC},
    {"", PARTITION "System.Array[] | [] | *System.Byte[]", "System.Buffers.ArrayPool<T>.s_shared",
     GA_ROOT_STATIC},
    {"di-scope",
     "Microsoft.Extensions.DependencyInjection.Scope | _disposables | " LIST
     " | _items | System.Object[] | [] | *Shop.Work",
     "Shop.App.Services", GA_ROOT_STATIC},
    {"unbounded-cache",
     "Microsoft.Extensions.Caching.Memory.State | _entries | " LIST " | _items | *Shop.Row[]",
     "Shop.App.Cache", GA_ROOT_STATIC},
    {"load-context",
     LIST " | _items | System.Object[] | [] | *Rules.Verdict | (loader) | "
          "*System.Reflection.LoaderAllocator | m_slots | *System.Object[]",
     "Shop.App.Verdicts", GA_ROOT_STATIC},
    {"", "Shop.Cart | _reader | System.IO.Reader | _buffer | *System.Byte[]", "Shop.App.Root",
     GA_ROOT_STATIC},
    {"", "*" LIST " | _items | *Shop.Row[]", "Shop.App.Main", GA_ROOT_STACK},
};

static void each_shape_gets_its_pattern_and_an_unknown_one_gets_no_advice(void **state) {
    struct ga_analyzed *t = *state;
    for (size_t i = 0; i < GA_COUNT_OF(examples); i++) {
        const struct example *example = &examples[i];
        for (int copy = 0; copy < 2; copy++) {
            ga_object_id first = t->builder.heap.object_count;
            ga_analyzed_path(t, GA_NONE, example->path);
            if (example->root_kind != GA_ROOT_KIND_COUNT)
                ga_build_root(&t->builder, example->root_kind, example->root_name, first);
        }
        const struct ga_finding *finding = ga_analyzed_run(t);
        require(finding != NULL);
        const char *pattern = finding->pattern ? finding->pattern : "";
        if (strcmp(pattern, example->pattern) != 0)
            fail_msg("\"%s\" is not \"%s\":\n%s", pattern, example->pattern,
                     ga_analyzed_chain(t, finding));
        assert_int_equal(finding->advice != NULL, finding->pattern != NULL);
        ga_analyzed_free(t);
    }
}

static const char *pattern_of_strings(struct ga_analyzed *t, enum ga_space space, int count) {
    ga_analyzed_free(t);
    ga_object_id table = ga_build_old(&t->builder, "System.Object[]", 8192);
    t->builder.heap.age[table].space = space;
    ga_build_root(&t->builder, GA_ROOT_HANDLE, NULL, table);
    for (int i = 0; i < count; i++)
        ga_analyzed_path(t, table, "[] | *System.String");
    const struct ga_finding *finding = ga_analyzed_run(t);
    require(finding != NULL);
    return finding->pattern ? finding->pattern : "";
}

static void only_many_strings_in_a_pinned_table_count_as_interned(void **state) {
    assert_string_equal(pattern_of_strings(*state, GA_SPACE_PINNED, 200), "interned-strings");
    assert_string_equal(pattern_of_strings(*state, GA_SPACE_PINNED, 5), "");
    assert_string_equal(pattern_of_strings(*state, GA_SPACE_LARGE, 200), "");
}

#define DIAGNOSTICS "System.Diagnostics."
#define METER DIAGNOSTICS "Metrics.Meter"
#define LISTENER DIAGNOSTICS "DiagnosticListener"
#define LIST_OF(type)                                                                              \
    "System.Collections.Generic.List<" type "> | _items | " type "[] | [] | *" type
#define CONFIGURATION "Microsoft.Extensions.Configuration."
#define CALLBACK THREADING "CancellationTokenSource+CallbackNode"
#define RELOAD CONFIGURATION "ConfigurationReloadToken | _cts | *" CALLBACK
#define ON_CHANGE                                                                                  \
    " | CallbackState | *Microsoft.Extensions.Primitives.ChangeToken+Registration | _state | *"
#define POLLED                                                                                     \
    TIMER " | _state | *System.Set<Microsoft.Extensions.FileProviders.IPollingChangeToken>"
#define OPTIONS "System.Text.Json.JsonSerializerOptions"

static const struct advised {
    const char *pattern; /* "" for none */
    const char *advice;  /* a part of it */
    const char *root;
    const char *path;
    const char *many;     /* a type that the heap has many more of */
    const char *callback; /* the field and the method of a delegate that the last object has */
    const char *method;
} advised[] = {
    {"undisposed-telemetry", "each Meter once", METER ".s_all", LIST_OF(METER), .many = METER},
    {"", "", METER ".s_all", LIST_OF(METER), .many = NULL},
    {"growing-collection", "Remove each", "Shop.App.Meters", LIST_OF(METER), .many = METER},
    {"undisposed-telemetry", "each instrument once", "Shop.App.Meter",
     METER " | _instruments | " LIST_OF(DIAGNOSTICS "Metrics.Instrument"), .many = NULL},
    {"undisposed-telemetry", "every ActivitySource", DIAGNOSTICS "All.s_all",
     LIST_OF(DIAGNOSTICS "ActivitySource"), .many = DIAGNOSTICS "ActivitySource"},
    {"undisposed-telemetry", "every ActivityListener", DIAGNOSTICS "All.s_all",
     LIST_OF(DIAGNOSTICS "ActivityListener"), .many = DIAGNOSTICS "ActivityListener"},
    {"undisposed-telemetry", "started MeterListener", METER ".s_all", LIST_OF(METER "Listener"),
     .many = METER "Listener"},
    {"undisposed-telemetry", "every DiagnosticListener", LISTENER ".s_all", "*" LISTENER,
     .many = LISTENER},
    {"undisposed-telemetry", "what Subscribe returns", LISTENER ".s_all",
     LISTENER " | _subscriptions | *" LISTENER "+Subscription | Observer | *Shop.Log",
     .many = NULL},
    {"configuration-reload", "Build it once", "Shop.App.Reload",
     RELOAD ON_CHANGE CONFIGURATION "ChainedProvider", .many = NULL},
    {"configuration-reload", "RegisterChangeCallback", "Shop.App.Reload", RELOAD, NULL, "Callback",
     "Shop.Cart.Reload"},
    {"file-watcher", "reloadOnChange", THREADING "TimerQueue.Instances",
     "*" POLLED " | [] | *" CALLBACK ON_CHANGE CONFIGURATION "JsonProvider | _token | *" RELOAD,
     .many = NULL},
    {"file-watcher", "Share one", THREADING "TimerQueue.Instances", "*" POLLED,
     .many = "Microsoft.Extensions.FileProviders.Physical.PhysicalFilesWatcher"},
    {"file-watcher", "Share one", THREADING "ThreadPool.s_workQueue",
     THREADING "ThreadPoolWorkQueue | item | *" POLLED,
     .many = "Microsoft.Extensions.FileProviders.Physical.PhysicalFilesWatcher"},
    {"file-watcher", "Share one", "System.Watchers.s_all", "*System.IO.FileSystemWatcher",
     .many = "System.IO.FileSystemWatcher"},
    {"http-handler", "Share one HttpClient", "System.Net.Engine.s_all",
     "*System.Net.Http.Http2Connection", .many = "System.Net.Http.HttpConnectionPoolManager"},
    {"", "", "System.Net.Engine.s_all",
     "*System.Net.Http.Http2Connection | m_continuationObject | *System.Task", .many = NULL},
    {"http-handler", "set of names", "Shop.App.Clients",
     "Microsoft.Extensions.Http.Factory | _active | " LIST_OF(
         "Microsoft.Extensions.Http.ActiveHandlerTrackingEntry"),
     .many = "Microsoft.Extensions.Http.ActiveHandlerTrackingEntry"},
    {"serializer-options", "Share one", "Shop.App.Options", LIST_OF(OPTIONS), .many = OPTIONS},

    {"undisposed-timer", "A Task.Delay", THREADING "TimerQueue.Instances",
     "*" TIMER " | _state | *" THREADING "Tasks.Task+DelayPromise",
     .many = THREADING "Tasks.Task+DelayPromise"},
    {"growing-collection", "bounded capacity", "Shop.App.Jobs",
     THREADING "Channels.UnboundedChannel<T> | _items | " LIST_OF("Shop.Row"), .many = NULL},

    /* The same mechanism, set up by the user's code and by another's. */
    {"undisposed-timer", "Dispose the timer", THREADING "TimerQueue.Instances", "*" TIMER, NULL,
     "_timerCallback", "Shop.Cart.Expire"},
    {"undisposed-timer", "A timer of the framework", THREADING "TimerQueue.Instances", "*" TIMER,
     NULL, "_timerCallback", "Microsoft.Cache.Expire"},
    {"cancellation-registration", "what Register returns", "Shop.App.Stopping", "*" CALLBACK, NULL,
     "Callback", "Shop.Cart.Cancel"},
    {"cancellation-registration", "End the operation", "Shop.App.Stopping", "*" CALLBACK, NULL,
     "Callback", "System.Threading.Tasks.Task.Cancel"},
    {"event-subscription", "what OnChange returns", "Shop.App.Options",
     "Microsoft.Extensions.Options.OptionsMonitor<T> | _onChange | *System.Action | "
     "_invocationList | *System.Object[]",
     .many = NULL},
    {"event-subscription", "a library subscribed", "Shop.App.Host",
     "Microsoft.Host | Stopped | *System.Action | _invocationList | *System.Object[]", NULL, "[]",
     "Microsoft.Logger.Flush"},
    {"growing-collection", "not a field of yours", "Shop.App.Db",
     "Microsoft.Tracker | _all | " LIST_OF("Shop.Row"), .many = NULL},
};

static void advice_names_only_what_the_users_code_did(void **state) {
    struct ga_analyzed *t = *state;
    for (const struct advised *row = advised; row < advised + GA_COUNT_OF(advised); row++) {
        ga_object_id last = ga_analyzed_path(t, GA_NONE, row->path);
        ga_build_root(&t->builder, GA_ROOT_STATIC, row->root, 0);
        if (row->callback != NULL) {
            ga_object_id delegate = ga_build_young(&t->builder, "System.Callback", 32);
            ga_build_call(&t->builder, delegate, row->method);
            ga_build_ref(&t->builder, last, row->callback, delegate);
        }
        for (int i = 0; row->many != NULL && i < 40; i++)
            ga_build_old(&t->builder, row->many, 32);
        const struct ga_finding *finding = ga_analyzed_run(t);
        require(finding != NULL);
        assert_contains(finding->advice ? finding->advice : "", row->advice);
        assert_string_equal(finding->pattern ? finding->pattern : "", row->pattern);
        ga_analyzed_free(t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(each_shape_gets_its_pattern_and_an_unknown_one_gets_no_advice),
        ga_analyzed_test(advice_names_only_what_the_users_code_did),
        ga_analyzed_test(only_many_strings_in_a_pinned_table_count_as_interned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
