/* How `genaware attach` and `snapshot` ask a running process for captures.
 *
 * The program makes a private folder in the process's temporary folder, which both can reach across
 * a container's namespaces. It listens there on a socket, the leash, and sends a request: a verb,
 * the folder, and settings as "GENAWARE_NAME=value", each ended by a NUL. The hook connects to the
 * leash and leaves its journal, history and spools in the folder. The program converts the spools,
 * so the process's container needs neither the program nor the memory for it.
 *
 * The program shuts its end of the leash down to call the hook off. The hook sends one byte when it
 * is idle again, and removes the folder once the program has closed its end, or died. */
#ifndef GA_CAPTURE_REQUEST_H
#define GA_CAPTURE_REQUEST_H

#include "capture/settings.h"

#include <limits.h>

#define GA_REQUEST_ATTACH "attach"
#define GA_REQUEST_STAY "stay" /* as attach, but it does not end with its captures */
#define GA_REQUEST_SNAPSHOT "snapshot"
#define GA_REQUEST_LEASH "leash"
#define GA_REQUEST_IDLE "."
#define GA_REQUEST_JOURNAL "journal"
#define GA_REQUEST_SIZE_MAX 8192

/* The settings point into it, so it must not move. */
struct ga_request {
    char bytes[GA_REQUEST_SIZE_MAX];
    char journal_path[PATH_MAX];
    struct ga_settings settings;
};

/* After a failure, settings.journal is still set if the request named a folder. */
bool ga_request_parse(struct ga_request *request, const void *bytes, size_t length,
                      struct ga_error *error);

/* The hook's end of the leash, or -1. */
int ga_request_connect(const struct ga_request *request);

/* Removes a folder of this kind, given as a descriptor and as a name in its parent. */
void ga_request_remove_folder(int folder_fd, int parent_fd, const char *name);

#endif
