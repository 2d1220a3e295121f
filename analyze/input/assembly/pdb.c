#include "input/assembly/pdb.h"

#define LONGEST_PATH 1024

enum {
    DOCUMENT_NAME = 0,
    DEBUG_DOCUMENT = 0,
    DEBUG_POINTS = 1,
    SCOPE_METHOD = 0,
    SCOPE_VARIABLES = 2,
    VARIABLE_SLOT = 1,
    VARIABLE_NAME = 2
};

bool ga_pdb_parse(struct ga_reader bytes, struct ga_metadata *pdb) {
    return ga_metadata_parse(bytes, pdb) && pdb->pdb_guid != NULL;
}

/* Scopes are in order of method, and each has the variables up to the first of the next. */
static ga_token end_of_variables(const struct ga_metadata *pdb, ga_token method) {
    ga_token scope = ga_metadata_search(pdb, GA_TABLE_SCOPE, SCOPE_METHOD, method);
    ga_token next = ga_metadata_cell(pdb, scope + 1, SCOPE_VARIABLES);
    ga_token end = GA_TOKEN(GA_TABLE_VARIABLE, pdb->tables[GA_TABLE_VARIABLE].rows) + 1;
    return GA_TOKEN_ROW(next) != 0 && next < end ? next : end;
}

const char *ga_pdb_local(const struct ga_metadata *pdb, ga_token method, uint32_t slot) {
    ga_token end = end_of_variables(pdb, method);
    for (ga_token row = end_of_variables(pdb, method - 1); row < end; row++) {
        if (ga_metadata_cell(pdb, row, VARIABLE_SLOT) == slot)
            return ga_metadata_string(pdb, row, VARIABLE_NAME);
    }
    return NULL;
}

/* A path is a separator, and then the blobs of its parts. */
static void add_path(const struct ga_metadata *pdb, ga_token document, struct ga_text *file) {
    struct ga_reader name = ga_metadata_blob(pdb, ga_metadata_cell(pdb, document, DOCUMENT_NAME));
    char separator = (char)ga_reader_fixed(&name, 1);
    size_t end = file->bytes.count + LONGEST_PATH;
    while (ga_reader_left(&name) > 0 && name.position < LONGEST_PATH && file->bytes.count < end) {
        if (name.position > 1 && separator != '\0')
            ga_text_add_bytes(file, &separator, 1);
        struct ga_reader part = ga_metadata_blob(pdb, ga_blob_unsigned(&name));
        size_t room = end - file->bytes.count;
        ga_text_add_bytes(file, (const char *)part.bytes, part.length < room ? part.length : room);
    }
}

uint32_t ga_pdb_line(const struct ga_metadata *pdb, ga_token method, uint32_t offset,
                     struct ga_text *file) {
    ga_token row = GA_TOKEN(GA_TABLE_METHOD_DEBUG, method);
    struct ga_reader points = ga_metadata_blob(pdb, ga_metadata_cell(pdb, row, DEBUG_POINTS));
    ga_token document = ga_metadata_cell(pdb, row, DEBUG_DOCUMENT);
    ga_blob_unsigned(&points); /* the signature of the locals */
    if (GA_TOKEN_ROW(document) == 0)
        document = GA_TOKEN(GA_TABLE_DOCUMENT, ga_blob_unsigned(&points));
    ga_token found = 0;
    uint32_t line = 0;
    for (uint64_t at = 0, count = 0; ga_reader_left(&points) > 0; count++) {
        uint32_t step = ga_blob_unsigned(&points);
        if (step == 0 && count > 0) {
            document = GA_TOKEN(GA_TABLE_DOCUMENT, ga_blob_unsigned(&points));
            continue;
        }
        if ((at += step) > offset)
            break;
        uint32_t height = ga_blob_unsigned(&points);
        /* A point of no size hides the compiler's own code, which goes with the one before. */
        if (ga_blob_unsigned(&points) == 0 && height == 0)
            continue;
        line += found ? (uint32_t)ga_blob_signed(&points) : ga_blob_unsigned(&points);
        ga_blob_unsigned(&points); /* the column */
        found = document;
    }
    if (points.problem != NULL || line == 0 || line > INT32_MAX)
        return 0;
    add_path(pdb, found, file);
    return line;
}
