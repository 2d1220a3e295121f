/* An input is a type's name and, after a NUL, a member's. */
#include "input/common/csharp.h"
#include "fuzz/fuzz.h"

void ga_fuzz_make_seeds(void) {
    static const char seeds[][64] = {
        "A.B`1+<>c__DisplayClass1_0`1\0<<Main>$>g__Local|0_0",
        "A+<>c+<<.ctor>b__0>d\0<>4__this",
        "A.<File>F0A__B`2+C\0<I<T>.Name>k__BackingField",
        "A+<I-Get>d__1\0CS$<>8__locals1",
        "<>f__AnonymousType0`2\0<0>__Load",
        "A+<>O\0<>3__name",
    };
    for (size_t i = 0; i < GA_COUNT_OF(seeds); i++)
        ga_fuzz_add_seed(seeds[i], sizeof seeds[i]);
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    size_t skipped = strnlen((const char *)bytes, length - 1) + 1;
    char *type = strndup((const char *)bytes, length);
    char *member = strndup((const char *)bytes + skipped, length - skipped);
    struct ga_text text = {0};
    struct ga_text method = {0};
    if (type != NULL && member != NULL) {
        const char *const arguments[] = {"T", "U", "V"};
        ga_csharp_type_name(&(struct ga_csharp_type){type, member, arguments, length % 4}, &text,
                            &method);
        ga_csharp_method_name(type, member, &text);
        ga_csharp_field_name(member, &text);
    }
    ga_fuzz_require(strlen(ga_text_string(&text)) == text.bytes.count, "a name has a NUL in it");
    ga_text_free(&text);
    ga_text_free(&method);
    free(type);
    free(member);
}
