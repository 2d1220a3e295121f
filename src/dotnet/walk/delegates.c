#include "dotnet/walk/delegates.h"

#include "dotnet/layouts.h"

/* Up to .NET 10. */
#define DELEGATE_SIZE 48
#define MULTICAST_DELEGATE_SIZE 64

static bool has_known_sizes(struct ga_peek *peek, ga_clr_class class) {
    static const uint32_t sizes[] = {MULTICAST_DELEGATE_SIZE, MULTICAST_DELEGATE_SIZE,
                                     DELEGATE_SIZE, GA_CLR_SMALLEST_OBJECT};
    const struct ga_clr_method_table *tables[4];
    for (size_t i = 0; i < 4; i++) {
        tables[i] = ga_peek_at(peek, class, sizeof **tables);
        if (tables[i] == NULL || tables[i]->base_size != sizes[i])
            return false;
        class = tables[i]->parent;
        if (class % GA_CLR_WORD != 0)
            return false;
    }
    return class == 0 && tables[1]->module == tables[3]->module;
}

/* An object's size includes the header word of the next. */
static bool has_word(const struct ga_clr_method_table *table, uint64_t offset) {
    return offset + 2 * GA_CLR_WORD <= table->base_size;
}

bool ga_clr_looks_like_delegate(struct ga_peek *peek, ga_clr_class class) {
    const struct ga_clr_method_table *table = ga_clr_table(peek->memory, class);
    uint64_t base_class_at = ga_clr_layouts.delegate.base_class_at;
    bool derives = base_class_at == 0
                       ? has_known_sizes(peek, class)
                       : table->parent != 0 && table->parent == ga_peek_word(peek, base_class_at);
    return derives && has_word(table, ga_clr_layouts.delegate.list) &&
           has_word(table, ga_clr_layouts.delegate.code) &&
           has_word(table, ga_clr_layouts.delegate.static_code) &&
           has_word(table, ga_clr_layouts.delegate.extra);
}

static uint64_t word_of(const uint8_t *object, uint64_t offset) {
    return *(const uint64_t *)(object + offset);
}

uint32_t ga_clr_delegate_label(struct ga_clr_scan *scan, const uint8_t *object) {
    uint64_t extra = word_of(object, ga_clr_layouts.delegate.extra);
    uint64_t static_code = word_of(object, ga_clr_layouts.delegate.static_code);
    bool is_multicast =
        extra != 0 && extra <= INT32_MAX && word_of(object, ga_clr_layouts.delegate.list) != 0;
    if (is_multicast || extra == UINT64_MAX)
        return GA_NONE;
    /* The code of an open virtual call is a stub for no method in particular. */
    if (static_code != 0 && extra != 0 && ga_peek_at(&scan->peek, extra, GA_CLR_WORD))
        return ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, extra);
    uint64_t code = static_code ? static_code : word_of(object, ga_clr_layouts.delegate.code);
    const uint8_t *stub = ga_peek_at(&scan->peek, code, GA_ARCH_PRECODE_SIZE);
    ga_clr_function function = stub ? ga_clr_scan_word(scan, ga_arch_precode_slot(stub, code)) : 0;
    return function ? ga_clr_scan_label(scan, GA_CLR_KEY_FUNCTION, function)
                    : ga_clr_scan_label(scan, GA_CLR_KEY_CODE, code);
}
