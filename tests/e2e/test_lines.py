"""The lines that add to a holder and remove from it. test_gallery.py has those of real leaks."""

import json
import os
import re
import shutil

import jsonschema
import pytest

import browser
import harness

SOURCE = harness.ROOT / "tests/programs/lines.cs"
APP = harness.ROOT / "tests/programs/lines-app"
CAPTURE = ("--after=2", "--bytes=1", "--keep-spool")
LEAK = "Billing.Invoices.Outbox.AwaitingReceipt"
LEAK_FILE = "samples/gallery/static-dictionary.cs"
LEAK_LINES = "Added at static-dictionary.cs:16; found no line that removes."


def marked(*sources):
    """What the comments in the sources say, as (field, action, file's name, line)."""
    return {
        (field, match[1], source.name, number)
        for source in sources
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1)
        if (match := re.search(r"\S // (adds|removes) (.*)", line))
        for field in match[2].split()
    }


def found(dump):
    """The same from a dump, without the compiler's caches of delegates."""
    rows = harness.query(dump, "SELECT holder, action, file, line FROM source_lines")
    return {
        (re.search(r"(_pair\.)?\w+$", holder)[0], action, file and file.rpartition("/")[2], line)
        for holder, action, file, line in rows
        if action != "none" and not holder.endswith(")")
    }


def warnings(dump):
    return [text for (text,) in harness.query(dump, "SELECT text FROM warnings")]


def copy(dll, folder):
    folder.mkdir(exist_ok=True)
    for suffix in (".dll", ".pdb", ".runtimeconfig.json"):
        shutil.copy(dll.with_suffix(suffix), folder)
    return folder / dll.name


@pytest.fixture
def capture(genaware, tmp_path):
    def run(*command):
        genaware("run", *CAPTURE, "--out", tmp_path, "--", *command).expect(0)
        (dump,) = harness.dumps_in(tmp_path)
        return dump

    return run


@pytest.mark.slow_on_other_runtimes
def test_every_marked_line_is_found_and_no_other(capture, runtime, sample):
    dump = capture(*runtime.command(sample("lines")))
    assert found(dump) == marked(SOURCE)
    assert warnings(dump) == []
    unused = "SELECT action FROM source_lines WHERE holder = 'Lines.Store._untouched'"
    assert harness.query(dump, unused) == [("none",)]


def test_only_the_files_that_ran_are_believed(genaware, capture, dotnet, sample, tmp_path):
    dll = copy(sample("lines"), tmp_path / "app")
    spool = capture(*dotnet.command(dll)).with_suffix(".spool")
    other = sample("static-dictionary")

    def convert(*flags):
        dump = tmp_path / "imported.db"
        dump.unlink(missing_ok=True)
        genaware("import", spool, "-o", dump, *flags).expect(0)
        return dump

    dll.with_suffix(".pdb").unlink()
    dump = convert()
    assert found(dump) == {(field, action, None, None) for field, action, _, _ in marked(SOURCE)}
    methods = "SELECT method FROM source_lines WHERE holder = 'Lines.Store._awaited'"
    assert harness.query(dump, methods) == [("Lines.Store.FillLaterAsync",), ("Lines.Store.Empty",)]
    assert warnings(dump) == []

    shutil.copy(other.with_suffix(".pdb"), dll.with_suffix(".pdb"))
    assert {line for *_, line in found(convert())} == {None}
    assert "are of other builds: lines.dll." in warnings(dump)[0]

    shutil.copy(other, dll)
    assert found(convert()) == set()
    assert "are not the builds that ran: lines.dll." in warnings(dump)[0]

    assert found(convert("--symbols", other.parent)) == marked(SOURCE)
    assert warnings(dump) == []
    assert "is not a folder" in genaware("import", spool, "--symbols", dll).expect(2).stderr


@pytest.mark.slow
def test_two_assemblies_compiled_ahead_of_time_into_one_file(capture, dotnet, tmp_path):
    project = shutil.copytree(APP, tmp_path / "project")
    shutil.copy(SOURCE, project / "library")
    flags = ["--use-current-runtime", "--self-contained", "-o", "out", "--disable-build-servers"]
    # NuGet's settings may be in the environment.
    command = dotnet.command("publish", "lines-app.csproj", *flags)
    harness.run(command, cwd=project, env=os.environ).expect(0)
    assert not list(project.glob("out/*.dll"))
    assert found(capture(project / "out/lines-app")) == marked(SOURCE, APP / "Program.cs")


@pytest.fixture(scope="module")
def leak(genaware, dotnet, sample, tmp_path_factory):
    """A folder with censuses and two dumps, whose program is gone."""
    folder = tmp_path_factory.mktemp("leak")
    dll = copy(sample("static-dictionary"), tmp_path_factory.mktemp("app"))
    flags = ["--gen=0", "--bytes=1", "--after=20", "--count=2", "--census-cpu=60s", "--out", folder]
    command = dotnet.command(dll)
    genaware("run", *flags, "--keep-spool", "--", *command, env=harness.SMALL_GEN0).expect(0)
    shutil.rmtree(dll.parent)
    return folder


def commands(leak):
    old, new = harness.dumps_in(leak)[:2]
    return [("report", new), ("diff", old, new), ("leaks", leak)]


def test_each_command_shows_the_lines(genaware, leak):
    added = {"method": "Billing.Invoices.Outbox.Send", "file": f"{harness.ROOT}/{LEAK_FILE}"}
    for command in commands(leak):
        assert f"   {LEAK_LINES}\n" in genaware(*command).stdout
        first = genaware(*command, "--json").json()[
            "findings" if "report" in command else "holders"
        ][0]
        assert (first["added_at"], first["removed_at"]) == ([added | {"line": 16}], [])
        assert first["lines_searched"]


@pytest.mark.slow
def test_each_page_shows_the_lines(genaware, leak, tmp_path):
    with browser.launch(tmp_path / "profile") as page:
        for command in commands(leak):
            genaware(*command, "--html", tmp_path / "page.html").expect(0)
            page.open(tmp_path / "page.html")
            assert page.texts(".card .lines")[0] == LEAK_LINES


def test_a_census_keeps_the_lines_that_an_earlier_one_found(genaware, leak, sample, tmp_path):
    first, second, *_ = (dump.with_suffix(".spool") for dump in harness.dumps_in(leak))
    censuses = tmp_path / "leak.census"

    def add(spool, *flags):
        genaware("import", "--census", censuses, spool, *flags).expect(0)
        return genaware("leaks", "--json", censuses).json()

    assert "were not found" in add(first)["warnings"][0]
    censuses.unlink()
    add(first, "--symbols", sample("static-dictionary").parent)
    result = add(second)
    assert result["warnings"] == []
    (holder,) = (holder for holder in result["holders"] if holder["holder"] == LEAK)
    assert [place["line"] for place in holder["added_at"]] == [16]


@pytest.mark.slow
def test_check_writes_sarif_and_annotations(genaware, leak, tmp_path):
    schema = json.loads(harness.from_nuget("sarif-schema").read_text(encoding="utf-8-sig"))
    actions = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": harness.ROOT}

    def check(status, *arguments, env=actions):
        result = genaware("check", *arguments, "--sarif", tmp_path / "log", env=env).expect(status)
        log = json.loads((tmp_path / "log").read_text(encoding="utf-8"))
        jsonschema.validate(log, schema)
        (run,) = log["runs"]
        assert run["invocations"][0]["executionSuccessful"] == (status != 3)
        return run["results"], re.findall(r"^::.*", result.stderr, re.M)

    def place(result):
        return result["locations"][0]["physicalLocation"]

    dump = harness.dumps_in(leak)[0]
    for rule, arguments in (("leak", [leak]), ("over-limit", [dump, "--max-bytes=200KB"])):
        (result,), (annotation,) = check(1, *arguments)
        assert result["ruleId"] == rule
        assert place(result) == {
            "artifactLocation": {"uri": LEAK_FILE},
            "region": {"startLine": 16},
        }
        assert annotation.startswith(f"::error file={LEAK_FILE},line=16,title=")
        assert LEAK in annotation and LEAK_LINES in annotation
    assert check(0, leak, "--ignore", LEAK) == ([], [])
    assert check(3, tmp_path / "missing") == ([], [])
    (result,), annotations = check(1, leak, env={})
    assert place(result)["artifactLocation"]["uri"] == (harness.ROOT / LEAK_FILE).as_uri()
    assert annotations == []
    assert json.loads(genaware("check", leak, "--sarif", "-").expect(1).stdout)["runs"]

    odd = shutil.copy(dump, tmp_path / "odd.db")
    harness.alter(odd, "UPDATE source_lines SET file = '/_/a b,c:100%' || char(10) || '::x.cs'")
    (result,), (annotation,) = check(1, odd, "--max-bytes=200KB")
    assert place(result)["artifactLocation"]["uri"] == "a%20b%2Cc%3A100%25%0A%3A%3Ax.cs"
    assert annotation.startswith(r"::error file=a b%2Cc%3A100%25\n%3A%3Ax.cs,line=16,")

    harness.alter(odd, "DELETE FROM source_lines")
    (result,), (annotation,) = check(1, odd, "--max-bytes=200KB")
    assert place(result) == {"artifactLocation": {"uri": odd.as_uri()}}
    assert annotation.startswith("::error title=")


@pytest.mark.slow_on_other_runtimes
def test_a_sampled_allocation_in_an_inlined_method(genaware, runtime, sample, tmp_path):
    flags = ["--sample=alloc", "--after=1", "--bytes=1MB", "--out", tmp_path]
    command = runtime.command(sample("inlined-maker"))
    genaware("run", *flags, "--", *command, env=harness.LARGE_GEN0).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    source = (harness.ROOT / "tests/programs/inlined-maker.cs").read_text(encoding="utf-8")
    line = source[: source.index("new Parcel")].count("\n") + 1
    (origin,) = genaware("report", "--json", dump).json()["findings"][0]["allocated_at"]
    assert (origin["method"], origin["line"]) == ("Inlined.Program.Fill", line)
    assert origin["inlined"] == "Inlined.Program.Wrap"
    expected = f"near line {line} of inlined-maker.cs, probably in the inlined Program.Wrap\n"
    assert expected in genaware("report", dump).stdout
