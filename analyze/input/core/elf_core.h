/* The structure of an ELF core file, which is untrusted. */
#ifndef GA_INPUT_CORE_ELF_CORE_H
#define GA_INPUT_CORE_ELF_CORE_H

#include "base/array.h"
#include "input/common/file.h"

#include <sys/procfs.h>

/* Memory that the file has. */
struct ga_core_segment {
    uint64_t start;
    uint64_t end;
    const uint8_t *bytes;
};

/* Memory that the process had mapped from a file, whether or not the core has it. */
struct ga_core_mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset;
    const char *path;
};

/* It points into the file's bytes. */
struct ga_core {
    const char *path;
    GA_ARRAY(struct ga_core_segment) segments; /* in order of address; none overlap */
    GA_ARRAY(struct ga_core_mapping) mappings; /* in order of address */
    GA_ARRAY(struct elf_prstatus) threads;
    uint64_t pid; /* or GA_UNKNOWN */
    char command[17];
    uint64_t program_headers; /* their address in the executable's first mapping, or 0 */
};

/* By its header, for any processor. */
bool ga_core_is_core(const uint8_t *bytes, size_t length);

/* Refuses one that is truncated or of another processor. */
bool ga_core_parse(const struct ga_input_file *file, struct ga_core *core, struct ga_error *error);

/* The first segment that ends after the address, or NULL. */
const struct ga_core_segment *ga_core_segment_from(const struct ga_core *core, uint64_t address);

/* Each gives NULL unless there is one that has all that is asked for. */
const uint8_t *ga_core_bytes(const struct ga_core *core, uint64_t address, uint64_t size);
const struct ga_core_mapping *ga_core_mapping_at(const struct ga_core *core, uint64_t address);

void ga_core_free(struct ga_core *core);

#endif
