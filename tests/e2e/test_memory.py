"""Too little memory, before and during a capture."""

import os
from pathlib import Path

import pytest

import harness
import subject
from subject import endings

MB = 1_000_000


def set_available(app, size):
    app.faults.fake("/proc/meminfo", f"MemAvailable: {size // 1024} kB\n")


def test_capture_is_skipped_and_says_why_once(app, dotnet):
    set_available(app, 30 * MB)
    app.start(dotnet, faults=True).do("leak 0", "leak 0")
    (line,) = app.stderr.splitlines()
    assert "collection 1 was not captured: a clone needs" in line
    assert line.endswith("30.0 MB is left on the machine")
    assert endings(app.out) == []
    set_available(app, 1000 * MB)
    app.capture()


def test_clone_is_ended_when_memory_runs_short(app, dotnet):
    app.faults.hold("madvise")
    app.start(dotnet, faults=True).do("leak 0")
    clone = app.faults.reached("madvise")
    set_available(app, 10 * MB)
    app.settle()
    (line,) = app.stderr.splitlines()
    assert "was not captured: the clone was stopped with only 10.0 MB of memory left" in line
    assert not subject.status_of(clone)
    assert endings(app.out) == []
    app.finish()


@pytest.mark.parametrize(
    ("step", "available", "message"),
    [("flock", 39 * MB, "converting it needs about"), ("fsync", 10 * MB, "conversion was stopped")],
)
def test_spool_is_kept_where_the_converter_does_not_fit(
    app, dotnet, genaware, tmp_path, step, available, message
):
    app.faults.hold(step)
    app.start(dotnet, faults=True).do("objects 200000", "leak 0")
    app.faults.reached(step)
    set_available(app, available)
    if step == "flock":
        app.faults.release(step)
    app.settle()
    app.finish()
    assert endings(app.out) == ["spool"]
    (spool,) = app.out.glob("*.spool")
    (line,) = app.stderr.splitlines()
    assert message in line
    assert line.endswith(f"`genaware import` makes one, on any machine, from {spool}")

    genaware("import", spool.rename(tmp_path / "moved.spool")).expect(0)
    subject.assert_names_the_leak(tmp_path / "moved.db")


def test_strict_overcommit_without_room_walks_in_the_process(app, dotnet):
    app.faults.fake("/proc/sys/vm/overcommit_memory", "2\n")
    app.faults.fake("/proc/meminfo", "CommitLimit: 1000000 kB\nCommitted_AS: 990000 kB\n")
    app.start(dotnet, faults=True).capture()
    assert "strict overcommit leaves no room), so the heap is walked in it" in app.stderr


def test_clone_and_converter_are_the_first_to_go(app, dotnet):
    app.faults.hold("fsync")
    app.start(dotnet, faults=True).do("ballast 100", "leak 0")
    converter = app.faults.reached("fsync")
    (clone,) = subject.children_of(app.pid)
    scores = [int(Path(f"/proc/{pid}/oom_score_adj").read_text()) for pid in (clone, converter)]
    assert scores == [1000, 1000]
    assert Path(f"/proc/{app.pid}/oom_score_adj").read_text() == (
        Path("/proc/self/oom_score_adj").read_text()
    )
    assert anonymous_bytes(clone) < 30 * MB


def anonymous_bytes(pid):
    return int(subject.status_of(pid)["RssAnon"].split()[0]) * 1024


def test_clone_gives_back_what_it_has_walked(app, dotnet):
    app.faults.hold("setsid")
    app.faults.hold("linkat")
    app.start(dotnet, faults=True).do("ballast 100", "leak 0")
    clone = app.faults.reached("setsid")
    before = anonymous_bytes(clone)
    app.faults.release("setsid")
    app.faults.reached("linkat")
    assert before - anonymous_bytes(clone) > 95 * MB


def test_conversions_queue_within_a_bound(app, dotnet):
    app.faults.hold("fsync")
    app.start(dotnet, {"GENAWARE_COUNT": "9"}, faults=True)
    history = app.out / f"genaware.{app.pid}.history"

    def locks():
        lines = Path("/proc/locks").read_text().splitlines()
        clones = subject.children_of(app.pid)
        mine = {str(converter) for clone in clones for converter in subject.children_of(clone)}
        return [k for k in lines if f":{history.stat().st_ino} " in k and k.split()[-4] in mine]

    # A collection is passed over in the instant between the names and the end of their turn.
    def fill():
        app.do("leak 0")
        harness.wait_until(lambda: len(locks()) == len(subject.children_of(app.pid)), "the queue")
        return "earlier captures are still waiting for their conversion" in app.stderr

    harness.wait_until(fill, "a full queue")
    app.faults.reached("fsync")
    waiting = [lock for lock in locks() if " -> " in lock]
    assert (len(locks()), len(waiting)) == (4, 3)
    app.faults.release("fsync")
    app.settle()
    assert endings(app.out) == ["db"] * 4 + ["db.completed"] * 4


@pytest.fixture
def cgroup():
    """A new memory cgroup below this process's own, and the name of its limit."""
    own = dict(
        line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().splitlines()
    )
    if "memory" in own:
        parent, limit = f"/sys/fs/cgroup/memory{own['memory']}", "memory.limit_in_bytes"
    else:
        parent, limit = f"/sys/fs/cgroup{own.get('', '')}", "memory.max"
    folder = Path(parent, f"genaware-test-{os.getpid()}")
    try:
        folder.mkdir()
    except OSError as error:
        pytest.skip(f"cannot create a cgroup: {error}")
    try:
        if not (folder / limit).exists():
            pytest.skip("a cgroup below this one cannot limit memory")
        yield folder, limit
    finally:
        harness.wait_until(lambda: not (folder / "cgroup.procs").read_text(), "an empty cgroup")
        folder.rmdir()


@pytest.mark.slow
def test_copy_on_write_does_not_get_the_application_killed(cgroup, app, dotnet):
    folder, limit = cgroup
    (folder / limit).write_text(str(400 * MB))
    enter = ["sh", "-c", 'echo $$ >"$0/cgroup.procs" && exec "$@"', folder]
    app.faults.hold("madvise")
    app.start(dotnet, before=enter, faults=True).do("ballast 240", "leak 0")
    app.faults.reached("madvise")
    app.do("dirty")
    # On a machine too busy to run the hook's thread, the kernel ends the clone in its place.
    line = app.said("was not captured")
    assert line.endswith(("memory left in the cgroup", "the clone was killed by signal 9"))
    app.finish()
    assert endings(app.out) == []


@pytest.mark.slow
def test_each_allocation_of_a_capture_may_fail(app, dotnet):
    app.start(dotnet, {"GENAWARE_COUNT": "100000"}, faults=True).do("load")
    app.capture()
    failures = 0
    for number in range(1, 100_000):
        for path in app.out.glob("genaware.*.*.*"):
            path.unlink()
        app.faults.fail_allocation(number)
        app.do("leak 0")
        app.settle()
        assert endings(app.out) in ([], ["spool"], ["db", "db.completed"]), app.stderr
        for dump in harness.dumps_in(app.out):
            subject.assert_valid(dump)
        failures += not harness.dumps_in(app.out)
        if not app.faults.allocation_failed():
            break
    assert failures > 10
    app.faults.fail_allocation(0)
    app.capture()
    assert subject.children_of(app.pid) == []
    for line in app.stderr.splitlines():
        assert "wrote" in line or "memory" in line
    app.finish()


@pytest.mark.slow
def test_each_allocation_of_the_start_may_fail(app, dotnet, sample):
    env = harness.HOOK_ENV | subject.TRIGGER | app.faults.env | {"GENAWARE_COUNT": "0"}
    for number in range(1, 1_000):
        app.faults.fail_allocation(number)
        result = harness.run(dotnet.command(sample("subject"), "leak 0"), env=env, cwd=app.out)
        subject.assert_unharmed(result)
        assert result.stderr.startswith("genaware: ")
        if not app.faults.allocation_failed():
            break
    assert number > 3
