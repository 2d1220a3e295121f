#include "store/sqlite/atomic_file_vfs.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct file {
    sqlite3_file base;
    struct ga_atomic_file_vfs *vfs;
};

static struct ga_atomic_file_vfs *vfs_of(sqlite3_file *file) {
    return ((struct file *)file)->vfs;
}

static int file_read(sqlite3_file *file, void *bytes, int length, sqlite3_int64 offset) {
    struct ga_atomic_file_vfs *vfs = vfs_of(file);
    vfs->failed =
        vfs->failed || !ga_atomic_file_read(vfs->file, bytes, length, offset, &vfs->error);
    return vfs->failed ? SQLITE_IOERR_READ : SQLITE_OK;
}

static int file_write(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    struct ga_atomic_file_vfs *vfs = vfs_of(file);
    vfs->failed =
        vfs->failed || !ga_atomic_file_write(vfs->file, bytes, length, offset, &vfs->error);
    return vfs->failed ? SQLITE_IOERR_WRITE : SQLITE_OK;
}

static int file_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return ftruncate(vfs_of(file)->file->fd, size) == 0 ? SQLITE_OK : SQLITE_IOERR_TRUNCATE;
}

static int file_size(sqlite3_file *file, sqlite3_int64 *size) {
    struct stat status;
    if (fstat(vfs_of(file)->file->fd, &status) != 0)
        return SQLITE_IOERR_FSTAT;
    *size = status.st_size;
    return SQLITE_OK;
}

/* Closing, and the sector size and traits, for which 0 asks for the defaults. */
static int file_nothing(sqlite3_file *file) {
    (void)file;
    return SQLITE_OK;
}

/* Locking, unlocking and flushing: an atomic file is private, and is flushed when it is published.
 */
static int file_nothing_with(sqlite3_file *file, int flags) {
    (void)flags;
    return file_nothing(file);
}

static int file_is_reserved(sqlite3_file *file, int *reserved) {
    *reserved = 0;
    return file_nothing(file);
}

static int file_control(sqlite3_file *file, int operation, void *argument) {
    (void)file;
    (void)operation;
    (void)argument;
    return SQLITE_NOTFOUND;
}

static int vfs_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                    int *granted) {
    static const sqlite3_io_methods methods = {
        .iVersion = 1,
        .xClose = file_nothing,
        .xRead = file_read,
        .xWrite = file_write,
        .xTruncate = file_truncate,
        .xSync = file_nothing_with,
        .xFileSize = file_size,
        .xLock = file_nothing_with,
        .xUnlock = file_nothing_with,
        .xCheckReservedLock = file_is_reserved,
        .xFileControl = file_control,
        .xSectorSize = file_nothing,
        .xDeviceCharacteristics = file_nothing,
    };
    (void)name;
    file->pMethods = NULL;
    if (!(flags & SQLITE_OPEN_MAIN_DB))
        return SQLITE_CANTOPEN;
    *(struct file *)file = (struct file){{&methods}, (struct ga_atomic_file_vfs *)vfs};
    if (granted != NULL)
        *granted = flags;
    return SQLITE_OK;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *name, int sync_folder) {
    (void)vfs;
    (void)name;
    (void)sync_folder;
    return SQLITE_OK;
}

static int vfs_access(sqlite3_vfs *vfs, const char *name, int flags, int *exists) {
    (void)vfs;
    (void)name;
    (void)flags;
    *exists = 0;
    return SQLITE_OK;
}

static int vfs_full_name(sqlite3_vfs *vfs, const char *name, int capacity, char *full_name) {
    (void)vfs;
    snprintf(full_name, capacity, "%s", name);
    return SQLITE_OK;
}

bool ga_atomic_file_vfs_register(struct ga_atomic_file_vfs *vfs,
                                 const struct ga_atomic_file *file) {
    const sqlite3_vfs *system = sqlite3_vfs_find(NULL);
    *vfs = (struct ga_atomic_file_vfs){.file = file};
    if (system == NULL)
        return false;
    snprintf(vfs->name, sizeof vfs->name, "genaware-draft-%d", file->fd);
    vfs->base = *system; /* for the clock and for randomness */
    vfs->base.zName = vfs->name;
    vfs->base.szOsFile = sizeof(struct file);
    vfs->base.xOpen = vfs_open;
    vfs->base.xDelete = vfs_delete;
    vfs->base.xAccess = vfs_access;
    vfs->base.xFullPathname = vfs_full_name;
    return sqlite3_vfs_register(&vfs->base, 0) == SQLITE_OK;
}

void ga_atomic_file_vfs_unregister(struct ga_atomic_file_vfs *vfs) {
    sqlite3_vfs_unregister(&vfs->base);
}
