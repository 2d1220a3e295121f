/* Writes this process's memory as an ELF core file, without malloc. docs/core.md says what is in
 * it. */
#ifndef GA_CAPTURE_CORE_ELF_CORE_H
#define GA_CAPTURE_CORE_ELF_CORE_H

#include "base/pages.h"

#include <stdint.h>
#include <sys/types.h>

struct ga_elf_core {
    int fd; /* an empty file */
    pid_t pid;
    const char *command;
    const struct ga_pages *threads;     /* pid_t */
    const struct ga_pages *shared_copy; /* see shared_copy.h */
    uint64_t disk_limit;                /* to store more fails with EDQUOT */
    uint64_t length_limit;              /* a longer file fails with EFBIG */
    uint64_t stored;                    /* so far; pages of zeros are holes, and do not count */
};

/* On failure errno says why. */
bool ga_elf_core_write(struct ga_elf_core *core);

#endif
