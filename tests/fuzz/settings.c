/* An input is one entry of the environment, after its "GENAWARE_". */
#include "capture/settings.h"
#include "base/text.h"
#include "fuzz/fuzz.h"

#include <stdio.h>

void ga_fuzz_make_seeds(void) {
    static const char *const values[] = {"1",     "gen2",     "1_500_000", "1.5 mb",
                                         "4MiB",  "0x16E360", "16E360",    "1,5MB",
                                         "500us", "5m",       "'on'"};
    for (size_t i = 0; i < ga_setting_count; i++) {
        for (size_t value = 0; value < GA_COUNT_OF(values); value++) {
            struct ga_text entry = {0};
            ga_text_format(&entry, "%s=%s",
                           ga_setting_table[i].variable + strlen(GA_SETTING_PREFIX), values[value]);
            ga_fuzz_add_seed(entry.bytes.items, entry.bytes.count);
            ga_text_free(&entry);
        }
    }
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    /* Of exactly its size, so that a read past its end is seen. */
    char *entry = NULL;
    ga_fuzz_require(asprintf(&entry, GA_SETTING_PREFIX "%.*s", (int)length, bytes) > 0,
                    "no memory");
    struct ga_settings settings = ga_settings_none();
    struct ga_error error = {0};
    if (ga_settings_read(&settings, (char *const[]){entry, NULL}, &error))
        ga_fuzz_require(settings.gen == GA_UNKNOWN || settings.gen <= GA_GEN_OLDEST,
                        "a generation that does not exist was accepted");
    else
        ga_fuzz_require(ga_starts_with(error.text, GA_SETTING_PREFIX),
                        "the message does not name the variable");
    free(entry);
}
