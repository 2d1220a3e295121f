/* Lets libsqlite3 write to a draft, which it cannot open by name. It takes no locks and cannot
 * create a journal or any other file. */
#ifndef GA_STORE_SQLITE_ATOMIC_FILE_VFS_H
#define GA_STORE_SQLITE_ATOMIC_FILE_VFS_H

#include "store/sqlite/atomic_file.h"

#include <sqlite3.h>

struct ga_draft_vfs {
    sqlite3_vfs base; /* base.zName is for sqlite3_open_v2 */
    char name[48];
    const struct ga_draft *draft;
    bool failed; /* to read or write, as `error` says */
    struct ga_error error;
};

/* `vfs` must stay where it is until it is unregistered, which is safe after a failure too. */
bool ga_draft_vfs_register(struct ga_draft_vfs *vfs, const struct ga_draft *draft);
void ga_draft_vfs_unregister(struct ga_draft_vfs *vfs);

#endif
