#include "clr/delegates.h"

#include "clr/layouts.h"
#include "clr/precode.h"

/* Up to .NET 10. */
#define DELEGATE_SIZE 48
#define MULTICAST_DELEGATE_SIZE 64

static bool has_known_sizes(struct ga_peek *peek, ga_clr_class class) {
    static const uint32_t sizes[] = {MULTICAST_DELEGATE_SIZE, MULTICAST_DELEGATE_SIZE,
                                     DELEGATE_SIZE, GA_CLR_SMALLEST_OBJECT};
    const struct ga_clr_method_table *tables[4];
    for (size_t i = 0; i < 4; i++) {
        if (!ga_peek_is_readable(peek, class, sizeof **tables) ||
            ga_clr_table(class)->base_size != sizes[i])
            return false;
        tables[i] = ga_clr_table(class);
        class = tables[i]->parent;
        if (class % GA_CLR_WORD != 0)
            return false;
    }
    return class == 0 && tables[1]->module == tables[3]->module;
}

/* An object's size includes the header word of the next. */
static bool has_word(ga_clr_class class, uint64_t offset) {
    return offset + 2 * GA_CLR_WORD <= ga_clr_table(class)->base_size;
}

bool ga_clr_looks_like_delegate(struct ga_peek *peek, ga_clr_class class) {
    uint64_t base_class_at = ga_clr_layouts.delegate.base_class_at;
    bool derives = base_class_at == 0
                       ? has_known_sizes(peek, class)
                       : ga_clr_table(class)->parent != 0 &&
                             ga_clr_table(class)->parent == ga_peek_word(peek, base_class_at);
    return derives && has_word(class, ga_clr_layouts.delegate.list) &&
           has_word(class, ga_clr_layouts.delegate.code) &&
           has_word(class, ga_clr_layouts.delegate.static_code) &&
           has_word(class, ga_clr_layouts.delegate.extra);
}

static uint64_t word_of(uint64_t object, uint64_t offset) {
    return *(const uint64_t *)(object + offset);
}

uint32_t ga_clr_delegate_label(struct ga_clr_scan *scan, uint64_t object) {
    uint64_t extra = word_of(object, ga_clr_layouts.delegate.extra);
    uint64_t static_code = word_of(object, ga_clr_layouts.delegate.static_code);
    bool is_multicast =
        extra != 0 && extra <= INT32_MAX && word_of(object, ga_clr_layouts.delegate.list) != 0;
    if (is_multicast || extra == UINT64_MAX)
        return GA_NONE;
    /* The code of an open virtual call is a stub for no method in particular. */
    if (static_code != 0 && extra != 0 && ga_peek_is_readable(&scan->peek, extra, GA_CLR_WORD))
        return ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, extra);
    uint64_t code = static_code ? static_code : word_of(object, ga_clr_layouts.delegate.code);
    ga_clr_function function = ga_clr_precode_function(&scan->peek, code);
    return function ? ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, function)
                    : ga_clr_scan_label(scan, GA_CLR_KEY_CODE, code);
}
