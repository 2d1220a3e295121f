/* What Debian's libstdc++ and libgcc_s need of glibc and musl lacks, so that they can serve a
 * runtime for musl. Debian has no build of them for it. */
#include <link.h>
#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

#define NAMED(name) __asm__(#name)

char is_single_threaded NAMED(__libc_single_threaded);
unsigned processor_model[4] NAMED(__cpu_model);
void identify_processor(void) NAMED(__cpu_indicator_init);
unsigned draw(void) NAMED(arc4random);
size_t format_time(char *text, size_t size, const char *format, const struct tm *time,
                   locale_t locale) NAMED(__strftime_l);
int at_thread_exit(void (*destroy)(void *), void *object) NAMED(__cxa_thread_atexit_impl);
struct found;
int find_object(void *code, struct found *found) NAMED(_dl_find_object);

void identify_processor(void) {
}

unsigned draw(void) {
    return (unsigned)random();
}

size_t format_time(char *text, size_t size, const char *format, const struct tm *time,
                   locale_t locale) {
    return strftime_l(text, size, format, time, locale);
}

struct destructor {
    void (*destroy)(void *);
    void *object;
    struct destructor *next;
};

static pthread_key_t destructors;

static void destroy_all(void *list) {
    while (list != NULL) {
        struct destructor first = *(struct destructor *)list;
        free(list);
        first.destroy(first.object);
        list = first.next;
    }
}

__attribute__((constructor)) static void create_key(void) {
    pthread_key_create(&destructors, destroy_all);
}

int at_thread_exit(void (*destroy)(void *), void *object) {
    struct destructor *added = malloc(sizeof *added);
    if (added == NULL)
        return -1;
    *added = (struct destructor){destroy, object, pthread_getspecific(destructors)};
    return pthread_setspecific(destructors, added);
}

/* Of these the unwinder reads only the last. */
struct found {
    uint64_t flags;
    uintptr_t code;
    uintptr_t unused[2];
    uintptr_t unwind_table;
};

static int search(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    struct found *found = argument;
    bool has_code = false;
    found->unwind_table = 0;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        const Elf64_Phdr *part = &library->dlpi_phdr[i];
        uintptr_t start = library->dlpi_addr + part->p_vaddr;
        has_code |= part->p_type == PT_LOAD && found->code - start < part->p_memsz;
        if (part->p_type == PT_GNU_EH_FRAME)
            found->unwind_table = start;
    }
    return has_code;
}

int find_object(void *code, struct found *found) {
    found->code = (uintptr_t)code;
    return dl_iterate_phdr(search, found) ? 0 : -1;
}
