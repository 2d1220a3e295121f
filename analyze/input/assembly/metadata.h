/* The tables and heaps of ECMA-335 metadata (II.22 and II.24), which assemblies and portable PDBs
 * share. Nothing in it is trusted: what is out of bounds reads as 0, or as empty. */
#ifndef GA_INPUT_ASSEMBLY_METADATA_H
#define GA_INPUT_ASSEMBLY_METADATA_H

#include "base/reader.h"

/* A table in the top byte, and a row from 1. Row 0 is none. */
typedef uint32_t ga_token;

#define GA_TOKEN(table, row) ((ga_token)(table) << 24 | ((row)&0xFFFFFF))
#define GA_TOKEN_TABLE(token) ((token) >> 24)
#define GA_TOKEN_ROW(token) ((token)&0xFFFFFF)

#define GA_GUID_SIZE 16

/* Those that something reads, or that others refer to. */
enum ga_table_id {
    GA_TABLE_MODULE = 0x00,
    GA_TABLE_TYPE_REF = 0x01,
    GA_TABLE_TYPE = 0x02,
    GA_TABLE_FIELD = 0x04,
    GA_TABLE_METHOD = 0x06,
    GA_TABLE_PARAMETER = 0x08,
    GA_TABLE_INTERFACE = 0x09,
    GA_TABLE_MEMBER_REF = 0x0A,
    GA_TABLE_SIGNATURE = 0x11,
    GA_TABLE_EVENT = 0x14,
    GA_TABLE_PROPERTY = 0x17,
    GA_TABLE_MODULE_REF = 0x1A,
    GA_TABLE_TYPE_SPEC = 0x1B,
    GA_TABLE_ASSEMBLY_REF = 0x23,
    GA_TABLE_NESTING = 0x29,
    GA_TABLE_METHOD_SPEC = 0x2B,
    GA_TABLE_DOCUMENT = 0x30,
    GA_TABLE_METHOD_DEBUG = 0x31,
    GA_TABLE_SCOPE = 0x32,
    GA_TABLE_VARIABLE = 0x33,
    GA_TABLE_CONSTANT = 0x34,
    GA_TABLE_IMPORT = 0x35,
    GA_TABLE_COUNT = 64
};

#define GA_TABLE_MOST_COLUMNS 9

struct ga_metadata_table {
    struct ga_reader bytes;
    uint32_t rows;                              /* in a PDB, also of its assembly's tables */
    uint8_t offsets[GA_TABLE_MOST_COLUMNS + 1]; /* of each column; the last is a row's size */
};

/* It points into the bytes that it was parsed from. */
struct ga_metadata {
    const uint8_t *pdb_guid; /* NULL unless it is a PDB */
    struct ga_reader strings;
    struct ga_reader blobs;
    struct ga_reader guids;
    struct ga_metadata_table tables[GA_TABLE_COUNT];
};

/* False for damaged bytes, or those of another format. */
bool ga_metadata_parse(struct ga_reader bytes, struct ga_metadata *metadata);

/* Columns count from 0. One that refers to a row gives a token. */
uint32_t ga_metadata_cell(const struct ga_metadata *metadata, ga_token row, unsigned column);

/* What a cell refers to in a heap. The string need not be UTF-8, and the GUID may be NULL. */
const char *ga_metadata_string(const struct ga_metadata *metadata, ga_token row, unsigned column);
const uint8_t *ga_metadata_guid(const struct ga_metadata *metadata, ga_token row, unsigned column);
struct ga_reader ga_metadata_blob(const struct ga_metadata *metadata, uint32_t index);

/* In a table that is sorted by a column, the last row in which that is at most `value`. */
ga_token ga_metadata_search(const struct ga_metadata *metadata, enum ga_table_id table,
                            unsigned column, uint32_t value);

/* The compressed integers of a blob (II.23.2). */
uint32_t ga_blob_unsigned(struct ga_reader *blob);
int32_t ga_blob_signed(struct ga_reader *blob);

/* A reader of part of another's bytes, wherever that stands. Empty if they are not all there. */
struct ga_reader ga_reader_part(struct ga_reader whole, uint64_t offset, uint64_t length);

#endif
