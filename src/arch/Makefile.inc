libcore_a_SOURCES += \
	src/arch/arch.h \
	src/arch/glibc.h \
	src/arch/context.h \
	src/arch/kernel.h \
	src/arch/stack.c src/arch/stack.h \
	src/arch/x86_64.c
