#include "process/interrupts.h"

#include "base/array.h"

#include <signal.h>

static volatile sig_atomic_t received;
static volatile sig_atomic_t fatal;

static void on_signal(int number) {
    received++;
    if (fatal == 0 || received < fatal)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

void ga_interrupts_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < GA_COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

int ga_interrupts_count(void) {
    return received;
}

void ga_interrupts_set_fatal(int count) {
    fatal = count;
}
