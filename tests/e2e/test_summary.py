"""A summary answers as the whole dump does, and says what it cannot answer."""

import pytest

import harness
import stored


@pytest.fixture(scope="module")
def folders(genaware, tmp_path_factory):
    """Each has a dump of one spool under one name, so that the commands' output can be equal."""
    spool = stored.unpack(stored.RELEASES[-1], tmp_path_factory.mktemp("stored")) / "quotes.spool"
    made = {}
    for flag in ("--jobs=1", "--jobs=3", "--summary"):
        made[flag] = tmp_path_factory.mktemp("dump")
        genaware("import", spool, flag, "-o", "a.db", cwd=made[flag]).expect(0)
    return made


@pytest.mark.parametrize(
    "words",
    [
        "report a.db --all",
        "report a.db --folded",
        "report a.db --html -",
        "why a.db Quotes.Quote --json",
        "diff a.db a.db --json",
        "types a.db --json",
        "edges a.db --json",
        "memory a.db --json",
    ],
)
def test_a_summary_answers_as_the_whole_dump_does(genaware, folders, words):
    whole, summary = (
        genaware(*words.split(), cwd=folders[flag]).expect(0) for flag in ("--jobs=1", "--summary")
    )
    assert summary.stdout == whole.stdout


def test_what_needs_the_objects_says_so(genaware, folders):
    dump = folders["--summary"] / "a.db"
    assert "is a summary" in genaware("why", dump, "0x7f0000001000").expect(3).stderr
    assert "is a summary" in genaware("inspect", dump, "Quotes.Quote").expect(3).stderr
    assert "is a summary" in genaware("sql", dump, "SELECT * FROM objects").expect(2).stderr


def test_a_redacted_summary_is_still_one(genaware, folders, tmp_path):
    copy = tmp_path / "a.db"
    genaware("redact", folders["--summary"] / "a.db", copy).expect(0)
    assert genaware("why", copy, "Quotes.Quote", "--json").json()["groups"][0]["objects"] == 600


def test_the_dump_does_not_depend_on_the_jobs(folders):
    one, three = ((folders[flag] / "a.db").read_bytes() for flag in ("--jobs=1", "--jobs=3"))
    assert one == three


def test_the_spool_of_a_summary_makes_a_whole_dump(genaware, sample, tmp_path):
    program = ["dotnet", sample("large-heap"), "list", "2000", "500", "idle"]
    flags = ["--gen=1", "--after=500", "--bytes=100KB", "--summary", "--keep-spool", "--values"]
    ran = genaware("run", *flags, "--out", tmp_path, "--", *program).expect(0)
    assert "Bench.Cache.Leak" in ran.stderr
    (summary,) = harness.dumps_in(tmp_path)
    assert not {"objects", "strings", "primitives"} & set(dict(harness.columns_of(summary)))
    genaware("import", summary.with_suffix(".spool"), "-o", tmp_path / "whole.db").expect(0)
    counted = harness.query(tmp_path / "whole.db", "SELECT count(*) FROM objects")
    assert counted == harness.query(summary, "SELECT objects FROM capture")
