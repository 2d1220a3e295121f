"""Variables alone: where the files go, and what becomes of a capture when the process ends."""

import shutil
import signal
import stat

import pytest

import harness
import subject
from subject import TRIGGER, assert_names_the_leak, assert_unharmed, endings


def test_variables_alone_give_private_files(app, dotnet):
    app.start(dotnet, {"GENAWARE_KEEP_SPOOL": "1"}, umask=0)
    dump = app.capture()
    app.finish()
    stem = f"genaware.{app.pid}"
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in app.out.iterdir()}
    names = ["1.db", "1.db.completed", "1.spool", "history"]
    assert modes == {f"{stem}.{name}": 0o600 for name in names}
    assert app.stderr == f"genaware: wrote {dump}; `genaware report` reads it\n"


@pytest.mark.slow
def test_installed_tree_can_be_moved(app, dotnet, sample, tmp_path):
    stage = tmp_path / "stage"
    harness.run(
        ["make", "-C", harness.BUILD, "install-exec", "install-data", f"DESTDIR={stage}"]
    ).expect(0)
    (program,) = stage.glob("**/bin/genaware")
    moved = program.parents[1].rename(tmp_path / "another place")
    (hook,) = moved.rglob("libgenaware-clr.so")
    app.start(dotnet, {"CORECLR_PROFILER_PATH": hook}).capture()

    command = [moved / "bin/genaware", "run", "--", *dotnet.command(sample("subject"), "leak 0")]
    assert_unharmed(harness.run(command, env=TRIGGER, cwd=tmp_path))
    assert_names_the_leak(*harness.dumps_in(tmp_path))


def test_hook_without_its_program_keeps_the_spool(app, dotnet, tmp_path):
    hook = shutil.copy(harness.HOOK, tmp_path)
    app.start(dotnet, {"CORECLR_PROFILER_PATH": hook}).do("leak 0")
    app.said("has no dump yet: the genaware program is not beside the hook")
    assert endings(app.out) == ["spool"]


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("way", ["return", "exit", "SIGTERM"])
def test_capture_just_before_exit_completes(app, runtime, way):
    app.faults.hold("madvise")
    app.start(runtime, faults=True).do("trap", "leak 0")
    app.faults.reached("madvise")
    if way == "return":
        app.process.stdin.close()
    elif way == "exit":
        app.send("exit")
    else:
        app.process.terminate()
    # The history's thread ends just before the wait for the capture begins.
    harness.wait_until(lambda: app.hook_threads() == 1, "the exit to begin")
    app.faults.release("madvise")
    assert app.process.wait(harness.TIMEOUT) == subject.EXIT_STATUS
    assert_names_the_leak(*harness.wait_for_dumps(app.out))


@pytest.mark.parametrize("way", ["no wait", "killed"])
def test_exit_before_the_names_keeps_a_spool(app, dotnet, genaware, way):
    app.faults.hold("madvise")
    app.start(dotnet, {"GENAWARE_EXIT_WAIT": "0s"}, faults=True).do("leak 0")
    app.faults.reached("madvise")
    if way == "killed":
        app.process.kill()
        assert app.process.wait() == -signal.SIGKILL
    else:
        app.finish()
    app.faults.release("madvise")
    assert "GENAWARE_EXIT_WAIT" in app.said("has no dump yet")
    assert endings(app.out) == ["spool"]

    (spool,) = app.out.glob("*.spool")
    genaware("import", spool).expect(0)
    subject.assert_valid(spool.with_suffix(".db"))
    assert "name" in str(harness.query(spool.with_suffix(".db"), "SELECT text FROM warnings"))


@pytest.mark.parametrize("init", [[], ["sh", "-c", '"$@"; exit $?', "sh"]], ids=["self", "shell"])
def test_pid_1_waits_for_the_converter_and_overwrites_nothing(dotnet, sample, tmp_path, init):
    container = subject.unshare("--pid", "--fork", "--mount-proc")
    command = [*container, *init, *dotnet.command(sample("subject"), "leak 0")]
    # Every such process has the same pid, and so would have the same diagnostics socket.
    env = harness.HOOK_ENV | TRIGGER | {"DOTNET_EnableDiagnostics_IPC": "0", "TMPDIR": tmp_path}
    out = tmp_path / "out"
    for _ in range(3):
        assert_unharmed(harness.run(command, env=env | {"GENAWARE_OUT": out}))
    pid = 2 if init else 1
    dumps = harness.dumps_in(out)
    assert {dump.name for dump in dumps} == {f"genaware.{pid}{n}.1.db" for n in ("", "-1", "-2")}
    for dump in dumps:
        assert_names_the_leak(dump)


def test_pid_1_that_cannot_wait_says_so_and_leaves_the_spool(app, dotnet, tmp_path):
    container = subject.unshare("--pid", "--fork", "--mount-proc")
    app.faults.hold("fsync")
    env = {"GENAWARE_EXIT_WAIT": "0s", "TMPDIR": tmp_path}
    app.start(dotnet, env, before=container, faults=True).do("leak 0")
    app.faults.reached("fsync")
    app.finish()
    assert "raise GENAWARE_EXIT_WAIT" in app.stderr
    assert endings(app.out) == ["spool"]


def test_one_line_at_exit_when_nothing_triggered(run_hooked, dotnet, sample, tmp_path):
    env = TRIGGER | {"GENAWARE_BYTES": "1GB"}
    result = run_hooked(dotnet, sample("subject"), "leak 0", env=env)
    assert_unharmed(result)
    (line,) = result.stderr.splitlines()
    assert line.startswith("genaware: nothing triggered in 1 collection. Largest seen: promoted 2.")
    assert "GENAWARE_BYTES=" in line
    assert endings(tmp_path) == []


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("GENAWARE_BYTES", "16E360", "GENAWARE_BYTES: '16E360'"),
        ("GENAWARE_GEN", "3\n\x1b[2J", "GENAWARE_GEN: '3??[2J' is not a generation"),
        ("GENAWARE_BYTE", "1", "GENAWARE_BYTE is not a setting"),
        (
            "GENAWARE_OUT",
            "/dev/null/out",
            "cannot create the folder /dev/null/out: Not a directory",
        ),
        ("GENAWARE_OUT", "/proc", "cannot write to the folder /proc"),
    ],
)
def test_bad_setting_gives_one_line(run_hooked, dotnet, sample, tmp_path, name, value, cause):
    result = run_hooked(dotnet, sample("subject"), "leak 0", env=TRIGGER | {name: value})
    assert_unharmed(result)
    (line,) = result.stderr.splitlines()
    assert cause in line
    assert line.endswith("this process runs on unwatched")
    assert not list(tmp_path.iterdir())
