/* Lets libsqlite3 write to an atomic file, which it cannot open by name. It takes no locks and
 * cannot create a journal or any other file. */
#ifndef GA_STORE_SQLITE_ATOMIC_FILE_VFS_H
#define GA_STORE_SQLITE_ATOMIC_FILE_VFS_H

#include "store/atomic_file.h"

#include <sqlite3.h>

struct ga_atomic_file_vfs {
    sqlite3_vfs base; /* base.zName is for sqlite3_open_v2 */
    char name[48];
    const struct ga_atomic_file *file;
    bool failed; /* to read or write, as `error` says */
    struct ga_error error;
};

/* `vfs` must stay where it is until it is unregistered, which is safe after a failure too. */
bool ga_atomic_file_vfs_register(struct ga_atomic_file_vfs *vfs, const struct ga_atomic_file *file);
void ga_atomic_file_vfs_unregister(struct ga_atomic_file_vfs *vfs);

#endif
