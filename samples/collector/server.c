#include "server.h"

#include <stdio.h>
#include <string.h>

#define REQUESTS 200
#define FAILING_REQUEST 150
#define MESSAGES 1000
#define TEXT_SIZE 400

static const struct gc_type text_type = {.name = "struct text", .size = sizeof(struct text)};

static const struct gc_type message_type = {
    .name = "struct message",
    .size = sizeof(struct message),
    .pointers = {offsetof(struct message, previous), offsetof(struct message, text)},
};

/* The latest status line. Each that is promoted becomes garbage for a major collection. */
static struct text *status;

static struct text *new_text(size_t size, const char *word, int number) {
    struct text *text = gc_new(&text_type, size);
    snprintf(text->characters, size, "%s %d", word, number);
    return text;
}

static struct message *serve(void) {
    struct message *last = NULL;
    struct text *text = NULL;
    gc_push_local(&last);
    gc_push_local(&text);
    for (int number = 0; number < MESSAGES; number++) {
        text = new_text(TEXT_SIZE, "message", number);
        struct message *message = gc_new(&message_type, 0);
        GC_SET(message, text, text);
        GC_SET(message, previous, last);
        last = message;
    }
    gc_pop_locals(2);
    return last;
}

int server_run(int argc, char **argv, void (*on_failure)(struct message *messages)) {
    bool fixed = argc > 1 && strcmp(argv[1], "fixed") == 0;
    size_t leaked = 0;
    gc_add_global(&status);
    for (int request = 1; request <= REQUESTS; request++) {
        size_t before = gc_allocated();
        struct message *messages = serve();
        if (request == FAILING_REQUEST) {
            on_failure(fixed ? NULL : messages);
            leaked += fixed ? 0 : gc_allocated() - before;
        }
        status = new_text(4000, "served", request);
        gc_idle();
    }
    printf("leaked %zu bytes\n", leaked);
    return 0;
}
