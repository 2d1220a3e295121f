#include "input/assembly/pdb.h"

#include <string.h>

#define MAGIC 0x424A5342
#define TABLE_COUNT 64
#define ROW_OF(token) ((token)&0xFFFFFF)

enum {
    METHOD = 0x06,
    DOCUMENT = 0x30,
    METHOD_DEBUG,
    SCOPE,
    VARIABLE,
    CONSTANT,
    IMPORT
};
enum {
    WIDE_STRINGS = 1,
    WIDE_GUIDS = 2,
    WIDE_BLOBS = 4
};

static struct ga_reader take(struct ga_reader *reader, uint64_t length) {
    const uint8_t *bytes = ga_reader_bytes(reader, length);
    return bytes ? ga_reader_over(bytes, length) : ga_reader_over("", 0);
}

/* The text at the reader's position, or NULL if it has no end. */
static const char *text_at(const struct ga_reader *reader) {
    const char *text = (const char *)reader->bytes + reader->position;
    return reader->problem == NULL && memchr(text, '\0', ga_reader_left(reader)) ? text : NULL;
}

/* Empty if there is none. */
static struct ga_reader find_stream(struct ga_reader file, const char *wanted) {
    struct ga_reader header = file;
    bool has_magic = ga_reader_fixed(&header, 4) == MAGIC;
    ga_reader_bytes(&header, 8);
    ga_reader_bytes(&header, ga_reader_fixed(&header, 4) + 2);
    for (uint64_t count = ga_reader_fixed(&header, 2); has_magic && count > 0; count--) {
        uint64_t offset = ga_reader_fixed(&header, 4);
        uint64_t length = ga_reader_fixed(&header, 4);
        const char *name = text_at(&header);
        if (name == NULL)
            break;
        if (strcmp(name, wanted) == 0 && ga_reader_bytes(&file, offset) != NULL)
            return take(&file, length);
        ga_reader_bytes(&header, strlen(name) / 4 * 4 + 4);
    }
    return ga_reader_over("", 0);
}

static void read_row_counts(struct ga_reader *reader, uint64_t present,
                            uint64_t rows[TABLE_COUNT]) {
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        if (present >> table & 1)
            rows[table] = ga_reader_fixed(reader, 4);
    }
}

static unsigned width(bool is_wide) {
    return is_wide ? 4 : 2;
}

static uint64_t scope_size(const struct ga_pdb *pdb) {
    return pdb->method_width + pdb->import_width + pdb->variable_width + pdb->constant_width + 8;
}

static uint64_t variable_size(const struct ga_pdb *pdb) {
    return 4 + pdb->string_width;
}

bool ga_pdb_parse(const uint8_t *bytes, size_t length, struct ga_pdb *pdb) {
    struct ga_reader file = ga_reader_over(bytes, length);
    uint64_t rows[TABLE_COUNT] = {0};
    struct ga_reader identity = find_stream(file, "#Pdb");
    const uint8_t *guid = ga_reader_bytes(&identity, GA_PDB_GUID_SIZE + 8);
    read_row_counts(&identity, ga_reader_fixed(&identity, 8), rows);

    struct ga_reader tables = find_stream(file, "#~");
    ga_reader_bytes(&tables, 6);
    uint64_t heaps = ga_reader_fixed(&tables, 2);
    uint64_t present = ga_reader_fixed(&tables, 8);
    ga_reader_bytes(&tables, 8);
    read_row_counts(&tables, present, rows);
    *pdb = (struct ga_pdb){.guid = guid,
                           .strings = find_stream(file, "#Strings"),
                           .string_width = width(heaps & WIDE_STRINGS),
                           .method_width = width(rows[METHOD] > UINT16_MAX),
                           .import_width = width(rows[IMPORT] > UINT16_MAX),
                           .variable_width = width(rows[VARIABLE] > UINT16_MAX),
                           .constant_width = width(rows[CONSTANT] > UINT16_MAX)};
    unsigned blob = width(heaps & WIDE_BLOBS);
    ga_reader_bytes(&tables, rows[DOCUMENT] * 2 * (blob + width(heaps & WIDE_GUIDS)));
    ga_reader_bytes(&tables, rows[METHOD_DEBUG] * (width(rows[DOCUMENT] > UINT16_MAX) + blob));
    pdb->scopes = take(&tables, rows[SCOPE] * scope_size(pdb));
    pdb->variables = take(&tables, rows[VARIABLE] * variable_size(pdb));
    return identity.problem == NULL && tables.problem == NULL &&
           present % ((uint64_t)1 << DOCUMENT) == 0;
}

const char *ga_pdb_local(const struct ga_pdb *pdb, uint32_t method, uint32_t slot) {
    /* Scopes are in order of method, and each has the variables up to the first of the next. */
    uint64_t first = 0;
    uint64_t end = UINT64_MAX;
    for (struct ga_reader scopes = pdb->scopes; ga_reader_left(&scopes) > 0 && end == UINT64_MAX;) {
        struct ga_reader scope = take(&scopes, scope_size(pdb));
        uint64_t owner = ga_reader_fixed(&scope, pdb->method_width);
        ga_reader_bytes(&scope, pdb->import_width);
        uint64_t variable = ga_reader_fixed(&scope, pdb->variable_width);
        if (owner > ROW_OF(method))
            end = variable;
        else if (owner == ROW_OF(method) && first == 0)
            first = variable;
    }
    struct ga_reader variables = pdb->variables;
    if (first == 0 || ga_reader_bytes(&variables, (first - 1) * variable_size(pdb)) == NULL)
        return NULL;
    for (uint64_t row = first; row < end && ga_reader_left(&variables) > 0; row++) {
        ga_reader_bytes(&variables, 2);
        bool matches = ga_reader_fixed(&variables, 2) == slot;
        struct ga_reader name = pdb->strings;
        ga_reader_bytes(&name, ga_reader_fixed(&variables, pdb->string_width));
        if (matches)
            return text_at(&name);
    }
    return NULL;
}
