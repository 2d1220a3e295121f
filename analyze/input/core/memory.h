/* The memory of a core's process. What the core leaves out of a mapped program or assembly, as the
 * kernel and gcore do, is read from that file. */
#ifndef GA_INPUT_CORE_MEMORY_H
#define GA_INPUT_CORE_MEMORY_H

#include "base/peek.h"
#include "input/core/runtime.h"

struct ga_core_file {
    bool was_tried;
    bool is_the_runtimes; /* from the folder that has the right build */
    struct ga_input_file contents;
};

struct ga_core_memory {
    struct ga_memory interface;
    const struct ga_core *core;
    const struct ga_core_runtime *runtime;
    const char *runtime_folder;
    struct ga_core_file *files; /* by mapping; each is opened when it is first needed */
};

bool ga_core_memory_open(struct ga_core_memory *memory, const struct ga_core *core,
                         const struct ga_core_runtime *runtime, const char *runtime_folder);

/* Copies as many of these bytes as there are without a gap, and says how many. */
uint64_t ga_core_memory_read(const struct ga_core_memory *memory, uint64_t address, void *buffer,
                             uint64_t size);

/* Whether that comes from a file which may have changed since the process mapped it. */
bool ga_core_memory_is_unverified(const struct ga_core_memory *memory, uint64_t address);

void ga_core_memory_close(struct ga_core_memory *memory);

#endif
