#include "arch/arch.h"
#include "arch/context.h"

#include <string.h>

#if defined(__aarch64__)

/* Word positions in a CONTEXT. X29 is the frame pointer. */
enum {
    X0 = 1,
    X19 = 20,
    SP = 32,
    PC = 33
};

bool ga_arch_read_context(const uint64_t *context, uint32_t size,
                          struct ga_arch_registers *registers) {
    if (size < (SP + 1) * sizeof *context)
        return false;
    registers->stack_pointer = context[SP];
    memcpy(registers->preserved, context + X19, sizeof registers->preserved);
    return true;
}

const uint32_t ga_arch_pe_machine = 0xAA64;

/* The kernel has the registers in the same order, but the processor's state last. */
bool ga_arch_write_context(const struct elf_prstatus *thread, uint8_t *context, uint32_t size) {
    static const uint32_t control_and_integer = 0x400003;
    const size_t count = PC - X0 + 1;
    const uint32_t head[] = {control_and_integer, (uint32_t)thread->pr_reg[count]};
    if (size < (PC + 1) * sizeof(uint64_t))
        return false;
    memset(context, 0, size);
    memcpy(context, head, sizeof head);
    memcpy(context + sizeof head, thread->pr_reg, count * sizeof(uint64_t));
    return true;
}

static bool loads_literal(uint32_t instruction, uint32_t target_register) {
    return (instruction & 0xFF00001F) == (0x58000000 | target_register);
}

/* ldr x11, target
 * br  x11
 * dmb ishld          in later versions
 * ldr x12, method */
uint64_t ga_arch_precode_slot(const uint8_t *bytes, uint64_t address) {
    uint32_t code[GA_ARCH_PRECODE_SIZE / sizeof(uint32_t)];
    memcpy(code, bytes, sizeof code);
    size_t at = loads_literal(code[2], 12) ? 2 : 3;
    if (!loads_literal(code[0], 11) || code[1] != 0xD61F0160 || !loads_literal(code[at], 12))
        return 0;
    /* Bits 5 to 23 are a signed count of instructions. */
    int64_t distance = (int32_t)(code[at] << 8) >> 13;
    return address + (at + (uint64_t)distance) * sizeof *code;
}

__asm__(".pushsection .text\n"
        ".balign 4\n"
        ".globl ga_arch_call_on_stack\n"
        ".hidden ga_arch_call_on_stack\n"
        ".type ga_arch_call_on_stack, %function\n"
        "ga_arch_call_on_stack:\n"
        ".cfi_startproc\n"
        "    stp x29, x30, [sp, #-16]!\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset x29, -16\n"
        ".cfi_offset x30, -8\n"
        "    mov x29, sp\n"
        ".cfi_def_cfa_register x29\n"
        "    mov sp, x2\n"
        "    blr x1\n"
        "    mov sp, x29\n"
        "    ldp x29, x30, [sp], #16\n"
        ".cfi_def_cfa sp, 0\n"
        ".cfi_restore x29\n"
        ".cfi_restore x30\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".size ga_arch_call_on_stack, . - ga_arch_call_on_stack\n"
        ".popsection");

#endif
