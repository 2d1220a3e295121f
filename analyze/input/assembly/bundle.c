#include "input/assembly/bundle.h"

#include "input/assembly/metadata.h"

#include <string.h>

/* The format of .NET 6 and later. */
#define VERSION 6

/* Every host has it, after the offset of its list of files, which is 0 if it has none. */
static const uint8_t marker[] = {0x8B, 0x12, 0x02, 0xB9, 0x6A, 0x61, 0x20, 0x38,
                                 0x72, 0x7B, 0x93, 0x02, 0x14, 0xD7, 0xA0, 0x32};

struct ga_bundled_file ga_bundle_find(struct ga_reader program, const char *name) {
    struct ga_bundled_file none = {ga_reader_over("", 0), 0};
    const uint8_t *found = memmem(program.bytes, program.length, marker, sizeof marker);
    if (found == NULL)
        return none;
    struct ga_reader pointer = ga_reader_part(program, (uint64_t)(found - program.bytes) - 8, 8);
    struct ga_reader list = program;
    ga_reader_bytes(&list, ga_reader_fixed(&pointer, 8));
    if (ga_reader_fixed(&list, 4) != VERSION)
        return none;
    ga_reader_bytes(&list, 4);
    uint64_t count = ga_reader_fixed(&list, 4);
    ga_reader_bytes(&list, ga_reader_varint(&list)); /* its id */
    ga_reader_bytes(&list, 40);                      /* where two JSON files are, and flags */
    for (; count > 0 && list.problem == NULL; count--) {
        uint64_t offset = ga_reader_fixed(&list, 8);
        uint64_t size = ga_reader_fixed(&list, 8);
        uint64_t deflated = ga_reader_fixed(&list, 8);
        ga_reader_bytes(&list, 1);
        uint64_t length = ga_reader_varint(&list);
        const uint8_t *path = ga_reader_bytes(&list, length);
        if (path != NULL && length == strlen(name) && memcmp(path, name, length) == 0)
            return (struct ga_bundled_file){
                ga_reader_part(program, offset, deflated ? deflated : size), deflated ? size : 0};
    }
    return none;
}
