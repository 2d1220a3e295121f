libcore_a_SOURCES += \
	src/arch/aarch64.c src/arch/aarch64.h \
	src/arch/arch.h \
	src/arch/context.h \
	src/arch/glibc.h \
	src/arch/kernel.h \
	src/arch/libc.h \
	src/arch/musl.h \
	src/arch/stack.c src/arch/stack.h \
	src/arch/x86_64.c src/arch/x86_64.h
