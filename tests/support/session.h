/* Runs genaware's commands in this process, in a scratch folder, on dumps of built heaps. */
#ifndef GA_SUPPORT_SESSION_H
#define GA_SUPPORT_SESSION_H

#include "support/analyzed.h"
#include "support/database.h"
#include "support/scratch.h"

struct ga_session {
    struct ga_analyzed heap; /* the next to be saved */
    struct ga_scratch scratch;
    int home; /* the folder to go back to */
    struct ga_text out;
    struct ga_text err;
};

int ga_session_setup(void **state);
int ga_session_teardown(void **state);
#define ga_session_test(name)                                                                      \
    cmocka_unit_test_setup_teardown(name, ga_session_setup, ga_session_teardown)

/* Analyses the heap, writes its dump, and starts an empty one. Unless the test has set a collection
 * number, the capture is gen1 collection 66 of pid 4242, and promoted what survived. */
void ga_session_save(struct ga_session *session, const char *path);

/* Changes a saved dump. */
void ga_session_alter(const char *path, const char *sql);

/* Gives the exit status, and leaves what was printed in `out` and `err`. */
#define ga_session_run(session, ...)                                                               \
    ga_session_run_words(session, (const char *const[]){__VA_ARGS__, NULL})
int ga_session_run_words(struct ga_session *session, const char *const *words);

/* The standard output of a command that must succeed with no message. */
#define ga_session_output(session, ...)                                                            \
    ga_session_output_of(session, (const char *const[]){__VA_ARGS__, NULL})
const char *ga_session_output_of(struct ga_session *session, const char *const *words);

/* The command must exit with this status, and with a message that contains `part`. */
#define assert_refused(session, status, part, ...)                                                 \
    do {                                                                                           \
        int actual_status = ga_session_run(session, __VA_ARGS__);                                  \
        assert_contains(ga_text_string(&(session)->err), part);                                    \
        assert_int_equal(actual_status, status);                                                   \
    } while (0)

#endif
