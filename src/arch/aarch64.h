/* The constants of arch.h for arm64. x86_64.h says what they mean. */
#ifndef GA_ARCH_AARCH64_H
#define GA_ARCH_AARCH64_H

#define GA_ARCH_NAME "Arm64"
#define GA_ARCH_DOTNET_NAME "arm64"
#define GA_ARCH_ELF_MACHINE EM_AARCH64
#define GA_ARCH_PRESERVED_REGISTERS 11
#define GA_ARCH_PRECODE_SIZE 16

/* The processor may put a signature in the others. */
#define GA_ARCH_RETURN_ADDRESS_MASK (((uint64_t)1 << 48) - 1)

#define GA_ARCH_NET8_MODULE_LOCALS 1264
#define GA_ARCH_NET8_THREAD_MODULES 1120

#endif
