/* Leaks through a callback's context: a retry is set up for a failed request, and never runs. */
#include "server.h"

#include <stdio.h>

struct timer {
    struct gc_header header;
    struct timer *next;
    void (*callback)(void *context);
    void *context; /* the leak */
};

static const struct gc_type timer_type = {
    .name = "struct timer",
    .size = sizeof(struct timer),
    .pointers = {offsetof(struct timer, next), offsetof(struct timer, context)},
    .function = offsetof(struct timer, callback),
};

static struct timer *timers;

static void flush_output(void *context) {
    (void)context;
    fflush(stdout);
}

static void retry_request(void *context) {
    const struct message *messages = context;
    if (messages != NULL)
        printf("retrying up to %s\n", messages->text->characters);
}

static void add_timer(void (*callback)(void *context)) {
    struct timer *timer = gc_new(&timer_type, 0);
    timer->callback = callback;
    GC_SET(timer, next, timers);
    timers = timer;
}

static void note_failure(struct message *messages) {
    for (struct timer *timer = timers; timer != NULL; timer = timer->next) {
        if (timer->callback == retry_request)
            GC_SET(timer, context, messages);
    }
}

int main(int argc, char **argv) {
    gc_start();
    gc_add_global(&timers);
    add_timer(retry_request);
    add_timer(flush_output);
    return server_run(argc, argv, note_failure);
}
