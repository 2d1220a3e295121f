#include "support/pdb_builder.h"

#include <stdint.h>

static void put(struct ga_text *file, uint64_t value, size_t size) {
    ga_text_add_bytes(file, (const char *)&value, size);
}

static void put_tables(struct ga_text *file, bool is_large) {
    static const uint16_t scopes[][2] = {{2, 1}, {2, 2}, {5, 3}};     /* method, first variable */
    static const uint16_t variables[][2] = {{0, 1}, {2, 6}, {0, 10}}; /* slot, name */
    size_t index = is_large ? 4 : 2;
    put(file, 0, 6);
    put(file, is_large ? 5 : 0, 2);
    put(file, (uint64_t)0xD << 0x30, 8);
    put(file, 0, 8);
    put(file, 1, 4);
    put(file, GA_COUNT_OF(scopes), 4);
    put(file, GA_COUNT_OF(variables), 4);
    for (int half = 0; half < 2; half++)
        put(file, 0, index + 2); /* one document */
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
    static const char strings[] = "\0rows\0row\0CS$<>8__locals0";
    enum {
        HEADER = 72,
        IDENTITY = 36
    };
    struct ga_text tables = {0};
    put_tables(&tables, is_large);
    ga_text_add(file, "BSJB");
    put(file, 0, 8);
    put(file, 4, 4);
    put(file, 0, 6);
    put(file, 3, 2);
    put(file, HEADER | (uint64_t)IDENTITY << 32, 8);
    ga_text_add_bytes(file, "#Pdb\0\0\0", 8);
    put(file, (HEADER + IDENTITY) | sizeof strings << 32, 8);
    ga_text_add_bytes(file, "#Strings\0\0\0", 12);
    put(file, (HEADER + IDENTITY + sizeof strings) | tables.bytes.count << 32, 8);
    ga_text_add_bytes(file, "#~\0", 4);

    ga_text_add(file, GA_EXAMPLE_PDB_GUID);
    put(file, 0, 8);
    put(file, 1 << 6, 8);
    put(file, is_large ? 70000 : 5, 4);
    ga_text_add_bytes(file, strings, sizeof strings);
    ga_text_add_bytes(file, tables.bytes.items, tables.bytes.count);
    ga_text_free(&tables);
}
