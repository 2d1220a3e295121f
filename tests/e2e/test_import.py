"""The files of other tools: .nettrace and .gcdump, made here and compared with their own readers.

GA_TEST_HEAP_FILES   the folder with PerfView's test inputs (default: ../shared/heap-files)
"""

import collections
import contextlib
import gzip
import io
import os
import re
import struct
import zipfile
from pathlib import Path

import pytest

import demo
import harness
import nettrace

HEAP_FILES = Path(os.environ.get("GA_TEST_HEAP_FILES") or harness.ROOT / "../shared/heap-files")
PROVIDER = "Microsoft-Windows-DotNETRuntime"
HEAP_EVENTS = f"{PROVIDER}:0x1D80001:5"


def analysis(gen, promoted):
    return {"DOTNET_GCGenAnalysisGen": gen, "DOTNET_GCGenAnalysisBytes": f"{promoted:X}"}


def session(path, events):
    return {
        "DOTNET_EnableEventPipe": 1,
        "DOTNET_EventPipeOutputPath": path,
        "DOTNET_EventPipeConfig": events,
    }


def traced_by_analysis(runtime, folder, env, name, *arguments, input=""):
    command = runtime.command(harness.sample(name), *arguments)
    harness.run(command, env=env, cwd=folder, input=input).expect(0)
    (trace,) = folder.glob("gcgenaware.*.nettrace")
    return trace


def tool(dotnet, name, *arguments):
    return harness.run(dotnet.command(harness.from_nuget(name), *arguments)).expect(0)


@contextlib.contextmanager
def running(runtime, env=None, ballast=0):
    """traced-heap, ready; it exits in good order at the end."""
    process = harness.start(runtime.command(harness.sample("traced-heap"), ballast), env=env)
    try:
        assert process.stdout.readline() == "done\n"
        yield process
        process.communicate("", harness.TIMEOUT)
    finally:
        harness.stop(process)


def tell(process, order):
    print(order, file=process.stdin, flush=True)
    assert process.stdout.readline() == "done\n"


def rows(genaware, file, query):
    return [tuple(row.values()) for row in genaware("sql", file, query, "--json").json()]


def by_type(genaware, file):
    query = "SELECT type, sum(objects), sum(bytes) FROM type_stats GROUP BY 1"
    return {name: (objects, size) for name, objects, size in rows(genaware, file, query)}


def flat(text):
    return " ".join(text.split())


@pytest.fixture(scope="session")
def demo_trace(dotnet, tmp_path_factory):
    env = {**analysis(1, 1_500_000), **harness.SMALL_GEN0}
    return traced_by_analysis(dotnet, tmp_path_factory.mktemp("demo"), env, "demo")


@pytest.fixture(scope="session")
def demo_leak(genaware, demo_trace, tmp_path_factory):
    dump = tmp_path_factory.mktemp("imported") / "a.db"
    genaware("import", demo_trace, "-o", dump).expect(0)
    return demo.young_part(dump)


def expect_the_leak(report, leak):
    finding = report["findings"][0]
    assert (finding["kind"], finding["holders"]) == ("held", [demo.OWNER])
    assert demo.Part(finding["objects"], finding["bytes"]) == leak
    assert [text for text in report["warnings"] if "no instance field names" not in text] == []


@pytest.mark.slow_on_other_runtimes
def test_the_demo_traced_by_the_built_in_analysis(genaware, runtime, tmp_path):
    env = {**analysis(1, 1_500_000), **harness.SMALL_GEN0}
    trace = traced_by_analysis(runtime, tmp_path, env, "demo")
    genaware("import", trace, "-o", tmp_path / "a.db").expect(0)
    leak = demo.young_part(tmp_path / "a.db")
    expect_the_leak(genaware("report", tmp_path / "a.db", "--json").json(), leak)
    assert rows(genaware, tmp_path / "a.db", "PRAGMA integrity_check") == [("ok",)]
    text = flat(genaware("report", trace).expect(0).stdout)
    assert text.count("holders are types") == 1
    assert f"{leak.size} of it has one cause." in text


def test_every_reading_command_takes_a_trace_and_leaves_nothing(
    genaware, demo_trace, demo_leak, tmp_path
):
    before = set(demo_trace.parent.iterdir())
    for words, status, expected in [
        (["report"], 0, f"x {(demo_leak.objects + 1) // 2:,}\n"),
        (["report", "--html", "-"], 0, "LongTermObject"),
        (["types"], 0, "ShortTermObject"),
        (["edges"], 0, "LongTermObject"),
        (["why", "ShortTermObject"], 0, "LongTermObject"),
        (["sql", "SELECT src_type FROM cross_gen_refs ORDER BY 1"], 0, "LongTermObject"),
        (["check", "--max-bytes", "256KB"], 1, "LongTermObject"),
    ]:
        result = genaware(words[0], demo_trace, *words[1:], env={"TMPDIR": tmp_path}, cwd=tmp_path)
        assert expected in result.expect(status).stdout
    assert not list(tmp_path.iterdir())
    assert set(demo_trace.parent.iterdir()) == before
    assert (
        "TMPDIR" in genaware("types", demo_trace, env={"TMPDIR": tmp_path / "no"}).expect(3).stderr
    )


@pytest.mark.parametrize(
    "line",
    [
        '"$0" report --json plain.db',
        '"$0" report --json packed',
        '"$0" report --json - <plain.db',
        'cat plain.db | "$0" report --json -',
        'cat packed | "$0" import - -o a.db && "$0" report --json a.db',
        '"$0" report --json <(cat packed)',
    ],
)
def test_a_file_is_known_by_its_content(demo_trace, demo_leak, tmp_path, line):
    (tmp_path / "plain.db").write_bytes(demo_trace.read_bytes())
    (tmp_path / "packed").write_bytes(gzip.compress(demo_trace.read_bytes()))
    report = harness.run(["bash", "-c", line, harness.GENAWARE], cwd=tmp_path).json()
    expect_the_leak(report, demo_leak)


@pytest.mark.parametrize("compressed", [False, True])
def test_the_processes_of_one_trace_stay_apart(genaware, dotnet, demo_trace, tmp_path, compressed):
    def traced(name, events):
        path = tmp_path / name
        command = dotnet.command(harness.sample("on-command"))
        harness.run(command, env=session(path, events), input="leak 3\nfull\n").expect(0)
        return path

    def joined(*paths):
        traces = [path.read_bytes() for path in paths]
        (tmp_path / "both").write_bytes(nettrace.as_version_6(*traces, compressed=compressed))
        return tmp_path / "both"

    def contents(path):
        return rows(genaware, path, "SELECT pid, count(*), sum(size) FROM capture, objects")

    no_heap = traced("no-heap", f"{PROVIDER}:1:4")
    pid = nettrace.pid_of(no_heap.read_bytes())
    both = joined(no_heap, demo_trace)
    assert contents(both) == contents(demo_trace)
    assert len(genaware("timeline", f"{both}@pid{pid}", "--json").json()["collections"]) == 4

    other = traced_by_analysis(dotnet, tmp_path, analysis(0, 1), "on-command", input="leak\n")
    both = joined(demo_trace, other)
    refusal = genaware("types", both).expect(3).stderr
    assert "is a trace of several processes" in refusal
    assert "has no such process" in genaware("types", f"{both}@pid1").expect(3).stderr
    for single in (demo_trace, other):
        pid = nettrace.pid_of(single.read_bytes())
        assert f"pid {pid}, with" in refusal
        genaware("import", both, "--pid", pid, "-o", tmp_path / f"{pid}.db").expect(0)
        for chosen in (f"{both}@pid{pid}", f"{both}@pid{pid}@1", tmp_path / f"{pid}.db"):
            assert contents(chosen) == contents(single)


def test_versions_5_and_6_read_as_traceevent_reads_them(
    genaware, dotnet, demo_trace, demo_leak, tmp_path
):
    trace = demo_trace.read_bytes()
    forms = [trace, nettrace.as_version_5(trace)]
    forms += [nettrace.as_version_6(trace, compressed=choice) for choice in (False, True)]
    paths = [tmp_path / f"{index}.nettrace" for index in range(len(forms))]
    for path, form in zip(paths, forms, strict=True):
        path.write_bytes(form)
    lines = tool(dotnet, "trace-event.cs", "heap", *paths).stdout.splitlines()
    assert len({line.split(" read_seconds")[0] for line in lines}) == 1
    theirs = {name: int(number) for name, number in re.findall(r"(\w+)=(\d+)", lines[0])}
    reports = [genaware("report", path, "--json").json() for path in paths]
    for path, report in zip(paths, reports, strict=True):
        expect_the_leak(report, demo_leak)
        assert report["capture"] == reports[0]["capture"]
        counts = rows(genaware, path, "SELECT count(*), sum(size) FROM objects")
        counts += rows(
            genaware,
            path,
            "SELECT count(*) FROM refs LEFT JOIN fields ON id = field_id"
            " WHERE name IS NOT '(dependent handle)'",
        )
        assert counts == [(theirs["nodes"], theirs["bytes"]), (theirs["edges"],)]


def plain_name(name):
    """What our name of a type and that of dotnet-gcdump have in common: its last word and rank."""
    name = re.sub(r" \(Bytes > \w+\)", "", name).replace("<,>", "[,]")
    if re.match(r"<|\[\]c", name) or re.search(r"\((lambdas|closure|state machine)\)$", name):
        return "(generated)"
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name.split("+")[-1]


@pytest.mark.slow_on_other_runtimes
def test_a_gcdump_has_the_types_that_dotnet_gcdump_reports(genaware, dotnet, runtime, tmp_path):
    file = tmp_path / "a.gcdump"
    with running(runtime) as process:
        tool(dotnet, "dotnet-gcdump", "collect", "-p", process.pid, "-o", file)
    text = re.sub(r"(?<=\d),(?=\d)", "", tool(dotnet, "dotnet-gcdump", "report", file).stdout)
    report = genaware("report", file, "--json").json()
    for key in ("objects", "bytes"):
        assert report["capture"][key] == int(re.search(rf"(\d+)  GC Heap {key}", text)[1])

    # Its column of bytes is the size of one object, and so tells a sum only where all are alike.
    theirs, ours = collections.defaultdict(list), collections.defaultdict(list)
    for size, count, name in re.findall(r"^ *(\d+) +(\d+)  (.*?)(?:  \[.*\])?$", text, re.M):
        theirs[plain_name(name)].append((int(count), int(count) * int(size)))
    types = by_type(genaware, file)
    for name, figures in types.items():
        if figures[1] > 0:
            ours[plain_name(name)].append(figures)
    assert set(ours) == set(theirs)
    for name in ours:
        our_sums, their_sums = (
            [*map(sum, zip(*side[name], strict=True))] for side in (ours, theirs)
        )
        varies = (name.endswith("]") or name == "System.String") and our_sums[0] > 1
        assert our_sums[: 2 - varies] == their_sums[: 2 - varies], name

    assert types["Traced.Row"] == (1000, 24_000)
    assert "System.Collections.Generic.Dictionary<System.Int32, Traced.Row>+Entry[]" in types
    assert report["findings"] == []
    assert report["retainers"][0]["holders"] == ["Traced.Catalog"]
    assert not any("Incomplete" in warning for warning in report["warnings"])
    assert "static s_catalog" in genaware("why", file, "Traced.Row").expect(0).stdout
    assert "genaware diff" in genaware("check", file, "--max-bytes=1MB").expect(3).stderr
    assert "no collections" in genaware("timeline", file).expect(3).stderr


@pytest.mark.slow_on_other_runtimes
def test_a_snapshot_by_dotnet_trace(genaware, dotnet, runtime, tmp_path):
    trace = tmp_path / "a.nettrace"
    with running(runtime) as process:
        words = ["-p", process.pid, "-o", trace, "--providers", HEAP_EVENTS]
        tool(dotnet, "dotnet-trace", "collect", *words, "--duration", "00:00:01")
    tool(dotnet, "dotnet-gcdump", "convert", trace, "-o", tmp_path / "a.gcdump")
    converted = {k: v for k, v in by_type(genaware, tmp_path / "a.gcdump").items() if v[1] > 0}
    assert by_type(genaware, trace) == converted

    report = genaware("report", trace, "--json").json()
    assert report["capture"]["runtime"].startswith(f".NET {runtime.major}.")
    assert report["retainers"][0]["holders"] == ["Traced.Catalog"]
    assert len(report["warnings"]) == 1
    query = "SELECT gen, space FROM objects WHERE size IN (200024, 5024) ORDER BY size"
    assert rows(genaware, trace, query) == [(2, 2), (2, 1)]
    for name, holder in [("Attachment", "(dependent handle)"), ("Handled", "GC handle")]:
        assert holder in genaware("why", trace, f"Traced.{name}").expect(0).stdout
    assert ("Traced.Program.Main",) in rows(genaware, trace, "SELECT name FROM roots")


def test_the_user_chooses_among_walks(genaware, dotnet, tmp_path):
    trace = tmp_path / "a.nettrace"
    with running(dotnet, session(trace, HEAP_EVENTS)) as process:
        for name in ("1.gcdump", "2.gcdump"):
            tool(dotnet, "dotnet-gcdump", "collect", "-p", process.pid, "-o", tmp_path / name)
            tell(process, "grow")
    assert by_type(genaware, trace)["Traced.Row"][0] == 2000
    assert "walk 2 of 2" in flat(genaware("report", trace).expect(0).stdout)
    genaware("import", trace, "--walk", "1").expect(0)
    assert by_type(genaware, tmp_path / "a.db")["Traced.Row"][0] == 1000
    # While a session listens, the runtime names a type only once, so the tool got no names.
    assert "has no name for" in genaware("report", tmp_path / "2.gcdump").expect(0).stdout
    assert "no such heap walk" in genaware("report", f"{trace}@3").expect(3).stderr
    for files in ([f"{trace}@1", f"{trace}@2"], [tmp_path / "1.gcdump", trace]):
        growth = {row["type"]: row for row in genaware("diff", *files, "--json").json()["types"]}
        assert growth["Traced.Row"]["objects_delta"] == 1000


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("server", [0, 1], ids=["workstation", "server"])
def test_a_timeline_is_what_traceevent_reads(genaware, dotnet, runtime, tmp_path, server):
    trace = tmp_path / "a.nettrace"
    env = {**session(trace, f"{PROVIDER}:0x1:4"), "DOTNET_gcServer": server}
    with running(runtime, env, ballast=500_000) as process:
        tell(process, "churn")
    theirs = tool(dotnet, "trace-event.cs", "collections", trace).json()
    ours = genaware("timeline", trace, "--json").json()["collections"]
    assert len(ours) == len(theirs) >= 8
    assert any(row["background"] for row in theirs)
    for our, their in zip(ours, theirs, strict=True):
        same = ["number", "gen", "background", *(key for key in their if key.endswith("_bytes"))]
        assert [our[key] for key in same] == [their[key] for key in same]
        assert our["time_ms"] == pytest.approx(their["time_ms"], abs=0.002)
        assert our["pause_us"] == pytest.approx(their["pause_us"], abs=4)
        if not their["background"]:
            promoted = sum(their["promoted"]) if their["gen"] == 2 else their["all_promoted"]
            assert our["promoted_bytes"] == promoted
    assert "genaware timeline" in genaware("report", trace).expect(3).stderr
    trace.write_bytes(trace.read_bytes()[:-9])
    assert "truncated at byte" in genaware("timeline", trace).expect(0).stderr


@pytest.mark.slow_on_other_runtimes
def test_a_buffer_that_is_too_small_is_reported_first(genaware, runtime, tmp_path):
    env = {**analysis(2, 4_000_000), "DOTNET_EventPipeCircularMB": 1, "DOTNET_gcConcurrent": 0}
    trace = traced_by_analysis(runtime, tmp_path, env, "traced-heap", 300_000, input="churn\n")
    loss = flat(genaware("report", trace).expect(0).stdout.split("\n\n")[0])
    assert re.match(r"Incomplete: the heap walk lost \d+ events.*DOTNET_EventPipeCircularMB", loss)
    assert loss in genaware("import", trace).expect(0).stderr
    assert loss in genaware("types", trace.with_suffix(".db")).expect(0).stderr
    assert loss in genaware("check", trace, "--max-bytes=1GB").expect(3).stderr


def test_a_cut_gzip_gives_what_is_there(genaware, demo_trace, tmp_path):
    packed = gzip.compress(demo_trace.read_bytes())
    (tmp_path / "cut").write_bytes(packed[: len(packed) // 2])
    text = genaware("report", tmp_path / "cut").expect(0).stdout
    assert text.startswith("Incomplete: the trace is truncated at byte")
    (tmp_path / "cut").write_bytes(packed[:12])
    assert "ends at byte 12" in genaware("report", tmp_path / "cut").expect(3).stderr
    (tmp_path / "bad").write_bytes(packed[:-8] + bytes(8))
    assert "damaged gzip" in genaware("report", tmp_path / "bad").expect(3).stderr


def test_the_trace_of_an_analysis_that_never_fired(genaware, runtime, tmp_path):
    trace = traced_by_analysis(runtime, tmp_path, analysis(1, 0xFFFFFFF), "traced-heap")
    assert trace.stat().st_size == 146
    assert "never fired" in genaware("import", trace).expect(3).stderr
    assert not list(tmp_path.glob("*.db"))


def a_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.nettrace", "Nettrace")
    return file.getvalue()


OTHER_FILES = {
    "empty": (b"", "is empty.*again"),
    "zip": (a_zip(), "zip archive: unpack"),
    "etl": (struct.pack("<I68x", 65536) + b"\2\0\2\xc0" + bytes(300), r"\.etl.*PerfView"),
    "core": (
        b"\x7fELF" + bytes(12) + b"\4\0" + bytes(99),
        "core dump.*(dotnet-gcdump|no collections)",
    ),
    "minidump": (b"MDMP" + bytes(99), "Windows process dump.*dotnet-gcdump"),
    "future": (b"Nettrace" + struct.pack("<III", 0, 7, 0) + bytes(99), "version 7.*upgrade"),
}


@pytest.mark.parametrize("kind", OTHER_FILES)
def test_another_file_is_told_what_it_is(genaware, tmp_path, kind):
    contents, message = OTHER_FILES[kind]
    for form in (contents, gzip.compress(contents)):
        (tmp_path / "a.gcdump").write_bytes(form)
        for command in ("import", "report", "timeline"):
            assert re.search(message, genaware(command, tmp_path / "a.gcdump").expect(3).stderr)


@pytest.mark.skipif(not HEAP_FILES.is_dir(), reason=f"{HEAP_FILES} is absent")
def test_perfviews_own_files(genaware):
    tables = ", ".join(
        f"(SELECT count(*) FROM {name}) AS {name}" for name in ("objects", "types", "refs")
    )
    query = f"SELECT {tables}, bytes FROM capture"
    assert rows(genaware, HEAP_FILES / "test1.gcdump", query) == [(6482, 1994, 15020, 1_009_270)]
    assert rows(genaware, HEAP_FILES / "test2.gcdump", query)[0][:2] == (140_391, 3333)
    assert "largest retainers" in genaware("report", HEAP_FILES / "test1.gcdump").expect(0).stdout
    query = "SELECT name FROM roots WHERE name = 'System.DBNull.Value'"
    assert rows(genaware, HEAP_FILES / "test2.gcdump", query)
    assert rows(genaware, HEAP_FILES / "test2.gcdump", "SELECT 1 FROM type_stats WHERE gen = 2")
    traces = list(HEAP_FILES.glob("*.nettrace"))
    assert traces
    for trace in traces:
        assert re.search(
            "no heap in it.*To record a heap", genaware("report", trace).expect(3).stderr
        )
