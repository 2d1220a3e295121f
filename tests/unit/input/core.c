#include "base/files.h"
#include "input/core/confined.h"
#include "input/core/memory.h"
#include "support/core_builder.h"
#include "support/test.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define LIBRARY "/opt" GA_CORE_FRAMEWORK_FOLDER "10.0.12/libcoreclr.so"

static bool parse(const struct ga_pages *bytes, size_t length, struct ga_core *core,
                  struct ga_core_runtime *runtime, struct ga_error *error) {
    return ga_core_parse(&(struct ga_input_file){"f", bytes->bytes, length}, core, error) &&
           ga_core_runtime_find(core, runtime, error);
}

static void the_runtime_is_found_in_a_library_and_in_a_program(void **state) {
    (void)state;
    for (unsigned form = 0; form < 4; form++) {
        struct ga_pages bytes = {0};
        struct ga_core core;
        struct ga_core_runtime runtime;
        struct ga_error error;
        ga_core_build(form & 1 ? "/app/shop" : LIBRARY " (deleted)", form & 2, &bytes);
        assert_ok(parse(&bytes, bytes.length, &core, &runtime, &error), error);
        assert_int_equal(core.pid, GA_BUILT_CORE_PID);
        assert_string_equal(core.command, "shop");
        assert_string_equal(runtime.name, ".NET 10.0.12");
        assert_int_equal(runtime.build_id_size, strlen(GA_BUILT_CORE_BUILD_ID));
        assert_memory_equal(runtime.build_id, GA_BUILT_CORE_BUILD_ID, runtime.build_id_size);
        assert_non_null(ga_core_bytes(&core, GA_BUILT_CORE_IMAGE, 2 * GA_PAGE_SIZE));
        assert_null(ga_core_bytes(&core, GA_BUILT_CORE_IMAGE + 1, 2 * GA_PAGE_SIZE));
        ga_core_free(&core);
        ga_pages_free(&bytes);
    }
}

static void every_truncation_is_told(void **state) {
    (void)state;
    struct ga_pages bytes = {0};
    ga_core_build(LIBRARY, true, &bytes);
    for (size_t length = 1; length < bytes.length; length++) {
        struct ga_core core;
        struct ga_core_runtime runtime;
        struct ga_error error;
        assert_false(parse(&bytes, length, &core, &runtime, &error));
        assert_contains(error.text, "truncated");
        ga_core_free(&core);
    }
    ga_pages_free(&bytes);
}

/* The third page of the image is in no segment, and its first word is a variable. */
static void only_code_is_read_from_a_file_that_the_core_names(void **state) {
    (void)state;
    static const char *const starts[] = {"MZ..", ELFMAG, "root"};
    for (size_t i = 0; i < GA_COUNT_OF(starts); i++) {
        struct ga_error error;
        int fd = ga_input_temporary_file(&error);
        require(fd >= 0 && ga_files_write(fd, starts[i], 4) &&
                ga_files_write_at(fd, "variableconstant", 16, 2 * GA_PAGE_SIZE));
        struct ga_pages bytes = {0};
        struct ga_core core;
        struct ga_core_runtime runtime;
        struct ga_core_memory memory;
        ga_core_build(ga_files_path_of(fd).text, false, &bytes);
        assert_ok(parse(&bytes, bytes.length, &core, &runtime, &error), error);
        require(ga_core_memory_open(&memory, &core, &runtime, "/nonexistent"));
        char text[17] = "";
        uint64_t page = GA_BUILT_CORE_IMAGE + 2 * GA_PAGE_SIZE;
        assert_int_equal(ga_core_memory_read(&memory, page, text, 16), 0);
        ga_core_memory_read(&memory, page + 8, text, 16);
        assert_string_equal(text, i < 2 ? "constant" : "");
        ga_core_memory_close(&memory);
        ga_core_free(&core);
        ga_pages_free(&bytes);
        ga_files_close(&fd);
    }
}

static bool misbehave(const void *argument, void *result, struct ga_error *error) {
    const char *how = argument;
    if (strcmp(how, "crash") == 0)
        raise(SIGKILL);
    if (strcmp(how, "wait") == 0)
        pause();
    for (volatile bool spins = strcmp(how, "spin") == 0; spins;)
        continue;
    if (strcmp(how, "grow") == 0 && mmap(NULL, (size_t)1 << 30, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        return ga_fail_memory(error);
    *(int *)result = 7;
    return true;
}

static void a_child_is_held_to_its_limits(void **state) {
    (void)state;
    static const struct {
        const char *how;
        unsigned seconds;
        enum ga_confined_end end;
        const char *text;
    } cases[] = {{"well", 600, GA_CONFINED_DONE, ""},
                 {"grow", 600, GA_CONFINED_FAILED, "out of memory"},
                 {"crash", 600, GA_CONFINED_STOPPED, "crashed (Killed)"},
                 {"spin", 600, GA_CONFINED_STOPPED, "was stopped after 1 s of CPU time"},
                 {"wait", 1, GA_CONFINED_STOPPED, "was stopped after 1 s"}};
    for (size_t i = 0; i < GA_COUNT_OF(cases); i++) {
        struct ga_error error = {0};
        int result = 0;
        struct ga_confinement limits = {1, cases[i].seconds, (uint64_t)64 << 20};
        assert_int_equal(
            ga_confined_run(limits, misbehave, cases[i].how, &result, sizeof result, &error),
            cases[i].end);
        assert_string_equal(error.text, cases[i].text);
        assert_int_equal(result, cases[i].end == GA_CONFINED_DONE ? 7 : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_runtime_is_found_in_a_library_and_in_a_program),
        cmocka_unit_test(every_truncation_is_told),
        cmocka_unit_test(only_code_is_read_from_a_file_that_the_core_names),
        cmocka_unit_test(a_child_is_held_to_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
