#include "names.h"

#include <stdio.h>
#include <stdlib.h>

typedef void *value_t;
typedef const value_t alias_t;

struct entry {
    int hash;
    unsigned bits : 3;
    void *key;
    value_t value;
};

struct layouts {
    char tag;
    void *plain;    /* holder */
    alias_t typed;  /* holder */
    uintptr_t word; /* holder */
    struct {
        long count;
        struct entry last;
    } nested;              /* holder */
    struct entry table[4]; /* holder */
    void *grid[2][3];      /* holder */
    union {
        double number;
        long integer;
        void *object;
        void (*code)(void);
    } one_of; /* holder */
    union {
        struct entry *list;
        struct {
            void *car;
            void *cdr;
        } pair;
    } as; /* holder */
    struct {
        void *unwrapped; /* holder */
    };
    uint32_t compressed; /* holder */
    struct entry rest[]; /* holder */
};

typedef struct {
    long length;
    void *hack[1]; /* holder */
} vector_t;

union cell {
    long number;
    void *pointer; /* holder */
};

/* names_other.c has another of this name. */
struct node {
    void *here_first; /* holder */
    void *here_second;
};

struct closure {
    void (*call)(void);
    void *context; /* holder */
};

void *exported;     /* holder */
static void *cache; /* holder */
static struct {
    long limit;
    struct {
        void *head;
    } queue;
} config;                        /* holder */
static struct entry handlers[3]; /* holder */

static void *allocate(size_t bytes, const char *c_type) {
    static long arena[8000];
    static size_t used;
    void *object = &arena[used];
    used += bytes / sizeof(long) + 1;
    if (used > sizeof arena / sizeof(long))
        abort();
    toy_old(object, bytes, c_type);
    return object;
}

static void add_members(void) {
    enum {
        LONG = 1000
    };
    struct layouts *object =
        allocate(sizeof *object + LONG * sizeof(struct entry), "struct layouts");
    TOY_MEMBER(object, plain, "struct layouts.plain");
    TOY_MEMBER(object, typed, "struct layouts.typed");
    TOY_MEMBER(object, word, "struct layouts.word");
    TOY_MEMBER(object, nested.last.value, "struct layouts.nested.last.value");
    TOY_MEMBER(object, table[3].key, "struct layouts.table[].key");
    TOY_MEMBER(object, table[0].key, "struct layouts.table[].key");
    TOY_MEMBER(object, table[1].value, "struct layouts.table[].value");
    TOY_MEMBER(object, grid[1][2], "struct layouts.grid[][]");
    TOY_MEMBER(object, one_of.object, "struct layouts.one_of.object");
    TOY_MEMBER(object, as.list, "struct layouts.as.{list|pair.car}");
    TOY_MEMBER(object, as.pair.cdr, "struct layouts.as.pair.cdr");
    TOY_MEMBER(object, unwrapped, "struct layouts.unwrapped");
    TOY_MEMBER(object, compressed, "struct layouts.compressed");
    TOY_MEMBER(object, rest[0].key, "struct layouts.rest[].key");
    TOY_MEMBER(object, rest[LONG - 1].key, "struct layouts.rest[].key");
    TOY_MEMBER(object, rest[LONG - 1].value, "struct layouts.rest[].value");

    vector_t *vector = allocate(sizeof *vector + LONG * sizeof(void *), "vector_t");
    toy_reference(vector, (char *)vector + 800, toy_young("vector_t.hack[]"), NULL);
    union cell *cell = allocate(sizeof *cell, "union cell");
    TOY_MEMBER(cell, pointer, "union cell.pointer");
    struct shared *shared = allocate(sizeof *shared, "struct shared");
    TOY_MEMBER(shared, in_header, "struct shared.in_header");
    static struct shared caller;
    toy_old(&caller, sizeof caller, "struct shared")->function = (void (*)(void))names_library;
}

static void add_doubtful_members(void) {
    struct node *node = allocate(sizeof *node, "struct node");
    TOY_MEMBER(node, here_first, "struct node.+0x0");
    node = allocate(sizeof *node, "names.c:struct node");
    TOY_MEMBER(node, here_first, "names.c:struct node.here_first");
    char *bytes = allocate(32, "struct nowhere");
    toy_reference(bytes, bytes + 8, toy_young("struct nowhere.+0x8"), NULL);
    bytes = allocate(32, "struct entry");
    toy_reference(bytes, bytes + 12, toy_young("struct entry.+0xc"), NULL);
    toy_reference(bytes, bytes + 24, toy_young("struct entry.+0x18"), NULL);
}

static void add_foreign(void *object, const char *c_type, const char *holder) {
    toy_old(object, 16, c_type);
    toy_reference(object, (char *)object + 8, toy_young(holder), NULL);
}

/* clang does not say whose static it is once the function is inlined. */
__attribute__((noinline)) static void add_globals(void) {
    static void *kept; /* holder */
    TOY_GLOBAL(exported, "exported");
    TOY_GLOBAL(cache, "cache (names.c)");
    TOY_GLOBAL(config.queue.head, "config.queue.head");
    TOY_GLOBAL(handlers[2].value, "handlers[].value");
    TOY_GLOBAL(library_globals.in_header, "library_globals.in_header");
    TOY_GLOBAL(kept, "add_globals::kept");
}

static void on_tick(void) {
    puts("tick");
}

static void add_closure(void) {
    static struct closure closure = {.call = on_tick};
    toy_old(&closure, sizeof closure, "struct closure")->function = closure.call;
    TOY_MEMBER(&closure, context, "struct closure.context");
}

/* With an argument it says that it has started, and waits for a line before it collects. */
int main(int argc, char **argv) {
    (void)argv;
    add_members();
    add_doubtful_members();
    add_globals();
    add_closure();
    add_foreign(names_other(), "opaque_t", "opaque_t.private_part");
    add_foreign(names_library(), "struct library_only", "struct library_only.elsewhere");
    if (argc > 1) {
        puts("started");
        fflush(stdout);
        getchar();
    }
    struct genaware_host host = toy_host();
    toy_collect(&host);
    return 0;
}
