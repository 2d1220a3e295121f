/* Leaks through a global: the last failed request is kept for a debugger that never comes. */
#include "server.h"

static struct message *last_failure; /* the leak */

static void note_failure(struct message *messages) {
    last_failure = messages;
}

int main(int argc, char **argv) {
    gc_start();
    gc_add_global(&last_failure);
    return server_run(argc, argv, note_failure);
}
