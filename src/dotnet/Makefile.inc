libcore_a_SOURCES += \
	src/dotnet/com.h \
	src/dotnet/contract.c src/dotnet/contract.h \
	src/dotnet/gc_state.c src/dotnet/gc_state.h \
	src/dotnet/layouts.c src/dotnet/layouts.h \
	src/dotnet/loaded_classes.c src/dotnet/loaded_classes.h \
	src/dotnet/method_table.h \
	src/dotnet/registry.c src/dotnet/registry.h \
	src/dotnet/versions.h \
	src/dotnet/names/async_variables.c src/dotnet/names/async_variables.h \
	src/dotnet/names/closures.c src/dotnet/names/closures.h \
	src/dotnet/names/counted.c src/dotnet/names/counted.h \
	src/dotnet/names/fields.c src/dotnet/names/fields.h \
	src/dotnet/names/metadata.c src/dotnet/names/metadata.h \
	src/dotnet/names/naming.c src/dotnet/names/naming.h \
	src/dotnet/names/primitives.c src/dotnet/names/primitives.h \
	src/dotnet/names/reflection.h \
	src/dotnet/names/signature.h \
	src/dotnet/names/structs.c src/dotnet/names/structs.h \
	src/dotnet/walk/charges.c src/dotnet/walk/charges.h \
	src/dotnet/walk/contents.c src/dotnet/walk/contents.h \
	src/dotnet/walk/continuations.c src/dotnet/walk/continuations.h \
	src/dotnet/walk/delegates.c src/dotnet/walk/delegates.h \
	src/dotnet/walk/fills.c src/dotnet/walk/fills.h \
	src/dotnet/walk/loaders.c src/dotnet/walk/loaders.h \
	src/dotnet/walk/objects.c src/dotnet/walk/objects.h \
	src/dotnet/walk/scan.h \
	src/dotnet/walk/stacks.c src/dotnet/walk/stacks.h \
	src/dotnet/walk/statics.c src/dotnet/walk/statics.h \
	src/dotnet/walk/storage.h \
	src/dotnet/walk/storage8.c \
	src/dotnet/walk/storage9.c \
	src/dotnet/walk/threads.c src/dotnet/walk/threads.h \
	src/dotnet/walk/walk.c src/dotnet/walk/walk.h
