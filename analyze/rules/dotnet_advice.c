#include "rules/runtime.h"

static const struct {
    enum ga_account_kind kind;
    unsigned item;
    const char *advice;
} rows[] = {
    {GA_ACCOUNT_PART, GA_PART_GARBAGE,
     "That is no leak: a full collection frees it. If the memory is needed, set a lower "
     "DOTNET_GCHeapHardLimit or DOTNET_GCConserveMemory=5, or reuse large buffers."},
    {GA_ACCOUNT_PART, GA_PART_MALLOC_USED,
     "Look for a wrapper that is dropped, or disposed, without freeing its native memory."},
    {GA_ACCOUNT_PART, GA_PART_MALLOC_FREE,
     "Call malloc_trim(0) after a burst of work, or start the process with MALLOC_ARENA_MAX=2."},
    {GA_ACCOUNT_PART, GA_PART_CODE,
     "Compiled expressions, dynamic methods and compiled regular expressions each take code. Make "
     "each once, and keep it."},
    {GA_ACCOUNT_NATIVE, 0,
     "Its objects own these blocks. Dispose each when it is done with, and let go of it."},
    {GA_ACCOUNT_THREADS, 0,
     "These threads do not end. Dispose what starts them, or make one of those and share it."},
    {GA_ACCOUNT_ASSEMBLIES, GA_ASSEMBLY_LOADED,
     "An assembly that is loaded from bytes stays for good. Load it once, or into a collectible "
     "AssemblyLoadContext."},
    {GA_ACCOUNT_ASSEMBLIES, GA_ASSEMBLY_GENERATED,
     "A generated assembly is never unloaded. Make what generates it once, and keep that: an "
     "XmlSerializer with overrides, a proxy generator, a compiled script."},
    {GA_ACCOUNT_ASSEMBLIES, GA_ASSEMBLY_COLLECTIBLE,
     "Their load contexts do not unload. Call Unload, and drop every object, type and delegate "
     "that came from one."},

    {GA_ACCOUNT_WASTE, GA_WASTE_STRINGS,
     "Share equal strings through a table of your own, or store a code in their place."},
    {GA_ACCOUNT_WASTE, GA_WASTE_CAPACITY,
     "A collection never shrinks by itself. Call TrimExcess after emptying it, or make it later "
     "and smaller."},
    {GA_ACCOUNT_WASTE, GA_WASTE_BOXES,
     "Each number or struct that is stored as an object takes a box. Use a field or a collection "
     "of its own type."},
    {GA_ACCOUNT_WASTE, GA_WASTE_PINNED_GAPS,
     "The collector cannot move pinned objects together. Make such buffers on the pinned heap, "
     "with GC.AllocateArray(length, pinned: true), or take them from a pool."},
    {GA_ACCOUNT_WASTE, GA_WASTE_LARGE_GAPS,
     "The large object heap is not compacted. Rent the temporary arrays from ArrayPool, or compact "
     "once after such work, with GCSettings.LargeObjectHeapCompactionMode and GC.Collect."},
    {GA_ACCOUNT_WASTE, GA_WASTE_OLD_GAPS,
     "A background collection does not compact. Set DOTNET_GCConserveMemory=5, or call GC.Collect "
     "once after a large clean-up."},

    {GA_ACCOUNT_PAUSES, GA_PAUSE_PROMOTION,
     "What survives is marked and copied. Keep fewer and shorter-lived objects, or reuse them."},
    {GA_ACCOUNT_PAUSES, GA_PAUSE_SCANNED_ARRAY,
     "Each young collection reads the parts of old objects that point at young ones. Store numbers "
     "or structs there, or change fewer slots."},
    {GA_ACCOUNT_PAUSES, GA_PAUSE_SYNC_BLOCKS,
     "An object gets one when it is waited on, or both locked and hashed. Lock a few shared "
     "objects, and not each item."},
    {GA_ACCOUNT_PAUSES, GA_PAUSE_HANDLES,
     "Each GCHandle, WeakReference and entry of a ConditionalWeakTable is visited. Keep fewer of "
     "them."},
    {GA_ACCOUNT_PAUSES, GA_PAUSE_SUSPENSION,
     "A collection waits for every thread to stop. Look for a long native call with "
     "SuppressGCTransition, or for CPU throttling."},
    {GA_ACCOUNT_PAUSES, GA_PAUSE_FULL_COLLECTION,
     "Each marks the whole heap. Look for calls of GC.Collect, for many large arrays, or for a "
     "heap that is near its limit."},
};

const char *ga_rules_advice_on(enum ga_account_kind kind, unsigned item) {
    for (size_t i = 0; i < GA_COUNT_OF(rows); i++) {
        if (rows[i].kind == kind && rows[i].item == item)
            return rows[i].advice;
    }
    return NULL;
}
