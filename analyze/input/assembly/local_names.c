#include "input/assembly/local_names.h"

#include "base/unicode.h"
#include "input/common/csharp.h"
#include "spool/format.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#define ZLIB_CONST
#include <zlib.h>

/* It is followed by the size of the PDB, and then by the PDB, deflated. */
#define EMBEDDED_MAGIC "MPDB"
#define EMBEDDED_SIZE_MAX (256U << 20)
#define EMBEDDED_TRIES 4

#define NAME_MAX_BYTES 256

/* A spool may name any path, and reading a pipe could wait for ever. */
static bool open_regular(const char *path, struct ga_input_file *file) {
    struct stat status;
    struct ga_error error;
    return path[0] == '/' && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size > 0 && ga_input_file_open(path, file, &error);
}

static bool adopt(struct ga_local_names *locals, const struct ga_input_file *assembly,
                  const uint8_t *bytes, size_t length) {
    return ga_pdb_parse(bytes, length, &locals->pdb) &&
           memmem(assembly->bytes, assembly->length, locals->pdb.guid, GA_PDB_GUID_SIZE) != NULL;
}

static bool find_beside(struct ga_local_names *locals, const struct ga_input_file *assembly) {
    char path[PATH_MAX];
    const char *ending = strrchr(assembly->path, '.');
    return ending != NULL &&
           snprintf(path, sizeof path, "%.*s.pdb", (int)(ending - assembly->path), assembly->path) <
               PATH_MAX &&
           open_regular(path, &locals->file) &&
           adopt(locals, assembly, locals->file.bytes, locals->file.length);
}

static bool unpack(struct ga_local_names *locals, const struct ga_input_file *assembly,
                   struct ga_reader *rest) {
    uint64_t size = ga_reader_fixed(rest, 4);
    uint8_t *bytes = size > 0 && size <= EMBEDDED_SIZE_MAX ? malloc(size) : NULL;
    z_stream stream = {.next_in = rest->bytes + rest->position,
                       .avail_in = (uInt)ga_reader_left(rest),
                       .next_out = bytes,
                       .avail_out = (uInt)size};
    bool is_whole = bytes != NULL && inflateInit2(&stream, -MAX_WBITS) == Z_OK &&
                    inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    if (is_whole && adopt(locals, assembly, bytes, stream.total_out)) {
        locals->unpacked = bytes;
        return true;
    }
    free(bytes);
    return false;
}

static bool find_embedded(struct ga_local_names *locals, const struct ga_input_file *assembly) {
    struct ga_reader rest = ga_reader_over(assembly->bytes, assembly->length);
    for (int tries = 0; tries < EMBEDDED_TRIES; tries++) {
        const uint8_t *found = memmem(rest.bytes + rest.position, ga_reader_left(&rest),
                                      EMBEDDED_MAGIC, strlen(EMBEDDED_MAGIC));
        if (found == NULL)
            break;
        rest.position = (size_t)(found - rest.bytes) + strlen(EMBEDDED_MAGIC);
        if (unpack(locals, assembly, &rest))
            return true;
    }
    return false;
}

static void turn_to(struct ga_local_names *locals, const char *path) {
    ga_local_names_free(locals);
    locals->assembly = path;
    struct ga_input_file assembly;
    if (!open_regular(path, &assembly))
        return;
    locals->has_pdb = find_beside(locals, &assembly) || find_embedded(locals, &assembly);
    ga_input_file_close(&assembly);
}

bool ga_local_names_add(struct ga_local_names *locals, const char *assembly, const char *name,
                        struct ga_text *text) {
    if (!ga_starts_with(name, GA_SPOOL_LOCAL))
        return false;
    char *rest;
    uint32_t method = (uint32_t)strtoul(name + strlen(GA_SPOOL_LOCAL), &rest, 10);
    uint32_t slot = (uint32_t)strtoul(rest + (*rest == '_'), NULL, 10);
    if (assembly != locals->assembly)
        turn_to(locals, assembly);
    const char *found = locals->has_pdb ? ga_pdb_local(&locals->pdb, method, slot) : NULL;
    char repaired[3 * NAME_MAX_BYTES + 1];
    if (found != NULL) {
        ga_unicode_repair(found, strnlen(found, NAME_MAX_BYTES), repaired);
        ga_csharp_field_name(repaired, text);
    } else if (locals->has_pdb) {
        ga_text_add(text, "(temporary)");
    } else {
        ga_text_format(text, "(local %u)", slot);
    }
    return true;
}

void ga_local_names_free(struct ga_local_names *locals) {
    if (locals->file.bytes != NULL)
        ga_input_file_close(&locals->file);
    free(locals->unpacked);
    *locals = (struct ga_local_names){0};
}
