#include "input/assembly/metadata.h"

#include <string.h>

#define MAGIC 0x424A5342

/* The runtime's own limit on a name. */
#define LONGEST_STRING 1024

enum column {
    END,
    U16,
    U32,
    STRING,
    GUID,
    BLOB,
    /* Each of these is a row of one of several tables. */
    ANY_TYPE,
    HAS_CONSTANT,
    HAS_ATTRIBUTE,
    HAS_MARSHAL,
    HAS_SECURITY,
    MEMBER_PARENT,
    HAS_SEMANTICS,
    ANY_METHOD,
    FORWARDED,
    IMPLEMENTATION,
    ATTRIBUTE_TYPE,
    RESOLUTION_SCOPE,
    GENERIC_OWNER,
    FIRST_ROW_OF
};

#define ROW(table) (FIRST_ROW_OF + GA_TABLE_##table)
#define UNUSED 0x3F

static const struct choice {
    uint8_t bits;
    uint8_t count;
    uint8_t tables[22];
} choices[FIRST_ROW_OF] = {
    [ANY_TYPE] = {2, 3, {0x02, 0x01, 0x1B}},
    [HAS_CONSTANT] = {2, 3, {0x04, 0x08, 0x17}},
    [HAS_ATTRIBUTE] = {5, 22, {0x06, 0x04, 0x01, 0x02, 0x08, 0x09, 0x0A, 0x00, 0x0E, 0x17, 0x14,
                               0x11, 0x1A, 0x1B, 0x20, 0x23, 0x26, 0x27, 0x28, 0x2A, 0x2C, 0x2B}},
    [HAS_MARSHAL] = {1, 2, {0x04, 0x08}},
    [HAS_SECURITY] = {2, 3, {0x02, 0x06, 0x20}},
    [MEMBER_PARENT] = {3, 5, {0x02, 0x01, 0x1A, 0x06, 0x1B}},
    [HAS_SEMANTICS] = {1, 2, {0x14, 0x17}},
    [ANY_METHOD] = {1, 2, {0x06, 0x0A}},
    [FORWARDED] = {1, 2, {0x04, 0x06}},
    [IMPLEMENTATION] = {2, 3, {0x26, 0x23, 0x27}},
    [ATTRIBUTE_TYPE] = {3, 4, {UNUSED, UNUSED, 0x06, 0x0A}},
    [RESOLUTION_SCOPE] = {2, 4, {0x00, 0x1A, 0x23, 0x01}},
    [GENERIC_OWNER] = {1, 2, {0x02, 0x06}},
};

/* Tables lie end to end, so each that comes before one that is read has to be here. */
static const uint8_t schema[GA_TABLE_COUNT][GA_TABLE_MOST_COLUMNS] = {
    [GA_TABLE_MODULE] = {U16, STRING, GUID, GUID, GUID},
    [GA_TABLE_TYPE_REF] = {RESOLUTION_SCOPE, STRING, STRING},
    [GA_TABLE_TYPE] = {U32, STRING, STRING, ANY_TYPE, ROW(FIELD), ROW(METHOD)},
    [0x03] = {ROW(FIELD)},
    [GA_TABLE_FIELD] = {U16, STRING, BLOB},
    [0x05] = {ROW(METHOD)},
    [GA_TABLE_METHOD] = {U32, U16, U16, STRING, BLOB, ROW(PARAMETER)},
    [0x07] = {ROW(PARAMETER)},
    [GA_TABLE_PARAMETER] = {U16, U16, STRING},
    [GA_TABLE_INTERFACE] = {ROW(TYPE), ANY_TYPE},
    [GA_TABLE_MEMBER_REF] = {MEMBER_PARENT, STRING, BLOB},
    [0x0B] = {U16, HAS_CONSTANT, BLOB},
    [0x0C] = {HAS_ATTRIBUTE, ATTRIBUTE_TYPE, BLOB},
    [0x0D] = {HAS_MARSHAL, BLOB},
    [0x0E] = {U16, HAS_SECURITY, BLOB},
    [0x0F] = {U16, U32, ROW(TYPE)},
    [0x10] = {U32, ROW(FIELD)},
    [GA_TABLE_SIGNATURE] = {BLOB},
    [0x12] = {ROW(TYPE), ROW(EVENT)},
    [0x13] = {ROW(EVENT)},
    [GA_TABLE_EVENT] = {U16, STRING, ANY_TYPE},
    [0x15] = {ROW(TYPE), ROW(PROPERTY)},
    [0x16] = {ROW(PROPERTY)},
    [GA_TABLE_PROPERTY] = {U16, STRING, BLOB},
    [0x18] = {U16, ROW(METHOD), HAS_SEMANTICS},
    [0x19] = {ROW(TYPE), ANY_METHOD, ANY_METHOD},
    [GA_TABLE_MODULE_REF] = {STRING},
    [GA_TABLE_TYPE_SPEC] = {BLOB},
    [0x1C] = {U16, FORWARDED, STRING, ROW(MODULE_REF)},
    [0x1D] = {U32, ROW(FIELD)},
    [0x1E] = {U32, U32},
    [0x1F] = {U32},
    [0x20] = {U32, U16, U16, U16, U16, U32, BLOB, STRING, STRING},
    [0x21] = {U32},
    [0x22] = {U32, U32, U32},
    [GA_TABLE_ASSEMBLY_REF] = {U16, U16, U16, U16, U32, BLOB, STRING, STRING, BLOB},
    [0x24] = {U32, ROW(ASSEMBLY_REF)},
    [0x25] = {U32, U32, U32, ROW(ASSEMBLY_REF)},
    [0x26] = {U32, STRING, BLOB},
    [0x27] = {U32, U32, STRING, STRING, IMPLEMENTATION},
    [0x28] = {U32, U32, STRING, IMPLEMENTATION},
    [GA_TABLE_NESTING] = {ROW(TYPE), ROW(TYPE)},
    [0x2A] = {U16, U16, GENERIC_OWNER, STRING},
    [GA_TABLE_METHOD_SPEC] = {ANY_METHOD, BLOB},
    [GA_TABLE_DOCUMENT] = {BLOB, GUID, BLOB, GUID},
    [GA_TABLE_METHOD_DEBUG] = {ROW(DOCUMENT), BLOB},
    [GA_TABLE_SCOPE] = {ROW(METHOD), ROW(IMPORT), ROW(VARIABLE), ROW(CONSTANT), U32, U32},
    [GA_TABLE_VARIABLE] = {U16, U16, STRING},
};

struct ga_reader ga_reader_part(struct ga_reader whole, uint64_t offset, uint64_t length) {
    return length > 0 && offset <= whole.length && length <= whole.length - offset
               ? ga_reader_over(whole.bytes + offset, length)
               : ga_reader_over("", 0);
}

/* NULL if there is none, or it has no end. */
static const char *text_at(struct ga_reader bytes, uint64_t offset) {
    uint64_t left = offset < bytes.length ? bytes.length - offset : 0;
    return left > 0 &&
                   memchr(bytes.bytes + offset, '\0', left < LONGEST_STRING ? left : LONGEST_STRING)
               ? (const char *)bytes.bytes + offset
               : NULL;
}

/* Empty if there is none. */
static struct ga_reader find_stream(struct ga_reader root, const char *wanted) {
    struct ga_reader header = root;
    bool has_magic = ga_reader_fixed(&header, 4) == MAGIC;
    ga_reader_bytes(&header, 8);
    ga_reader_bytes(&header, ga_reader_fixed(&header, 4) + 2);
    for (uint64_t count = ga_reader_fixed(&header, 2); has_magic && count > 0; count--) {
        uint64_t offset = ga_reader_fixed(&header, 4);
        uint64_t length = ga_reader_fixed(&header, 4);
        const char *name = text_at(header, header.position);
        if (name == NULL)
            break;
        if (strcmp(name, wanted) == 0)
            return ga_reader_part(root, offset, length);
        ga_reader_bytes(&header, strlen(name) / 4 * 4 + 4);
    }
    return ga_reader_over("", 0);
}

static void read_row_counts(struct ga_reader *reader, uint64_t present,
                            struct ga_metadata *metadata) {
    for (unsigned table = 0; table < GA_TABLE_COUNT; table++) {
        if (present >> table & 1)
            metadata->tables[table].rows = (uint32_t)ga_reader_fixed(reader, 4);
        if (GA_TOKEN_TABLE(metadata->tables[table].rows) != 0)
            ga_reader_fail(reader, "a table has too many rows");
    }
}

static unsigned width_of(const struct ga_metadata *metadata, unsigned column, uint64_t wide_heaps) {
    if (column <= U32)
        return 2 * column;
    if (column <= BLOB)
        return wide_heaps >> (column - STRING) & 1 ? 4 : 2;
    if (column >= FIRST_ROW_OF)
        return metadata->tables[column - FIRST_ROW_OF].rows > UINT16_MAX ? 4 : 2;
    const struct choice *choice = &choices[column];
    for (unsigned i = 0; i < choice->count; i++) {
        if (metadata->tables[choice->tables[i]].rows >> (16 - choice->bits) != 0)
            return 4;
    }
    return 2;
}

bool ga_metadata_parse(struct ga_reader bytes, struct ga_metadata *metadata) {
    *metadata = (struct ga_metadata){.strings = find_stream(bytes, "#Strings"),
                                     .blobs = find_stream(bytes, "#Blob"),
                                     .guids = find_stream(bytes, "#GUID")};
    struct ga_reader identity = find_stream(bytes, "#Pdb");
    metadata->pdb_guid = ga_reader_bytes(&identity, GA_GUID_SIZE + 8);
    read_row_counts(&identity, ga_reader_fixed(&identity, 8), metadata);

    struct ga_reader rest = find_stream(bytes, "#~");
    ga_reader_bytes(&rest, 6);
    uint64_t wide_heaps = ga_reader_fixed(&rest, 2);
    uint64_t present = ga_reader_fixed(&rest, 8);
    ga_reader_bytes(&rest, 8);
    read_row_counts(&rest, present, metadata);
    for (unsigned id = 0; id < GA_TABLE_COUNT; id++) {
        struct ga_metadata_table *table = &metadata->tables[id];
        for (unsigned i = 0; i < GA_TABLE_MOST_COLUMNS; i++)
            table->offsets[i + 1] =
                table->offsets[i] + width_of(metadata, schema[id][i], wide_heaps);
        uint64_t size = (present >> id & 1) * table->rows * table->offsets[GA_TABLE_MOST_COLUMNS];
        table->bytes = ga_reader_part(rest, rest.position, size);
        ga_reader_bytes(&rest, size);
    }
    /* A PDB only counts the rows of its assembly's tables. */
    return rest.problem == NULL &&
           (identity.length == 0 ||
            (identity.problem == NULL && present % ((uint64_t)1 << GA_TABLE_DOCUMENT) == 0));
}

uint32_t ga_metadata_cell(const struct ga_metadata *metadata, ga_token row, unsigned column) {
    if (GA_TOKEN_TABLE(row) >= GA_TABLE_COUNT || GA_TOKEN_ROW(row) == 0)
        return 0;
    const struct ga_metadata_table *table = &metadata->tables[GA_TOKEN_TABLE(row)];
    uint64_t start = (GA_TOKEN_ROW(row) - (uint64_t)1) * table->offsets[GA_TABLE_MOST_COLUMNS];
    unsigned width = table->offsets[column + 1] - table->offsets[column];
    struct ga_reader cell = ga_reader_part(table->bytes, start + table->offsets[column], width);
    uint32_t value = (uint32_t)ga_reader_fixed(&cell, width);
    unsigned kind = schema[GA_TOKEN_TABLE(row)][column];
    if (kind <= BLOB)
        return value;
    if (kind >= FIRST_ROW_OF)
        return GA_TOKEN(kind - FIRST_ROW_OF, value);
    const struct choice *choice = &choices[kind];
    uint32_t tag = value % (1U << choice->bits);
    return tag < choice->count ? GA_TOKEN(choice->tables[tag], value >> choice->bits) : 0;
}

const char *ga_metadata_string(const struct ga_metadata *metadata, ga_token row, unsigned column) {
    const char *text = text_at(metadata->strings, ga_metadata_cell(metadata, row, column));
    return text != NULL ? text : "";
}

const uint8_t *ga_metadata_guid(const struct ga_metadata *metadata, ga_token row, unsigned column) {
    uint64_t index = (uint32_t)(ga_metadata_cell(metadata, row, column) - 1);
    struct ga_reader guid = ga_reader_part(metadata->guids, index * GA_GUID_SIZE, GA_GUID_SIZE);
    return ga_reader_bytes(&guid, GA_GUID_SIZE);
}

struct ga_reader ga_metadata_blob(const struct ga_metadata *metadata, uint32_t index) {
    struct ga_reader heap = metadata->blobs;
    ga_reader_bytes(&heap, index);
    uint32_t length = ga_blob_unsigned(&heap);
    return ga_reader_part(heap, heap.position, length);
}

ga_token ga_metadata_search(const struct ga_metadata *metadata, enum ga_table_id table,
                            unsigned column, uint32_t value) {
    uint32_t low = 0;
    for (uint32_t high = metadata->tables[table].rows; low < high;) {
        uint32_t middle = (low + high + 1) / 2;
        if (ga_metadata_cell(metadata, GA_TOKEN(table, middle), column) <= value)
            low = middle;
        else
            high = middle - 1;
    }
    return GA_TOKEN(table, low);
}

static uint32_t read_compressed(struct ga_reader *blob, unsigned *bits) {
    uint32_t value = (uint32_t)ga_reader_fixed(blob, 1);
    *bits = value < 0x80 ? 7 : (value < 0xC0 ? 14 : 29);
    for (unsigned more = *bits / 8; more > 0; more--)
        value = value << 8 | (uint32_t)ga_reader_fixed(blob, 1);
    return value % (1U << *bits);
}

uint32_t ga_blob_unsigned(struct ga_reader *blob) {
    unsigned bits;
    return read_compressed(blob, &bits);
}

int32_t ga_blob_signed(struct ga_reader *blob) {
    unsigned bits;
    uint32_t value = read_compressed(blob, &bits);
    return (int32_t)(value >> 1) - (int32_t)((value & 1) << (bits - 1));
}
