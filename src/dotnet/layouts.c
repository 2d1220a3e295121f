#include "dotnet/layouts.h"

#include "base/array.h"
#include "dotnet/method_table.h"

struct ga_clr_layouts ga_clr_layouts = {
    .profilers = {.shared_mask = GA_CLR_UNSTATED},
    .class = {.loader_module = GA_CLR_UNSTATED, .table = 16, .fields = 24},
    .field = {.size = 16, .class = 0, .bits = 8},
    .statics = {.size = 24, .base = 0, .thread_size = 40, .thread_index = 4},
    .locals = {.count = 0, .collectible_count = 4, .array = 8, .collectible_handles = 16},
    .thread = {GA_CLR_UNSTATED, GA_CLR_UNSTATED, GA_CLR_UNSTATED, GA_CLR_UNSTATED, GA_CLR_UNSTATED,
               GA_CLR_UNSTATED},
    .module = {GA_CLR_UNSTATED, GA_CLR_UNSTATED, GA_CLR_UNSTATED, GA_CLR_UNSTATED},
    .definitions = {.next = 0, .entries = 8, .count = 16},
    .instantiations = {.buckets = 16, .class = 0, .next = 8},
    .delegate = {.list = 40, .code = 24, .static_code = 32, .extra = 48},
    .continuation = {.resume_info = GA_CLR_UNSTATED, .code = GA_CLR_UNSTATED},
    .code_header = {GA_CLR_UNSTATED, GA_CLR_UNSTATED},
};

#define IN(member) &ga_clr_layouts.member

static const struct {
    const char *type; /* NULL for a variable */
    const char *name;
    uint64_t *value;
} stated[] = {
    {NULL, "ProfilerControlBlock", IN(profilers.block_at)},
    {"ProfControlBlock", "GlobalEventMask", IN(profilers.shared_mask)},
    {"MethodTableAuxiliaryData", "LoaderModule", IN(class.loader_module)},
    {"EEClass", "MethodTable", IN(class.table)},
    {"EEClass", "FieldDescList", IN(class.fields)},
    {"FieldDesc", "!", IN(field.size)},
    {"FieldDesc", "MTOfEnclosingClass", IN(field.class)},
    {"FieldDesc", "DWord1", IN(field.bits)},
    {"DynamicStaticsInfo", "!", IN(statics.size)},
    {"DynamicStaticsInfo", "GCStatics", IN(statics.base)},
    {"ThreadStaticsInfo", "!", IN(statics.thread_size)},
    {"ThreadStaticsInfo", "GCTlsIndex", IN(statics.thread_index)},
    {"ThreadLocalData", "NonCollectibleTlsDataCount", IN(locals.count)},
    {"ThreadLocalData", "CollectibleTlsDataCount", IN(locals.collectible_count)},
    {"ThreadLocalData", "NonCollectibleTlsArrayData", IN(locals.array)},
    {"ThreadLocalData", "CollectibleTlsArrayData", IN(locals.collectible_handles)},
    {"Thread", "Id", IN(thread.managed_id)},
    {"Thread", "ThreadLocalDataPtr", IN(thread.locals)},
    {"Thread", "Frame", IN(thread.frame)},
    {"Thread", "CachedStackBase", IN(thread.stack_top)},
    {"Thread", "CachedStackLimit", IN(thread.stack_bottom)},
    {"InlinedCallFrame", "CallSiteSP", IN(thread.call_site)},
    {"Module", "TypeDefToMethodTableMap", IN(module.definitions)},
    {"Module", "AvailableTypeParams", IN(module.instantiations)},
    {"Module", "LoaderAllocator", IN(module.allocator)},
    {"LoaderAllocator", "ObjectHandle", IN(module.allocator_handle)},
    {"ModuleLookupMap", "Next", IN(definitions.next)},
    {"ModuleLookupMap", "TableData", IN(definitions.entries)},
    {"ModuleLookupMap", "Count", IN(definitions.count)},
    {"EETypeHashTable", "Buckets", IN(instantiations.buckets)},
    {"EETypeHashTable", "VolatileEntryValue", IN(instantiations.class)},
    {"EETypeHashTable", "VolatileEntryNextEntry", IN(instantiations.next)},
    {NULL, "MulticastDelegateMethodTable", IN(delegate.base_class_at)},
    {"Delegate", "HelperObject", IN(delegate.list)},
    {"Delegate", "MethodPtr", IN(delegate.code)},
    {"Delegate", "MethodPtrAux", IN(delegate.static_code)},
    {"Delegate", "ExtraData", IN(delegate.extra)},
    {NULL, "ContinuationMethodTable", IN(continuation.base_class_at)},
    {NULL, "ContinuationSingletonEEClass", IN(continuation.shared_class_at)},
    {"ContinuationObject", "ResumeInfo", IN(continuation.resume_info)},
    {"AsyncResumeInfo", "DiagnosticIP", IN(continuation.code)},
    {"RealCodeHeader", "MethodDesc", IN(code_header.function)},
    {"RealCodeHeader", "DebugInfo", IN(code_header.debug_info)},
};

/* The walk reads these for every object, so they are compiled in. */
static const struct {
    const char *name;
    uint64_t offset;
} method_table[] = {
    {"MTFlags", offsetof(struct ga_clr_method_table, flags)},
    {"BaseSize", offsetof(struct ga_clr_method_table, base_size)},
    {"ParentMethodTable", offsetof(struct ga_clr_method_table, parent)},
    {"Module", offsetof(struct ga_clr_method_table, module)},
    {"AuxiliaryData", offsetof(struct ga_clr_method_table, auxiliary)},
    {"EEClassOrCanonMT", offsetof(struct ga_clr_method_table, class_or_canonical)},
};

bool ga_clr_layouts_read(const struct ga_clr_contract *contract) {
    if (contract == NULL)
        return true;
    for (size_t i = 0; i < GA_COUNT_OF(method_table); i++) {
        uint64_t offset;
        if (ga_clr_contract_offset(contract, "MethodTable", method_table[i].name, &offset) &&
            offset != method_table[i].offset)
            return false;
    }
    for (size_t i = 0; i < GA_COUNT_OF(stated); i++) {
        if (stated[i].type == NULL)
            ga_clr_contract_global(contract, stated[i].name, stated[i].value);
        else
            ga_clr_contract_offset(contract, stated[i].type, stated[i].name, stated[i].value);
    }
    return true;
}
