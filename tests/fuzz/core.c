/* What is read of a core outside the confined child. No file that it names is opened. */
#include "fuzz/fuzz.h"
#include "input/core/runtime.h"
#include "support/core_builder.h"

#include <string.h>

void ga_fuzz_make_seeds(void) {
    for (unsigned i = 0; i < 4; i++) {
        struct ga_pages bytes = {0};
        ga_core_build(i & 1 ? "/app/shop" : GA_CORE_FRAMEWORK_FOLDER "10.0.12/libcoreclr.so", i & 2,
                      &bytes);
        ga_fuzz_add_seed(bytes.bytes, bytes.length);
        ga_pages_free(&bytes);
    }
}

static void check(const struct ga_core *core, const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < core->segments.count; i++) {
        const struct ga_core_segment *segment = &core->segments.items[i];
        uint64_t size = segment->end - segment->start;
        ga_fuzz_require(i == 0 || segment[-1].end <= segment->start, "segments overlap");
        ga_fuzz_require(segment->bytes >= bytes &&
                            size <= length - (size_t)(segment->bytes - bytes),
                        "a segment is not in the file");
        ga_fuzz_require(ga_core_bytes(core, segment->start, size) == segment->bytes,
                        "a segment is not found");
    }
    for (size_t i = 0; i < core->mappings.count; i++)
        ga_fuzz_require(strlen(core->mappings.items[i].path) < length, "a path has no end");
}

void ga_fuzz_try(const uint8_t *bytes, size_t length) {
    struct ga_core core = {0};
    struct ga_core_runtime runtime;
    struct ga_error error = {0};
    if (!ga_core_is_core(bytes, length))
        return;
    bool ok = ga_core_parse(&(struct ga_input_file){"input", bytes, length}, &core, &error);
    if (ok)
        check(&core, bytes, length);
    ga_fuzz_require((ok && ga_core_runtime_find(&core, &runtime, &error)) || error.text[0] != '\0',
                    "the input was refused without a message");
    ga_core_free(&core);
}
