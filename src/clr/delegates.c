#include "clr/delegates.h"

#include "clr/precode.h"

struct delegate {
    ga_clr_class class;
    uint64_t target;
    uint64_t method_info;
    uint64_t code;        /* a thunk that drops `this`, for a static method... */
    uint64_t static_code; /* ...which is then here */
    uint64_t invocation_list;
    uint64_t invocation_count; /* or the MethodDesc of an open virtual call; -1 for native code */
};

#define DELEGATE_SIZE 48
#define MULTICAST_DELEGATE_SIZE 64

bool ga_clr_looks_like_delegate(struct ga_clr_scan *scan, ga_clr_class class) {
    static const uint32_t sizes[] = {MULTICAST_DELEGATE_SIZE, MULTICAST_DELEGATE_SIZE,
                                     DELEGATE_SIZE, GA_CLR_SMALLEST_OBJECT};
    const struct ga_clr_method_table *tables[4];
    for (size_t i = 0; i < 4; i++) {
        if (!ga_peek_is_readable(&scan->peek, class, sizeof **tables) ||
            ga_clr_table(class)->base_size != sizes[i])
            return false;
        tables[i] = ga_clr_table(class);
        class = tables[i]->parent;
        if (class % GA_CLR_WORD != 0)
            return false;
    }
    return class == 0 && tables[1]->module == tables[3]->module;
}

uint32_t ga_clr_delegate_label(struct ga_clr_scan *scan, uint64_t object) {
    const struct delegate *delegate = (const struct delegate *)object;
    if (delegate->invocation_count != 0)
        return delegate->invocation_list != 0 || delegate->invocation_count == UINT64_MAX
                   ? GA_NONE
                   : ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, delegate->invocation_count);
    uint64_t code = delegate->static_code ? delegate->static_code : delegate->code;
    ga_clr_function function = ga_clr_precode_function(&scan->peek, code);
    return function ? ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, function)
                    : ga_clr_scan_label(scan, GA_CLR_KEY_CODE, code);
}
