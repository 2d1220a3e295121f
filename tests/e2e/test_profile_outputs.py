"""What `profile` and `report` make of the hook's samples, in each of their outputs."""

import os
import re
import shutil

import pytest

import browser
import harness

LOAD = "Shop.Cache<TRow>.Load<TKey>"


def record(genaware, runtime, folder):
    """Gives the finished `run`, its profile and its dump."""
    flags = ["--sample", "alloc,exceptions", "--gen", "2", "--bytes", "10MB", "--out", folder]
    # With room for all that the program allocates, its one collection is the one that it asks for.
    env = {"DOTNET_GCgen0size": "8000000", "DOTNET_gcConcurrent": "0"}
    program = runtime.command(harness.sample("sampled-work"))
    result = genaware("run", *flags, "--", *program, env=env).expect(0)
    (profile,) = folder.glob("*.profile")
    return result, profile, harness.dumps_in(folder)[0]


@pytest.fixture(scope="module")
def recorded(genaware, dotnet, tmp_path_factory):
    return record(genaware, dotnet, tmp_path_factory.mktemp("samples"))


def test_frames_have_their_source_names(genaware, runtime, tmp_path):
    result, profile, dump = record(genaware, runtime, tmp_path)
    allocated = genaware("profile", profile, "--kind", "alloc", "--json").json()
    values = [stack["value"] for stack in allocated["stacks"]]
    assert (allocated["kind"], allocated["unit"]) == ("alloc", "bytes")
    assert values == sorted(values, reverse=True) and sum(values) == allocated["total"]
    assert {LOAD, "Shop.Program.Main (lambda)"} <= {s["frames"][0] for s in allocated["stacks"]}

    thrown = genaware("profile", profile, "--kind", "exceptions", "--json").json()["stacks"][0]
    assert thrown["frames"][0] == "Shop.Program.Parse"
    assert thrown["detail"] == "System.FormatException"

    assert f"Allocated in {LOAD} (est. " in result.stderr
    assert (
        genaware("report", dump, "--json").json()["findings"][0]["allocated_at"][0]["method"]
        == LOAD
    )
    query = "SELECT method FROM allocated_at WHERE finding_id = 1 ORDER BY share DESC"
    assert genaware("sql", dump, query, "--json").json()[0] == {"method": LOAD}


def test_pprof_opens_the_profile(genaware, recorded, tmp_path):
    go = shutil.which("go")
    if go is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "go, which has pprof, is not on PATH"
        )
    _, _, dump = recorded
    labelled = shutil.copy(dump, tmp_path / "labelled.db")
    change = "UPDATE samples SET thread = 'loader', label = 'trace-1' WHERE method LIKE '%Load<%'"
    harness.run(["sqlite3", labelled, change]).expect(0)

    def pprof(kind, *flags):
        output = tmp_path / f"{kind}.pb.gz"
        genaware("profile", labelled, "--kind", kind, "--pprof", output).expect(0)
        command = [go, "tool", "pprof", "-symbolize=none", "-unit=B", *flags, output]
        return harness.run(command, env={"HOME": tmp_path}).expect(0).stdout

    for kind in ("alloc", "live"):
        stacks = genaware("profile", labelled, "--kind", kind, "--json").json()["stacks"]
        expected = sum(stack["value"] for stack in stacks if stack["frames"][0] == LOAD)
        assert re.search(
            rf"^ *{expected}B .* {re.escape(LOAD)}$", pprof(kind, "-top"), re.MULTILINE
        )
    tags = pprof("alloc", "-tags")
    assert re.search(r"thread: .*\n.*: loader\n", tags), tags
    assert re.search(r"label: .*\n.*: trace-1\n", tags), tags
    assert "System.FormatException" in pprof("exceptions", "-tags")

    genaware("report", dump, "--pprof", tmp_path / "heap.pb.gz").expect(0)
    command = [go, "tool", "pprof", "-traces", "-unit=B", tmp_path / "heap.pb.gz"]
    head, *traces, _ = re.split(
        r"-+\+-+\n", harness.run(command, env={"HOME": tmp_path}).expect(0).stdout
    )
    assert "Type: inuse_space\nTime: " in head
    chains = []
    for trace in traces:
        size, frames = trace.strip().split("B ", 1)
        chains.append(f"{';'.join(f.strip() for f in reversed(frames.splitlines()))} {size}")
    assert sorted(chains) == sorted(genaware("report", dump, "--folded").stdout.splitlines())


def test_the_pages_draw_the_samples(genaware, recorded, tmp_path):
    _, profile, dump = recorded
    genaware("profile", profile, "--kind", "alloc", "--html", tmp_path / "flame.html").expect(0)
    genaware("report", dump, "--html", tmp_path / "report.html").expect(0)
    with browser.launch(tmp_path / "browser") as page:
        page.open(tmp_path / "flame.html")
        assert page.texts("#methods tbody code")[0] == LOAD
        assert "Main (lambda)" in page.texts(".flame")[0]
        page.click(".flame button", "Load<TKey>")
        assert "Main (lambda)" not in page.texts(".flame")[0]
        page.type("#flame input", "cache<trow>")
        assert set(page.texts(".flame .found")) == {LOAD}
        assert page.problems() == []

        page.open(tmp_path / "report.html")
        assert page.texts("#findings .origin summary")[0].startswith(f"Allocated in {LOAD}")
        assert "The collector's pauses took" in page.texts("#timeline")[0]
        assert page.problems() == []
