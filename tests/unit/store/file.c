/* How a dump reaches the disk. The linker sends some calls through the wrappers below, which
 * play filesystems that lack features, fill up, or are written to by others, and a lack of memory.
 */
#include "support/dump_fixture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each lacks what the one before it lacks as well. */
enum filesystem {
    COMPLETE,
    NO_NAMELESS_FILES,
    NO_EXCLUSIVE_RENAME,
    NO_HARD_LINKS,
    FILESYSTEM_COUNT
};

static struct world {
    enum filesystem filesystem;
    int writes;
    int first_bad_write; /* from 1; 0 for none */
    bool kills;          /* that write, instead of failing */
    bool flush_fails;
    int allocations;
    int bad_allocation;         /* from 1; 0 for none */
    const char *taken_at_flush; /* a name that another program takes meanwhile */
} world;

int fake_openat(int folder, const char *path, int flags, mode_t mode) __asm__("__wrap_openat");
int fake_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                   unsigned flags) __asm__("__wrap_renameat2");
int fake_link(const char *from, const char *to) __asm__("__wrap_link");
ssize_t fake_pwrite(int fd, const void *bytes, size_t length, off_t at) __asm__("__wrap_pwrite");
int fake_fsync(int fd) __asm__("__wrap_fsync");
void *fake_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *fake_malloc(size_t size) __asm__("__wrap_malloc");
void *real_malloc(size_t size) __asm__("__real_malloc");
void *fake_reallocarray(void *block, size_t count, size_t size) __asm__("__wrap_reallocarray");
void *real_reallocarray(void *block, size_t count, size_t size) __asm__("__real_reallocarray");

void *fake_calloc(size_t count, size_t size) {
    return ++world.allocations == world.bad_allocation ? NULL : real_calloc(count, size);
}

void *fake_malloc(size_t size) {
    return ++world.allocations == world.bad_allocation ? NULL : real_malloc(size);
}

void *fake_reallocarray(void *block, size_t count, size_t size) {
    return ++world.allocations == world.bad_allocation ? NULL
                                                       : real_reallocarray(block, count, size);
}

static int refuse(int cause) {
    errno = cause;
    return -1;
}

int fake_openat(int folder, const char *path, int flags, mode_t mode) {
    if ((flags & O_TMPFILE) == O_TMPFILE && world.filesystem >= NO_NAMELESS_FILES)
        return refuse(EOPNOTSUPP);
    return syscall(SYS_openat, folder, path, flags, mode);
}

int fake_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                   unsigned flags) {
    if (world.filesystem >= NO_EXCLUSIVE_RENAME)
        return refuse(EINVAL);
    return syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int fake_link(const char *from, const char *to) {
    return world.filesystem >= NO_HARD_LINKS ? refuse(EPERM) : syscall(SYS_link, from, to);
}

/* Short writes, which a caller must continue. */
ssize_t fake_pwrite(int fd, const void *bytes, size_t length, off_t at) {
    if (++world.writes == world.first_bad_write)
        return world.kills ? raise(SIGKILL) : refuse(ENOSPC);
    return syscall(SYS_pwrite64, fd, bytes, length < 50000 ? length : 50000, at);
}

int fake_fsync(int fd) {
    (void)fd;
    if (world.taken_at_flush != NULL)
        require(symlink("elsewhere", world.taken_at_flush) == 0);
    return world.flush_fails ? refuse(ENOSPC) : 0;
}

static struct ga_dump_fixture fixture;

static int make_heap(void **state) {
    (void)state;
    struct ga_random random = ga_random_seed(600);
    ga_random_heap(&fixture.builder, &random, 4000);
    ga_dump_fixture_prepare(&fixture);
    return 0;
}

static int free_heap(void **state) {
    (void)state;
    ga_dump_fixture_free(&fixture);
    return 0;
}

static void assert_refused(const char *cause, size_t files_left) {
    struct ga_error error;
    assert_false(ga_dump_fixture_write(&fixture, &error));
    assert_contains(error.text, fixture.scratch.path);
    assert_contains(error.text, cause);
    assert_int_equal(ga_scratch_count(&fixture.scratch), files_left);
}

static void write_and_remove(void) {
    struct ga_error error;
    assert_ok(ga_dump_fixture_write(&fixture, &error), error);
    assert_int_equal(ga_scratch_count(&fixture.scratch), 1);
    struct stat status;
    require(lstat(fixture.scratch.path, &status) == 0);
    assert_int_equal(status.st_mode, S_IFREG | 0600);
    sqlite3 *dump = ga_database_open(fixture.scratch.path);
    assert_intact(dump);
    assert_rows(dump, "SELECT count(*) FROM objects", "4000\n");
    sqlite3_close(dump);
    require(unlink(fixture.scratch.path) == 0);
}

static void every_filesystem_gets_one_private_file(void **state) {
    (void)state;
    for (enum filesystem filesystem = 0; filesystem < FILESYSTEM_COUNT; filesystem++) {
        world = (struct world){.filesystem = filesystem};
        write_and_remove();
    }
}

static void a_name_in_use_is_never_replaced_or_followed(void **state) {
    (void)state;
    for (enum filesystem filesystem = 0; filesystem < FILESYSTEM_COUNT; filesystem++) {
        world = (struct world){.filesystem = filesystem, .taken_at_flush = fixture.scratch.path};
        assert_refused("already exists", 1);
        world = (struct world){.filesystem = filesystem};
        assert_refused("already exists", 1);
        assert_int_equal(world.writes, 0);
        char target[16];
        assert_int_equal(readlink(fixture.scratch.path, target, sizeof target),
                         strlen("elsewhere"));
        require(unlink(fixture.scratch.path) == 0);
    }
}

static void a_full_disk_at_any_write_leaves_nothing(void **state) {
    (void)state;
    world = (struct world){0};
    write_and_remove();
    int writes = world.writes;
    require(writes > 10);
    for (int bad = 1; bad <= writes; bad++) {
        world = (struct world){.filesystem = bad % FILESYSTEM_COUNT, .first_bad_write = bad};
        assert_refused("the disk is full", 0);
    }
    world = (struct world){.flush_fails = true};
    assert_refused("the disk is full", 0);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    struct ga_error error;
    world = (struct world){0};
    assert_ok(ga_dump_fixture_write(&fixture, &error), error);
    require(unlink(fixture.scratch.path) == 0);
    int allocations = world.allocations;
    require(allocations > 10);
    for (int bad = 1; bad <= allocations; bad++) {
        world = (struct world){.bad_allocation = bad};
        assert_false(ga_dump_fixture_write(&fixture, &error));
        assert_contains(error.text, "out of memory");
        assert_int_equal(ga_scratch_count(&fixture.scratch), 0);
    }
}

static void a_killed_writer_leaves_nothing(void **state) {
    (void)state;
    world = (struct world){.first_bad_write = 10, .kills = true};
    int probe = open(fixture.scratch.folder, O_TMPFILE | O_RDWR, 0600);
    if (probe < 0) {
        print_message("skipped: the filesystem of TMPDIR has no nameless files\n");
        skip();
    }
    close(probe);
    pid_t child = fork();
    require(child >= 0);
    struct ga_error error;
    if (child == 0)
        _exit(ga_dump_fixture_write(&fixture, &error));
    int status = 0;
    require(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    assert_int_equal(ga_scratch_count(&fixture.scratch), 0);
}

static void a_missing_folder_is_named(void **state) {
    (void)state;
    world = (struct world){0};
    require(rmdir(fixture.scratch.folder) == 0);
    struct ga_error error;
    assert_false(ga_dump_fixture_write(&fixture, &error));
    assert_contains(error.text, "its folder does not exist");
    require(mkdir(fixture.scratch.folder, 0700) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filesystem_gets_one_private_file),
        cmocka_unit_test(a_name_in_use_is_never_replaced_or_followed),
        cmocka_unit_test(a_full_disk_at_any_write_leaves_nothing),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_killed_writer_leaves_nothing),
        cmocka_unit_test(a_missing_folder_is_named),
    };
    return cmocka_run_group_tests(tests, make_heap, free_heap);
}
