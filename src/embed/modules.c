#include "embed/modules.h"

#include "base/files.h"
#include "base/peek.h"
#include "base/text.h"

#include <elf.h>
#include <stdio.h>
#include <sys/stat.h>

/* Enough for the default limit of 65,530 mappings. Only what is read takes memory. */
#define MAPS_SIZE ((size_t)32 * 1024 * 1024)
#define BUILD_ID_MAX 64
#define DELETED " (deleted)"

struct lister {
    struct ga_spool_writer *spool;
    struct ga_peek peek;
    char build_id[2 * BUILD_ID_MAX + 1];
    char maps[MAPS_SIZE];
};

static uint64_t round_up(uint64_t size, uint64_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void find_build_id(struct lister *lister, uint64_t start, const Elf64_Phdr *segment) {
    uint64_t unit = segment->p_align == 8 ? 8 : 4;
    if (start % 4 != 0 || !ga_peek_is_readable(&lister->peek, start, segment->p_memsz))
        return;
    for (uint64_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_memsz;) {
        const Elf64_Nhdr *note = (const Elf64_Nhdr *)(start + at);
        uint64_t content = round_up(at + sizeof *note + note->n_namesz, unit);
        if (content + note->n_descsz > segment->p_memsz)
            return;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_descsz <= BUILD_ID_MAX &&
            note->n_namesz == sizeof "GNU" && memcmp(note + 1, "GNU", sizeof "GNU") == 0) {
            for (size_t i = 0; i < note->n_descsz; i++)
                snprintf(lister->build_id + 2 * i, 3, "%02x",
                         *(const uint8_t *)(start + content + i));
            return;
        }
        at = round_up(content + note->n_descsz, unit);
    }
}

/* Fills in the length, the bias and the build id. False if no ELF file starts there. */
static bool read_headers(struct lister *lister, struct ga_spool_module *module) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)module->start;
    if (!ga_peek_is_readable(&lister->peek, module->start, sizeof *header) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        !ga_peek_is_readable(&lister->peek, module->start + header->e_phoff,
                             header->e_phnum * sizeof(Elf64_Phdr)))
        return false;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(module->start + header->e_phoff);
    for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum; segment++) {
        if (segment->p_type != PT_LOAD)
            continue;
        if (module->length == 0)
            module->bias = module->start - (segment->p_vaddr - segment->p_offset);
        module->length = module->bias + segment->p_vaddr + segment->p_memsz - module->start;
    }
    lister->build_id[0] = '\0';
    for (const Elf64_Phdr *segment = segments; segment < segments + header->e_phnum; segment++) {
        if (segment->p_type == PT_NOTE)
            find_build_id(lister, module->bias + segment->p_vaddr, segment);
    }
    return module->length > 0 && module->length < GA_SPOOL_NAMED_OFFSET;
}

static void write_module(struct lister *lister, uint64_t start, char *path) {
    struct ga_spool_module module = {.start = start, .path = path, .build_id = lister->build_id};
    struct stat status;
    if (ga_ends_with(path, DELETED)) {
        path[strlen(path) - strlen(DELETED)] = '\0';
    } else if (stat(path, &status) == 0) {
        module.file_size = (uint64_t)status.st_size;
        module.file_time_ns =
            (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
    }
    if (read_headers(lister, &module))
        ga_spool_add_module(lister->spool, &module);
}

/* A line is "start-end rwxp offset device inode path". A file is a module if its start is mapped
 * and its code follows: a host may also map one as data. */
static void read_maps(struct lister *lister) {
    uint64_t file_start = 0;
    const char *file = NULL;
    for (char *line = lister->maps, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        *end = '\0';
        char *path = strchr(line, '/');
        const char *modes = strchr(line, ' ');
        if (path == NULL || modes == NULL || path - modes < 6)
            continue;
        uint64_t start = strtoull(line, NULL, 16);
        /* In a small file from lld, the first page also starts the segments that follow. */
        bool is_known = file != NULL && strcmp(file, path) == 0;
        if (strtoull(modes + 6, NULL, 16) == 0 && !(is_known && modes[3] == 'x')) {
            file_start = start;
            file = path;
            is_known = true;
        }
        if (is_known && modes[3] == 'x') {
            write_module(lister, file_start, path);
            file = NULL;
        }
    }
}

void ga_modules_write(struct ga_spool_writer *spool) {
    struct ga_pages pages = {0};
    struct lister *lister = ga_pages_extend(&pages, sizeof *lister);
    if (lister != NULL && ga_files_read_small("/proc/self/maps", lister->maps, MAPS_SIZE) > 0) {
        lister->spool = spool;
        read_maps(lister);
    } else {
        ga_spool_add_warning(spool, "The process could not read /proc/self/maps, so its debug "
                                    "information was not found.");
    }
    ga_pages_free(&pages);
}
