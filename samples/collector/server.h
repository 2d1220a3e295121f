/* What the three leaking programs share: a server that builds a list of messages for each request,
 * and has no use for it afterwards. */
#ifndef SERVER_H
#define SERVER_H

#include "gc.h"

struct text {
    struct gc_header header;
    char characters[];
};

struct message {
    struct gc_header header;
    struct message *previous;
    struct text *text;
};

/* Serves the requests, and passes the messages of each that fails to `on_failure`, which must not
 * allocate. With the argument "fixed" it passes NULL. Prints how many bytes it passed. */
int server_run(int argc, char **argv, void (*on_failure)(struct message *messages));

#endif
