"""The demo, from an unmodified program to the name of the field that leaks."""

import pytest

import demo
import harness

GC_MODES = {
    "workstation": {"DOTNET_gcServer": "0", "DOTNET_gcConcurrent": "1"},
    "non-concurrent": {"DOTNET_gcServer": "0", "DOTNET_gcConcurrent": "0"},
    # Each heap has a gen0 of its own, so their number must not depend on the machine.
    "server": {"DOTNET_gcServer": "1", "DOTNET_GCHeapCount": "2"},
}


@pytest.fixture(scope="module")
def capture_demo(genaware, sample, tmp_path_factory):
    """Runs the demo to its end in a new folder, and returns its only dump."""

    def capture(runtime, flags, env):
        folder = tmp_path_factory.mktemp("demo")
        command = runtime.command(sample("demo"))
        result = genaware("run", *flags, "--", *command, env=harness.SMALL_GEN0 | env, cwd=folder)
        assert result.expect(0).stdout.startswith("Built 20000 lists")
        dumps = harness.dumps_in(folder)
        assert len(dumps) == 1, result
        return dumps[0]

    return capture


@pytest.fixture(scope="module", params=GC_MODES)
def dump(request, capture_demo, runtime):
    return capture_demo(runtime, ["--gen", "1", "--bytes", "1.5MB"], GC_MODES[request.param])


def sqlite3_shell(dump, query):
    return harness.run(["sqlite3", "-init", "/dev/null", "-readonly", "-json", dump, query]).json()


def assert_names_the_leak(report, dump):
    held = [finding for finding in report["findings"] if finding["kind"] == "held"]
    assert held, report
    assert held[0]["holders"] == [demo.HOLDER]
    assert demo.Part(held[0]["objects"], held[0]["bytes"]) == demo.young_part(dump)


def assert_adds_up(report, dump):
    # The table of collections has the runtime's own figure, which owes nothing to the heap walk.
    query = f"SELECT * FROM collections WHERE number = {report['capture']['collection']}"
    (collection,) = sqlite3_shell(dump, query)
    assert collection["gen"] == report["capture"]["gen"] == 1
    assert collection["promoted_bytes"] > 1_500_000
    assert collection["promoted_bytes"] == report["capture"]["promoted_bytes"]
    assert collection["promoted_bytes"] == sum(finding["bytes"] for finding in report["findings"])


@pytest.mark.spread
@pytest.mark.slow_on_other_runtimes
def test_first_held_finding_is_the_leak(genaware, dump):
    assert_names_the_leak(genaware("report", "--json", dump).json(), dump)


@pytest.mark.spread
def test_findings_add_up_to_the_promoted_bytes(genaware, dump):
    assert_adds_up(genaware("report", "--json", dump).json(), dump)


def test_text_report_names_the_field(genaware, dump):
    text = genaware("report", dump).expect(0).stdout
    assert demo.young_part(dump).headline in text


def test_dump_is_intact_in_the_stock_shell(dump):
    assert sqlite3_shell(dump, "PRAGMA integrity_check") == [{"integrity_check": "ok"}]


def test_stock_shell_shows_the_edge(dump):
    edges = sqlite3_shell(dump, "SELECT * FROM cross_gen_refs")
    (edge,) = [edge for edge in edges if edge["src_type"] == "GenAwareDemo.LongTermObject"]
    assert edge["field"] == "leak"
    assert edge["dst_type"] == "GenAwareDemo.ShortTermObject"
    assert edge["src_gen"] == 2
    assert edge["dst_gen"] < 2


@pytest.mark.parametrize(
    ("gc_mode", "index"),
    [
        ("workstation", 0x3E8),
        pytest.param("non-concurrent", 0x3E8, marks=pytest.mark.slow),
        # Server GC lets gen0 grow, and the whole run has fewer than 1,000 collections.
        pytest.param("server", 0x100, marks=pytest.mark.slow),
    ],
)
@pytest.mark.spread
@pytest.mark.slow_on_other_runtimes
def test_takes_over_the_built_in_settings(genaware, capture_demo, runtime, gc_mode, index):
    settings = {
        "COMPlus_GCGenAnalysisGen": "1",
        "COMPlus_GCGenAnalysisBytes": "16E360",
        "COMPlus_GCGenAnalysisIndex": f"{index:X}",
    }
    dump = capture_demo(runtime, [], settings | GC_MODES[gc_mode])
    report = genaware("report", "--json", dump).json()
    assert report["capture"]["collection"] >= index
    assert_names_the_leak(report, dump)
    assert_adds_up(report, dump)
    assert not list(dump.parent.glob("gcgenaware.*")), "the built-in analysis ran as well"
