#include "input/core/runtime.h"

#include "base/text.h"

#include <elf.h>
#include <stdio.h>

#define OLDEST_MAJOR 8
#define PARTS_MAX 32
#define VARIABLES_SIZE_MAX ((uint64_t)64 << 20)

/* It goes on with "10.0.1226.42308": the third number is the patch and two digits of the year. */
#define VERSION_MARK "@(#)Version "

/* A single-file program exports this. libcoreclr.so's build id is in it, after a byte of length. */
#define INFO_MARK "DotNetRuntimeInfo"
#define INFO_BUILD_ID 24

static bool copy_out(const struct ga_core *core, uint64_t address, void *result, size_t size) {
    const uint8_t *bytes = ga_core_bytes(core, address, size);
    if (bytes != NULL)
        memcpy(result, bytes, size);
    return bytes != NULL;
}

/* A program header of the image, with the address that it has in the process. */
static bool read_part(const struct ga_core *core, uint64_t base, unsigned index, Elf64_Phdr *part) {
    Elf64_Ehdr header;
    if (!copy_out(core, base, &header, sizeof header) || index >= header.e_phnum ||
        index >= PARTS_MAX ||
        !copy_out(core, base + header.e_phoff + index * sizeof *part, part, sizeof *part))
        return false;
    part->p_vaddr += header.e_type == ET_DYN ? base : 0;
    return true;
}

static uint64_t search_range(const struct ga_core *core, uint64_t start, uint64_t end,
                             const void *bytes, size_t size) {
    const struct ga_core_segment *segment;
    for (; (segment = ga_core_segment_from(core, start)) != NULL && start < end &&
           segment->start < end;
         start = segment->end) {
        start = start > segment->start ? start : segment->start;
        const uint8_t *found =
            memmem(segment->bytes + (start - segment->start),
                   (end < segment->end ? end : segment->end) - start, bytes, size);
        if (found != NULL)
            return segment->start + (uint64_t)(found - segment->bytes);
    }
    return 0;
}

static void take_image(const struct ga_core *core, const struct ga_core_mapping *image,
                       struct ga_core_runtime *runtime) {
    runtime->image = image;
    Elf64_Phdr part;
    for (unsigned i = 0; read_part(core, image->start, i, &part); i++) {
        if (part.p_type != PT_LOAD || !(part.p_flags & PF_W))
            continue;
        if (runtime->variables_end == 0)
            runtime->variables_start = part.p_vaddr;
        runtime->variables_end = part.p_vaddr + part.p_memsz;
    }
    if (runtime->variables_end - runtime->variables_start > VARIABLES_SIZE_MAX)
        runtime->variables_end = runtime->variables_start;
}

uint64_t ga_core_runtime_search(const struct ga_core *core, const struct ga_core_runtime *runtime,
                                uint64_t from, const void *bytes, size_t size) {
    return search_range(core, from > runtime->variables_start ? from : runtime->variables_start,
                        runtime->variables_end, bytes, size);
}

static void take_build_id(const struct ga_core *core, uint64_t address, size_t size,
                          struct ga_core_runtime *runtime) {
    if (size <= sizeof runtime->build_id && copy_out(core, address, runtime->build_id, size))
        runtime->build_id_size = size;
}

static void find_build_id(const struct ga_core *core, struct ga_core_runtime *runtime) {
    static const struct {
        uint32_t type;
        char owner[4];
    } mark = {NT_GNU_BUILD_ID, "GNU"};
    Elf64_Phdr part;
    for (unsigned i = 0; read_part(core, runtime->image->start, i, &part); i++) {
        uint64_t found =
            part.p_type == PT_NOTE
                ? search_range(core, part.p_vaddr, part.p_vaddr + part.p_filesz, &mark, sizeof mark)
                : 0;
        uint32_t size;
        if (found != 0 && copy_out(core, found - sizeof size, &size, sizeof size))
            take_build_id(core, found + sizeof mark, size, runtime);
    }
}

bool ga_core_runtime_read_version(struct ga_core_runtime *runtime, const void *bytes,
                                  size_t length) {
    char text[24] = "";
    const char *found = memmem(bytes, length, VERSION_MARK, strlen(VERSION_MARK));
    if (found == NULL ||
        length - (size_t)(found - (const char *)bytes) < strlen(VERSION_MARK) + sizeof text)
        return false;
    memcpy(text, found + strlen(VERSION_MARK), sizeof text - 1);
    unsigned numbers[3];
    char *rest = text;
    for (size_t i = 0; i < GA_COUNT_OF(numbers); i++)
        numbers[i] = (unsigned)strtoul(rest + (*rest == '.'), &rest, 10);
    runtime->major = numbers[0];
    snprintf(runtime->name, sizeof runtime->name, ".NET %u.%u.%u", numbers[0], numbers[1],
             numbers[2] / 100);
    return true;
}

/* Up to .NET 10 a core of type Heap lacks the mark, but an installed runtime's path has the
 * version.
 */
static void find_version(const struct ga_core *core, struct ga_core_runtime *runtime) {
    char text[64];
    uint64_t found = ga_core_runtime_search(core, runtime, 0, VERSION_MARK, strlen(VERSION_MARK));
    const char *folder = strstr(runtime->image->path, GA_CORE_FRAMEWORK_FOLDER);
    if ((found != 0 && copy_out(core, found, text, sizeof text) &&
         ga_core_runtime_read_version(runtime, text, sizeof text)) ||
        folder == NULL)
        return;
    const char *version = folder + strlen(GA_CORE_FRAMEWORK_FOLDER);
    runtime->major = (unsigned)strtoul(version, NULL, 10);
    snprintf(runtime->name, sizeof runtime->name, ".NET %.*s", (int)strcspn(version, "/"), version);
}

static bool find_library(const struct ga_core *core, struct ga_core_runtime *runtime) {
    for (size_t i = 0; i < core->mappings.count; i++) {
        const struct ga_core_mapping *mapping = &core->mappings.items[i];
        /* The name may go on with " (deleted)". */
        if (mapping->offset == 0 && ga_starts_with(basename(mapping->path), GA_CORE_RUNTIME_FILE)) {
            take_image(core, mapping, runtime);
            find_build_id(core, runtime);
            return true;
        }
    }
    return false;
}

static bool find_in_program(const struct ga_core *core, struct ga_core_runtime *runtime) {
    const struct ga_core_mapping *program = ga_core_mapping_at(core, core->program_headers);
    if (program == NULL)
        return false;
    take_image(core, program, runtime);
    uint64_t info = ga_core_runtime_search(core, runtime, 0, INFO_MARK, sizeof INFO_MARK);
    uint8_t size;
    if (info != 0 && copy_out(core, info + INFO_BUILD_ID, &size, sizeof size))
        take_build_id(core, info + INFO_BUILD_ID + sizeof size, size, runtime);
    return info != 0;
}

bool ga_core_runtime_find(const struct ga_core *core, struct ga_core_runtime *runtime,
                          struct ga_error *error) {
    *runtime = (struct ga_core_runtime){.name = ".NET"};
    if (!find_library(core, runtime) && !find_in_program(core, runtime))
        return ga_fail(
            error,
            "%s is a core dump of a process with no .NET runtime in it, or of a Native AOT "
            "program: open it in gdb",
            core->path);
    find_version(core, runtime);
    if (runtime->build_id_size == 0)
        return ga_fail(error, "%s " GA_CORE_HAS_NO_HEAP, core->path);
    return runtime->major == 0 || runtime->major >= OLDEST_MAJOR ||
           ga_fail(error,
                   "%s is a core dump of a .NET before %d: open it in dotnet-dump, or run "
                   "`dotnet-gcdump collect` on the live process and read that file",
                   core->path, OLDEST_MAJOR);
}
