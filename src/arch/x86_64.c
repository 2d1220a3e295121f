#include "arch/arch.h"
#include "arch/context.h"

#include <string.h>

#if defined(__x86_64__)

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

const uint32_t ga_arch_pe_machine = 0x8664;

bool ga_arch_write_context(const struct elf_prstatus *thread, uint8_t *context, uint32_t size) {
    enum {
        FLAGS_AT = 0x30,
        CS_AT = 0x38,
        EFLAGS_AT = 0x44,
        RAX_AT = 0x78
    };
    static const uint32_t control_and_integer = 0x100003;
    struct user_regs_struct r;
    memcpy(&r, thread->pr_reg, sizeof r);
    const uint64_t words[] = {r.rax, r.rcx, r.rdx, r.rbx, r.rsp, r.rbp, r.rsi, r.rdi, r.r8,
                              r.r9,  r.r10, r.r11, r.r12, r.r13, r.r14, r.r15, r.rip};
    if (size < RAX_AT + sizeof words)
        return false;
    memset(context, 0, size);
    memcpy(context + FLAGS_AT, &control_and_integer, sizeof control_and_integer);
    memcpy(context + CS_AT, &r.cs, sizeof(uint16_t));
    memcpy(context + EFLAGS_AT, &r.eflags, sizeof(uint32_t));
    memcpy(context + RAX_AT, words, sizeof words);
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

__asm__(".pushsection .text\n"
        ".globl ga_arch_call_on_stack\n"
        ".hidden ga_arch_call_on_stack\n"
        ".type ga_arch_call_on_stack, @function\n"
        "ga_arch_call_on_stack:\n"
        ".cfi_startproc\n"
        "    push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "    mov %rdx, %rsp\n"
        "    call *%rsi\n"
        "    leave\n"
        ".cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        ".cfi_endproc\n"
        ".size ga_arch_call_on_stack, . - ga_arch_call_on_stack\n"
        ".popsection");

#endif
