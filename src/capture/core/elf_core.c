#include "capture/core/elf_core.h"

#include "arch/arch.h"
#include "base/files.h"
#include "base/text.h"
#include "capture/core/shared_copy.h"
#include "capture/mappings.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/procfs.h>
#include <unistd.h>

#define CHUNK_SIZE ((size_t)256 * 1024)

/* Larger than any code: such a file is the application's data, and is on disk already. */
#define FILE_MAPPING_MAX ((uint64_t)256 * 1024 * 1024)

/* .NET's debuggers look for this at an address that is nearly always free. Without it they warn
 * that memory may be missing, as it is from the kernel's cores. */
#define MARKER_ADDRESS 0x7FFFFFF10000
static const struct {
    char signature[16];
    uint64_t version;
    uint64_t exception_record;
} marker = {"DIAGINFOHEADER", 1, 0};

struct writer {
    struct ga_elf_core *core;
    const struct ga_mapping *mappings;
    size_t mapping_count;
    struct ga_pages
        headers; /* the file's, then one for the notes, one for each mapping, and the marker's */
    struct ga_pages notes;
    struct ga_pages chunk;
    int memory_fd;
    bool out_of_memory;
};

static bool is_file(const struct ga_mapping *mapping) {
    return mapping->name[0] == '/' && !ga_starts_with(mapping->name, "/memfd:");
}

static bool is_wanted(const struct ga_mapping *mapping) {
    /* Reading a device may have effects. */
    if (mapping->permissions[0] != 'r' || ga_starts_with(mapping->name, "/dev/") ||
        ga_starts_with(mapping->name, "[vvar") || ga_starts_with(mapping->name, "[vsyscall"))
        return false;
    return !is_file(mapping) || mapping->end - mapping->start <= FILE_MAPPING_MAX;
}

static void keep_wanted(struct writer *writer, struct ga_pages *list) {
    struct ga_mapping *mappings = list->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(list, *mappings); i++) {
        if (is_wanted(&mappings[i]))
            mappings[writer->mapping_count++] = mappings[i];
    }
    writer->mappings = mappings;
}

static void add(struct writer *writer, struct ga_pages *pages, const void *bytes, size_t size) {
    writer->out_of_memory |= size > 0 && !ga_pages_append(pages, bytes, size);
}

static void add_note(struct writer *writer, uint32_t type, const void *bytes, size_t size) {
    static const char owner[8] = "CORE";
    add(writer, &writer->notes, &(Elf64_Nhdr){sizeof "CORE", (Elf64_Word)size, type},
        sizeof(Elf64_Nhdr));
    add(writer, &writer->notes, owner, sizeof owner);
    add(writer, &writer->notes, bytes, size);
    add(writer, &writer->notes, "\0\0\0", -size % 4);
}

/* A clone has no other thread's registers. A debugger of .NET needs none for a suspended thread: it
 * starts from the record that the thread pushed on leaving managed code. */
static void add_process_notes(struct writer *writer) {
    const struct ga_elf_core *core = writer->core;
    struct elf_prpsinfo process = {.pr_sname = 'R', .pr_pid = core->pid};
    snprintf(process.pr_fname, sizeof process.pr_fname, "%s", core->command);
    add_note(writer, NT_PRPSINFO, &process, sizeof process);

    uint64_t vector[][2] = {{AT_PHDR}, {AT_PHENT}, {AT_PHNUM},        {AT_PAGESZ},
                            {AT_BASE}, {AT_ENTRY}, {AT_SYSINFO_EHDR}, {AT_NULL}};
    for (size_t i = 0; vector[i][0] != AT_NULL; i++)
        vector[i][1] = getauxval(vector[i][0]);
    add_note(writer, NT_AUXV, vector, sizeof vector);

    const pid_t *threads = core->threads->bytes;
    for (size_t i = 0; i < GA_PAGES_COUNT(core->threads, *threads); i++) {
        struct elf_prstatus thread = {.pr_pid = threads[i]};
        add_note(writer, NT_PRSTATUS, &thread, sizeof thread);
    }
}

/* A count and the page size; then start, end and page of each mapped file; then their paths. */
static void add_file_note(struct writer *writer) {
    struct ga_pages note = {0};
    uint64_t count = 0;
    for (size_t i = 0; i < writer->mapping_count; i++)
        count += is_file(&writer->mappings[i]);
    add(writer, &note, (const uint64_t[]){count, GA_PAGE_SIZE}, 2 * sizeof count);
    for (size_t i = 0; i < writer->mapping_count; i++) {
        const struct ga_mapping *mapping = &writer->mappings[i];
        const uint64_t range[] = {mapping->start, mapping->end, mapping->offset / GA_PAGE_SIZE};
        add(writer, &note, range, is_file(mapping) ? sizeof range : 0);
    }
    for (size_t i = 0; i < writer->mapping_count; i++) {
        const struct ga_mapping *mapping = &writer->mappings[i];
        add(writer, &note, mapping->name, is_file(mapping) ? strlen(mapping->name) + 1 : 0);
    }
    add_note(writer, NT_FILE, note.bytes, note.length);
    ga_pages_free(&note);
}

/* Returns the length of the file. */
static uint64_t add_headers(struct writer *writer) {
    Elf64_Ehdr file = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_CORE,
        .e_machine = GA_ARCH_ELF_MACHINE,
        .e_version = EV_CURRENT,
        .e_phoff = sizeof file,
        .e_ehsize = sizeof file,
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = (Elf64_Half)(2 + writer->mapping_count)};
    add(writer, &writer->headers, &file, sizeof file);
    Elf64_Phdr notes = {.p_type = PT_NOTE,
                        .p_offset = sizeof file + file.e_phnum * sizeof notes,
                        .p_filesz = writer->notes.length,
                        .p_align = 4};
    add(writer, &writer->headers, &notes, sizeof notes);
    uint64_t offset = (notes.p_offset + notes.p_filesz + GA_PAGE_SIZE - 1) & ~(GA_PAGE_SIZE - 1);
    bool is_free = true;
    for (size_t i = 0; i < writer->mapping_count; i++) {
        const struct ga_mapping *mapping = &writer->mappings[i];
        is_free &= mapping->end <= MARKER_ADDRESS || mapping->start > MARKER_ADDRESS;
        Elf64_Phdr load = {.p_type = PT_LOAD,
                           .p_flags = PF_R | (mapping->permissions[1] == 'w' ? PF_W : 0) |
                                      (mapping->permissions[2] == 'x' ? PF_X : 0),
                           .p_offset = offset,
                           .p_vaddr = mapping->start,
                           .p_filesz = mapping->end - mapping->start,
                           .p_memsz = mapping->end - mapping->start,
                           .p_align = GA_PAGE_SIZE};
        add(writer, &writer->headers, &load, sizeof load);
        offset += load.p_filesz;
    }
    Elf64_Phdr last = {is_free ? PT_LOAD : PT_NULL,
                       PF_R,
                       offset,
                       MARKER_ADDRESS,
                       0,
                       GA_PAGE_SIZE,
                       GA_PAGE_SIZE,
                       GA_PAGE_SIZE};
    add(writer, &writer->headers, &last, sizeof last);
    return offset + GA_PAGE_SIZE;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static bool store(struct ga_elf_core *core, const void *bytes, size_t size, uint64_t offset) {
    core->stored += size;
    return core->stored > core->disk_limit ? fail_with(EDQUOT)
                                           : ga_files_write_at(core->fd, bytes, size, offset);
}

static bool is_zero(const char *page) {
    return page[0] == 0 && memcmp(page, page + 1, GA_PAGE_SIZE - 1) == 0;
}

static bool store_sparsely(struct ga_elf_core *core, const char *bytes, size_t size,
                           uint64_t offset) {
    for (size_t start = 0, end; start < size; start = end + GA_PAGE_SIZE) {
        end = start;
        while (end < size && !is_zero(bytes + end))
            end += GA_PAGE_SIZE;
        if (!store(core, bytes + start, end - start, offset + start))
            return false;
    }
    return true;
}

/* Through the kernel, because a page past the end of its file would be a signal. It stays a hole.
 */
static bool copy_segment(struct writer *writer, const Elf64_Phdr *load, bool is_shared) {
    for (uint64_t done = 0; done < load->p_filesz;) {
        uint64_t left = load->p_filesz - done;
        ssize_t size = pread(writer->memory_fd, writer->chunk.bytes,
                             left < CHUNK_SIZE ? left : CHUNK_SIZE, (off_t)(load->p_vaddr + done));
        if (size < 0 && errno != EIO)
            return false;
        if (size > 0 && is_shared)
            ga_shared_copy_apply(writer->core->shared_copy, load->p_vaddr + done,
                                 writer->chunk.bytes, (size_t)size);
        if (size > 0 &&
            !store_sparsely(writer->core, writer->chunk.bytes, (size_t)size, load->p_offset + done))
            return false;
        done += size > 0 ? (uint64_t)size : GA_PAGE_SIZE;
    }
    return true;
}

static bool copy_segments(struct writer *writer, char sharing) {
    const Elf64_Phdr *loads =
        (const Elf64_Phdr *)((const Elf64_Ehdr *)writer->headers.bytes + 1) + 1;
    for (size_t i = 0; i < writer->mapping_count; i++) {
        if (writer->mappings[i].permissions[3] == sharing &&
            !copy_segment(writer, &loads[i], sharing == 's'))
            return false;
    }
    return true;
}

static bool write_all(struct writer *writer) {
    struct ga_elf_core *core = writer->core;
    if (writer->mapping_count == 0 || 2 + writer->mapping_count >= PN_XNUM)
        return fail_with(EOVERFLOW);
    add_process_notes(writer);
    add_file_note(writer);
    uint64_t length = add_headers(writer);
    if (writer->out_of_memory || ga_pages_extend(&writer->chunk, CHUNK_SIZE) == NULL)
        return fail_with(ENOMEM);
    if (length > core->length_limit)
        return fail_with(EFBIG);
    /* What is shared, and has no copy, goes on changing, so it goes first. */
    return store(core, writer->headers.bytes, writer->headers.length, 0) &&
           store(core, writer->notes.bytes, writer->notes.length, writer->headers.length) &&
           copy_segments(writer, 's') && copy_segments(writer, 'p') &&
           store(core, &marker, sizeof marker, length - GA_PAGE_SIZE) &&
           ftruncate(core->fd, (off_t)length) == 0;
}

bool ga_elf_core_write(struct ga_elf_core *core) {
    struct writer writer = {.core = core,
                            .memory_fd = open("/proc/self/mem", O_RDONLY | O_CLOEXEC)};
    struct ga_mappings mappings = {0};
    bool ok = writer.memory_fd >= 0 && ga_mappings_read(&mappings);
    if (ok) {
        keep_wanted(&writer, &mappings.list);
        ok = write_all(&writer);
    }
    int cause = errno;
    ga_files_close(&writer.memory_fd);
    ga_mappings_free(&mappings);
    ga_pages_free(&writer.headers);
    ga_pages_free(&writer.notes);
    ga_pages_free(&writer.chunk);
    return ok || fail_with(cause);
}
