#include "dotnet/layouts.h"
#include "dotnet/names/async_variables.h"
#include "support/test.h"

static const uint64_t pointers[] = {0x1000, 0x2000};

static struct ga_clr_contract contract_of(const char *json) {
    return (struct ga_clr_contract){
        GA_CLR_CONTRACT_MAGIC, 1, (uint32_t)strlen(json), json, 2, pointers};
}

static const char example[] =
    "{\"baseline\":\"types\",\"types\":{\"Frame\":{\"Thread\":1},"
    "\"Thread\": {\"FrameCount\":2,\"Next\":[24,\"Frame\"],\"Frame\":8,\"Huge\":99999999999},"
    "\"Object\":{\"!\":16}},"
    "\"globals\":{\"Store\":[[1],\"pointer\"],\"Beyond\":[[2],\"pointer\"],\"Mask\":\"0x1\"}}";

static uint64_t offset_of(const struct ga_clr_contract *contract, const char *type,
                          const char *field) {
    uint64_t offset = GA_CLR_UNSTATED;
    ga_clr_contract_offset(contract, type, field, &offset);
    return offset;
}

static void a_name_counts_only_in_its_own_object(void **state) {
    (void)state;
    struct ga_clr_contract contract = contract_of(example);
    assert_int_equal(offset_of(&contract, "Thread", "Frame"), 8);
    assert_int_equal(offset_of(&contract, "Thread", "Next"), 24);
    assert_int_equal(offset_of(&contract, "Object", "!"), 16);
    assert_int_equal(offset_of(&contract, "Thread", "!"), GA_CLR_UNSTATED);
    assert_int_equal(offset_of(&contract, "Thread", "Huge"), GA_CLR_UNSTATED);
    assert_int_equal(offset_of(&contract, "Store", "pointer"), GA_CLR_UNSTATED);
    uint64_t address = 0;
    assert_false(ga_clr_contract_global(&contract, "Beyond", &address));
    assert_false(ga_clr_contract_global(&contract, "Mask", &address));
    assert_true(ga_clr_contract_global(&contract, "Store", &address));
    assert_int_equal(address, 0x2000);
}

static void a_contract_that_is_cut_short_gives_no_wrong_number(void **state) {
    (void)state;
    struct ga_clr_contract contract = contract_of(example);
    while (contract.length-- > 0) {
        uint64_t offset = offset_of(&contract, "Thread", "Next");
        assert_true(offset == 24 || offset == GA_CLR_UNSTATED);
    }
}

static void what_is_stated_replaces_what_was_assumed(void **state) {
    (void)state;
    struct ga_clr_contract contract = contract_of("{\"types\":{\"Delegate\":{\"ExtraData\":40}}}");
    assert_true(ga_clr_layouts_read(&contract));
    assert_int_equal(ga_clr_layouts.delegate.extra, 40);
    assert_int_equal(ga_clr_layouts.delegate.code, 24);
    contract = contract_of("{\"types\":{\"MethodTable\":{\"MTFlags\":0,\"BaseSize\":8}}}");
    assert_false(ga_clr_layouts_read(&contract));
}

static void variables_are_those_of_the_suspension_point(void **state) {
    (void)state;
    /* In half-bytes, the low one first. Sizes: 0; 1, 0, 0, 0, 0, 10. After the one byte: 2 points,
     * 3 variables; at 20 with 1, and 3 before that with 2; then the numbers and offsets (6, 32),
     * (4, 40), which is hidden, and (7, 48). */
    static const uint8_t debug_info[] = {0x10, 0x00, 0x00, 0x29, 0xFF, 0x32, 0x0D, 0x71,
                                         0x62, 0x0C, 0xD4, 0x70, 0x0E, 0,    0};
    static struct ga_peek peek;
    const ga_clr_function function = 0x1234;
    const uint64_t header[] = {(uint64_t)debug_info, function};
    uint64_t code[] = {(uint64_t)header, 0};
    uint64_t start = (uint64_t)&code[1];
    ga_clr_layouts.code_header.debug_info = 0;
    ga_clr_layouts.code_header.function = 8;

    struct ga_clr_async_variables found;
    assert_true(ga_clr_async_variables_read(&peek, function, start, start + 20, &found));
    assert_true(found.count == 1 && found.items[0].number == 0 && found.items[0].offset == 32);
    assert_true(ga_clr_async_variables_read(&peek, function, start, start + 17, &found));
    assert_true(found.count == 1 && found.items[0].number == 1 && found.items[0].offset == 48);
    assert_false(ga_clr_async_variables_read(&peek, function, start, start + 18, &found));
    assert_false(ga_clr_async_variables_read(&peek, function + 8, start, start + 20, &found));

    code[0] = 0xCCCCCCCCCCCCCCCC;
    assert_true(ga_clr_async_variables_read(&peek, function, start, start + 20, &found));
    assert_false(found.are_known);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_counts_only_in_its_own_object),
        cmocka_unit_test(a_contract_that_is_cut_short_gives_no_wrong_number),
        cmocka_unit_test(what_is_stated_replaces_what_was_assumed),
        cmocka_unit_test(variables_are_those_of_the_suspension_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
