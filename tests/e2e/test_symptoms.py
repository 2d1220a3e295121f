"""Memory and pauses where no object leaks: the cases of samples/symptoms, and `memory`."""

import gzip
import re
from pathlib import Path

import pytest

import harness
import service
import subject
from test_core import analyze

CASES = {
    source.stem: dict(re.findall(r"^// (\w+): (.+)$", source.read_text("utf-8"), re.MULTILINE))
    for source in sorted((harness.ROOT / "samples/symptoms/cases").glob("*.cs"))
}

# These read the runtime's private layouts or its timings, which differ between versions.
BY_VERSION = ["native-handles", "threads", "assemblies", "spare-capacity", "sync-blocks", "handles"]
QUICK = ["native-handles", "scanned-array"]


def troubles(genaware, runtime, folder, *arguments):
    """What the end of `run` said, and what the JSON has under each key of a case's header."""
    if "malloc-free" in arguments:
        runtime.skip_on_musl("its malloc gives freed memory back, and has no malloc_trim")
    command = runtime.command(harness.sample("symptoms"), *arguments)
    said = genaware("run", "--out", folder, "--", *command).expect(0).stderr
    result = genaware("leaks", "--json", folder).json()
    found = {
        "part": [part["part"] for part in result["parts"][1:] if part["verdict"] == "leak"],
        "excess": sorted({excess["kind"] for excess in result["excesses"]}),
        "cause": [cause["cause"] for cause in result["pauses"]],
    }
    genaware("check", folder).expect(int(bool(found["part"])))
    return said, found


def assert_named(genaware, runtime, folder, name):
    case = CASES[name]
    said, found = troubles(genaware, runtime, folder, name)
    assert case["says"] in " ".join(said.split()), said
    assert found["part"] == ([case["part"]] if "part" in case else []), said
    assert found["excess"] == ([case["excess"]] if "excess" in case else []), said
    if "cause" in case:
        # From .NET 11 on, each sync block brings a Lock object, whose promotion may take longer.
        leading = None if name == "sync-blocks" and runtime.major >= 11 else 1
        assert case["cause"] in found["cause"][:leading], said


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in CASES]
)
def test_the_end_of_run_names_the_cause(genaware, dotnet, tmp_path, name):
    assert_named(genaware, dotnet, tmp_path, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", BY_VERSION)
@pytest.mark.spread
def test_it_does_so_on_each_runtime(genaware, runtime, tmp_path, name):
    assert_named(genaware, runtime, tmp_path, name)


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_twin_has_nothing_of_the_kind(genaware, dotnet, tmp_path, name):
    said, found = troubles(genaware, dotnet, tmp_path, name, "fixed")
    assert (found["part"], found["excess"]) == ([], []), said
    assert CASES[name].get("cause") not in found["cause"] and CASES[name]["says"] not in said, said


@pytest.fixture
def snapshot(genaware, tmp_path):
    """Snapshots a case at its end. Gives the dump, and the runtime's and the kernel's figures."""

    def take(runtime, name, env=None, flags=()):
        runtime.skip_on_musl("the sample asks glibc's mallinfo2 for its figures")
        command = runtime.command(harness.sample("symptoms"), name, "wait")
        process = harness.start(command, env=env)
        try:
            process.stdout.readline()
            figures = {
                k: int(v) for k, v in re.findall(r"([\w-]+)=(\d+)", process.stdout.readline())
            }
            genaware("snapshot", process.pid, "--out", tmp_path, *flags).expect(0)
            (dump,) = tmp_path.glob("*.db")
            rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            figures["rss"] = 1024 * int(re.search(r"Rss: +(\d+)", rollup)[1])
        finally:
            harness.stop(process)
        return dump, figures

    return take


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize(
    ("name", "key", "section", "item"),
    [
        ("native-handles", "malloc-used", "malloc", "used"),
        pytest.param("malloc-free", "malloc-free", "malloc", "free", marks=pytest.mark.slow),
        pytest.param("large-gaps", "free", "heap", "free-large", marks=pytest.mark.slow),
        ("spare-capacity", "objects", "heap", "objects"),
    ],
)
@pytest.mark.spread
def test_the_figures_agree_with_independent_ones(
    genaware, snapshot, runtime, name, key, section, item
):
    dump, figures = snapshot(runtime, name)
    memory = genaware("memory", "--json", dump).json()
    parts = {part["part"]: part["bytes"] for part in memory["parts"]}
    assert len(parts) == 10
    assert sum(parts.values()) == memory["rss_bytes"] == pytest.approx(figures["rss"], rel=0.05)
    assert parts["other"] < memory["rss_bytes"] / 10
    ours = {row["item"]: row["bytes"] for row in memory[section]}
    assert ours[item] == pytest.approx(figures[key], rel=0.05)
    text = " ".join(genaware("memory", dump).expect(0).stdout.split())
    assert "did not look" not in text
    if name == "native-handles":
        assert re.search(r"Album._decoded holds 16[01] MB of native memory, in 400 blocks", text)
        assert "is resident: malloc-used" in genaware("report", dump).expect(0).stdout
    else:
        assert CASES[name]["says"] in text


@pytest.mark.slow
def test_duplicate_strings_agree_with_dumpheap(genaware, snapshot, dotnet):
    dump, _ = snapshot(dotnet, "duplicate-strings", flags=["--core"])
    core = dump.with_suffix(".core")
    output = analyze(dotnet, core, "dumpheap -strings -stat")
    core.unlink()
    rows = re.findall(r"^ *(\d+) +(\d+) ", output.replace(",", ""), re.M)
    copies = sum(int(count) - 1 for count, _ in rows)
    # dumpheap does not round sizes up.
    size = sum(
        (int(count) - 1) * ((int(total) // int(count) + 7) // 8 * 8) for count, total in rows
    )
    waste = genaware("memory", "--json", dump).json()["waste"]
    ours = [row for row in waste if row["kind"] == "duplicate-strings"]
    assert copies > 10_000, output[-2000:]
    assert sum(row["count"] for row in ours) == pytest.approx(copies, rel=0.05)
    assert sum(row["bytes"] for row in ours) == pytest.approx(size, rel=0.05)


def test_the_parts_are_the_same_under_a_filter_that_forbids_mincore(genaware, dotnet, tmp_path):
    strict, parts = [subject.NATIVE / "refuse-clone", "mincore"], []
    subject.require(*strict, "true")
    for before in ([], strict):
        with service.running(dotnet, before=before) as running:
            running.do("pile 10", "native 20")
            dump = genaware("snapshot", running.pid, "--out", tmp_path).expect(0).stdout.strip()
        memory = genaware("memory", "--json", dump).json()
        parts.append({part["part"]: part["bytes"] for part in memory["parts"]})
    assert parts[1] == pytest.approx(parts[0], abs=1e6)


def test_another_allocator_has_a_total_and_a_reason(genaware, snapshot, dotnet):
    dump, _ = snapshot(dotnet, "native-blocks", {"LD_PRELOAD": "libjemalloc.so.2"})
    memory = genaware("memory", "--json", dump).json()
    (total,) = memory["malloc"]
    assert total["bytes"] == pytest.approx(165_000_000, rel=0.2)
    assert "replaced by libjemalloc" in " ".join(genaware("memory", dump).expect(0).stdout.split())


def test_a_dump_with_no_figures_says_so(genaware, tmp_path):
    dump = tmp_path / "old.db"
    dump.write_bytes(
        gzip.decompress((harness.ROOT / "tests/stored/0.1.0/quotes.db.gz").read_bytes())
    )
    assert "lacks the parts of resident memory" in genaware("memory", dump).expect(0).stdout
    assert genaware("memory", "--json", dump).json()["rss_bytes"] is None
