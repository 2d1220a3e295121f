/* hosts MODE: a host that behaves, or misbehaves, in one way. Each ends by printing "ran on". */
#include "toy.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static struct genaware_host host;
static const char *mode;

static struct session {
    long id;
    void *history;
} session;

static bool is(const char *name) {
    return strcmp(mode, name) == 0;
}

static void check(bool holds, const char *what) {
    if (!holds) {
        printf("not so: %s\n", what);
        exit(1);
    }
}

static void collect(void) {
    toy_collect(&host);
}

static void add_nonsense_objects(struct genaware_walk *walk, void *context) {
    toy_host().walk_objects(walk, context);
    struct genaware_object object = {.struct_size = sizeof object, .type_name = "nonsense"};
    genaware_add_object(walk, &object);
    object.address = &session;
    genaware_add_object(walk, &object);
    object.bytes = UINT64_MAX;
    genaware_add_object(walk, &object);
    object.bytes = sizeof session;
    genaware_add_object(walk, &object);
    object.address = &session.history;
    genaware_add_object(walk, &object);
    object.address = (const void *)4096;
    object.bytes = 1 << 20;
    genaware_add_object(walk, &object);
    object.address = (const void *)8192;
    object.bytes = 16;
    object.gen = object.gen_before = 77;
    genaware_add_object(walk, &object);
    object.struct_size = 0;
    genaware_add_object(walk, &object);
    genaware_add_object(walk, NULL);
    genaware_add_reference(walk, 0, &session, NULL);
    genaware_add_root(NULL, 0, NULL, &session, NULL);
}

static void nonsense(void) {
    toy_reference(&session, &session.id, (const void *)12345, NULL);
    toy_reference(&session, &session + 1, &session, NULL);
    toy_root(GENAWARE_ROOT_GLOBAL, NULL, (const void *)54321, "stray");
    toy_root(99, NULL, &session, NULL);
    host.walk_objects = add_nonsense_objects;
    collect();
}

// NOLINTNEXTLINE(misc-no-recursion)
static long overflow(long depth) {
    volatile char frame[1024] = {(char)depth};
    return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

static void fail_in_references(struct genaware_walk *walk, void *context, const void *object) {
    (void)walk;
    (void)object;
    if (is("crash"))
        *(volatile int *)context = 1;
    if (is("overflow"))
        overflow(0);
    if (is("abort"))
        abort();
    if (is("exit"))
        exit(0);
    while (is("hang"))
        pause();
}

static void cycle_in_objects(struct genaware_walk *walk, void *context) {
    for (;;)
        toy_host().walk_objects(walk, context);
}

static void cycle_in_roots(struct genaware_walk *walk, void *context) {
    for (;;)
        toy_host().walk_roots(walk, context);
}

static void on_signal(int number) {
    (void)number;
    if (write(STDOUT_FILENO, "signal\n", 7) < 0)
        _exit(2);
}

/* A host with a handler for everything, and no threads of its own. */
static void fail(void) {
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, on_signal);
    if (is("cycle"))
        host.walk_objects = cycle_in_objects;
    else if (is("endless"))
        host.walk_roots = cycle_in_roots;
    else if (!is("signals"))
        host.walk_references = fail_in_references;
    errno = EDOM;
    struct genaware *heap = toy_collect(&host);
    check(errno == EDOM, "errno is kept");
    check(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "wait sees no child");

    /* A thread that did not block it would take this one. */
    sigset_t user;
    sigemptyset(&user);
    sigaddset(&user, SIGUSR1);
    sigprocmask(SIG_BLOCK, &user, NULL);
    kill(getpid(), SIGUSR1);
    genaware_stop(heap);
    check(sigtimedwait(&user, NULL, &(struct timespec){0}) == SIGUSR1, "the signal waits");
    check(signal(SIGSEGV, SIG_DFL) == on_signal, "the handler is kept");
}

static pid_t walker;

static void note_walker(struct genaware_walk *walk, void *context) {
    walker = getpid();
    toy_host().walk_objects(walk, context);
}

static void where(void) {
    host.flags = is("in-process") ? GENAWARE_HOST_WALK_IN_PROCESS : 0;
    host.walk_objects = note_walker;
    genaware_stop(toy_collect(&host));
    check(walker == (is("in-process") ? getpid() : 0), "the walk is where it should be");
}

/* The parent forks with a capture under way. One child collects, and the other only exits. */
static void forks(void) {
    struct genaware *heap = toy_collect(&host);
    for (int child = 0; child < 2; child++) {
        pid_t pid = fork();
        if (pid == 0) {
            struct genaware_collection collection = toy_collection();
            check(chdir("/") == 0, "a daemon leaves its folder");
            genaware_collected(child == 0 ? heap : NULL, &collection);
            exit(0);
        }
        int status;
        check(waitpid(pid, &status, 0) == pid && status == 0, "the child ends well");
    }
}

static pid_t allowed_to_allocate; /* 0 for any process */

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__libc_malloc(size_t size);

void *malloc(size_t size) {
    if (allowed_to_allocate != 0 && allowed_to_allocate != getpid())
        _exit(1);
    return __libc_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Another thread might hold malloc's lock, so a clone that calls it is ended. */
static void no_malloc(void) {
    allowed_to_allocate = getpid();
    genaware_stop(toy_collect(&host));
}

/* It may be gone before the clone has walked. */
static void vanish(void) {
    collect();
    _exit(0);
}

#define SMALL_STACK ((size_t)8 * 1024)
#define GUARD ((size_t)256 * 1024)

static char *small_stack;
static struct genaware *started;

static void walk_roots_on_own_stack(struct genaware_walk *walk, void *context) {
    if ((uintptr_t)__builtin_frame_address(0) - (uintptr_t)small_stack >= SMALL_STACK)
        abort();
    toy_host().walk_roots(walk, context);
}

static void collect_and_stop(void) {
    struct genaware_collection collection = toy_collection();
    genaware_collected(started, &collection);
    genaware_stop(started);
}

/* A coroutine collects. Its callbacks could scan its stack, so they must run on it. */
static void coroutine(void) {
    static ucontext_t outside;
    static ucontext_t inside;
    host.walk_roots = walk_roots_on_own_stack;
    small_stack =
        (char *)mmap(NULL, GUARD + SMALL_STACK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) +
        GUARD;
    check(mprotect(small_stack, SMALL_STACK, PROT_READ | PROT_WRITE) == 0, "there is a stack");
    started = genaware_start(&host);
    getcontext(&inside);
    inside.uc_stack = (stack_t){.ss_sp = small_stack, .ss_size = SMALL_STACK};
    inside.uc_link = &outside;
    makecontext(&inside, collect_and_stop, 0);
    swapcontext(&outside, &inside);
}

static void two_heaps(void) {
    collect();
    collect();
}

/* What follows each struct is not zero, and must not be read. */
static void add_short_objects(struct genaware_walk *walk, void *context) {
    (void)context;
    struct genaware_object object;
    memset(&object, 0xFF, sizeof object);
    object.struct_size = offsetof(struct genaware_object, type_name);
    object.address = &session;
    object.bytes = sizeof session;
    object.c_type = "struct session";
    genaware_add_object(walk, &object);
    struct {
        struct genaware_object known;
        char future[64];
    } longer;
    memset(&longer, 0xFF, sizeof longer);
    longer.known = (struct genaware_object){
        .struct_size = sizeof longer, .address = session.history, .bytes = 1000, .type_name = "x"};
    genaware_add_object(walk, &longer.known);
}

static void other_versions(void) {
    struct {
        struct genaware_host known;
        char future[64];
    } longer;
    memset(&longer, 0xFF, sizeof longer);
    longer.known = host;
    longer.known.struct_size = sizeof longer;
    longer.known.walk_objects = add_short_objects;
    struct genaware_collection collection = toy_collection();
    collection.struct_size = offsetof(struct genaware_collection, gen_bytes);
    collection.gen_bytes[0] = collection.in_flight_bytes = 12345;
    genaware_collected(genaware_start(&longer.known), &collection);
}

static void misuse(void) {
    check(genaware_start(NULL) == NULL, "no host is refused");
    host.walk_roots = NULL;
    check(genaware_start(&host) == NULL, "a missing callback is refused");
    host = toy_host();
    struct genaware *heap = genaware_start(&host);
    genaware_collected(heap, NULL);
    genaware_collected(heap, &(struct genaware_collection){0});
    genaware_collected(heap, &(struct genaware_collection){
                                 .struct_size = sizeof(struct genaware_collection),
                                 .gen = UINT64_MAX,
                                 .promoted_bytes = UINT64_MAX,
                                 .pause_ns = UINT64_MAX,
                                 .gen_bytes = {UINT64_MAX, UINT64_MAX, UINT64_MAX},
                             });
    genaware_stop(NULL);
}

static void off(void) {
    check(toy_collect(&host) == NULL, "nothing is watched");
}

/* The names of a dynamic language, with two fields at one offset, and a root of each kind. */
static void own_names(void) {
    static long tables[3][2];
    for (int i = 0; i < 3; i++)
        toy_old(tables[i], sizeof tables[i], NULL)->type_name = i < 2 ? "Table" : "Closure";
    toy_reference(tables[0], tables[0], toy_young("Table.users"), "users");
    toy_reference(tables[1], tables[1], toy_young("Table.größe"), "größe");
    toy_root(GENAWARE_ROOT_GLOBAL, &session.id, toy_young("_G.config"), "_G.config");
    toy_root(GENAWARE_ROOT_HANDLE, NULL, toy_young("Texture"), NULL);
    toy_root(GENAWARE_ROOT_HANDLE, NULL, toy_young("Texture"), NULL);
    toy_root(GENAWARE_ROOT_FINALIZER, NULL, toy_young("File"), NULL);
    toy_root(GENAWARE_ROOT_STACK, NULL, toy_young("Local"), "update");
    static long closure[2];
    struct genaware_object *object = toy_old(closure, sizeof closure, NULL);
    object->type_name = "Closure";
    object->function_name = "player.lua:12";
    toy_reference(closure, closure, toy_young("Closure.self"), "self");
    collect();
}

static void add_container(struct genaware_walk *walk, const void *address, const char *name) {
    genaware_add_object(walk, &(struct genaware_object){
                                  .struct_size = sizeof(struct genaware_object),
                                  .address = address,
                                  .bytes = 8,
                                  .gen_before = GENAWARE_GEN_OLD,
                                  .gen = GENAWARE_GEN_OLD,
                                  .type_name = name,
                                  .flags = GENAWARE_OBJECT_CONTAINER,
                              });
}

static long list_parts[2];

static void add_containers(struct genaware_walk *walk, void *context) {
    toy_host().walk_objects(walk, context);
    add_container(walk, &list_parts[0], "List");
    add_container(walk, &list_parts[1], "Storage");
}

static void containers(void) {
    toy_reference(&session, &session.id, &list_parts[0], "inbox");
    toy_reference(&list_parts[0], NULL, &list_parts[1], "storage");
    for (int i = 0; i < 5; i++)
        toy_reference(&list_parts[1], NULL, toy_young("Mail"), "[]");
    host.walk_objects = add_containers;
    collect();
}

int main(int argc, char **argv) {
    static const struct {
        const char *mode;
        void (*run)(void);
    } modes[] = {
        {"plain", collect},
        {"nonsense", nonsense},
        {"clone", where},
        {"in-process", where},
        {"forks", forks},
        {"two-heaps", two_heaps},
        {"misuse", misuse},
        {"versions", other_versions},
        {"off", off},
        {"own-names", own_names},
        {"no-malloc", no_malloc},
        {"vanish", vanish},
        {"coroutine", coroutine},
        {"containers", containers},
    };
    mode = argc > 1 ? argv[1] : "plain";
    host = toy_host();
    session.history = toy_young("struct session.history");
    toy_old(&session, sizeof session, "struct session");
    toy_reference(&session, &session.history, session.history, NULL);
    void (*run)(void) = fail;
    for (size_t i = 0; i < sizeof modes / sizeof modes[0]; i++)
        run = is(modes[i].mode) ? modes[i].run : run;
    run();
    puts("ran on");
    return 0;
}
