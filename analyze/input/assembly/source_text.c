#include "input/assembly/source_text.h"

#include "base/unicode.h"
#include "input/assembly/pdb.h"

#define LONGEST_TEXT 1024

/* It empties the text. */
static const char *pool(struct ga_text *text, struct ga_names *names) {
    char repaired[3 * LONGEST_TEXT + 1];
    ga_unicode_repair(ga_text_string(text), strnlen(ga_text_string(text), LONGEST_TEXT), repaired);
    ga_text_truncate(text, 0);
    return text->failed ? NULL : ga_names_add(names, repaired);
}

struct ga_source_line ga_source_text_locate(const struct ga_assembly_file *file,
                                            struct ga_members *members, ga_token method,
                                            uint32_t offset, struct ga_names *names) {
    struct ga_text text = {0};
    ga_members_name_method(members, method, &text);
    struct ga_source_line row = {.method = pool(&text, names)};
    if (file->pdb_match == GA_FILE_FOUND)
        row.line = ga_pdb_line(&file->pdb, method, offset, &text);
    if (row.line != 0 && (row.file = pool(&text, names)) == NULL)
        row.method = NULL;
    ga_text_free(&text);
    return row;
}

void ga_source_text_add_stem(struct ga_text *text, const char *name) {
    for (size_t depth = 0; *name != '\0' && (depth > 0 || !ga_starts_with(name, " as ")); name++) {
        depth += *name == '<';
        if (depth == 0)
            ga_text_add_bytes(text, name, 1);
        depth -= *name == '>' && depth > 0;
    }
}
