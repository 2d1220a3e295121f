#include "arch/arch.h"

#include <string.h>

/* Word positions in a CONTEXT. */
enum {
    RBX = 18,
    RSP = 19,
    RBP = 20,
    R12 = 27,
    R15 = 30
};

bool ga_arch_read_context(const uint64_t *context, uint32_t size,
                          struct ga_arch_registers *registers) {
    if (size < (R15 + 1) * sizeof *context)
        return false;
    *registers = (struct ga_arch_registers){context[RSP], {context[RBX], context[RBP]}};
    memcpy(registers->preserved + 2, context + R12, (R15 - R12 + 1) * sizeof *context);
    return true;
}

/* FF 25 <disp32>      jmp [rip + target]
 * 4C 8B 15 <disp32>   mov r10, [rip + method] */
uint64_t ga_arch_precode_slot(const uint8_t *bytes, uint64_t address) {
    if (memcmp(bytes, "\xFF\x25", 2) != 0 || memcmp(bytes + 6, "\x4C\x8B\x15", 3) != 0)
        return 0;
    int32_t displacement;
    memcpy(&displacement, bytes + 9, sizeof displacement);
    return address + GA_ARCH_PRECODE_SIZE + (uint64_t)(int64_t)displacement;
}
