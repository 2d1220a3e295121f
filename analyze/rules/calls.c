#include "rules/calls.h"

#include "base/text.h"

#include <ctype.h>

struct rule {
    const char *type;  /* how its name starts; NULL for any instance or extension method */
    const char *verbs; /* a method's name starts with one of these words */
    unsigned effects;
};

/* The first that matches counts. */
static const struct rule rules[] = {
    {"System.String", "", 0},
    {"System.Delegate", "Combine", GA_CALL_ADDS},
    {"System.Delegate", "Remove", GA_CALL_REMOVES},
    {"System.Array", "Resize", GA_CALL_ADDS},
    {"System.Array", "Clear", GA_CALL_REMOVES},
    {"System.IO.", "SetLength", GA_CALL_REMOVES},
    {"System.IO.", "Read", 0},
    {"System.Text.StringBuilder", "set_Length", GA_CALL_REMOVES},
    {"System.Threading.Interlocked", "Exchange CompareExchange",
     GA_CALL_STORES | GA_CALL_GIVES_VIEW},
    {"System.Threading.Volatile", "Write", GA_CALL_STORES},
    {"System.Threading.Volatile", "Read", GA_CALL_GIVES_VIEW},
    {"System.Threading.LazyInitializer", "EnsureInitialized", GA_CALL_GIVES_VIEW},
    {"System.Threading.CancellationTokenSource", "CreateLinkedTokenSource",
     GA_CALL_ADDS | GA_CALL_ON_ANY_ARGUMENT},
    {"System.Threading.Tasks.TaskCompletionSource", "Set TrySet", GA_CALL_REMOVES},
    {"System.Threading.Tasks.Task", "WhenAny WhenAll", GA_CALL_ADDS | GA_CALL_ON_ANY_ARGUMENT},
    {"System.Threading.Channels.", "Read TryRead", GA_CALL_REMOVES},
    {"System.Threading.Tasks.Dataflow.", "Post Send", GA_CALL_ADDS},
    {"System.Threading.Tasks.Dataflow.", "Receive TryReceive", GA_CALL_REMOVES},
    {"System.Runtime.CompilerServices.AsyncHelpers", "Await", GA_CALL_ADDS},
    {"System.Runtime.CompilerServices.ConditionalWeakTable", "GetValue",
     GA_CALL_ADDS | GA_CALL_GIVES_PART},
    {"System.Runtime.InteropServices.CollectionsMarshal", "GetValueRefOrAddDefault",
     GA_CALL_ADDS | GA_CALL_GIVES_PART},
    {"System.Collections.Immutable.ImmutableInterlocked",
     "Update AddOrUpdate GetOrAdd TryAdd Enqueue Push", GA_CALL_ADDS},
    {"System.Collections.Immutable.ImmutableInterlocked", "TryRemove TryDequeue TryPop",
     GA_CALL_REMOVES},
    {"System.Collections.", "set_Item", GA_CALL_ADDS},
    {"System.Collections.", "Take TryTake GetConsumingEnumerable", GA_CALL_REMOVES},
    {"System.Linq.", "", 0},
    {NULL, "GetOrAdd GetOrCreate AddOrUpdate", GA_CALL_ADDS | GA_CALL_GIVES_PART},
    {NULL, "set_Item set_Value", GA_CALL_SETS},
    {NULL,
     "Add TryAdd Insert TryInsert Enqueue TryEnqueue Push TryPush Append Prepend UnionWith Set Put "
     "CreateEntry Write TryWrite Register UnsafeRegister Subscribe OnChange GetAwaiter "
     "ContinueWith add",
     GA_CALL_ADDS},
    {NULL,
     "Remove TryRemove Clear Dequeue TryDequeue Pop TryPop ExceptWith IntersectWith Compact Evict "
     "Unregister Unsubscribe Cancel Dispose remove",
     GA_CALL_REMOVES},
    {NULL,
     "get_Values get_Item get_Current GetEnumerator GetValueOrDefault TryGetValue Deconstruct",
     GA_CALL_GIVES_PART},
    {NULL, "get_Value get_Writer get_Reader get_Token get_Task ConfigureAwait GetAlternateLookup",
     GA_CALL_GIVES_VIEW},
};

/* "Add" starts "AddRange", but not "Address". With no verbs, any name matches. */
static bool starts_with_verb(const char *method, const char *verbs) {
    bool matches = *verbs == '\0';
    while (!matches && *verbs != '\0') {
        size_t length = strcspn(verbs, " ");
        matches = strncmp(method, verbs, length) == 0 && !islower((unsigned char)method[length]);
        verbs += length + (verbs[length] == ' ');
    }
    return matches;
}

unsigned ga_call_effects(const char *type, const char *method, bool is_static) {
    bool has_receiver = !is_static || ga_ends_with(type, "Extensions");
    for (const struct rule *rule = rules; rule < rules + GA_COUNT_OF(rules); rule++) {
        if ((rule->type != NULL ? ga_starts_with(type, rule->type) : has_receiver) &&
            starts_with_verb(method, rule->verbs))
            return rule->effects;
    }
    return 0;
}

bool ga_call_is_of_collection(const char *type) {
    return ga_starts_with(type, "System.Collections.") && !ga_ends_with(type, "Enumerator");
}
