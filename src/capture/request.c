#include "capture/request.h"

#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define WORDS_MAX 64

bool ga_request_parse(struct ga_request *request, const void *bytes, size_t length,
                      struct ga_error *error) {
    struct ga_settings *settings = &request->settings;
    char *words[WORDS_MAX + 1] = {0};
    size_t count = 0;
    *settings = ga_settings_none();
    if (length == 0 || length >= sizeof request->bytes)
        return ga_fail(error, "the request is empty or too long");
    memcpy(request->bytes, bytes, length);
    request->bytes[length] = '\0';
    for (size_t at = 0; at < length && count < WORDS_MAX; at += strlen(request->bytes + at) + 1)
        words[count++] = request->bytes + at;
    if (count < 2 || words[1][0] != '/')
        return ga_fail(error, "the request names no folder");

    bool ok = ga_settings_read(settings, words + 2, error);
    snprintf(request->journal_path, sizeof request->journal_path, "%s/" GA_REQUEST_JOURNAL,
             words[1]);
    settings->journal = request->journal_path;
    settings->out = words[1];
    settings->attached = true;
    settings->snapshot = strcmp(words[0], GA_REQUEST_SNAPSHOT) == 0;
    if (settings->snapshot)
        settings->sample = 0;
    settings->stays = strcmp(words[0], GA_REQUEST_STAY) == 0;
    if (!settings->snapshot && !settings->stays && strcmp(words[0], GA_REQUEST_ATTACH) != 0)
        return ga_fail(error,
                       "the hook in this process is from an older genaware, and cannot '%.20s'",
                       words[0]);
    return ok;
}

int ga_request_connect(const struct ga_request *request) {
    /* Through the folder's descriptor, as a socket's path has room for about 100 bytes only. */
    int folder = open(request->settings.out, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int leash = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/" GA_REQUEST_LEASH,
             folder);
    if (leash >= 0 && connect(leash, (struct sockaddr *)&address, sizeof address) != 0)
        ga_files_close(&leash);
    ga_files_close(&folder);
    return leash;
}

void ga_request_remove_folder(int folder_fd, int parent_fd, const char *name) {
    int listing = openat(folder_fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = listing >= 0 ? fdopendir(listing) : NULL;
    if (folder == NULL) {
        ga_files_close(&listing);
        return;
    }
    for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strncmp(entry->d_name, "genaware.", strlen("genaware.")) == 0 ||
            strncmp(entry->d_name, "libgenaware", strlen("libgenaware")) == 0 ||
            strcmp(entry->d_name, GA_REQUEST_LEASH) == 0 ||
            strcmp(entry->d_name, GA_REQUEST_JOURNAL) == 0)
            unlinkat(folder_fd, entry->d_name, 0);
    }
    closedir(folder);
    unlinkat(parent_fd, name, AT_REMOVEDIR);
}
