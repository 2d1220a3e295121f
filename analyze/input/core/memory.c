#include "input/core/memory.h"

#include "base/files.h"
#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* A core may name any path, and what is read here can end up as a name in a dump that is shared. */
static bool open_code(const char *path, struct ga_input_file *file) {
    struct stat status;
    struct ga_error error;
    char start[SELFMAG + 1];
    return path[0] == '/' && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > 0 && ga_files_read_small(path, start, sizeof start) > 0 &&
           (ga_starts_with(start, "MZ") || ga_starts_with(start, ELFMAG)) &&
           ga_input_file_open(path, file, &error);
}

/* The assemblies beside a self-contained program's runtime may be trimmed, and so are its own. */
static bool belongs_to_runtime(const struct ga_core_memory *memory, const char *path) {
    const char *library = memory->runtime->image->path;
    size_t length = (size_t)(basename(library) - library);
    return strcmp(path, library) == 0 || (strstr(library, GA_CORE_FRAMEWORK_FOLDER) != NULL &&
                                          strncmp(path, library, length) == 0);
}

static const struct ga_core_file *file_of(const struct ga_core_memory *memory,
                                          const struct ga_core_mapping *mapping) {
    struct ga_core_file *file = &memory->files[mapping - memory->core->mappings.items];
    if (file->was_tried)
        return file;
    file->was_tried = true;
    const char *name = basename(mapping->path);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s", memory->runtime_folder,
             (int)(strlen(name) - (ga_ends_with(name, " (deleted)") ? strlen(" (deleted)") : 0)),
             name);
    file->is_the_runtimes =
        belongs_to_runtime(memory, mapping->path) && open_code(path, &file->contents);
    if (!file->is_the_runtimes)
        open_code(mapping->path, &file->contents);
    return file;
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The bytes at an address, and how many of them are in one piece; or NULL. */
static const uint8_t *find_piece(const struct ga_core_memory *memory, uint64_t address,
                                 uint64_t *size) {
    const struct ga_core_segment *segment = ga_core_segment_from(memory->core, address);
    if (segment != NULL && segment->start <= address) {
        *size = segment->end - address;
        return segment->bytes + (address - segment->start);
    }
    const struct ga_core_mapping *mapping = ga_core_mapping_at(memory->core, address);
    /* The file has the runtime's variables as they were before it was loaded. */
    if (mapping == NULL ||
        (address >= memory->runtime->variables_start && address < memory->runtime->variables_end))
        return NULL;
    const struct ga_input_file *file = &file_of(memory, mapping)->contents;
    uint64_t offset = mapping->offset + (address - mapping->start);
    if (offset >= file->length)
        return NULL;
    *size = least(file->length - offset,
                  least(mapping->end, segment ? segment->start : UINT64_MAX) - address);
    return file->bytes + offset;
}

static const void *locate(const struct ga_memory *interface, uint64_t address, size_t size) {
    uint64_t available;
    const uint8_t *bytes =
        find_piece((const struct ga_core_memory *)interface, address, &available);
    return bytes != NULL && size <= available ? bytes : NULL;
}

uint64_t ga_core_memory_read(const struct ga_core_memory *memory, uint64_t address, void *buffer,
                             uint64_t size) {
    uint64_t done = 0;
    const uint8_t *bytes;
    for (uint64_t piece;
         done < size && (bytes = find_piece(memory, address + done, &piece)) != NULL;
         done += piece) {
        piece = least(piece, size - done);
        memcpy((uint8_t *)buffer + done, bytes, piece);
    }
    return done;
}

bool ga_core_memory_is_unverified(const struct ga_core_memory *memory, uint64_t address) {
    const struct ga_core_mapping *mapping = ga_core_mapping_at(memory->core, address);
    return mapping != NULL && ga_core_bytes(memory->core, address, 1) == NULL &&
           !file_of(memory, mapping)->is_the_runtimes;
}

bool ga_core_memory_open(struct ga_core_memory *memory, const struct ga_core *core,
                         const struct ga_core_runtime *runtime, const char *runtime_folder) {
    *memory = (struct ga_core_memory){{locate},
                                      core,
                                      runtime,
                                      runtime_folder,
                                      calloc(core->mappings.count + 1, sizeof *memory->files)};
    return memory->files != NULL;
}

void ga_core_memory_close(struct ga_core_memory *memory) {
    for (size_t i = 0; memory->files != NULL && i < memory->core->mappings.count; i++)
        ga_input_file_close(&memory->files[i].contents);
    free(memory->files);
    *memory = (struct ga_core_memory){0};
}
