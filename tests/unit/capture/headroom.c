#include "capture/clone/headroom.h"

#include "base/files.h"
#include "spool/facts.h"
#include "support/test.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>

#define MB ((uint64_t)1000 * 1000)
#define V1 "sys/fs/cgroup/memory/"
#define V2 "sys/fs/cgroup/"

static char root[64];

static void put(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    char *slash = strrchr(path, '/');
    *slash = '\0';
    require(ga_files_make_folder(path));
    *slash = '/';
    FILE *file = fopen(path, "we");
    require(file != NULL);
    fputs(text, file);
    require(fclose(file) == 0);
}

static int make_root(void **state) {
    (void)state;
    snprintf(root, sizeof root, "/tmp/genaware-headroom.XXXXXX");
    return mkdtemp(root) == NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static int remove_root(void **state) {
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void assert_headroom(uint64_t bytes, const char *limited) {
    struct ga_headroom headroom = ga_headroom_measure(root);
    assert_int_equal(headroom.bytes, bytes);
    assert_contains(headroom.limited, limited);
}

static void unknown_without_files(void **state) {
    (void)state;
    assert_true(ga_headroom_measure(root).bytes == GA_UNKNOWN);
    assert_true(ga_headroom_can_commit_clone(root));
    put("proc/meminfo", "MemAvailable: plenty\n");
    put("proc/self/cgroup", "0::");
    put(V2 "memory.max", "");
    assert_true(ga_headroom_measure(root).bytes == GA_UNKNOWN);
}

static void machine_limits_where_no_cgroup_does(void **state) {
    (void)state;
    put("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:    5000 kB\n");
    put("proc/self/cgroup", "4:memory:/a\n0::/b\n");
    put(V1 "a/memory.limit_in_bytes", "9223372036854771712\n");
    put(V2 "b/memory.max", "max\n");
    put(V2 "b/memory.high", "max\n");
    assert_headroom(5000 * 1024, "machine");
    put(V2 "b/memory.max", "6000000\n");
    assert_headroom(5000 * 1024, "machine");
}

static void v2_counts_unmapped_cache_as_free(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/pod/app\n");
    put(V2 "pod/app/memory.max", "500000000\n");
    put(V2 "pod/app/memory.current", "480000000\n");
    assert_headroom(20 * MB, "cgroup");
    put(V2 "pod/app/memory.stat", "anon 1\nfile 170000000\nshmem 70000000\nfile_mapped 30000000\n"
                                  "inactive_file 60000000\nactive_file 40000000\n");
    assert_headroom(90 * MB, "cgroup");
    put(V2 "pod/app/memory.high", "450000000\n");
    assert_headroom(40 * MB, "cgroup");
    put(V2 "pod/app/memory.high", "100000000\n");
    assert_headroom(0, "cgroup");
}

static void tightest_ancestor_decides(void **state) {
    (void)state;
    put("proc/self/cgroup", "0::/node/pod/app\n");
    put(V2 "node/pod/app/memory.max", "900000000\n");
    put(V2 "node/pod/memory.max", "max\n");
    put(V2 "node/memory.max", "1000000000\n");
    put(V2 "node/memory.current", "930000000\n");
    assert_headroom(70 * MB, "cgroup");
}

static void v1_in_a_container_has_the_hosts_path(void **state) {
    (void)state;
    put("proc/self/cgroup", "10:cpu,cpuacct:/other\n4:memory:/docker/abc\n0::/\n");
    put(V1 "memory.limit_in_bytes", "300000000\n");
    put(V1 "memory.usage_in_bytes", "290000000\n");
    put(V1 "memory.stat", "inactive_file 1\ntotal_mapped_file 5000000\n"
                          "total_inactive_file 20000000\ntotal_active_file 10000000\n");
    assert_headroom(35 * MB, "cgroup");
}

static void v1_has_the_limit_of_a_parent_that_is_out_of_sight(void **state) {
    (void)state;
    put("proc/self/cgroup", "4:memory:/ecs/task/container\n");
    put(V1 "memory.limit_in_bytes", "9223372036854771712\n");
    put(V1 "memory.usage_in_bytes", "450000000\n");
    put(V1 "memory.stat", "cache 0\nhierarchical_memory_limit 500000000\n"
                          "hierarchical_memsw_limit 900000000\ntotal_inactive_file 10000000\n");
    assert_headroom(60 * MB, "cgroup");
    assert_int_equal(ga_headroom_measure(root).cgroup_limit, 500 * MB);
}

static void tasks_are_limited_by_the_fullest_cgroup_above(void **state) {
    (void)state;
    put("proc/self/cgroup", "3:pids:/\n0::/system.slice/shop.service\n");
    put("sys/fs/cgroup/system.slice/shop.service/pids.max", "max\n");
    assert_int_equal(ga_headroom_tasks(root), GA_UNKNOWN);
    put("sys/fs/cgroup/system.slice/pids.max", "100\n");
    put("sys/fs/cgroup/system.slice/pids.current", "70\n");
    assert_int_equal(ga_headroom_tasks(root), 30);
    put("sys/fs/cgroup/pids/pids.max", "20\n");
    put("sys/fs/cgroup/pids/pids.current", "21\n");
    assert_int_equal(ga_headroom_tasks(root), 0);
}

static void strict_overcommit_needs_room_for_a_copy(void **state) {
    (void)state;
    put("proc/self/status", "VmData:\t 1000000 kB\nVmPTE:\t 2000 kB\n");
    put("proc/meminfo", "CommitLimit: 4000000 kB\nCommitted_AS: 2900000 kB\n");
    put("proc/sys/vm/overcommit_memory", "0\n");
    assert_true(ga_headroom_can_commit_clone(root));
    put("proc/sys/vm/overcommit_memory", "2\n");
    assert_false(ga_headroom_can_commit_clone(root));
    put("proc/meminfo", "CommitLimit: 4000000 kB\nCommitted_AS: 2000000 kB\n");
    assert_true(ga_headroom_can_commit_clone(root));
    assert_int_equal(ga_headroom_clone_cost(root), 2000 * 1024 + GA_HEADROOM_RESERVE / 2);
}

static void cores_are_limited_by_the_smallest_quota_above(void **state) {
    (void)state;
    uint64_t unlimited = ga_headroom_cores(root);
    assert_true(unlimited >= 1);
    put("proc/self/cgroup", "4:cpu,cpuacct:/\n0::/pod/app\n");
    put(V2 "pod/app/cpu.max", "max 100000\n");
    put(V2 "cpu/cpu.cfs_quota_us", "-1\n");
    put(V2 "cpu/cpu.cfs_period_us", "100000\n");
    assert_int_equal(ga_headroom_cores(root), unlimited);
    put(V2 "pod/cpu.max", "150000 100000\n");
    assert_int_equal(ga_headroom_cores(root), 1);
    put(V2 "cpu/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(ga_headroom_cores(root), 0);
}

static void less_memory_is_watched_more_often(void **state) {
    (void)state;
    assert_int_equal(ga_headroom_poll_ms((struct ga_headroom){.bytes = 0}), 1);
    assert_int_equal(ga_headroom_poll_ms((struct ga_headroom){.bytes = 200 * MB}), 12);
    assert_int_equal(ga_headroom_poll_ms((struct ga_headroom){.bytes = GA_UNKNOWN}), 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(unknown_without_files, make_root, remove_root),
        cmocka_unit_test_setup_teardown(machine_limits_where_no_cgroup_does, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(v2_counts_unmapped_cache_as_free, make_root, remove_root),
        cmocka_unit_test_setup_teardown(tightest_ancestor_decides, make_root, remove_root),
        cmocka_unit_test_setup_teardown(v1_in_a_container_has_the_hosts_path, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(v1_has_the_limit_of_a_parent_that_is_out_of_sight,
                                        make_root, remove_root),
        cmocka_unit_test_setup_teardown(tasks_are_limited_by_the_fullest_cgroup_above, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(strict_overcommit_needs_room_for_a_copy, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(cores_are_limited_by_the_smallest_quota_above, make_root,
                                        remove_root),
        cmocka_unit_test(less_memory_is_watched_more_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
