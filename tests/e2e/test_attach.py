"""ps, attach and snapshot, on processes that the tests start."""

import contextlib
import os
import pty
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

import harness
import service
import subject

NOBODY = 65534


@pytest.fixture
def inner_tmp():
    """A temporary folder of the service's own, short enough for the path of its socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def idle(runtime, inner_tmp):
    with service.running(runtime, env={"TMPDIR": inner_tmp}) as started:
        yield started


@pytest.fixture
def snapshot(genaware, tmp_path):
    def take(pid):
        result = genaware("snapshot", pid, "--out", tmp_path).expect(0)
        assert result.stderr == ""
        dump = Path(result.stdout.rstrip("\n"))
        assert dump in harness.dumps_in(tmp_path)
        return dump

    return take


@contextlib.contextmanager
def attached(pid, folder, *flags):
    """`genaware attach`, from the moment that the process's collections reach it."""
    process = harness.start([harness.GENAWARE, "attach", pid, "--out", folder, *flags])
    try:
        heading = process.stdout.readline()
        assert heading.split()[:2] == ["collection", "time"], process.stderr.read()
        yield process
    finally:
        harness.stop(process)


def orders_in(dump):
    query = "SELECT sum(objects) FROM type_stats WHERE type = 'Service.Order'"
    return harness.query(dump, query)[0][0]


def hook_threads(pid):
    names = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(OSError):
            names.append((task / "comm").read_text().strip())
    return [name for name in names if name.startswith("genaware")]


def leftovers(folder):
    return list(folder.glob("genaware*"))


def test_snapshots_again_and_again(idle, snapshot, inner_tmp):
    descriptors = None
    for turn in range(1, 4):
        idle.do("leak 2")
        dump = snapshot(idle.pid)
        assert orders_in(dump) == 2000 * turn + 2
        assert harness.query(dump, "SELECT gen, trigger_kind FROM capture") == [(2, "snapshot")]
        assert harness.query(dump, "SELECT text FROM warnings") == []
        harness.wait_until(lambda: not hook_threads(idle.pid), "the hook is idle")
        descriptors = descriptors or len(os.listdir(f"/proc/{idle.pid}/fd"))
        assert len(os.listdir(f"/proc/{idle.pid}/fd")) <= descriptors
    assert leftovers(inner_tmp) == []
    assert idle.finish() == ""


def test_a_snapshot_on_a_terminal_shows_the_report_first(genaware, idle, tmp_path):
    idle.do("leak 2")
    screen, terminal = pty.openpty()
    command = [harness.GENAWARE, "snapshot", idle.pid, "--out", tmp_path]
    process = harness.start(command, stdout=terminal, env={"NO_COLOR": "1"})
    os.close(terminal)
    shown = []
    with open(screen, encoding="utf-8") as lines, contextlib.suppress(OSError):
        shown.extend(lines)
    assert (process.communicate()[1], process.returncode) == ("", 0)
    (dump,) = harness.dumps_in(tmp_path)
    assert "Service.Store.Orders" in "".join(shown)
    assert shown[0] == genaware("report", dump).stdout.splitlines(keepends=True)[0]
    assert shown[-1] == f"{dump}\n"


def test_classes_from_before_the_attach_have_names(idle, snapshot):
    dump = snapshot(idle.pid)
    assert set(harness.query(dump, "SELECT kind, name FROM roots WHERE name LIKE 'Service.%'")) >= {
        ("static", "Service.Store.Orders"),
        ("static", "Service.Pool<Service.Pairing>.Spare"),
        ("thread-static", "Service.Store.Current"),
    }
    assert harness.query(dump, "SELECT name FROM fields WHERE name LIKE 'Pair%'") == [
        ("Pair.value",)
    ]


@pytest.mark.parametrize("gc", [{}, {"DOTNET_gcServer": "1"}], ids=["workstation", "server"])
def test_attach_shows_collections_and_leaves_with_its_captures(runtime, tmp_path, gc):
    with service.running(runtime, env=gc) as target:
        for turn in (1, 2):
            target.do(service.SETTLE)
            with attached(target.pid, tmp_path, "--kept", "500KB", "--after", "3") as attach:
                target.do("leak 1", service.SETTLE, "churn 1", "leak 1")
                stdout, stderr = attach.communicate(timeout=harness.TIMEOUT)
            assert attach.returncode == 0, stderr
            shown = [line.endswith("<- captured") for line in stdout.splitlines()]
            assert shown == [False, False, False, False, True]
            assert "1. Service.Store.Orders holds" in stderr
            assert len(harness.dumps_in(tmp_path)) == turn
        assert target.finish() == ""


def test_background_gc_stays_on(idle, tmp_path):
    with attached(idle.pid, tmp_path, "--heap", "1GB") as attach:
        idle.do("pile 20", "full 2", "background", "full")
        attach.send_signal(signal.SIGINT)
        assert "gen2 (bg)" in attach.communicate(timeout=harness.TIMEOUT)[0]


def test_beside_another_profiler(runtime, snapshot, tmp_path):
    """The other one is a copy of the hook, which the dynamic linker takes for another library."""
    other = tmp_path / "other" / "libother.so"
    other.parent.mkdir()
    other.write_bytes(
        harness.HOOK.read_bytes().replace(b"libgenaware-clr.so", b"libanother-prof.so")
    )
    env = {"CORECLR_PROFILER_PATH": other, "GENAWARE_OUT": other.parent, "GENAWARE_HEAP": "1GB"}
    with service.running(runtime, env=harness.HOOK_ENV | env) as target:
        for orders in (1002, 2002):
            target.do("leak")
            assert orders_in(snapshot(target.pid)) == orders
        target.finish()


def test_ctrl_c_leaves_the_hook_idle(idle, tmp_path, inner_tmp, genaware):
    with attached(idle.pid, tmp_path, "--kept", "50MB") as attach:
        idle.do("leak 2")
        assert "gen0" in attach.stdout.readline()
        attach.send_signal(signal.SIGINT)
        _, stderr = attach.communicate(timeout=harness.TIMEOUT)
    assert attach.returncode == 0
    assert "nothing triggered in 2 collections" in stderr
    assert "would have fired" in stderr
    history = tmp_path / f"genaware.{idle.pid}.history"
    assert len(genaware("timeline", "--json", history).json()["collections"]) == 2
    harness.wait_until(lambda: not hook_threads(idle.pid), "the hook is idle")
    assert leftovers(inner_tmp) == []


@pytest.mark.slow_on_other_runtimes
def test_the_hook_cleans_up_after_a_killed_attach(idle, tmp_path, inner_tmp, snapshot, genaware):
    with attached(idle.pid, tmp_path, "--kept", "50MB") as attach:
        assert "is at work in this process" in genaware("attach", idle.pid).expect(3).stderr
        attach.kill()
        attach.communicate()
    harness.wait_until(lambda: not hook_threads(idle.pid), "the hook is idle")
    assert leftovers(inner_tmp) == []
    assert orders_in(snapshot(idle.pid)) == 2


@contextlib.contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    os.waitpid(pid, os.WUNTRACED)
    yield
    os.kill(pid, signal.SIGCONT)


def waits_for_an_answer(process, folder):
    """Once it has made its folder, nothing else puts it to sleep."""
    return leftovers(folder) and subject.status_of(process.pid)["State"].startswith("S")


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_while_the_process_is_stopped(idle, tmp_path, inner_tmp, snapshot, number):
    with stopped(idle.pid):
        process = harness.start([harness.GENAWARE, "snapshot", idle.pid, "--out", tmp_path])
        harness.wait_until(lambda: waits_for_an_answer(process, inner_tmp), "the request")
        process.send_signal(number)
        _, stderr = process.communicate(timeout=harness.TIMEOUT)
    if number == signal.SIGINT:
        assert (process.returncode, "interrupted before process" in stderr) == (3, True)
    assert orders_in(snapshot(idle.pid)) == 2
    assert leftovers(inner_tmp) == []


@pytest.mark.slow_on_other_runtimes
def test_attach_says_how_to_leave_a_stopped_process(idle, tmp_path, inner_tmp):
    with attached(idle.pid, tmp_path) as attach, stopped(idle.pid):
        assert "watching process" in attach.stderr.readline()
        attach.send_signal(signal.SIGINT)
        assert "interrupt again" in attach.stderr.readline()
        attach.send_signal(signal.SIGINT)
        assert attach.wait(harness.TIMEOUT) == 0
    harness.wait_until(lambda: not hook_threads(idle.pid), "the hook is idle")
    assert leftovers(inner_tmp) == []


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_during_the_conversion(idle, tmp_path, inner_tmp, number):
    faults = subject.Faults(tmp_path / "faults")
    faults.hold("fsync")
    command = [harness.GENAWARE, "snapshot", idle.pid, "--out", tmp_path / "out"]
    process = harness.start(command, env=faults.env)
    try:
        faults.reached("fsync")
        harness.wait_until(lambda: "genaware-log" not in hook_threads(idle.pid), "the walk")
        assert list(inner_tmp.glob("genaware*/*.spool"))
        process.send_signal(number)
        assert process.wait(harness.TIMEOUT) == -number
    finally:
        harness.stop(process)
    harness.wait_until(lambda: not hook_threads(idle.pid), "the hook is idle")
    assert leftovers(inner_tmp) == leftovers(tmp_path / "out") == []


@pytest.mark.slow_on_other_runtimes
def test_a_capture_just_before_exit_reaches_attach(idle, tmp_path):
    with attached(idle.pid, tmp_path, "--kept", "500KB", "--count", "5") as attach:
        idle.do("leak 1")
        assert idle.finish() == ""
        _, stderr = attach.communicate(timeout=harness.TIMEOUT)
    assert attach.returncode == 0, stderr
    assert [orders_in(dump) for dump in harness.dumps_in(tmp_path)] == [1002]


def test_a_process_that_was_launched_with_the_hook(runtime, tmp_path, snapshot):
    own = tmp_path / "own"
    env = harness.HOOK_ENV | {"GENAWARE_KEPT": "500KB", "GENAWARE_AFTER": "1", "GENAWARE_OUT": own}
    with service.running(runtime, env=env) as target:
        assert orders_in(snapshot(target.pid)) == 2
        with attached(target.pid, tmp_path, "--kept", "500KB") as attach:
            target.do("leak 1")
            attach.communicate(timeout=harness.TIMEOUT)
        (launched,) = harness.wait_for_dumps(own)
        figures = "SELECT collection, objects, promoted_bytes FROM capture"
        assert harness.query(harness.dumps_in(tmp_path)[-1], figures) == harness.query(
            launched, figures
        )
        assert orders_in(snapshot(target.pid)) == 1002
        target.finish()


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("sampler", ["run", "attach"])
def test_diff_of_snapshots_says_who_allocated(runtime, genaware, snapshot, tmp_path, sampler):
    """The large arrays are there before the first snapshot, and are more than what grows."""
    flags = ["--count=0", "--sample=alloc"]
    launcher = [harness.GENAWARE, "run", "--out", tmp_path / "own", *flags]
    with contextlib.ExitStack() as stack:
        before = launcher if sampler == "run" else []
        target = stack.enter_context(service.running(runtime, before=before))
        (pid,) = subject.children_of(target.pid) if before else [target.pid]
        if sampler == "attach":
            attach = stack.enter_context(attached(pid, tmp_path / "own", *flags, "--for=1h"))
        target.do("large 100")
        old = snapshot(pid)
        target.do("pile 30")
        new = snapshot(pid)
        if sampler == "attach":
            attach.send_signal(signal.SIGINT)
            _, stderr = attach.communicate(timeout=harness.TIMEOUT)
            assert attach.returncode == 0, stderr
            assert "as the count is 0" in stderr
            assert "wrote a profile" in stderr
            assert harness.query(snapshot(pid), "SELECT * FROM samples") == []
        target.finish()
    result = genaware("diff", old, new, "--json").json()
    first = result["allocated_at"][0]
    assert first["method"].startswith("Service.")
    # Of about 300 samples, this is over six standard errors.
    assert first["bytes_delta"] == pytest.approx(result["bytes_delta"], rel=0.4)
    assert first["method"] in genaware("diff", old, new).stdout.split("Who allocated")[1]


def test_two_captures_of_one_collection_both_have_its_samples(dotnet, snapshot, tmp_path):
    own = tmp_path / "own"
    env = {"GENAWARE_HEAP": "1MB", "GENAWARE_SAMPLE": "alloc", "GENAWARE_OUT": own}
    with service.running(dotnet, env=harness.HOOK_ENV | env) as target:
        target.do("pile 10")
        dumps = [snapshot(target.pid), *harness.wait_for_dumps(own)]
    sampled = "SELECT address FROM samples JOIN objects ON id = object_id ORDER BY 1"
    assert harness.query(dumps[0], sampled) == harness.query(dumps[1], sampled) != []


def needs_namespaces():
    probe = subprocess.run(
        ["unshare", "-pfm", "--mount-proc", "true"], capture_output=True, check=False
    )
    if os.geteuid() != 0 or probe.returncode != 0:
        pytest.skip("needs root, and leave to make namespaces")


def test_across_the_namespaces_of_a_container(dotnet, snapshot, genaware, tmp_path):
    """The process is PID 1, with a /tmp of its own, and sees neither the hook nor the program."""
    needs_namespaces()
    script = """
        mount -t tmpfs none /mnt && cp "${2%.dll}".* /mnt && cd /mnt &&
        mount -t tmpfs none "$0" && mount -t tmpfs none /tmp && exec "$1" "${2##*/}"
    """
    launcher = ["unshare", "-pfmn", "--mount-proc", "sh", "-c", script, harness.BUILD]
    with service.running(dotnet, before=launcher, env={"TMPDIR": "/tmp"}) as target:
        pid = int(Path(f"/proc/{target.pid}/task/{target.pid}/children").read_text())
        for orders in (1002, 2002):
            target.do("leak 1")
            dump = snapshot(pid)
            assert dump.name.startswith(f"genaware.{pid}.")
            assert orders_in(dump) == orders
        assert harness.query(dump, "SELECT pid FROM capture") == [(1,)]
        with attached(pid, tmp_path / "attach", "--kept", "500KB") as attach:
            target.do("leak 1")
            assert "Service.Store.Orders" in attach.communicate(timeout=harness.TIMEOUT)[1]
        assert {row["pid"]: row["state"] for row in genaware("ps", "--json").json()["processes"]}[
            pid
        ] == "hooked"
        assert leftovers(Path(f"/proc/{pid}/root/tmp")) == []
        assert target.finish() == ""


def test_across_a_time_namespace(dotnet, snapshot):
    launcher = subject.unshare("--time", "--boottime=1000", "--monotonic=1000", "--fork")
    with service.running(dotnet, before=launcher) as target:
        (pid,) = subject.children_of(target.pid)
        assert orders_in(snapshot(pid)) == 2


@pytest.mark.parametrize("hook", ["visible", "hidden"])
def test_root_without_the_right_to_trace(dotnet, tmp_path, inner_tmp, hook):
    """As in a container. A process with a capability more than the command is closed to it."""
    limited = ["setpriv", "--bounding-set=-sys_ptrace", "--inh-caps=-sys_ptrace"]
    subject.require(*limited, "true")
    needs_namespaces()
    hide = ["unshare", "-m", "sh", "-c", 'mount --bind /dev/null "$0" && exec "$@"', harness.HOOK]
    before = hide if hook == "hidden" else []
    with service.running(dotnet, before=before, env={"TMPDIR": inner_tmp}) as target:
        harness.run([*limited, "ls", f"/proc/{target.pid}/root/"]).expect(2)
        listed = harness.run([*limited, harness.GENAWARE, "ps", "--json"]).json()["processes"]
        assert target.pid in [row["pid"] for row in listed]
        for orders in (1002, 2002):
            target.do("leak")
            command = [*limited, harness.GENAWARE, "snapshot", target.pid, "--out", tmp_path]
            assert orders_in(harness.run(command).expect(0).stdout.strip()) == orders
        maps = Path(f"/proc/{target.pid}/maps").read_text().splitlines()
        assert len({line.split()[5] for line in maps if "libgenaware" in line}) == 1
        assert target.finish() == ""
    result = harness.run([*limited, harness.GENAWARE, "snapshot", os.getpid()]).expect(3)
    assert "CAP_SYS_PTRACE" in result.stderr


def test_a_full_temporary_folder_is_named(dotnet, genaware, inner_tmp):
    script = 'mount -t tmpfs -o size=1m tmpfs "$0" && fallocate -l 1MiB "$0/filler" && exec "$@"'
    launcher = [*subject.unshare("--mount"), "sh", "-c", script, inner_tmp]
    with service.running(dotnet, before=launcher, env={"TMPDIR": inner_tmp}) as target:
        stderr = genaware("snapshot", target.pid).expect(3).stderr
    assert f"{inner_tmp} of process {target.pid}: No space left on device" in stderr


def test_root_and_another_user(dotnet, tmp_path, inner_tmp):
    if os.geteuid() != 0:
        pytest.skip("needs root to be two users")
    as_nobody = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": inner_tmp}
    inner_tmp.chmod(0o777)
    for file in (
        harness.GENAWARE,
        harness.HOOK,
        *harness.sample("on-command").parent.glob("on-command.*"),
    ):
        shutil.copy(file, inner_tmp)
    with service.running(dotnet) as roots:
        result = harness.run([inner_tmp / "genaware", "snapshot", roots.pid], **as_nobody).expect(3)
        assert "no permission" in result.stderr
        assert "run this as that user, or as root" in result.stderr
    if not all(folder.stat().st_mode & 0o001 for folder in dotnet.path.parents):
        pytest.skip("this dotnet is in a folder that other users cannot enter")
    process = harness.start(
        dotnet.command(inner_tmp / "on-command.dll"), env={"TMPDIR": inner_tmp}, **as_nobody
    )
    try:
        command = [harness.GENAWARE, "snapshot", service.Service(process).pid, "--out", tmp_path]
        for launcher in (["setpriv", "--bounding-set=-sys_ptrace"], []):
            assert orders_in(harness.run([*launcher, *command]).expect(0).stdout.strip()) == 2
    finally:
        harness.stop(process)


def test_ps_tells_the_state_of_each_process(dotnet, genaware):
    with (
        service.running(dotnet) as ready,
        service.running(dotnet, env={"DOTNET_EnableDiagnostics": "0"}) as off,
    ):
        listed = {row["pid"]: row for row in genaware("ps", "--json").json()["processes"]}
        assert (listed[ready.pid]["state"], listed[off.pid]["state"]) == ("ready", "no-diagnostics")
        assert listed[ready.pid]["runtime"].startswith(f"{dotnet.major}.")
        assert listed[ready.pid]["command"].endswith("on-command.dll")
        assert os.getpid() not in listed
        assert str(ready.pid) in genaware("ps").expect(0).stdout.split()


@pytest.mark.parametrize("command", ["attach", "snapshot"])
def test_each_refusal_says_what_to_do(dotnet, genaware, command):
    assert "not a process id" in genaware(command, "app.dll").expect(2).stderr
    assert (
        "there is no process 2147483647; `genaware ps`"
        in genaware(command, 2**31 - 1).expect(3).stderr
    )
    assert "has no .NET runtime" in genaware(command, os.getpid()).expect(3).stderr
    for variable in ("DOTNET_EnableDiagnostics", "DOTNET_EnableDiagnostics_Profiler"):
        with service.running(dotnet, env={variable: "0"}) as target:
            stderr = genaware(command, target.pid).expect(3).stderr
            assert f"{variable}=0" in stderr
            assert "estart it" in stderr
    with service.running(dotnet) as target:
        assert (
            "cannot write to /dev/null/x"
            in genaware(command, target.pid, "--out", "/dev/null/x").expect(3).stderr
        )


def test_the_pause_of_a_snapshot_is_not_given_as_the_collectors_cost(genaware, idle, snapshot):
    idle.do("leak 2")
    dump = snapshot(idle.pid)
    assert "pauses took" not in genaware("report", dump).expect(0).stdout
    assert genaware("report", dump, "--json").json()["collector"]["pause_share"] is None
