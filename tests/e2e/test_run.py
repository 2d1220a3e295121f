"""`run` and `env`: as launchers of any program, and with .NET."""

import fcntl
import json
import os
import pty
import re
import shutil
import signal
import sys
import termios

import pytest

import harness
import service
import subject
from demo import WHOLE_LIST

LEAK = "GenAwareDemo.LongTermObject.leak"
CLSID = harness.HOOK_ENV["CORECLR_PROFILER"]
ODD = 'it\'s "$(x)" 100% \\ é'

BUILT_IN = {
    "COMPlus_GCGenAnalysisGen": "1",
    "COMPlus_GCGenAnalysisBytes": "16E360",
    "COMPlus_GCGenAnalysisIndex": "40",
}
OTHER_PROFILER = {
    "CORECLR_ENABLE_PROFILING": "1",
    "CORECLR_PROFILER": "{11111111-2222-3333-4444-555555555555}",
    "CORECLR_PROFILER_PATH": "/nonexistent/agent.so",
}


@pytest.fixture
def start_run(tmp_path):
    """Starts `run` on a Python script, and returns once that has printed a line."""
    started = []

    def start(script, **options):
        command = [harness.GENAWARE, "run", "--", sys.executable, "-u", "-c", script]
        started.append(harness.start(command, cwd=tmp_path, **options))
        assert started[-1].stdout.readline()
        return started[-1]

    yield start
    for process in started:
        harness.stop(process)


@pytest.fixture
def variables(genaware):
    return lambda *flags, env=None: genaware("env", "--json", *flags, env=env).json()["variables"]


@pytest.fixture
def run_demo(genaware, sample, dotnet, tmp_path):
    def run(*flags, env=None, runtime=dotnet):
        command = runtime.command(sample("demo"))
        env = harness.SMALL_GEN0 | (env or {})
        result = genaware("run", *flags, "--", *command, env=env, cwd=tmp_path).expect(0)
        assert re.fullmatch(r"Built 20000 lists .*\n", result.stdout)
        return result

    return run


def test_passes_on_stdin_arguments_and_status(genaware, tmp_path):
    script = 'cat; echo "$@"; exit 42'
    words = ["sh", "-c", script, "sh", "--help", "--gen"]
    result = genaware("run", *words, input="in\n", env={"TMPDIR": tmp_path}).expect(42)
    assert result.stdout == "in\n--help --gen\n"
    assert "no .NET runtime loaded the hook" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_program_inherits_signals_and_descriptors_unchanged(genaware):
    show = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd; exit 7"
    launcher = (
        "import os, signal, sys; signal.signal(signal.SIGCHLD, signal.SIG_IGN);"
        "os.execvp(sys.argv[1], sys.argv[1:])"
    )
    alone, under_run = (
        harness.run([sys.executable, "-c", launcher, *words, "bash", "-c", show]).expect(7)
        for words in ([], [harness.GENAWARE, "run"])
    )
    assert alone.stdout == under_run.stdout


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGPIPE])
def test_dies_as_the_program_did(genaware, number):
    result = genaware("run", "sh", "-c", f"kill -{int(number)} $$").expect(-number)
    assert "no .NET runtime" in result.stderr


# Exits with 10 plus the number of such signals that came before a SIGUSR2.
COUNT_SIGNALS = """
import signal, sys
wanted = {%d, signal.SIGUSR2}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready")
count = 0
while signal.sigwait(wanted) != signal.SIGUSR2:
    count += 1
    print("got it")
sys.exit(10 + count)
"""


def finish_counting(process):
    assert process.stdout.readline() == "got it\n"
    process.send_signal(signal.SIGCONT)
    process.send_signal(signal.SIGUSR2)
    _, stderr = process.communicate(timeout=harness.TIMEOUT)
    assert process.returncode == 11
    assert "no .NET runtime" in stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGUSR1])
def test_passes_signals_on(start_run, number):
    process = start_run(COUNT_SIGNALS % number)
    process.send_signal(number)
    finish_counting(process)


def test_ctrl_c_arrives_once(start_run):
    ours, theirs = pty.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "rb") as terminal:
        process = start_run(
            COUNT_SIGNALS % signal.SIGINT,
            stdin=terminal,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        # While `run` is stopped, a second SIGINT from it cannot merge with the terminal's.
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        keyboard.write(b"\x03")
        finish_counting(process)


# Leaves a capture in flight, which reports a spool when its input ends.
OUTLIVE = """
import fcntl, os, sys
journal = open(os.environ["GENAWARE_JOURNAL"], "a")
fcntl.flock(journal, fcntl.LOCK_SH)
if os.fork():
    sys.exit(5)
print("ready")
sys.stdin.read()
journal.write("S1 /late.spool\\0")
journal.close()
"""


@pytest.mark.parametrize("interrupted", [False, True])
def test_waits_for_a_capture_in_flight(start_run, interrupted):
    process = start_run(OUTLIVE)
    assert "waiting for a dump" in process.stderr.readline()
    if interrupted:
        process.send_signal(signal.SIGINT)
        process.wait(harness.TIMEOUT)
    _, stderr = process.communicate(timeout=harness.TIMEOUT)
    assert ("stopped waiting" if interrupted else "genaware import /late.spool") in stderr
    assert process.returncode == 5


def test_a_command_that_cannot_run(genaware, tmp_path):
    assert "command not found" in genaware("run", "no-such-program").expect(127).stderr
    (tmp_path / "plain").write_text("")
    assert "Permission denied" in genaware("run", tmp_path / "plain").expect(126).stderr
    assert "put 'dotnet' before it" in genaware("run", "app.dll").expect(127).stderr


@pytest.mark.parametrize(
    ("flags", "env", "message"),
    [
        (["--bytes", "16E360"], {}, "--bytes: .*0x16E360"),
        (["--gen=3"], {}, "--gen: '3' is not a generation"),
        (["--pause", "20"], {}, "--pause: '20' has no unit"),
        ([], {"GENAWARE_KEPT": "much"}, "GENAWARE_KEPT: 'much'"),
        (["--out=~ann/dumps"], {}, "--out: .* no shell has expanded"),
        (["--out=~/dumps"], {"HOME": ""}, "--out: .* HOME is not set"),
        ([], {"GENAWARE_OUT": "~/dumps"}, "GENAWARE_OUT: .* no shell has expanded"),
        ([], {"GENAWARE_BYTE": "1"}, "GENAWARE_BYTE is not a setting"),
        ([], {"DOTNET_GCGenAnalysisBytes": "1.5MB"}, "GCGenAnalysisBytes: .* hexadecimal"),
    ],
)
def test_a_bad_setting_stops_it_before_the_start(genaware, flags, env, message):
    for words in (["run", *flags, "echo", "ran"], ["env", *flags]):
        result = genaware(*words, env=env).expect(2)
        assert re.search(message, result.stderr), result
        assert result.stdout == ""


def test_a_missing_hook_is_named(tmp_path):
    result = harness.run([shutil.copy(harness.GENAWARE, tmp_path), "run", "echo", "ran"]).expect(3)
    assert "libgenaware-clr.so" in result.stderr


@pytest.mark.parametrize(
    ("words", "expected"),
    [(["build"], "1"), (["exec", "sdk/9.0.1/csc.dll"], "1"), (["run"], ""), (["sdk/a.dll"], "")],
)
def test_sdk_tools_are_watched_when_they_are_the_command(genaware, tmp_path, words, expected):
    (tmp_path / "sdk/9.0.1").mkdir(parents=True)
    (tmp_path / "sdk/9.0.1/csc.dll").touch()
    (tmp_path / "sdk/a.dll").touch()
    (tmp_path / "dotnet").write_text('#!/bin/sh\nprintf %s "$GENAWARE_SDK"\n')
    (tmp_path / "dotnet").chmod(0o755)
    assert genaware("run", "./dotnet", *words, cwd=tmp_path).expect(0).stdout == expected


def test_built_in_settings_are_translated_and_give_way(variables):
    env = BUILT_IN | {
        "DOTNET_GCGenAnalysisGen": "2",
        "DOTNET_GCGenAnalysisTimeMSec": "10",
        "DOTNET_GCGenAnalysisCmd": "/usr/bin/dotnet app",
    }
    expected = {
        "GENAWARE_GEN": "2",
        "GENAWARE_BYTES": "1500000",
        "GENAWARE_AFTER": "63",
        "GENAWARE_PAUSE": "16ms",
        "GENAWARE_CMD": "/usr/bin/dotnet app",
    }
    first = variables(env=env)
    assert first.items() >= expected.items()
    assert variables(env=env | first) == first
    env |= {"GENAWARE_GEN": "0", "GENAWARE_BYTES": "1", "DOTNET_GCGenAnalysisTimeUSec": "A"}
    expected |= {"GENAWARE_GEN": "0", "GENAWARE_BYTES": "2", "GENAWARE_PAUSE": "10us"}
    assert variables("--bytes=2", env=env).items() >= expected.items()


def test_profiler_variables(variables):
    assert variables() == harness.HOOK_ENV
    stale = {"CORECLR_PROFILER_PATH_64": "/old.so", "DOTNET_ENABLE_PROFILING": "0"}
    replaced = {"CORECLR_PROFILER_PATH_64": str(harness.HOOK), "DOTNET_ENABLE_PROFILING": "1"}
    assert variables(env=stale) == harness.HOOK_ENV | replaced
    env = OTHER_PROFILER | {"CORECLR_NOTIFICATION_PROFILERS": f"/old.so={CLSID};/a.so={{A}}"}
    assert variables(env=env) == {
        "CORECLR_ENABLE_NOTIFICATION_PROFILERS": "1",
        "CORECLR_NOTIFICATION_PROFILERS": f"/a.so={{A}};{harness.HOOK}={CLSID};",
    }


def test_env_quotes_for_each_format(genaware):
    def text(name, value=ODD):
        return genaware("env", "--format", name, "--cmd", value)

    script = text("sh", ODD + "\n!").stdout + 'printf %s "$GENAWARE_CMD"'
    assert harness.run(["sh", "-c", script]).stdout == ODD + "\n!"
    assert text("docker").stdout.startswith(f"GENAWARE_CMD={ODD}\nCORECLR_")
    assert "line break" in text("docker", "a\nb").expect(2).stderr
    assert text("systemd", ODD + "\n").stdout.startswith(
        '[Service]\nEnvironment="GENAWARE_CMD=it\'s \\"$(x)\\" 100%% \\\\ é\\x0a"\n'
    )
    assert "OOMPolicy=continue" in text("systemd").stdout.splitlines()
    lines = text("k8s").stdout.splitlines()
    assert lines[:2] == ["env:", "  - name: GENAWARE_CMD"]
    assert json.loads(lines[2].removeprefix("    value: ")) == ODD.replace("$", "$$")


def test_ends_by_naming_what_the_captures_held(genaware, run_demo, tmp_path):
    stderr = run_demo(WHOLE_LIST, "--count=2", "--every=0", "--out", "new/my dumps").stderr
    assert f"a leak:\n1. {LEAK} holds 1.06 MB in 2,001 objects (in 2 of 2 captures)" in stderr
    assert "What to fix" not in stderr
    suggestion = stderr.splitlines()[-1].removeprefix("See more: genaware ")
    pasted = harness.run(["sh", "-c", f'"$0" {suggestion}', harness.GENAWARE], cwd=tmp_path)
    assert "In 2 of 2 dumps" in pasted.expect(0).stdout


def test_says_when_start_up_took_the_capture(genaware, run_demo, tmp_path):
    assert "--after 10 skips it" in run_demo("--bytes=1", "--out=first").stderr
    assert "start-up" in genaware("check", tmp_path / "first", "--max-bytes=1GB").expect(3).stderr
    assert "start-up" not in run_demo("--bytes=1", "--after=10", "--out=later").stderr
    genaware("check", tmp_path / "later", "--max-bytes=1GB").expect(0)


def test_when_nothing_triggers_its_suggestion_fires(genaware, dotnet, sample, tmp_path):
    """With a program that promotes the same in each run, as the demo does not."""

    def run(*flags):
        words = ["--gen=1", *flags, "--", *dotnet.command(sample("subject"), "leak 1")]
        result = genaware("run", *words, env=harness.LARGE_GEN0, cwd=tmp_path)
        return result.expect(subject.EXIT_STATUS).stderr

    stderr = run("--bytes=1GB")
    assert stderr.count("\n") == 1
    flags = re.search(r"nothing triggered .* promoted .* (--bytes \S+) would have fired", stderr)[1]
    assert "nothing triggered" in genaware("check", tmp_path, "--max-bytes=1").expect(0).stdout
    assert subject.HOLDER in run(*flags.split())


@pytest.mark.slow_on_other_runtimes
def test_env_takes_over_from_the_built_in_analysis(genaware, sample, runtime, tmp_path):
    env = harness.SMALL_GEN0 | BUILT_IN
    script = 'eval "$("$0" env)" && exec "$@"'
    command = ["sh", "-c", script, harness.GENAWARE, *runtime.command(sample("demo"))]
    harness.run(command, env=env, cwd=tmp_path).expect(0)
    (dump,) = harness.wait_for_dumps(tmp_path)
    assert genaware("report", dump, "--json").json()["capture"]["collection"] >= 0x40
    assert list(tmp_path.glob("gcgenaware*")) == []


@pytest.mark.slow_on_other_runtimes
def test_the_runtime_loads_the_hook_from_the_notification_slot(run_demo, runtime):
    stderr = run_demo("--cmd=other", env=OTHER_PROFILER, runtime=runtime).stderr
    assert "no process was watched" in stderr


@pytest.mark.parametrize("name", ["DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler"])
def test_says_when_diagnostics_are_off(run_demo, name):
    assert re.fullmatch(f".*{name}=0 turns diagnostics off.*\n", run_demo(env={name: "0"}).stderr)


def test_says_when_cmd_matches_nothing(run_demo):
    assert re.search("no process was watched: .*", run_demo("--cmd=other").stderr)


def test_an_unwritable_folder_is_only_a_warning(run_demo, tmp_path):
    (tmp_path / "file").touch()
    stderr = run_demo("--out=file/dumps", "--kept=500KB").stderr
    assert "cannot write to file/dumps: Not a directory" in stderr
    assert "nothing triggered" not in stderr


def test_follows_children_into_other_folders(genaware, sample, dotnet, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    script = 'cd elsewhere && "$0" --list-sdks && "$0" "$1" && "$0" "$1"; exit 9'
    words = [WHOLE_LIST, "--out=dumps", "sh", "-c", script, dotnet.path, sample("demo")]
    result = genaware("run", *words, env=harness.SMALL_GEN0, cwd=tmp_path).expect(9)
    assert len(harness.dumps_in(tmp_path / "dumps")) == 2
    assert "(in 2 of 2 captures)" in result.stderr


@pytest.mark.slow
def test_dotnet_run_captures_only_the_application(genaware, dotnet, tmp_path):
    dotnet.skip_on_musl("that runtime has no SDK")
    project = shutil.copytree(
        harness.ROOT / "samples/demo",
        tmp_path / "demo",
        ignore=shutil.ignore_patterns("bin", "obj"),
    )
    command = dotnet.command("run", "--disable-build-servers", "--project", project)
    result = genaware("run", "--kept=500KB", *command, env=harness.SMALL_GEN0, cwd=tmp_path)
    assert f"1. {LEAK} holds" in result.expect(0).stderr
    assert len(list(tmp_path.rglob("genaware.*.history"))) == 1


def test_a_short_run_is_told_how_long_the_warm_up_is(genaware, dotnet, sample, tmp_path):
    command = dotnet.command(sample("on-command"))
    stderr = genaware("run", "--", *command, input="leak 2\n", cwd=tmp_path).expect(0).stderr
    assert "after the first 32, which the automatic trigger takes for start-up" in stderr


@pytest.mark.parametrize("collections", [0, 2])
@pytest.mark.parametrize(
    ("shell", "cause"),
    [([], "died of signal 6 (Aborted)"), (["sh", "-c", '"$@"; exit 1', "sh"], "crashed")],
)
def test_a_crash_is_named_as_the_cause(genaware, dotnet, tmp_path, collections, shell, cause):
    before = [harness.GENAWARE, "run", "--bytes=1GB", *shell]
    with service.running(dotnet, before=before, cwd=tmp_path) as target:
        target.do(f"churn {collections}")
        (history,) = tmp_path.glob("*.history")

        def is_recorded():
            result = genaware("timeline", "--json", history)
            return result.returncode == 0 and len(result.json()["collections"]) == collections

        harness.wait_until(is_recorded, "the history")
        _, stderr = target.process.communicate("no-such-verb\n", harness.TIMEOUT)
    assert stderr.splitlines()[-1].startswith(f"genaware: the process {cause}")
    assert "nothing triggered" not in stderr
    assert ("in its first 2 collections" in stderr) == (collections == 2)


def run_on_tmpfs(dotnet, folder, script, env):
    """Runs a program that never collects, after the script has had its way with a small disk."""
    script = f'mount -t tmpfs -o size=1m tmpfs "$0" && {script} && exec "$@"'
    command = [*subject.unshare("--mount"), "sh", "-c", script, folder, harness.GENAWARE, "run"]
    command += dotnet.command(harness.sample("on-command"))
    return harness.run(command, env=env, cwd=folder.parent, input="").expect(0).stderr


def test_a_full_temporary_folder_is_passed_over(dotnet, tmp_path):
    full = tmp_path / "full"
    full.mkdir()
    stderr = run_on_tmpfs(dotnet, full, 'fallocate -l 1MiB "$0/filler"', {"TMPDIR": full})
    assert "no garbage collection" in stderr


def test_a_read_only_working_folder_gets_one_account(dotnet, tmp_path):
    (tmp_path / "frozen").mkdir()
    script = 'mount -o remount,ro,bind "$0" && cd "$0"'
    stderr = run_on_tmpfs(dotnet, tmp_path / "frozen", script, {"TMPDIR": tmp_path})
    moved, outcome = stderr.splitlines()
    assert f"Read-only file system; files go to {tmp_path}" in moved
    assert "no garbage collection" in outcome


def test_a_tilde_in_a_flag_is_the_home_folder(genaware, variables, tmp_path):
    home = {"HOME": tmp_path / "home"}
    genaware("run", "--out=~/dumps", "true", env=home, cwd=tmp_path).expect(0)
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["home", "dumps"]
    found = variables("--hook=~/hook.so", "--cmd=~/app", env=home)
    assert found["CORECLR_PROFILER_PATH"] == f"{tmp_path}/home/hook.so"
    assert found["GENAWARE_CMD"] == "~/app"
