#include "embed/guard.h"

#include "base/array.h"
#include "base/pages.h"

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#define PATIENCE_SECONDS 20
#define SIGNAL_STACK_SIZE ((size_t)64 * 1024)

static const struct {
    int number;
    const char *text;
} crashes[] = {
    {SIGSEGV, "crashed with SIGSEGV"}, {SIGBUS, "crashed with SIGBUS"},
    {SIGILL, "crashed with SIGILL"},   {SIGFPE, "crashed with SIGFPE"},
    {SIGTRAP, "crashed with SIGTRAP"}, {SIGABRT, "aborted"},
};

static struct {
    sigjmp_buf way_out;
    volatile bool running;
    const char *volatile outcome;
    const volatile uint64_t *progress;
    uint64_t last_progress;
    unsigned idle_seconds;
} guard;

void ga_guard_escape(const char *what_happened) {
    if (!guard.running)
        return;
    guard.outcome = what_happened;
    siglongjmp(guard.way_out, 1);
}

static void on_crash(int number) {
    for (size_t i = 0; i < GA_COUNT_OF(crashes); i++) {
        if (crashes[i].number == number)
            ga_guard_escape(crashes[i].text);
    }
}

/* Ticks are counted, not time, so that a frozen container does not look like a hang. */
static void on_tick(int number) {
    (void)number;
    guard.idle_seconds = *guard.progress == guard.last_progress ? guard.idle_seconds + 1 : 0;
    guard.last_progress = *guard.progress;
    if (guard.idle_seconds >= PATIENCE_SECONDS)
        ga_guard_escape("reported nothing for 20 seconds, as when it waits for a lock");
}

static void handle(int number, void (*handler)(int), sigset_t *handled) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(number, &action, NULL);
    sigaddset(handled, number);
}

static void set_ticks(time_t seconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){{seconds, 0}, {seconds, 0}}, NULL);
}

static void arm(struct ga_pages *stack) {
    /* A callback that recurses along a list overflows its own stack. */
    if (ga_pages_extend(stack, SIGNAL_STACK_SIZE) != NULL)
        sigaltstack(&(stack_t){.ss_sp = stack->bytes, .ss_size = stack->length}, NULL);
    sigset_t handled;
    sigemptyset(&handled);
    for (size_t i = 0; i < GA_COUNT_OF(crashes); i++)
        handle(crashes[i].number, on_crash, &handled);
    handle(SIGALRM, on_tick, &handled);
    sigprocmask(SIG_UNBLOCK, &handled, NULL);
    set_ticks(1);
}

static void disarm(const sigset_t *blocked, struct ga_pages *stack) {
    set_ticks(0);
    sigprocmask(SIG_SETMASK, blocked, NULL);
    for (size_t i = 0; i < GA_COUNT_OF(crashes); i++)
        signal(crashes[i].number, SIG_DFL);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    ga_pages_free(stack);
}

const char *ga_guard_run(void (*function)(void *), void *argument,
                         const volatile uint64_t *progress) {
    static struct ga_pages stack;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    guard.outcome = NULL;
    guard.progress = progress;
    guard.idle_seconds = 0;
    arm(&stack);
    if (sigsetjmp(guard.way_out, 0) == 0) {
        guard.running = true;
        function(argument);
    }
    guard.running = false;
    disarm(&blocked, &stack);
    return guard.outcome;
}
