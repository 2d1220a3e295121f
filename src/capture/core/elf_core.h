/* Writes this process's memory as an ELF core file, without malloc. It needs /proc.
 *
 * The file has every readable mapping except devices, and mappings of files that are over 256 MiB.
 * Each thread has a note with its id and no registers: SOS starts from the record that a thread
 * pushes on leaving managed code. Shared mappings of files may be newer than the heap. */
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
