"""The processes that the hook has to live in, and what it must not leave behind."""

import json
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest

import harness
import subject
from subject import TRIGGER, assert_names_the_leak, endings

REFUSE_CLONE = subject.NATIVE / "refuse-clone"
STEPS = ["setsid", "madvise", "lseek", "flock", "fsync"]
MANY = {"GENAWARE_COUNT": "100000"}

OTHER_PROFILER = {
    "CORECLR_ENABLE_PROFILING": "1",
    "CORECLR_PROFILER": "{11111111-2222-3333-4444-555555555555}",
    "CORECLR_PROFILER_PATH": subject.NATIVE / "other-profiler.so",
}
HARD_LIMIT = {"DOTNET_GCHeapHardLimit": "10000000"}
COLLECTORS = {
    "hard limit": HARD_LIMIT,
    "DATAS": subject.DATAS,
    "segments": subject.SEGMENTS,
    "server, hard limit": subject.SERVER | HARD_LIMIT,
    "server, segments, hard limit": subject.SERVER | subject.SEGMENTS | HARD_LIMIT,
    "conserving memory": {"DOTNET_GCConserveMemory": "7", "DOTNET_gcConcurrent": "0"},
}


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("collector", COLLECTORS)
def test_collectors(app, runtime, collector):
    app.start(runtime, COLLECTORS[collector] | MANY | {"GENAWARE_GEN": "2"})
    app.do("shapes", "leak 2")
    app.settle()
    dump = harness.dumps_in(app.out)[-1]
    assert_names_the_leak(dump)
    assert harness.query(dump, "SELECT text FROM warnings") == []
    app.finish()


def test_another_user(dotnet, sample):
    if os.geteuid() != 0:
        pytest.skip("all tests are running as a user other than root")
    nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    subject.require(*nobody, "test", "-x", dotnet.path)
    # The build tree and pytest's folders may be closed to that user.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        home = Path(name)
        home.chmod(0o777)
        dll = sample("subject")
        for file in (harness.HOOK, harness.GENAWARE, dll, dll.with_suffix(".runtimeconfig.json")):
            Path(shutil.copy(file, home)).chmod(0o755)
        command = [*nobody, home / "genaware", "run", "--", *dotnet.command(dll.name, "leak 0")]
        env = TRIGGER | {"HOME": home, "TMPDIR": home}
        subject.assert_unharmed(harness.run(command, env=env, cwd=home))
        (dump,) = harness.dumps_in(home)
        assert dump.stat().st_uid == 65534
        assert_names_the_leak(dump)


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("gc_mode", [subject.WORKSTATION, subject.SERVER], ids=["one", "server"])
def test_clone_refused(app, runtime, gc_mode):
    app.start(runtime, gc_mode | MANY, before=[REFUSE_CLONE, "copies"]).do("shapes")
    app.capture()
    app.capture()
    warning = "cannot clone the process (Operation not permitted), so the heap is walked in it"
    assert app.stderr.count(warning) == 1
    assert Path(f"/proc/{app.pid}/oom_score_adj").read_text() == (
        Path("/proc/self/oom_score_adj").read_text()
    )
    assert app.do("spawn 3") == "3"
    assert subject.children_of(app.pid) == []
    app.finish()


def test_exit_waits_for_the_converter_where_there_is_no_clone(app, dotnet):
    app.start(dotnet, before=[REFUSE_CLONE, "copies"]).do("leak 0")
    app.finish()
    assert_names_the_leak(*harness.dumps_in(app.out))


def test_no_child_allowed_keeps_the_spool(app, dotnet):
    app.start(dotnet, before=[REFUSE_CLONE, "processes"]).do("leak 0")
    app.said("has no dump yet: cannot start the converter: Operation not permitted")
    app.finish()
    assert endings(app.out) == ["spool"]


@pytest.mark.parametrize(("disk", "left"), [("1GB", ["db", "db.completed"]), ("600KB", ["spool"])])
def test_run_converts_what_the_process_may_not(app, dotnet, disk, left):
    run = [harness.GENAWARE, "run", "--disk", disk, "--", REFUSE_CLONE, "processes"]
    app.start(dotnet, before=run).do("leak 0")
    app.finish()
    assert endings(app.out) == left
    assert (subject.HOLDER if "db" in left else "would exceed GENAWARE_DISK") in app.stderr


@pytest.mark.slow_on_other_runtimes
def test_process_start_keeps_its_exit_codes(app, runtime):
    for step in STEPS:
        app.faults.hold(step)
    app.start(runtime, faults=True).do("spawn 1", "leak 0")
    for status, step in enumerate(STEPS, 10):
        app.faults.reached(step)
        app.faults.release(step)
        assert app.do(f"spawn {status}") == str(status)
    app.settle()
    assert_names_the_leak(*harness.dumps_in(app.out))


def test_clone_holds_none_of_the_applications_descriptors(app, dotnet):
    app.faults.hold("madvise")
    app.start(dotnet, faults=True).do("spawn 0", "leak 0")
    clone = app.faults.reached("madvise")

    def files(pid):
        return {os.readlink(link) for link in Path(f"/proc/{pid}/fd").glob("*") if link.exists()}

    assert files(clone) & files(app.pid) <= {str(app.log), "/dev/null"}


@pytest.mark.parametrize("before", [[], [REFUSE_CLONE, "copies"]], ids=["clone", "in process"])
def test_nothing_is_left_per_capture(app, dotnet, before):
    # One malloc arena, and no late compilation, so that the address space is still.
    still = {"MALLOC_ARENA_MAX": "1", "DOTNET_TieredCompilation": "0", "DOTNET_gcConcurrent": "0"}
    app.start(dotnet, MANY | still, before=before)

    def after_captures(count):
        for _ in range(count):
            app.do("leak 2")
            app.settle()
        status = subject.status_of(app.pid)
        counts = (subject.children_of(app.pid), sorted(os.listdir(f"/proc/{app.pid}/fd")))
        return counts, int(status["Threads"]), int(status["VmSize"].split()[0])

    *first, first_kb = after_captures(5)
    *last, last_kb = after_captures(20)
    assert len(harness.dumps_in(app.out)) == 25
    assert first == last
    # The smallest thing that the hook maps is 64 KiB.
    assert last_kb - first_kb < 20 * 32


@pytest.mark.parametrize("step", STEPS)
def test_clone_is_killed(app, dotnet, step):
    app.faults.hold(step)
    app.start(dotnet, MANY, faults=True).do("leak 0")
    waiting = app.faults.reached(step)
    os.kill(*subject.children_of(app.pid), signal.SIGKILL)
    app.settle()
    harness.wait_until(lambda: subject.has_ended(waiting), "the converter to follow its clone")
    (line,) = app.stderr.splitlines()
    assert "the clone was killed by signal 9" in line
    assert endings(app.out) == (["spool"] if step in ("flock", "fsync") else [])
    app.faults.release(step)
    app.capture()
    app.finish()


def test_converter_is_killed(app, dotnet, genaware):
    app.faults.hold("fsync")
    app.start(dotnet, faults=True).do("leak 0")
    os.kill(app.faults.reached("fsync"), signal.SIGKILL)
    app.said("has no dump yet: the converter was killed by signal 9")
    app.finish()
    assert endings(app.out) == ["spool"]
    (spool,) = app.out.glob("*.spool")
    genaware("import", spool).expect(0)
    assert_names_the_leak(spool.with_suffix(".db"))


@pytest.mark.parametrize("step", STEPS)
def test_application_is_killed_and_run_waits(app, dotnet, step):
    app.faults.hold(step)
    app.start(dotnet, before=[harness.GENAWARE, "run", "--"], faults=True).do("leak 0")
    app.faults.reached(step)
    (pid,) = subject.children_of(app.pid)
    os.kill(pid, signal.SIGKILL)
    harness.wait_until(lambda: not subject.status_of(pid), "the application to be reaped")
    app.faults.release(step)
    assert app.process.wait(harness.TIMEOUT) == -signal.SIGKILL
    if step in ("setsid", "madvise"):
        assert endings(app.out) == ["spool"]
        assert "a capture is still a spool" in app.stderr
    else:
        assert_names_the_leak(*harness.dumps_in(app.out))
        assert subject.HOLDER in app.stderr


def test_unloading_waits_for_the_names(app, runtime):
    app.faults.hold("madvise")
    app.start(runtime, faults=True).do("load", "leak 0")
    app.faults.reached("madvise")
    assert app.do("unload", "join 300") == "False"
    app.faults.release("madvise")
    app.do("calm", *["collect 2"] * 3)
    app.settle()
    (dump,) = harness.dumps_in(app.out)
    assert_names_the_leak(dump)
    assert harness.query(dump, "SELECT text FROM warnings") == []
    assert ("Subject.Plugin+Blank",) in harness.query(dump, "SELECT type FROM type_stats")
    app.finish()


@pytest.mark.slow
def test_unloading_does_not_wait_for_ever(app, dotnet):
    app.faults.hold("madvise")
    app.start(dotnet, faults=True).do("load", "leak 0")
    app.faults.reached("madvise")
    app.do("unload", "calm")
    app.said("was not captured: the application had to unload code")
    app.finish()
    assert endings(app.out) == []


@pytest.mark.slow
@pytest.mark.parametrize("gc_mode", [subject.WORKSTATION, subject.DATAS], ids=["one", "server"])
def test_captures_while_assemblies_keep_unloading(app, runtime, gc_mode):
    settings = {"GENAWARE_BYTES": "1", "GENAWARE_COUNT": "10", "GENAWARE_EVERY": "50ms"}
    app.start(runtime, gc_mode | harness.SMALL_GEN0 | settings).do("overlap 2")
    harness.wait_until(
        lambda: app.stderr.count("wrote") == 10 or app.process.poll() is not None,
        lambda: f"10 dumps in:\n{app.stderr}",
    )
    app.do("calm")
    app.finish()
    for dump in harness.dumps_in(app.out):
        subject.assert_valid(dump)


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("gc_mode", [subject.WORKSTATION, subject.SERVER], ids=["one", "server"])
@pytest.mark.parametrize("monitors_gc", [False, True], ids=["agent", "heap profiler"])
def test_beside_another_profiler(genaware, runtime, sample, tmp_path, gc_mode, monitors_gc):
    other = OTHER_PROFILER | {"GA_TEST_MASK": "84" if monitors_gc else "4"}
    command = runtime.command(sample("subject"), "collect 2", "leak 0", "collect 2")
    result = genaware("run", "--", *command, env=TRIGGER | gc_mode | other, cwd=tmp_path)
    seen = json.loads(result.expect(subject.EXIT_STATUS).stdout.splitlines()[-1])
    if monitors_gc:
        assert result.stderr.count("as when another profiler gets them") == 1
        assert endings(tmp_path) == []
    else:
        assert_names_the_leak(*harness.dumps_in(tmp_path))
    assert seen["modules"] > 3
    assert seen["collections"] == (3 if monitors_gc else 0)
    assert (seen["fewest_objects"] > 100) == monitors_gc


@pytest.mark.parametrize("settings", [TRIGGER, {}], ids=["threshold", "censuses"])
@pytest.mark.parametrize("limit", [[], ["--max-bytes", "1GB"]], ids=["verdict", "limit"])
def test_check_is_undecided_where_the_hook_could_not_look(
    genaware, dotnet, sample, tmp_path, settings, limit
):
    env = OTHER_PROFILER | {"GA_TEST_MASK": "84"} | settings
    command = dotnet.command(sample("subject"), *["collect 0"] * 50, "leak 0", "collect 0")
    genaware("run", "--", *command, env=env, cwd=tmp_path).expect(subject.EXIT_STATUS)
    genaware("check", *limit, tmp_path).expect(3)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["self-contained", "single-file"])
def test_published_application(genaware, dotnet, tmp_path, layout):
    dotnet.skip_on_musl("the program is published for glibc")
    source = harness.ROOT / "tests/programs/subject.cs"
    program = harness.from_nuget(str(source), "--publish", layout)
    commands = ["leak 0", "ballast 8", "collect 2", "background"]
    result = genaware("run", "--", program, *commands, env=TRIGGER, cwd=tmp_path)
    assert result.expect(subject.EXIT_STATUS).stdout.endswith("True\n")
    (dump,) = harness.dumps_in(tmp_path)
    assert_names_the_leak(dump)
    assert harness.query(dump, "SELECT text FROM warnings") == []
