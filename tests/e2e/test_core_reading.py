"""Core dumps as input: those of createdump, of a crash, of gcore and of `--core`."""

import collections
import contextlib
import gzip
import random
import re
import shutil
import signal
import struct
from pathlib import Path

import pytest

import gallery
import harness
import service
import subject
import test_runtime_async
from harness import query
from test_core import analyze
from test_names import Dump, assert_reads_as_in_the_source

ORDERS = "Service.Store.Orders"


@pytest.fixture(autouse=True)
def remove_cores(tmp_path):
    """Each takes over 100 MB, and pytest keeps its folders."""
    yield
    for core in tmp_path.glob("*core*"):
        core.unlink()


def folder_of(runtime):
    (folder,) = runtime.path.parent.glob(f"shared/Microsoft.NETCore.App/{runtime.major}.*")
    return folder


def createdump(runtime, pid, core, kind="--withheap"):
    harness.run([folder_of(runtime) / "createdump", kind, "-f", core, pid]).expect(0)
    return core


def gcore(pid, folder):
    if shutil.which("gcore") is None:
        pytest.skip("gcore is not installed")
    harness.run(["gcore", "-o", folder / "core", pid]).expect(0)
    return folder / f"core.{pid}"


def imported(genaware, runtime, core):
    dump = core.with_name("imported.db")
    genaware("import", core, "-o", dump, "--runtime", runtime.path.parent).expect(0)
    return dump


def first_retainer(genaware, *words, **options):
    return genaware("report", "--json", *words, **options).json()["retainers"][0]


@contextlib.contextmanager
def waiting(command, env=None):
    """Gives a process that has printed "done", and what it printed before."""
    process = harness.start(command, env=env)
    try:
        lines = []
        while (line := process.stdout.readline()) != "done\n":
            assert line, process.stderr.read()
            lines.append(line)
        yield process, "".join(lines)
    finally:
        harness.stop(process)


@pytest.fixture(scope="module")
def cores(dotnet, tmp_path_factory):
    """Three of one leaking process."""
    folder = tmp_path_factory.mktemp("cores")
    made = []
    with service.running(dotnet) as running:
        for number in range(3):
            running.do("leak 4", "pile 1")
            made.append(createdump(dotnet, running.pid, folder / f"core.{number}"))
    yield made
    shutil.rmtree(folder)


@pytest.mark.slow_on_other_runtimes
def test_everything_reads_as_in_the_source(genaware, runtime, sample, tmp_path):
    env = harness.LARGE_GEN0
    with waiting(runtime.command(sample("names"), "wait"), env) as (process, output):
        core = createdump(runtime, process.pid, tmp_path / "core")
    dump = Dump(imported(genaware, runtime, core))
    with contextlib.closing(dump.database):
        assert_reads_as_in_the_source(dump, output)


def assert_equals_dumpheap(dotnet, core, dump):
    """Types are matched by their objects, since names differ. dumpheap does not round sizes up."""
    output = analyze(dotnet, core, "dumpheap -stat", "dumpheap")
    free = re.search(r"^ *(\w+) +[\d,]+ +[\d,]+ Free$", output, re.M)
    theirs = collections.defaultdict(list)
    for address, table, size in re.findall(r"^ *(\w{12}) +(\w{12}) +([\d,]+) *$", output, re.M):
        if free is None or table != free[1]:
            theirs[table].append((int(address, 16), (int(size.replace(",", "")) + 7) // 8 * 8))
    ours = collections.defaultdict(list)
    for type_id, address, size in query(dump, "SELECT type_id, address, size FROM objects"):
        ours[type_id].append((address, size))
    assert sorted(map(sorted, ours.values())) == sorted(map(sorted, theirs.values()))


def assert_sees_what_dotnet_dump_sees(genaware, runtime, dotnet, tmp_path, env):
    with service.running(runtime, env=harness.LARGE_GEN0 | env) as running:
        running.do("leak 1", service.SETTLE, "leak 1", "pile 1", "large 2")
        core = createdump(runtime, running.pid, tmp_path / "core")
    dump = imported(genaware, runtime, core)
    assert_equals_dumpheap(dotnet, core, dump)
    ages = "SELECT gen, objects FROM type_stats WHERE type = 'Service.Order' ORDER BY gen"
    assert query(dump, ages) == [(0, 1000), (1, 1000), (2, 1002)]
    assert query(dump, "SELECT text FROM warnings") == []


@pytest.mark.slow
def test_objects_and_bytes_by_type_are_dotnet_dumps(genaware, runtime, dotnet, tmp_path):
    assert_sees_what_dotnet_dump_sees(genaware, runtime, dotnet, tmp_path, {})


@pytest.mark.slow
@pytest.mark.parametrize("gc", ["SERVER", "SEGMENTS"])
def test_other_collectors(genaware, dotnet, tmp_path, gc):
    assert_sees_what_dotnet_dump_sees(genaware, dotnet, dotnet, tmp_path, getattr(subject, gc))


@pytest.mark.slow_on_other_runtimes
def test_a_crash_for_want_of_memory_is_diagnosed(genaware, runtime, sample, tmp_path):
    env = {
        "DOTNET_GCHeapHardLimit": f"{50_000_000:X}",
        "DOTNET_DbgEnableMiniDump": 1,
        "DOTNET_DbgMiniDumpName": tmp_path / "core",
    }
    crash = harness.run(runtime.command(sample("out-of-memory")), env=env, cwd=tmp_path)
    assert crash.returncode != 0
    text = genaware("report", tmp_path / "core", "--runtime", folder_of(runtime)).expect(0).stdout
    assert text.startswith(
        f"Out of memory: thread {crash.pid} threw an OutOfMemoryException,"
        " under a heap limit of 50.0 MB.\n"
    )
    assert f"Process: out-of-memory.dll, pid {crash.pid}, .NET {runtime.major}.0." in text
    assert "1. Billing.Archive.s_invoices retains " in text
    assert "Warning" not in text


def test_every_command_takes_a_core(genaware, cores):
    report = genaware("report", cores[0]).expect(0).stdout
    assert report.startswith("A heap of ")
    old, young = report.split("Young objects that are still held")
    assert f"1. {ORDERS} retains " in old
    assert f"1. {ORDERS} holds " in young
    assert "promoted" not in report + genaware("report", *cores[:2]).expect(0).stdout
    assert "Service.Order" in genaware("types", cores[0]).expect(0).stdout
    assert "Order[]" in genaware("edges", cores[0]).expect(0).stdout
    assert "Store.Orders" in genaware("why", cores[0], "Service.Order").expect(0).stdout
    assert genaware("diff", "--json", *cores[:2]).json()["holders"][0]["holder"] == ORDERS
    leaks = genaware("leaks", "--json", *cores).json()
    assert (leaks["verdict"], leaks["holders"][0]["holder"]) == ("leaking", ORDERS)
    assert "no collections" in genaware("timeline", cores[0]).expect(3).stderr
    assert "no findings" in genaware("check", cores[0], "--max-bytes=1GB").expect(3).stderr


@pytest.mark.slow
def test_a_dump_keeps_the_cores_number_and_none_of_its_values(genaware, dotnet, tmp_path):
    secret = "correct-horse-battery"
    with waiting(dotnet.command(harness.sample("on-command"), secret)) as (process, _):
        core = createdump(dotnet, process.pid, tmp_path / "core.42")
    genaware("import", core).expect(0)
    forms = [secret.encode(), secret.encode("utf-16-le")]
    assert all(form in core.read_bytes() for form in forms)
    assert not any(form in (tmp_path / "core.42.db").read_bytes() for form in forms)


@pytest.mark.slow
def test_a_gzipped_core(genaware, cores, tmp_path):
    (tmp_path / "core.gz").write_bytes(gzip.compress(cores[0].read_bytes(), 1))
    assert first_retainer(genaware, tmp_path / "core.gz")["holders"] == [ORDERS]


def test_a_runtime_that_is_not_there_is_named(genaware, dotnet, cores, tmp_path):
    message = genaware("report", cores[0], "--runtime", tmp_path).expect(3).stderr
    assert re.search(rf"\.NET {folder_of(dotnet).name} .*build id \w{{40}}.*--runtime", message)
    assert "cannot open" in genaware("types", cores[0], "--runtime", "absent").expect(3).stderr
    for name in ("libcoreclr.so", "libmscordaccore.so"):
        shutil.copy(folder_of(dotnet) / name, tmp_path)
    assert first_retainer(genaware, cores[0], "--runtime", tmp_path)["holders"] == [ORDERS]


def test_the_core_does_not_choose_the_library(genaware, dotnet, tmp_path_factory, tmp_path):
    """It names a folder with the right libcoreclr.so, and a DAC that could not be loaded."""
    root = tmp_path_factory.mktemp("private")
    shutil.copy(dotnet.path, root)
    shutil.copytree(dotnet.path.parent / "host", root / "host")
    folder = root / folder_of(dotnet).relative_to(dotnet.path.parent)
    shutil.copytree(folder_of(dotnet), folder)
    with service.running(harness.Runtime(root / "dotnet", dotnet.major)) as running:
        running.do("leak 1")
        core = createdump(dotnet, running.pid, tmp_path / "core")
    (folder / "libmscordaccore.so").write_text("no library")
    assert "does not load" in genaware("report", core, "--runtime", root).expect(3).stderr
    assert first_retainer(genaware, core, cwd=folder)["holders"] == [ORDERS]
    shutil.rmtree(root)


def test_a_core_that_cannot_be_read_says_why(genaware, dotnet, cores, tmp_path):
    whole = cores[0].read_bytes()
    with service.running(dotnet) as running:
        small = createdump(dotnet, running.pid, tmp_path / "core", "--normal").read_bytes()
    for contents, message in [
        (whole[: len(whole) * 9 // 10], "truncated core dump.*ulimit -c"),
        (whole[:18] + struct.pack("<H", 183) + whole[20:4096], "of Arm64.*dotnet-gcdump"),
        (small, "without the whole heap.*DOTNET_DbgMiniDumpType"),
        (whole.replace(b"/libcoreclr.so", b"/libforeign.so"), r"no \.NET runtime"),
    ]:
        (tmp_path / "core").write_bytes(contents)
        assert re.search(message, genaware("import", tmp_path / "core").expect(3).stderr)
        assert not list(tmp_path.glob("*.db"))


@pytest.mark.slow
def test_a_core_from_the_middle_of_a_collection_is_refused(genaware, dotnet, tmp_path):
    """The program does little but collect. A core from between two collections is whole."""
    orders = "SELECT sum(objects) FROM type_stats WHERE type = 'Service.Order'"
    with service.running(dotnet) as running:
        running.do("pile 60", "full")
        print("full 1000000", file=running.process.stdin, flush=True)
        results = [
            genaware("sql", createdump(dotnet, running.pid, tmp_path / "core"), orders)
            for _ in range(6)
        ]
    refused = ["taken during a garbage collection" in result.stderr for result in results]
    assert any(refused)
    for result, was_refused in zip(results, refused, strict=True):
        assert was_refused or result.expect(0).stdout.split()[-1] == "60002"


@pytest.mark.slow
def test_a_running_method_holds_its_variables(genaware, runtime, sample, tmp_path):
    env = {"DOTNET_TieredCompilation": 0}
    with waiting(runtime.command(sample("spinning")), env) as (process, _):
        core = createdump(runtime, process.pid, tmp_path / "core")
    roots = "SELECT name FROM roots JOIN objects o ON o.id = object_id WHERE size = 8000024"
    assert set(query(imported(genaware, runtime, core), roots)) == {("Spinning.Program.Spin",)}


@pytest.mark.slow
def test_a_suspended_method_has_its_variables(genaware, runtime, tmp_path):
    if runtime.major < 11:
        pytest.skip("runtime async came with .NET 11")
    program = harness.from_nuget(test_runtime_async.PROJECT)
    with waiting(runtime.command(program)) as (process, _):
        core = createdump(runtime, process.pid, tmp_path / "core")
    found = test_runtime_async.holders(imported(genaware, runtime, core))
    assert found == test_runtime_async.HOLDERS


@pytest.mark.slow
def test_damage_gives_a_dump_or_a_message(genaware, cores, tmp_path):
    whole = cores[0].read_bytes()
    for seed in range(12):
        chance, damaged = random.Random(seed), bytearray(whole)
        for _ in range(100 * 2**seed):
            damaged[chance.randrange(len(whole) // 500, len(whole))] ^= 1 << chance.randrange(8)
        (tmp_path / "core").write_bytes(damaged)
        result = genaware("report", tmp_path / "core")
        assert result.returncode in (0, 3), result
        assert (str(tmp_path / "core") in result.stderr) == (result.returncode == 3), result


@pytest.mark.slow
def test_gcore_leaves_files_out(genaware, dotnet, sample, tmp_path):
    program = shutil.copy(sample("names"), tmp_path)
    shutil.copy(sample("names").with_suffix(".runtimeconfig.json"), tmp_path)
    env = harness.LARGE_GEN0 | {"DOTNET_GCHeapHardLimit": "6000000"}
    with waiting(dotnet.command(program, "wait"), env) as (process, output):
        core = gcore(process.pid, tmp_path)
    path = imported(genaware, dotnet, core)
    ((warning,),) = query(path, "SELECT text FROM warnings")
    assert re.search(rf"read from this machine: \d, such as {program}", warning)
    harness.alter(path, "DELETE FROM warnings")
    dump = Dump(path)
    with contextlib.closing(dump.database):
        assert_reads_as_in_the_source(dump, output)

    (tmp_path / "names.dll").write_text("no assembly")
    text = genaware("report", core).expect(0).stdout
    assert text.startswith("Incomplete: assemblies that are neither in the core dump nor")


@pytest.mark.slow
@pytest.mark.spread
def test_a_core_dump_that_the_kernel_wrote(genaware, runtime, sample, tmp_path):
    pattern = Path("/proc/sys/kernel/core_pattern").read_text().strip()
    if not re.fullmatch(r"core[.%\w]*", pattern):
        pytest.skip(f"this machine's core dumps go to {pattern}")
    subject.require("prlimit", "--core=2000000000", "true")
    command = ["prlimit", "--core=2000000000", *runtime.command(sample("names"), "wait")]
    with waiting(["env", "-C", tmp_path, *command], harness.LARGE_GEN0) as (process, output):
        process.send_signal(signal.SIGSYS)
        process.wait(harness.TIMEOUT)
    (core,) = tmp_path.glob("core*")
    path = imported(genaware, runtime, core)
    ((warning,),) = query(path, "SELECT text FROM warnings")
    assert "were read from this machine" in warning
    harness.alter(path, "DELETE FROM warnings")
    dump = Dump(path)
    with contextlib.closing(dump.database):
        assert_reads_as_in_the_source(dump, output)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["self-contained", "single-file"])
def test_a_published_application(genaware, dotnet, tmp_path, layout):
    dotnet.skip_on_musl("the program is published for glibc")
    program = harness.from_nuget(
        str(harness.ROOT / "tests/programs/subject.cs"), "--publish", layout
    )
    process = harness.start([program, "leak 0", "listen"])
    try:
        assert process.stdout.readline()
        kind = "--full" if layout == "single-file" else "--withheap"
        core = createdump(dotnet, process.pid, tmp_path / "core", kind)
    finally:
        harness.stop(process)
    words = ["--runtime", program.parent] if layout == "self-contained" else []
    report = genaware("report", "--json", core, *words).json()
    assert report["retainers"][0]["holders"] == [subject.HOLDER]
    assert report["warnings"] == []


@pytest.mark.slow
@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)
def test_a_core_has_the_holder_that_a_dump_has(
    genaware, start_hooked, dotnet, sample, tmp_path, leak
):
    settings = {"CORE": 1, "CENSUS_CPU": 0, "GEN": 0, "BYTES": 1, "AFTER": 20}
    env = harness.SMALL_GEN0 | {f"GENAWARE_{name}": value for name, value in settings.items()}
    process = start_hooked(dotnet, sample(leak.name), env=env)
    (dump,) = harness.wait_for_dumps(tmp_path)
    harness.stop(process)
    ours, theirs = (first_retainer(genaware, file) for file in (dump.with_suffix(".core"), dump))
    for key in ("holders", "pattern", "methods"):
        assert ours[key] == theirs[key]
