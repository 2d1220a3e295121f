#include "support/assembly_builder.h"

#include <stdint.h>
#include <zlib.h>

#define BYTES(literal) (literal), sizeof(literal) - 1

static void put(struct ga_text *file, uint64_t value, size_t size) {
    ga_text_add_bytes(file, (const char *)&value, size);
}

static void pad_to(struct ga_text *file, size_t offset) {
    while (file->bytes.count < offset && !file->failed)
        put(file, 0, 1);
}

/* It frees the part. */
static void put_part(struct ga_text *file, struct ga_text *part) {
    ga_text_add_bytes(file, ga_text_string(part), part->bytes.count);
    ga_text_free(part);
}

static struct ga_text deflated(const struct ga_text *bytes) {
    uint8_t packed[4096];
    uLongf length = sizeof packed;
    struct ga_text result = {0};
    /* Without zlib's header. */
    if (compress(packed, &length, (const Bytef *)bytes->bytes.items, bytes->bytes.count) == Z_OK)
        ga_text_add_bytes(&result, (const char *)packed + 2, length - 2);
    return result;
}

enum {
    IDENTITY,
    STRINGS,
    BLOBS,
    TABLES,
    STREAM_COUNT
};

/* It frees the streams. */
static void put_metadata(struct ga_text *file, const char *identity,
                         struct ga_text streams[STREAM_COUNT]) {
    const char *const names[] = {identity, "#Strings", "#Blob", "#~"};
    const size_t start = file->bytes.count;
    size_t offset = 96;
    ga_text_add(file, "BSJB");
    put(file, 0, 8);
    put(file, 4, 4);
    put(file, 0, 6);
    put(file, STREAM_COUNT, 2);
    for (size_t i = 0; i < STREAM_COUNT; offset += streams[i++].bytes.count) {
        put(file, offset | streams[i].bytes.count << 32, 8);
        ga_text_add(file, names[i]);
        put(file, 0, 4 - strlen(names[i]) % 4);
    }
    pad_to(file, start + 96);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        put_part(file, &streams[i]);
}

static void put_pdb_tables(struct ga_text *file, bool is_large) {
    static const uint16_t scopes[][2] = {{2, 1}, {2, 2}, {5, 3}};     /* method, first variable */
    static const uint16_t variables[][2] = {{0, 1}, {2, 6}, {0, 10}}; /* slot, name */
    size_t index = is_large ? 4 : 2;
    put(file, 0, 6);
    put(file, is_large ? 5 : 0, 2);
    put(file, (uint64_t)0xF << 0x30, 8);
    put(file, 0, 8);
    put(file, 1, 4);
    put(file, 1, 4);
    put(file, GA_COUNT_OF(scopes), 4);
    put(file, GA_COUNT_OF(variables), 4);
    put(file, 13, index + 2); /* the document */
    put(file, 0, index + 2);
    put(file, 1, 2); /* the method's points */
    put(file, 18, index);
    for (size_t i = 0; i < GA_COUNT_OF(scopes); i++) {
        put(file, scopes[i][0], index);
        put(file, 0, 2);
        put(file, scopes[i][1], 4);
        put(file, 0, 8);
    }
    for (size_t i = 0; i < GA_COUNT_OF(variables); i++) {
        put(file, 0, 2);
        put(file, variables[i][0], 2);
        put(file, variables[i][1], index);
    }
}

void ga_encode_example_pdb(struct ga_text *file, bool is_large) {
    struct ga_text streams[STREAM_COUNT] = {0};
    ga_text_add(&streams[IDENTITY], GA_EXAMPLE_PDB_GUID);
    put(&streams[IDENTITY], 0, 8);
    put(&streams[IDENTITY], 1 << 6, 8);
    put(&streams[IDENTITY], is_large ? 70000 : 5, 4);
    ga_text_add_bytes(&streams[STRINGS], BYTES("\0rows\0row\0CS$<>8__locals0\0"));
    ga_text_add_bytes(&streams[BLOBS], BYTES("\0\3src\7Cart.cs\4/\0\1\5"));
    /* After the locals, each point is steps of offset, height, width, line and column. */
    ga_text_add_bytes(&streams[BLOBS], BYTES("\16\0"
                                             "\0\0\11\51\1"
                                             "\14\0\0"
                                             "\6\0\11\175\0"));
    put_pdb_tables(&streams[TABLES], is_large);
    put_metadata(file, "#Pdb", streams);
}

/* Offsets in the file, which are also addresses. */
enum {
    AT_PE = 0x40,
    AT_OPTIONS = AT_PE + 24,
    AT_SECTIONS = AT_OPTIONS + 224,
    AT_CLI = 0x160,
    AT_DEBUG = 0x170,
    AT_CODE_VIEW = 0x1B0,
    AT_CODE = 0x1D0,
    AT_METADATA = 0x200,
    AT_EMBEDDED = 0x380
};

static void put_assembly_metadata(struct ga_text *file) {
    static const uint16_t cells[] = {
        0,       0,  1,  0,  0,        /* the module */
        0,       1,  8,                /* List`1 */
        0,       0,  40, 35, 0,  1, 1, /* Cart */
        0,       45, 1,                /* _rows */
        AT_CODE, 0,  0,  0,  51, 5, 1, /* Use */
        9,       55, 9,                /* Add */
        9,       59, 5,                /* Clear */
    };
    static const uint32_t row_counts[] = {1, 1, 1, 1, 1, 2};
    struct ga_text streams[STREAM_COUNT] = {0};
    ga_text_add(&streams[IDENTITY], GA_EXAMPLE_BUILD);
    ga_text_add_bytes(&streams[STRINGS], BYTES("\0List`1\0System.Collections.Generic\0Shop\0Cart\0"
                                               "_rows\0Use\0Add\0Clear\0"));
    ga_text_add_bytes(&streams[BLOBS], BYTES("\0\3\6\22\5\3\40\0\1\4\40\1\1\34"));
    put(&streams[TABLES], 0, 8);
    put(&streams[TABLES], 0x457, 8);
    put(&streams[TABLES], 0, 8);
    ga_text_add_bytes(&streams[TABLES], (const char *)row_counts, sizeof row_counts);
    ga_text_add_bytes(&streams[TABLES], (const char *)cells, sizeof cells);
    put_metadata(file, "#GUID", streams);
}

static void put_debug_entry(struct ga_text *file, uint64_t kind, uint64_t size, uint64_t offset) {
    put(file, 0, 8);
    put(file, 0x504D0100 | kind << 32, 8);
    put(file, size, 4);
    put(file, offset | offset << 32, 8);
}

void ga_encode_example_assembly(struct ga_text *file, const struct ga_text *embedded_pdb_or_null) {
    /* _rows.Add(this != null ? this : null); _rows.Clear(); */
    static const char code[] = "\2\173\1\0\0\4\2\55\3\24\53\1\2\157\1\0\0\12"
                               "\2\173\1\0\0\4\157\2\0\0\12\52";
    struct ga_text pdb =
        embedded_pdb_or_null ? deflated(embedded_pdb_or_null) : (struct ga_text){0};
    ga_text_add(file, "MZ");
    pad_to(file, AT_PE - 4);
    put(file, AT_PE | (uint64_t)0x4550 << 32, 8);
    put(file, 1 << 16, 4); /* one section */
    pad_to(file, AT_OPTIONS - 4);
    put(file, (AT_SECTIONS - AT_OPTIONS) | (uint64_t)0x10B << 32, 8);
    pad_to(file, AT_OPTIONS + 96 + 8 * 6);
    put(file, AT_DEBUG | (uint64_t)(embedded_pdb_or_null ? 56 : 28) << 32, 8);
    pad_to(file, AT_OPTIONS + 96 + 8 * 14);
    put(file, AT_CLI | (uint64_t)16 << 32, 8);
    pad_to(file, AT_SECTIONS + 16);
    put(file, AT_EMBEDDED, 8);
    pad_to(file, AT_CLI + 8);
    put(file, AT_METADATA | (uint64_t)(AT_EMBEDDED - AT_METADATA) << 32, 8);
    put_debug_entry(file, 2, 20, AT_CODE_VIEW);
    put_debug_entry(file, 17, 8 + pdb.bytes.count, AT_EMBEDDED);
    pad_to(file, AT_CODE_VIEW);
    ga_text_add(file, "RSDS" GA_EXAMPLE_PDB_GUID);
    pad_to(file, AT_CODE);
    put(file, (sizeof code - 1) << 2 | 2, 1);
    ga_text_add_bytes(file, BYTES(code));
    pad_to(file, AT_METADATA);
    put_assembly_metadata(file);
    pad_to(file, AT_EMBEDDED);
    ga_text_add(file, "MPDB");
    put(file, embedded_pdb_or_null ? embedded_pdb_or_null->bytes.count : 0, 4);
    put_part(file, &pdb);
}

void ga_encode_example_bundle(struct ga_text *file, const struct ga_text *assembly,
                              bool is_deflated) {
    struct ga_text packed = deflated(assembly);
    const struct ga_text *stored = is_deflated ? &packed : assembly;
    put(file, 24 + stored->bytes.count, 8);
    ga_text_add(file, "\x8B\x12\x02\xB9\x6A\x61\x20\x38\x72\x7B\x93\x02\x14\xD7\xA0\x32");
    ga_text_add_bytes(file, stored->bytes.items, stored->bytes.count);
    put(file, 6, 8);
    put(file, 1, 4);
    pad_to(file, file->bytes.count + 41);
    put(file, 24, 8);
    put(file, assembly->bytes.count, 8);
    put(file, is_deflated ? packed.bytes.count : 0, 8);
    ga_text_add(file, "\1\10shop.dll");
    ga_text_free(&packed);
}
