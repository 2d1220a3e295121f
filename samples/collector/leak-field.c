/* Leaks through a member of an old object: a session keeps the messages of a failed request. */
#include "server.h"

struct session {
    struct gc_header header;
    long failures;
    struct message *history; /* the leak */
};

struct session_table {
    struct gc_header header;
    struct session *slots[];
};

static const struct gc_type session_type = {
    .name = "struct session",
    .size = sizeof(struct session),
    .pointers = {offsetof(struct session, history)},
};

static const struct gc_type table_type = {
    .name = "struct session_table", .size = sizeof(struct session_table), .is_vector = true};

static struct session_table *sessions;

static void note_failure(struct message *messages) {
    struct session *session = sessions->slots[2];
    session->failures++;
    GC_SET(session, history, messages);
}

int main(int argc, char **argv) {
    enum {
        SESSIONS = 8
    };
    gc_start();
    gc_add_global(&sessions);
    sessions = gc_new(&table_type, SESSIONS * sizeof(struct session *));
    for (int i = 0; i < SESSIONS; i++) {
        struct session *session = gc_new(&session_type, 0);
        GC_SET(sessions, slots[i], session);
    }
    return server_run(argc, argv, note_failure);
}
