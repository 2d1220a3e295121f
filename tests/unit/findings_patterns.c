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

int main(void) {
    const struct CMUnitTest tests[] = {
        ga_analyzed_test(each_shape_gets_its_pattern_and_an_unknown_one_gets_no_advice),
        ga_analyzed_test(only_many_strings_in_a_pinned_table_count_as_interned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
