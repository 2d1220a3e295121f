#include "input/common/kind.h"

#include "base/array.h"
#include "spool/format.h"
#include "spool/history.h"
#include "spool/profile.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

struct signature {
    size_t offset;
    const char *bytes;
    size_t length;
    const char *explanation;
};

#define FROM_A_DUMP                                                                                \
    ", which genaware does not read: run `dotnet-gcdump collect` on the live process, or turn "    \
    "this file into a .gcdump with `PerfView HeapSnapshotFromProcessDump`"

static const char etl[] = "is a Windows event trace (.etl), which genaware does not read: open it "
                          "in PerfView and save its heap snapshot as a .gcdump, or record one "
                          "with `dotnet-gcdump collect`";
static const char archive[] = "is an archive: unpack it, and name the .nettrace or .gcdump in it";
static const char packed[] = "is compressed, and not with gzip: unpack it first";

static const struct signature others[] = {
    {0, BYTES("SQLite format 3"),
     "is an SQLite file: a dump needs no import, and is read from a plain file, not a pipe or a "
     "gzip"},
    {0, BYTES(GA_HISTORY_MAGIC),
     "is a history of collections, not a dump, and has no heap in it: `genaware timeline` shows "
     "it, and dumps end in .db"},
    {0, BYTES(GA_CENSUS_MAGIC), "has censuses, and is not a dump: `genaware leaks` shows it"},
    {0, BYTES(GA_PROFILE_MAGIC),
     "is a profile, not a dump, and has no heap in it: `genaware profile` shows it"},
    {0, BYTES("PK\3\4"), "is a zip archive: unpack it, and name the .nettrace or .gcdump in it"},
    {0, BYTES("PK\5\6"), "is a zip archive with nothing in it"},
    {0, BYTES("7z\xBC\xAF"), archive},
    {257, BYTES("ustar"), archive},
    {0,
     BYTES("\xFD"
           "7zXZ"),
     packed},
    {0, BYTES("\x28\xB5\x2F\xFD"), packed},
    {0, BYTES("BZh"), packed},
    {0, BYTES(GA_GZIP_MAGIC), "is compressed with gzip twice: unpack it once"},
    {0, BYTES("MDMP"), "is a Windows process dump (a minidump or core dump)" FROM_A_DUMP},
    {0, BYTES("\xCF\xFA\xED\xFE"), "is a macOS core dump or program" FROM_A_DUMP},
    /* After the 72 bytes that start a buffer comes the event that describes the log: version 2, a
     * system header of 32 or 64 bits, and its marker. */
    {72, BYTES("\2\0\1\xC0"), etl},
    {72, BYTES("\2\0\2\xC0"), etl},
};

static bool has(const uint8_t *bytes, size_t length, struct signature signature) {
    return length >= signature.offset + signature.length &&
           memcmp(bytes + signature.offset, signature.bytes, signature.length) == 0;
}

/* After the signature comes an object called Trace. */
bool ga_input_kind_is_netperf(const uint8_t *bytes, size_t length) {
    return has(bytes, length, (struct signature){0, BYTES(GA_SERIALIZATION_MAGIC), NULL}) &&
           (has(bytes, length, (struct signature){35, BYTES("\5\0\0\0Trace"), NULL}) ||
            has(bytes, length, (struct signature){39, BYTES("Microsoft.DotNet.Runtime"), NULL}));
}

const char *ga_input_kind_explain(const uint8_t *bytes, size_t length) {
    if (length == 0)
        return "is empty: nothing was written to it, so record or copy it again";
    if (length == 1 && bytes[0] == (uint8_t)GA_GZIP_MAGIC[0])
        return "is a truncated gzip file: it ends at byte 1";
    for (size_t i = 0; i < GA_COUNT_OF(others); i++) {
        if (has(bytes, length, others[i]))
            return others[i].explanation;
    }
    if (has(bytes, length, (struct signature){0, BYTES("\177ELF"), NULL}))
        return has(bytes, length, (struct signature){16, BYTES("\4\0"), NULL})
                   ? "is a core dump, not a genaware dump: `genaware import` makes one of it"
                   : "is a program or a library: to capture its heap, use `genaware run`";
    if (ga_input_kind_is_netperf(bytes, length))
        return "is a .netperf trace of .NET Core 2, which has no heap in it: record a .nettrace "
               "on a newer runtime";
    return "is not a genaware dump or spool, a core dump, a .nettrace or a .gcdump: it is not an "
           "SQLite file, and starts as none of the others does";
}
