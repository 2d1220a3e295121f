#include "input/dwarf/file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_FOLDER "/usr/lib/debug"

struct search {
    struct ga_dwarf_file *file;
    const struct ga_spool_module *module;
    const char *link; /* the name in .gnu_debuglink, or NULL */
    GElf_Word link_crc;
};

static void close_elf(struct ga_elf_file *file) {
    if (file->elf != NULL) {
        elf_end(file->elf);
        close(file->fd);
    }
    *file = (struct ga_elf_file){0};
}

/* The path is from a spool, so it may name a pipe or a device. */
static bool open_elf(struct ga_elf_file *file, const char *path, struct stat *status) {
    if (stat(path, status) != 0 || !S_ISREG(status->st_mode))
        return false;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    /* Not mapped, because a compiler may cut the file short while it is read. */
    Elf *elf = fstat(fd, status) == 0 ? elf_begin(fd, ELF_C_READ, NULL) : NULL;
    if (elf == NULL || elf_kind(elf) != ELF_K_ELF) {
        elf_end(elf);
        close(fd);
        return false;
    }
    *file = (struct ga_elf_file){elf, fd};
    return true;
}

static bool has_build_id(Elf *elf, const char *wanted) {
    const void *id;
    ssize_t length = dwelf_elf_gnu_build_id(elf, &id);
    if (length <= 0 || strlen(wanted) != 2 * (size_t)length)
        return false;
    for (ssize_t i = 0; i < length; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", ((const uint8_t *)id)[i]);
        if (memcmp(digits, wanted + 2 * i, 2) != 0)
            return false;
    }
    return true;
}

/* The CRC-32 of zlib, which is what a debug link stores. */
static bool has_crc(Elf *elf, uint32_t wanted) {
    uint32_t table[256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    size_t length;
    const uint8_t *bytes = (const uint8_t *)elf_rawfile(elf, &length);
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; bytes != NULL && i < length; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xFF];
    return bytes != NULL && ~crc == wanted;
}

/* dwz moves what several files share into another, which libdw finds but does not check. */
static bool has_its_shared_part(Dwarf *dwarf) {
    const char *name;
    const void *wanted;
    const void *found;
    ssize_t length = dwelf_dwarf_gnu_debugaltlink(dwarf, &name, &wanted);
    Dwarf *shared = length > 0 ? dwarf_getalt(dwarf) : NULL;
    return length == 0 ||
           (shared != NULL && dwelf_elf_gnu_build_id(dwarf_getelf(shared), &found) == length &&
            memcmp(wanted, found, (size_t)length) == 0);
}

static bool begin_dwarf(struct ga_dwarf_file *file, Elf *elf) {
    Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit;
    if (dwarf != NULL && dwarf_get_units(dwarf, NULL, &unit, NULL, NULL, NULL, NULL) == 0 &&
        has_its_shared_part(dwarf))
        file->dwarf = dwarf;
    else
        dwarf_end(dwarf);
    return file->dwarf != NULL;
}

static bool try_separate(const struct search *search, const char *path) {
    struct ga_elf_file *separate = &search->file->separate;
    const char *build_id = search->module->build_id;
    struct stat status;
    if (!open_elf(separate, path, &status))
        return false;
    bool matches = *build_id != '\0' ? has_build_id(separate->elf, build_id)
                                     : has_crc(separate->elf, search->link_crc);
    if (matches && begin_dwarf(search->file, separate->elf))
        return true;
    close_elf(separate);
    return false;
}

/* The module's own folder goes between the two parts, unless `after` is NULL. */
static bool try_link(const struct search *search, const char *before, const char *after) {
    const char *own = search->module->path;
    int length = after != NULL ? (int)(basename(own) - own) : 0;
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s%.*s%s%s", before, length, own, after ? after : "/",
             search->link);
    return try_separate(search, path);
}

static bool try_folder(const struct search *search, const char *folder) {
    const char *id = search->module->build_id;
    if (strlen(id) > 2) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/.build-id/%.2s/%s.debug", folder, id, id + 2);
        if (try_separate(search, path))
            return true;
    }
    return search->link != NULL && (try_link(search, folder, "") || try_link(search, folder, NULL));
}

static bool find_separate(const struct search *search, const char *const *folders) {
    if (search->link != NULL && (try_link(search, "", "") || try_link(search, "", ".debug/")))
        return true;
    for (; *folders != NULL; folders++) {
        if (try_folder(search, *folders))
            return true;
    }
    return try_folder(search, SYSTEM_FOLDER);
}

static bool is_same_build(const struct ga_spool_module *module, Elf *elf,
                          const struct stat *status) {
    if (*module->build_id != '\0')
        return has_build_id(elf, module->build_id);
    uint64_t time_ns =
        (uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec;
    return module->file_size == (uint64_t)status->st_size && module->file_time_ns == time_ns;
}

void ga_dwarf_file_open(struct ga_dwarf_file *file, const struct ga_spool_module *module,
                        const char *const *folders) {
    *file = (struct ga_dwarf_file){
        .problem = "has no debug information",
        .remedy = "Build it with -g, or name the folder of its debug file in GENAWARE_DEBUG_DIR"};
    struct search search = {.file = file, .module = module};
    struct stat status;
    elf_version(EV_CURRENT);
    bool opened = open_elf(&file->own, module->path, &status);
    if (opened && is_same_build(module, file->own.elf, &status)) {
        if (begin_dwarf(file, file->own.elf))
            return;
        search.link = dwelf_elf_gnu_debuglink(file->own.elf, &search.link_crc);
    } else {
        close_elf(&file->own);
        file->problem = opened ? "has been rebuilt since the process loaded it" : "cannot be read";
        file->remedy = "Names need the build that ran, or its debug file in GENAWARE_DEBUG_DIR";
    }
    find_separate(&search, folders);
}

void ga_dwarf_file_close(struct ga_dwarf_file *file) {
    dwarf_end(file->dwarf);
    close_elf(&file->separate);
    close_elf(&file->own);
    *file = (struct ga_dwarf_file){0};
}
