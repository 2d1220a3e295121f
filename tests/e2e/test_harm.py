"""What an application must still be able to do, though a capture is under way."""

import os
import resource
import shutil
import signal
from pathlib import Path

import pytest

import harness
import subject
from subject import EXIT_STATUS, TRIGGER, endings

REFUSE_CLONE = [subject.NATIVE / "refuse-clone", "copies"]
CONVERTING = ["flock", "fsync"]


def assert_names_the_leak(dump):
    subject.assert_valid(dump)
    assert ('["Tenant.Program.s_leak"]',) in harness.query(dump, "SELECT holders FROM findings")


@pytest.fixture
def deployed(dotnet, tmp_path):
    """The default runtime, through an executable that no other test is running."""
    home = tmp_path / "deployed"
    home.mkdir()
    for name in ("host", "shared"):
        (home / name).symlink_to(dotnet.path.parent / name)
    return harness.Runtime(Path(shutil.copy(dotnet.path, home)), dotnet.major)


def assert_next_start_works(app, runtime):
    runtime.path.open("r+b").close()
    command = runtime.command(harness.sample("tenant"), "open")
    harness.run(command, cwd=app.out).expect(EXIT_STATUS)


@pytest.mark.parametrize("step", CONVERTING)
def test_nothing_is_held_after_a_clean_exit(app, deployed, step):
    app.faults.hold(step)
    app.start(deployed, program="tenant", faults=True).do("open", "leak")
    converter = app.faults.reached(step)
    app.finish()
    assert_next_start_works(app, deployed)
    assert os.readlink(f"/proc/{converter}/cwd") == "/"
    app.faults.release(step)
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


@pytest.mark.parametrize("before", [[], REFUSE_CLONE], ids=["clone", "in process"])
def test_nothing_is_held_after_a_kill(app, deployed, before):
    app.faults.hold("fsync")
    app.start(deployed, program="tenant", before=before, faults=True).do("open", "leak")
    app.faults.reached("fsync")
    (child,) = subject.children_of(app.pid)
    app.process.kill()
    app.process.wait()
    harness.wait_until(lambda: subject.has_ended(child), "the child to follow the application")
    assert_next_start_works(app, deployed)
    app.faults.release("fsync")
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


def test_a_file_that_was_mapped_can_be_locked_again_after_the_walk(app, dotnet):
    app.faults.hold("lseek")
    app.start(dotnet, program="tenant", faults=True).do("open", "leak")
    app.faults.reached("lseek")
    app.do("drop", "open")
    app.faults.release("lseek")
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


@pytest.mark.parametrize("victim", ["clone", "converter", "orphan", "clone in its walk"])
def test_sigterm_ends_what_is_left_and_keeps_the_spool(app, dotnet, genaware, victim):
    app.faults.hold("fsync")
    app.faults.hold("madvise")
    app.start(dotnet, program="tenant", faults=True).do("leak")
    left = [app.faults.reached("madvise")]
    if victim == "clone in its walk":
        os.kill(left[0], signal.SIGTERM)
    app.faults.release("madvise")
    if victim != "clone in its walk":
        left.append(app.faults.reached("fsync"))
        if victim == "orphan":
            app.finish()
        os.kill(left[victim != "clone"], signal.SIGTERM)
    harness.wait_until(lambda: all(map(subject.has_ended, left)), "them to end")
    assert "has no dump yet: its conversion was stopped by SIGTERM" in app.stderr
    assert endings(app.out) == ["spool"]
    (spool,) = app.out.glob("*.spool")
    genaware("import", spool).expect(0)
    assert_names_the_leak(spool.with_suffix(".db"))


def test_a_socket_can_be_bound_again_at_once(app, dotnet):
    app.faults.hold("slow-start")
    app.start(dotnet, program="tenant", faults=True).do("rebind")
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("before", [[], REFUSE_CLONE], ids=["clone", "in process"])
@pytest.mark.parametrize("settings", [{}, {"GENAWARE_CORE": "1", "GENAWARE_SAMPLE": "alloc"}])
def test_a_thread_with_little_stack_collects(app, runtime, before, settings):
    # What the runtime alone needs for a collection, and the 4 KiB that the manual states.
    kibibytes = (16 if runtime.major >= 10 else 34 if runtime.is_musl else 24) + 4
    app.start(runtime, settings, program="tenant", before=before).do(f"stack {kibibytes}")
    app.finish()
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ("--as=1536000000", "ulimit -v"),
        ("--data=200000000", "ulimit -d"),
        ("--nofile=40", "ulimit -n"),
        ("--nproc=60", "ulimit -u"),
    ],
)
def test_the_hook_stands_down_under_a_tight_limit(dotnet, sample, tmp_path, limit, named):
    command = ["prlimit", limit, *dotnet.command(sample("tenant"), "leak")]
    env = {"DOTNET_GCHeapHardLimit": "8000000", "MALLOC_ARENA_MAX": "2"} | TRIGGER
    if harness.run(command, env=env).returncode != EXIT_STATUS:
        pytest.skip(f"here the runtime does not start under {limit} even without the hook")
    result = harness.run(command, env=harness.HOOK_ENV | env, cwd=tmp_path).expect(EXIT_STATUS)
    (line,) = result.stderr.splitlines()
    assert f"`{named}` leaves" in line
    assert line.endswith("this process runs on unwatched")
    assert not list(tmp_path.iterdir())


def test_captures_wait_while_the_application_is_near_a_limit(app, dotnet):
    app.start(dotnet, program="tenant").do("open")
    ample = resource.prlimit(app.pid, resource.RLIMIT_NOFILE)
    used = len(os.listdir(f"/proc/{app.pid}/fd"))
    resource.prlimit(app.pid, resource.RLIMIT_NOFILE, (used + 10, ample[1]))
    app.do("leak", "leak")
    (line,) = app.stderr.splitlines()
    assert "collection 1 was not captured: `ulimit -n` leaves" in line
    resource.prlimit(app.pid, resource.RLIMIT_NOFILE, ample)
    app.do("leak")
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


def test_the_cgroups_limit_on_tasks_counts_too(app, dotnet):
    app.faults.fake("/proc/self/cgroup", "0::/\n")
    app.faults.fake("/sys/fs/cgroup/pids.max", "30\n")
    app.faults.fake("/sys/fs/cgroup/pids.current", "18\n")
    app.start(dotnet, program="tenant", faults=True).do("leak")
    assert "the cgroup's pids.max leaves 12 threads" in app.said("runs on unwatched")
