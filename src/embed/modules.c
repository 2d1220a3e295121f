#include "embed/modules.h"

#include "base/peek.h"
#include "base/text.h"
#include "capture/mappings.h"

#include <elf.h>
#include <stdio.h>
#include <sys/stat.h>

#define BUILD_ID_MAX 64
#define DELETED " (deleted)"

struct lister {
    struct ga_spool_writer *spool;
    struct ga_peek peek;
    char build_id[2 * BUILD_ID_MAX + 1];
};

static uint64_t round_up(uint64_t size, uint64_t unit) {
    return (size + unit - 1) / unit * unit;
}

static void find_build_id(struct lister *lister, uint64_t start, const Elf64_Phdr *segment) {
    uint64_t unit = segment->p_align == 8 ? 8 : 4;
    if (start % 4 != 0 || !ga_peek_at(&lister->peek, start, segment->p_memsz))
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
    if (!ga_peek_at(&lister->peek, module->start, sizeof *header) ||
        memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_ident[EI_CLASS] != ELFCLASS64 ||
        !ga_peek_at(&lister->peek, module->start + header->e_phoff,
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

/* A file is a module if its start is mapped and its code follows: a host may also map one as data.
 */
static void write_modules(struct lister *lister, const struct ga_mapping *list, size_t count) {
    const struct ga_mapping *start = NULL;
    for (const struct ga_mapping *mapping = list; mapping < list + count; mapping++) {
        if (mapping->name[0] != '/')
            continue;
        bool is_code = mapping->permissions[2] == 'x';
        /* In a small file from lld, the first page also starts the segments that follow. */
        bool is_known = start != NULL && strcmp(start->name, mapping->name) == 0;
        if (mapping->offset == 0 && !(is_known && is_code)) {
            start = mapping;
            is_known = true;
        }
        if (is_known && is_code) {
            write_module(lister, start->start, mapping->name);
            start = NULL;
        }
    }
}

void ga_modules_write(struct ga_spool_writer *spool) {
    struct ga_mappings mappings = {0};
    if (ga_mappings_read(&mappings))
        write_modules(&(struct lister){.spool = spool}, mappings.list.bytes,
                      GA_PAGES_COUNT(&mappings.list, struct ga_mapping));
    else
        ga_spool_add_warning(spool, "The process could not read /proc/self/maps, so its debug "
                                    "information was not found.");
    ga_mappings_free(&mappings);
}
