#include "input/assembly/assembly_file.h"

#include "input/assembly/bundle.h"
#include "input/assembly/pdb.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#define ZLIB_CONST
#include <zlib.h>

/* Code shrinks to about a third. */
#define MOST_INFLATION 200
#define MOST_INFLATED_BYTES (256U << 20)

static void release(struct ga_file_contents *contents) {
    ga_input_file_close(&contents->mapped);
    free(contents->inflated);
    contents->inflated = NULL;
}

/* Empty on failure. */
static struct ga_reader inflate_into(struct ga_file_contents *contents, struct ga_reader deflated,
                                     uint64_t size) {
    bool is_likely =
        size > 0 && size <= MOST_INFLATED_BYTES && size <= deflated.length * MOST_INFLATION;
    contents->inflated = is_likely ? malloc(size) : NULL;
    z_stream stream = {.next_in = deflated.bytes,
                       .avail_in = (uInt)deflated.length,
                       .next_out = contents->inflated,
                       .avail_out = (uInt)size};
    bool is_whole = contents->inflated != NULL && inflateInit2(&stream, -MAX_WBITS) == Z_OK &&
                    inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return is_whole ? ga_reader_over(contents->inflated, stream.total_out) : ga_reader_over("", 0);
}

/* A spool may name any path, and reading a pipe could wait for ever. Empty on failure. */
static struct ga_reader map_into(struct ga_file_contents *contents, const char *path) {
    struct stat status;
    struct ga_error error;
    release(contents);
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
                   ga_input_file_open(path, &contents->mapped, &error)
               ? ga_reader_over(contents->mapped.bytes, contents->mapped.length)
               : ga_reader_over("", 0);
}

static bool note(enum ga_file_match *best, bool is_readable, const uint8_t *guid,
                 const uint8_t *wanted_or_null) {
    enum ga_file_match match = GA_FILE_DAMAGED;
    if (is_readable)
        match = wanted_or_null == NULL || memcmp(guid, wanted_or_null, GA_GUID_SIZE) == 0
                    ? GA_FILE_FOUND
                    : GA_FILE_OF_OTHER_BUILD;
    *best = match > *best ? match : *best;
    return match == GA_FILE_FOUND;
}

static bool adopt_image(struct ga_assembly_file *file, struct ga_reader bytes,
                        const uint8_t *build) {
    if (bytes.length == 0)
        return false;
    bool is_readable = ga_image_parse(bytes, &file->image);
    return note(&file->match, is_readable, file->image.build, build);
}

static bool adopt_bundled(struct ga_assembly_file *file, struct ga_reader program, const char *name,
                          const uint8_t *build) {
    struct ga_bundled_file found = ga_bundle_find(program, name);
    if (found.inflated_size > 0)
        found.bytes = inflate_into(&file->image_contents, found.bytes, found.inflated_size);
    return adopt_image(file, found.bytes, build);
}

static bool adopt_pdb(struct ga_assembly_file *file, struct ga_reader bytes) {
    if (bytes.length == 0 || file->image.pdb_guid == NULL)
        return false;
    bool is_readable = ga_pdb_parse(bytes, &file->pdb);
    return note(&file->pdb_match, is_readable, file->pdb.pdb_guid, file->image.pdb_guid);
}

static bool adopt_embedded_pdb(struct ga_assembly_file *file) {
    const struct ga_image *image = &file->image;
    if (image->embedded_pdb.length == 0)
        return false;
    file->pdb_match = GA_FILE_DAMAGED;
    return adopt_pdb(
        file, inflate_into(&file->pdb_contents, image->embedded_pdb, image->embedded_pdb_size));
}

struct path {
    char text[PATH_MAX];
};

/* Empty if there is no such folder, or the result is too long. */
static struct path join(const char *folder, const char *name) {
    struct path path = {""};
    if (folder != NULL && *folder != '\0' &&
        snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= PATH_MAX)
        path.text[0] = '\0';
    return path;
}

/* Empty unless the path is absolute: the process's working folder is not ours. */
static struct path folder_of(const char *path) {
    struct path folder = {""};
    if (path != NULL && path[0] == '/')
        snprintf(folder.text, sizeof folder.text, "%.*s", (int)(basename(path) - path), path);
    return folder;
}

static bool find_image(const struct ga_assembly_search *search, const char *const *folders,
                       struct ga_assembly_file *file) {
    const char *name = basename(search->path);
    for (const char *const *folder = folders; *folder != NULL; folder++) {
        if (adopt_image(file, map_into(&file->image_contents, join(*folder, name).text),
                        search->build))
            return true;
        if (search->executable == NULL)
            continue;
        struct path program = join(*folder, basename(search->executable));
        if (adopt_bundled(file, map_into(&file->image_contents, program.text), name, search->build))
            return true;
    }
    return false;
}

static void find_pdb(const char *name, const char *const *folders, struct ga_assembly_file *file) {
    char pdb[NAME_MAX + 1];
    const char *ending = strrchr(name, '.');
    if (adopt_embedded_pdb(file) || ending == NULL ||
        snprintf(pdb, sizeof pdb, "%.*s.pdb", (int)(ending - name), name) > NAME_MAX)
        return;
    for (const char *const *folder = folders; *folder != NULL; folder++) {
        if (adopt_pdb(file, map_into(&file->pdb_contents, join(*folder, pdb).text)))
            return;
    }
}

void ga_assembly_file_open(const struct ga_assembly_search *search, struct ga_assembly_file *file) {
    *file = (struct ga_assembly_file){0};
    struct path own = folder_of(search->path);
    struct path programs = folder_of(search->executable);
    const char *folders[] = {search->symbols ? search->symbols : "", own.text, programs.text, NULL};
    if (find_image(search, folders, file))
        find_pdb(basename(search->path), folders, file);
}

void ga_assembly_file_parse(struct ga_reader bytes, const char *name,
                            struct ga_assembly_file *file) {
    *file = (struct ga_assembly_file){0};
    if (adopt_image(file, bytes, NULL) || adopt_bundled(file, bytes, name, NULL))
        adopt_embedded_pdb(file);
}

void ga_assembly_file_close(struct ga_assembly_file *file) {
    release(&file->image_contents);
    release(&file->pdb_contents);
    *file = (struct ga_assembly_file){0};
}
