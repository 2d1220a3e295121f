#include "input/core/elf_core.h"

#include "arch/arch.h"
#include "base/reader.h"
#include "base/units.h"
#include "spool/facts.h"

#include <inttypes.h>
#include <string.h>

struct parser {
    const struct ga_input_file *file;
    struct ga_core *core;
    const char *problem;
    uint64_t problem_offset;
    bool out_of_memory;
};

#define PUSH(parser, array, ...) ((parser)->out_of_memory |= !ga_array_push(array, __VA_ARGS__))

/* Nothing in the file need be aligned, so structures are copied out. */
static bool read_into(struct ga_reader *reader, void *result, size_t size) {
    const uint8_t *bytes = ga_reader_bytes(reader, size);
    if (bytes != NULL)
        memcpy(result, bytes, size);
    return bytes != NULL;
}

static struct ga_reader reader_at(const struct ga_input_file *file, uint64_t offset) {
    struct ga_reader reader = ga_reader_over(file->bytes, file->length);
    ga_reader_bytes(&reader, offset);
    return reader;
}

static void note_problem(struct parser *parser, const struct ga_reader *reader,
                         const char *problem) {
    if (reader->problem == NULL || parser->problem != NULL)
        return;
    parser->problem = problem;
    parser->problem_offset =
        (uint64_t)(reader->bytes - parser->file->bytes) + reader->problem_offset;
}

/* A count and the page size; then start, end and page of each; then their paths. */
static void parse_mappings(struct parser *parser, struct ga_reader *note) {
    uint64_t count = ga_reader_fixed(note, 8);
    uint64_t page_size = ga_reader_fixed(note, 8);
    struct ga_reader ranges = *note;
    ga_reader_bytes(note, count < note->length ? count * 3 * 8 : UINT64_MAX);
    for (uint64_t i = 0; i < count && note->problem == NULL; i++) {
        struct ga_core_mapping mapping = {.start = ga_reader_fixed(&ranges, 8)};
        mapping.end = ga_reader_fixed(&ranges, 8);
        mapping.offset = ga_reader_fixed(&ranges, 8) * page_size;
        size_t length = strnlen((const char *)note->bytes + note->position, ga_reader_left(note));
        mapping.path = (const char *)ga_reader_bytes(note, length + 1);
        if (mapping.path != NULL && mapping.start < mapping.end)
            PUSH(parser, &parser->core->mappings, mapping);
    }
}

static void parse_note(struct parser *parser, uint32_t type, struct ga_reader *note) {
    struct ga_core *core = parser->core;
    struct elf_prstatus thread;
    struct elf_prpsinfo process;
    Elf64_auxv_t entry;
    if (type == NT_FILE) {
        parse_mappings(parser, note);
    } else if (type == NT_PRSTATUS && read_into(note, &thread, sizeof thread)) {
        PUSH(parser, &core->threads, thread);
    } else if (type == NT_PRPSINFO && read_into(note, &process, sizeof process)) {
        core->pid = (uint32_t)process.pr_pid;
        memcpy(core->command, process.pr_fname, sizeof process.pr_fname);
    }
    while (type == NT_AUXV && ga_reader_left(note) > 0 && read_into(note, &entry, sizeof entry)) {
        if (entry.a_type == AT_PHDR)
            core->program_headers = entry.a_un.a_val;
    }
    note_problem(parser, note, "a note is shorter than what it describes");
}

static void parse_notes(struct parser *parser, struct ga_reader notes) {
    Elf64_Nhdr header;
    while (ga_reader_left(&notes) >= sizeof header && read_into(&notes, &header, sizeof header)) {
        const uint8_t *owner = ga_reader_bytes(&notes, ((uint64_t)header.n_namesz + 3) / 4 * 4);
        const uint8_t *bytes = ga_reader_bytes(&notes, ((uint64_t)header.n_descsz + 3) / 4 * 4);
        if (notes.problem != NULL)
            break;
        struct ga_reader note = ga_reader_over(bytes, header.n_descsz);
        if (header.n_namesz == sizeof "CORE" && memcmp(owner, "CORE", strlen("CORE")) == 0)
            parse_note(parser, header.n_type, &note);
    }
    note_problem(parser, &notes, "a note is longer than the space for it");
}

static int compare_segments(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_core_segment *)a)->start,
                    ((const struct ga_core_segment *)b)->start);
}

static int compare_mappings(const void *a, const void *b) {
    return GA_ORDER(((const struct ga_core_mapping *)a)->start,
                    ((const struct ga_core_mapping *)b)->start);
}

/* A region of the heap may lie in several segments, and is read in one piece. */
static void join_segments(struct ga_core *core) {
    ga_array_sort(&core->segments, compare_segments);
    size_t kept = 0;
    for (size_t i = 0; i < core->segments.count; i++) {
        struct ga_core_segment next = core->segments.items[i];
        struct ga_core_segment *last = kept > 0 ? &core->segments.items[kept - 1] : NULL;
        if (last != NULL && next.start < last->end) {
            if (next.end <= last->end)
                continue;
            next.bytes += last->end - next.start;
            next.start = last->end;
        }
        if (last != NULL && next.start == last->end &&
            next.bytes == last->bytes + (last->end - last->start))
            last->end = next.end;
        else
            core->segments.items[kept++] = next;
    }
    core->segments.count = kept;
}

bool ga_core_is_core(const uint8_t *bytes, size_t length) {
    size_t at = offsetof(Elf64_Ehdr, e_type);
    return length >= at + 2 && memcmp(bytes, ELFMAG, SELFMAG) == 0 &&
           memcmp(bytes + at, bytes[EI_DATA] == ELFDATA2MSB ? "\0\4" : "\4\0", 2) == 0;
}

static bool fail_truncated(const struct ga_input_file *file, uint64_t whole,
                           struct ga_error *error) {
    return ga_fail(error,
                   "%s is a truncated core dump: it has %s of at least %s bytes; copy it again, or "
                   "take another with more free disk and a higher `ulimit -c`",
                   file->path, ga_units_count(file->length).text, ga_units_count(whole).text);
}

static const char *name_processor(const Elf64_Ehdr *header) {
    static const char *const names[] = {[EM_386] = "32-bit x86",
                                        [EM_ARM] = "32-bit Arm",
                                        [EM_X86_64] = "x86-64",
                                        [EM_AARCH64] = "Arm64",
                                        [EM_RISCV] = "RISC-V"};
    const char *name = header->e_machine < GA_COUNT_OF(names) ? names[header->e_machine] : NULL;
    return name ? name : "another processor";
}

static uint64_t end_of(uint64_t start, uint64_t size) {
    return start + size < start ? UINT64_MAX : start + size;
}

static bool find_table(const struct ga_input_file *file, struct ga_reader *table,
                       struct ga_error *error) {
    Elf64_Ehdr header;
    struct ga_reader reader = reader_at(file, 0);
    if (!read_into(&reader, &header, sizeof header))
        return fail_truncated(file, sizeof header, error);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB ||
        header.e_machine != GA_ARCH_ELF_MACHINE)
        return ga_fail(error,
                       "%s is a core dump of %s, and genaware reads those of " GA_ARCH_NAME
                       ": run `dotnet-gcdump collect` on the live process, and read that file",
                       file->path, name_processor(&header));
    /* A count that does not fit is in the first section header. */
    Elf64_Shdr section = {.sh_info = header.e_phnum};
    reader = reader_at(file, header.e_shoff);
    if (header.e_phnum == PN_XNUM && !read_into(&reader, &section, sizeof section))
        return fail_truncated(file, end_of(header.e_shoff, sizeof section), error);
    uint64_t size = section.sh_info * sizeof(Elf64_Phdr);
    if (end_of(header.e_phoff, size) > file->length)
        return fail_truncated(file, end_of(header.e_phoff, size), error);
    *table = ga_reader_over(file->bytes + header.e_phoff, size);
    return true;
}

bool ga_core_parse(const struct ga_input_file *file, struct ga_core *core, struct ga_error *error) {
    *core = (struct ga_core){.path = file->path, .pid = GA_UNKNOWN};
    struct parser parser = {.file = file, .core = core};
    struct ga_reader table;
    if (!find_table(file, &table, error))
        return false;
    uint64_t whole = 0;
    uint64_t notes_end = 0;
    for (Elf64_Phdr part; read_into(&table, &part, sizeof part);) {
        if ((part.p_type != PT_LOAD && part.p_type != PT_NOTE) || part.p_filesz == 0)
            continue;
        uint64_t end = end_of(part.p_offset, part.p_filesz);
        whole = end > whole ? end : whole;
        if (end > file->length)
            continue;
        const uint8_t *bytes = file->bytes + part.p_offset;
        if (part.p_type == PT_NOTE && part.p_offset >= notes_end) {
            parse_notes(&parser, ga_reader_over(bytes, part.p_filesz));
            notes_end = end;
        } else if (part.p_type == PT_LOAD && part.p_vaddr + part.p_filesz > part.p_vaddr) {
            PUSH(&parser, &core->segments,
                 (struct ga_core_segment){part.p_vaddr, part.p_vaddr + part.p_filesz, bytes});
        }
    }
    if (whole > file->length)
        return fail_truncated(file, whole, error);
    if (parser.problem != NULL)
        return ga_fail(error, "%s is damaged at byte %" PRIu64 ": %s; copy it again", file->path,
                       parser.problem_offset, parser.problem);
    join_segments(core);
    ga_array_sort(&core->mappings, compare_mappings);
    return !parser.out_of_memory || ga_fail_memory(error);
}

const struct ga_core_segment *ga_core_segment_from(const struct ga_core *core, uint64_t address) {
    size_t low = 0;
    for (size_t high = core->segments.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (core->segments.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < core->segments.count ? &core->segments.items[low] : NULL;
}

const uint8_t *ga_core_bytes(const struct ga_core *core, uint64_t address, uint64_t size) {
    const struct ga_core_segment *segment = ga_core_segment_from(core, address);
    return segment != NULL && segment->start <= address && size <= segment->end - address
               ? segment->bytes + (address - segment->start)
               : NULL;
}

static int locate_mapping(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct ga_core_mapping *mapping = item;
    return address < mapping->start ? -1 : address >= mapping->end;
}

const struct ga_core_mapping *ga_core_mapping_at(const struct ga_core *core, uint64_t address) {
    return core->mappings.count > 0 ? bsearch(&address, core->mappings.items, core->mappings.count,
                                              sizeof *core->mappings.items, locate_mapping)
                                    : NULL;
}

void ga_core_free(struct ga_core *core) {
    ga_array_free(&core->segments);
    ga_array_free(&core->mappings);
    ga_array_free(&core->threads);
}
