/* Serves one page over HTTP, read-only, on one thread, with bounds on connections and time. */
#ifndef GA_CLI_SERVER_H
#define GA_CLI_SERVER_H

#include "base/text.h"

#include <netinet/in.h>

union ga_server_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/* "9464" and ":9464" are on loopback. Otherwise "0.0.0.0:9464" or "[::]:9464". No name but
 * "localhost" is looked up. */
bool ga_server_parse_address(const char *text, union ga_server_address *address,
                             struct ga_error *error);

struct ga_server_page {
    const char *path;
    const char *media_type;
    void (*fill)(struct ga_text *out, void *context); /* for each request */
    void *context;
};

/* Says on stderr where it listens, and serves until ga_interrupts_count rises. */
bool ga_server_run(union ga_server_address address, const struct ga_server_page *page,
                   struct ga_error *error);

#endif
