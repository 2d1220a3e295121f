#include "input/assembly/local_names.h"

#include "base/unicode.h"
#include "input/assembly/pdb.h"
#include "input/common/csharp.h"
#include "spool/format.h"

#define NAME_MAX_BYTES 256

bool ga_local_names_add(struct ga_local_names *locals, const char *assembly, const char *name,
                        struct ga_text *text) {
    if (!ga_starts_with(name, GA_SPOOL_LOCAL))
        return false;
    char *rest;
    uint32_t method = (uint32_t)strtoul(name + strlen(GA_SPOOL_LOCAL), &rest, 10);
    uint32_t slot = (uint32_t)strtoul(rest + (*rest == '_'), NULL, 10);
    if (assembly != locals->assembly) {
        ga_local_names_free(locals);
        locals->assembly = assembly;
        ga_assembly_file_open(&(struct ga_assembly_search){.path = assembly}, &locals->file);
    }
    bool has_pdb = locals->file.pdb_match == GA_FILE_FOUND;
    const char *found = has_pdb ? ga_pdb_local(&locals->file.pdb, method, slot) : NULL;
    char repaired[3 * NAME_MAX_BYTES + 1];
    if (found != NULL) {
        ga_unicode_repair(found, strnlen(found, NAME_MAX_BYTES), repaired);
        ga_csharp_field_name(repaired, text);
    } else if (has_pdb) {
        ga_text_add(text, "(temporary)");
    } else {
        ga_text_format(text, "(local %u)", slot);
    }
    return true;
}

void ga_local_names_free(struct ga_local_names *locals) {
    ga_assembly_file_close(&locals->file);
    locals->assembly = NULL;
}
