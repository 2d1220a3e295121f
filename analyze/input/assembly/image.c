#include "input/assembly/image.h"

enum {
    DOS_MAGIC = 0x5A4D,
    AT_PE_OFFSET = 0x3C,
    PE_MAGIC = 0x4550,
    PE32_PLUS = 0x20B,
    SECTION_SIZE = 40,
    MOST_SECTIONS = 96,
    DEBUG_DIRECTORY = 6,
    CLI_DIRECTORY = 14,
    DEBUG_ENTRY_SIZE = 28,
    DEBUG_CODE_VIEW = 2,
    DEBUG_EMBEDDED_PDB = 17,
    PORTABLE_PDB = 0x504D,
    MODULE_MVID = 2,
    METHOD_ADDRESS = 0,
    METHOD_IMPLEMENTATION = 1,
    CODE_TYPE_MASK = 3,
    TINY_HEADER = 2
};

static uint64_t number_at(struct ga_reader bytes, uint64_t offset, unsigned size) {
    struct ga_reader number = ga_reader_part(bytes, offset, size);
    return ga_reader_fixed(&number, size);
}

/* From a relative virtual address to the end of its section. */
static struct ga_reader at_address(const struct ga_image *image, uint64_t address) {
    for (size_t at = 0; at < image->sections.length; at += SECTION_SIZE) {
        uint64_t offset = address - number_at(image->sections, at + 12, 4);
        uint64_t size = number_at(image->sections, at + 16, 4);
        if (offset < size)
            return ga_reader_part(image->file, number_at(image->sections, at + 20, 4) + offset,
                                  size - offset);
    }
    return ga_reader_over("", 0);
}

/* What an address and a size at this offset lead to. */
static struct ga_reader directory(const struct ga_image *image, struct ga_reader header,
                                  uint64_t offset) {
    return ga_reader_part(at_address(image, number_at(header, offset, 4)), 0,
                          number_at(header, offset + 4, 4));
}

static void read_debug_entries(struct ga_image *image, struct ga_reader entries) {
    for (size_t at = 0; at < entries.length; at += DEBUG_ENTRY_SIZE) {
        uint64_t kind = number_at(entries, at + 12, 4);
        struct ga_reader data = ga_reader_part(image->file, number_at(entries, at + 24, 4),
                                               number_at(entries, at + 16, 4));
        ga_reader_bytes(&data, 4);
        if (kind == DEBUG_CODE_VIEW && number_at(entries, at + 10, 2) == PORTABLE_PDB) {
            image->pdb_guid = ga_reader_bytes(&data, GA_GUID_SIZE);
        } else if (kind == DEBUG_EMBEDDED_PDB) {
            image->embedded_pdb_size = ga_reader_fixed(&data, 4);
            image->embedded_pdb = ga_reader_part(data, data.position, ga_reader_left(&data));
        }
    }
}

bool ga_image_parse(struct ga_reader file, struct ga_image *image) {
    uint64_t pe = number_at(file, AT_PE_OFFSET, 4);
    uint64_t sections = number_at(file, pe + 6, 2);
    struct ga_reader options = ga_reader_part(file, pe + 24, number_at(file, pe + 20, 2));
    *image = (struct ga_image){
        .file = file,
        .sections = ga_reader_part(file, pe + 24 + options.length, sections * SECTION_SIZE)};
    if (number_at(file, 0, 2) != DOS_MAGIC || number_at(file, pe, 4) != PE_MAGIC ||
        sections > MOST_SECTIONS)
        return false;
    uint64_t directories = number_at(options, 0, 2) == PE32_PLUS ? 112 : 96;
    read_debug_entries(image, directory(image, options, directories + 8 * DEBUG_DIRECTORY));
    struct ga_reader header = directory(image, options, directories + 8 * CLI_DIRECTORY);
    if (!ga_metadata_parse(directory(image, header, 8), &image->metadata) ||
        image->metadata.pdb_guid != NULL)
        return false;
    image->build = ga_metadata_guid(&image->metadata, GA_TOKEN(GA_TABLE_MODULE, 1), MODULE_MVID);
    return image->build != NULL;
}

struct ga_reader ga_image_il(const struct ga_image *image, ga_token method) {
    uint32_t address = ga_metadata_cell(&image->metadata, method, METHOD_ADDRESS);
    if (address == 0 ||
        ga_metadata_cell(&image->metadata, method, METHOD_IMPLEMENTATION) & CODE_TYPE_MASK)
        return ga_reader_over("", 0);
    struct ga_reader body = at_address(image, address);
    uint64_t first = number_at(body, 0, 1);
    return first % 4 == TINY_HEADER
               ? ga_reader_part(body, 1, first / 4)
               : ga_reader_part(body, number_at(body, 1, 1) / 16 * 4, number_at(body, 4, 4));
}
