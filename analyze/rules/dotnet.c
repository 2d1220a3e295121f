#include "rules/runtime.h"

#define THREADING "System.Threading."

static const struct ga_type_rule types[] = {
    {"System.Collections.Generic.KeyValuePair<*", GA_ROLE_PAIR},
    {"System.Collections.Generic.LinkedListNode<*", GA_ROLE_PART},
    {"System.Collections.Concurrent.ConcurrentQueueSegment<*", GA_ROLE_PART},
    {"System.Collections.*", GA_ROLE_COLLECTION},
    {THREADING "Channels.*", GA_ROLE_COLLECTION},
    {"System.ValueType", GA_ROLE_STRUCT},
    {"System.Object\\[]", GA_ROLE_STATICS},
    {"System.Delegate+Wrapper\\[]", GA_ROLE_SUBSCRIBERS}, /* before .NET 11, _invocationList */
    {"System.Runtime.CompilerServices.*", GA_ROLE_AWAITER},
    {"Microsoft.Extensions.Configuration.ConfigurationReloadToken", GA_ROLE_TOKEN},
    {THREADING "Thread", GA_ROLE_THREAD},
    {THREADING "ExecutionContext", GA_ROLE_CONTEXT},
    {THREADING "AsyncLocal<*", GA_ROLE_ASYNC_LOCAL},
    {"System.Enum", GA_ROLE_STRUCT},
    {"System.WeakReference*", GA_ROLE_WEAK_REFERENCE},
    {"System.Runtime.Loader.AssemblyLoadContext", GA_ROLE_LOAD_CONTEXT},
    {"(*", GA_ROLE_STARTER},
    {THREADING "Thread[.+]*", GA_ROLE_STARTER},
    {THREADING "ExecutionContext.*", GA_ROLE_STARTER},
    {THREADING "Tasks.*", GA_ROLE_STARTER},
    {THREADING "PortableThreadPool+WorkerThread.*", GA_ROLE_POOL_WORKER},
    {0},
};

/* The shortest path to one timer may lead through any other, and that to a ThreadLocal's value
 * leads through the thread. */
static const struct ga_owned_list owned_lists[] = {
    {THREADING "TimerQueue", THREADING "TimerQueueTimer", "_next"},
    {THREADING "ThreadLocal<*>", THREADING "ThreadLocal<*>+LinkedSlot", "_next"},
    {THREADING "CancellationTokenSource+Registrations",
     THREADING "CancellationTokenSource+CallbackNode", "Next"},
    {0},
};

const struct ga_rules ga_rules_dotnet = {.types = types,
                                         .owned_lists = owned_lists,
                                         .patterns = ga_patterns_of_dotnet,
                                         .any_type = "System.Object",
                                         .has_classes = true,
                                         .least_oldest_gen = GA_GEN_OLDEST};
