#include "input/formats.h"

#include "input/common/kind.h"
#include "input/core/core.h"
#include "input/core/elf_core.h"
#include "input/gcdump/gcdump.h"
#include "input/nettrace/nettrace.h"
#include "spool/format.h"
#include "spool/profile.h"

#include <elf.h>
#include <string.h>

#define SIGNATURE(literal) literal, sizeof(literal) - 1

static bool read_spool(const struct ga_input_file *file, struct ga_input_choice choice,
                       struct ga_heap *heap, struct ga_error *error) {
    (void)choice;
    return ga_spool_read(file, heap, error);
}

static bool read_gcdump(const struct ga_input_file *file, struct ga_input_choice choice,
                        struct ga_heap *heap, struct ga_error *error) {
    (void)choice;
    return ga_gcdump_read(file, heap, error);
}

static bool is_gcdump(const uint8_t *bytes, size_t length) {
    return !ga_input_kind_is_netperf(bytes, length);
}

static const struct ga_input_format formats[] = {
    {"a spool", SIGNATURE(GA_SPOOL_MAGIC), .read = read_spool, .has_collections = true},
    {"a profile", SIGNATURE(GA_PROFILE_MAGIC), .read = NULL},
    {"a .nettrace", SIGNATURE(GA_NETTRACE_MAGIC), .read = ga_nettrace_read, .has_collections = true,
     .has_several_heaps = true},
    {"a .gcdump", SIGNATURE(GA_SERIALIZATION_MAGIC), .confirm = is_gcdump, .read = read_gcdump},
    {"a core dump", SIGNATURE(ELFMAG), .confirm = ga_core_is_core, .read = ga_core_read},
};

const struct ga_input_format *ga_input_format_of(const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < GA_COUNT_OF(formats) && length > 0; i++) {
        const struct ga_input_format *format = &formats[i];
        size_t compared = length < format->signature_length ? length : format->signature_length;
        if (memcmp(bytes, format->signature, compared) == 0 &&
            (format->confirm == NULL || format->confirm(bytes, length)))
            return format;
    }
    return NULL;
}
