#include "dotnet/walk/continuations.h"

#include "dotnet/layouts.h"

/* The base class also has ordinary subclasses, each with an EEClass of its own. */
bool ga_clr_is_continuation(struct ga_peek *peek, ga_clr_class class) {
    if (ga_clr_layouts.continuation.base_class_at == 0)
        return false;
    const struct ga_clr_method_table *table = ga_clr_table(peek->memory, class);
    return table->parent != 0 &&
           table->parent == ga_peek_word(peek, ga_clr_layouts.continuation.base_class_at) &&
           table->class_or_canonical ==
               ga_peek_word(peek, ga_clr_layouts.continuation.shared_class_at) &&
           ga_clr_layouts.continuation.resume_info < table->base_size &&
           ga_clr_layouts.continuation.code != GA_CLR_UNSTATED;
}

uint32_t ga_clr_continuation_type(struct ga_clr_scan *scan, uint64_t object, ga_clr_class class) {
    uint64_t info = ga_clr_scan_word(scan, object + ga_clr_layouts.continuation.resume_info);
    uint64_t code = info ? ga_clr_scan_word(scan, info + ga_clr_layouts.continuation.code) : 0;
    struct ga_key key = {class, GA_CLR_KEY_CONTINUATION,
                         ga_clr_scan_label(scan, GA_CLR_KEY_CODE, code)};
    return ga_clr_scan_number(scan, &scan->walk->types, key);
}
