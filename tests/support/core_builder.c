#include "support/core_builder.h"

#include "arch/arch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/procfs.h>

#define NOTES_AT 512
#define IMAGE_AT 2048

static void put(struct ga_pages *bytes, size_t *at, const void *part, size_t size) {
    memcpy((char *)bytes->bytes + *at, part, size);
    *at += (size + 3) / 4 * 4;
}

static void put_note(struct ga_pages *bytes, size_t *at, const char *owner, uint32_t type,
                     const void *part, size_t size) {
    put(bytes, at, &(Elf64_Nhdr){(uint32_t)strlen(owner) + 1, (uint32_t)size, type},
        sizeof(Elf64_Nhdr));
    put(bytes, at, owner, strlen(owner) + 1);
    put(bytes, at, part, size);
}

static Elf64_Ehdr header_of(uint16_t type, uint16_t count) {
    return (Elf64_Ehdr){.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB},
                        .e_type = type,
                        .e_machine = GA_ARCH_ELF_MACHINE,
                        .e_phoff = sizeof(Elf64_Ehdr),
                        .e_phnum = count};
}

static size_t put_notes(struct ga_pages *bytes, const char *path) {
    size_t at = NOTES_AT;
    struct {
        uint64_t numbers[5];
        char path[256];
    } files = {{1, GA_SMALLEST_PAGE_SIZE, GA_BUILT_CORE_IMAGE,
                GA_BUILT_CORE_IMAGE + 3 * GA_SMALLEST_PAGE_SIZE, 0},
               ""};
    strncpy(files.path, path, sizeof files.path - 1);
    put_note(bytes, &at, "CORE", NT_PRPSINFO,
             &(struct elf_prpsinfo){.pr_pid = GA_BUILT_CORE_PID, .pr_fname = "shop"},
             sizeof(struct elf_prpsinfo));
    put_note(bytes, &at, "CORE", NT_PRSTATUS, &(struct elf_prstatus){.pr_pid = GA_BUILT_CORE_PID},
             sizeof(struct elf_prstatus));
    put_note(bytes, &at, "CORE", NT_AUXV,
             (uint64_t[]){AT_PHDR, GA_BUILT_CORE_IMAGE + sizeof(Elf64_Ehdr)}, 2 * sizeof(uint64_t));
    put_note(bytes, &at, "CORE", NT_FILE, &files, sizeof files.numbers + strlen(files.path) + 1);
    return at - NOTES_AT;
}

static void put_image(struct ga_pages *bytes) {
    static const char variables[] =
        "DotNetRuntimeInfo\0\0\0\1\0\0\0\x14" GA_BUILT_CORE_BUILD_ID "@(#)Version 10.0.1226.42308";
    size_t at = IMAGE_AT;
    Elf64_Ehdr header = header_of(ET_DYN, 2);
    const Elf64_Phdr parts[] = {
        {.p_type = PT_NOTE, .p_vaddr = sizeof header + 2 * sizeof(Elf64_Phdr), .p_filesz = 36},
        {.p_type = PT_LOAD,
         .p_flags = PF_W,
         .p_vaddr = GA_SMALLEST_PAGE_SIZE,
         .p_memsz = GA_SMALLEST_PAGE_SIZE + 8}};
    put(bytes, &at, &header, sizeof header);
    put(bytes, &at, parts, sizeof parts);
    put_note(bytes, &at, "GNU", NT_GNU_BUILD_ID, GA_BUILT_CORE_BUILD_ID,
             strlen(GA_BUILT_CORE_BUILD_ID));
    at = IMAGE_AT + GA_SMALLEST_PAGE_SIZE;
    put(bytes, &at, variables, sizeof variables);
}

void ga_core_build(const char *path, bool has_long_count, struct ga_pages *bytes) {
    if (ga_pages_extend(bytes, IMAGE_AT + 2 * GA_SMALLEST_PAGE_SIZE) == NULL)
        abort();
    const Elf64_Phdr parts[] = {
        {.p_type = PT_NOTE, .p_offset = NOTES_AT, .p_filesz = put_notes(bytes, path)},
        {.p_type = PT_LOAD,
         .p_offset = IMAGE_AT + GA_SMALLEST_PAGE_SIZE,
         .p_vaddr = GA_BUILT_CORE_IMAGE + GA_SMALLEST_PAGE_SIZE,
         .p_filesz = GA_SMALLEST_PAGE_SIZE},
        {.p_type = PT_LOAD,
         .p_offset = IMAGE_AT,
         .p_vaddr = GA_BUILT_CORE_IMAGE,
         .p_filesz = GA_SMALLEST_PAGE_SIZE}};
    Elf64_Ehdr header = header_of(ET_CORE, has_long_count ? PN_XNUM : 3);
    header.e_shoff = sizeof header + sizeof parts;
    size_t at = 0;
    put(bytes, &at, &header, sizeof header);
    put(bytes, &at, parts, sizeof parts);
    put(bytes, &at, &(Elf64_Shdr){.sh_info = 3}, sizeof(Elf64_Shdr));
    put_image(bytes);
}
