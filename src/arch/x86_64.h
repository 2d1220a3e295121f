/* The constants of arch.h for x86-64. */
#ifndef GA_ARCH_X86_64_H
#define GA_ARCH_X86_64_H

#define GA_ARCH_NAME "x86-64"
#define GA_ARCH_DOTNET_NAME "x64"
#define GA_ARCH_ELF_MACHINE EM_X86_64
#define GA_ARCH_PRESERVED_REGISTERS 6
#define GA_ARCH_PRECODE_SIZE 13

/* The bits of a saved return address that are the address. */
#define GA_ARCH_RETURN_ADDRESS_MASK UINT64_MAX

/* .NET 8 states no offsets, and these follow locks whose size depends on the processor. */
#define GA_ARCH_NET8_MODULE_LOCALS 1224
#define GA_ARCH_NET8_THREAD_MODULES 1080

#endif
