"""The commands that read dumps, on real ones; and the queries in docs/sql.md."""

import contextlib
import csv
import io
import os
import pty
import re
import shlex
import shutil
import sqlite3
import subprocess

import pytest

import harness
from demo import WHOLE_LIST
from harness import query

LEAK = "GenAwareDemo.LongTermObject.leak"
NODE = "GenAwareDemo.ShortTermObject"
EVENT = "Studio.Shell.Theme.Changed"

READERS = [
    ["report"],
    ["edges"],
    ["types"],
    ["why", "string"],
    ["sql", "SELECT * FROM type_stats"],
    ["check", "--max-bytes=1GB"],
]


@pytest.fixture(scope="module")
def capture(genaware, sample, dotnet, tmp_path_factory):
    def run(name, *flags):
        folder = tmp_path_factory.mktemp(name)
        command = dotnet.command(sample(name))
        genaware("run", *flags, "--", *command, env=harness.SMALL_GEN0, cwd=folder).expect(0)
        return harness.dumps_in(folder)

    return run


@pytest.fixture(scope="module")
def demos(capture):
    dumps = capture("demo", "--gen=1", "--bytes=1.5MB", WHOLE_LIST, "--count=2", "--every=0")
    assert len(dumps) == 2
    return dumps


@pytest.fixture(scope="module")
def demo(demos):
    return demos[0]


@pytest.fixture(scope="module")
def event(capture):
    return capture("static-event")[0]


def test_report_names_the_field_and_its_suggestion_can_be_pasted(genaware, demo, tmp_path):
    dump = shutil.copy(demo, tmp_path / "it's $HOME ?#%41.db")
    text = genaware("report", dump).expect(0).stdout
    assert f"\n1. {LEAK} holds 1.06 MB in 2,001 objects (" in text
    assert re.search(r"\n +\.leak +<- older object points at younger\n", text)
    assert re.search(r"\n +\.prev  x 1,000\n", text)
    suggestion = re.search(r"See every path: genaware (.*)", text)[1]
    pasted = harness.run(["sh", "-c", f"{shlex.quote(str(harness.GENAWARE))} {suggestion}"])
    assert f"{LEAK} holds 32.0 KB in 1,001 objects" in pasted.expect(0).stdout


def test_report_on_a_folder_merges_by_fingerprint(genaware, demos):
    first = genaware("report", demos[0].parent, "--json").json()["findings"][0]
    assert (first["holders"], first["dumps"], first["total_bytes"]) == ([LEAK], 2, 2 * 1_056_032)
    result = genaware("report", demos[0], "missing.db", demos[1]).expect(3)
    assert "In 2 of 2 dumps" in result.stdout
    assert "cannot open missing.db" in result.stderr


def test_edges_has_every_crossing_reference(genaware, demo):
    edges = genaware("edges", demo, "--json").json()["edges"]
    assert query(demo, "SELECT count(*) FROM cross_gen_refs") == [(sum(e["refs"] for e in edges),)]
    (leak,) = [edge for edge in edges if edge["field"] == LEAK]
    assert [(t["dst_type"], t["src_gen"], t["refs"]) for t in leak["targets"]] == [(NODE, 2, 1)]
    assert f"{LEAK} -> ShortTermObject\n" in genaware("edges", demo).stdout


def test_types_agree_with_the_objects(genaware, event):
    types = genaware("types", event, "--json").json()["types"]
    sql = "SELECT name, count(*), sum(size) FROM objects JOIN types t ON t.id = type_id GROUP BY 1"
    assert {(t["type"], t["objects"], t["bytes"]) for t in types} == set(query(event, sql))
    assert [t["bytes"] for t in types] == sorted((t["bytes"] for t in types), reverse=True)


@pytest.mark.parametrize("typed", ["byte[]", "string", "OBJECT[]", "System.RuntimeType"])
@pytest.mark.parametrize("flags", [[], ["--full"]])
def test_why_accounts_for_every_instance(genaware, event, typed, flags):
    why = genaware("why", event, typed, "--json", *flags).json()
    sql = f"""SELECT count(*), sum(size) FROM objects JOIN types t ON t.id = type_id
              WHERE name = '{why["type"]}'"""
    parts = [*why["groups"], why["garbage"]]
    totals = (sum(part["objects"] for part in parts), sum(part["bytes"] for part in parts))
    assert [totals] == query(event, sql)
    chains = [tuple((step["type"], step["field"]) for step in g["chain"]) for g in why["groups"]]
    assert len(set(chains)) == len(chains) > 0


def test_why_takes_an_address(genaware, demo):
    groups = genaware("why", demo, "shorttermobject", "--json").json()["groups"]
    (group,) = [group for group in groups if group["holder"] == LEAK]
    assert group["objects"] == 1001
    one = genaware("why", demo, hex(group["example"]), "--json").json()
    assert (one["type"], one["groups"][0]["chain"]) == (NODE, group["chain"])


def test_check(genaware, demo):
    assert LEAK in genaware("check", demo, "--max-bytes", "1_056_031").expect(1).stdout
    assert genaware("check", demo.parent, "--max-bytes", "1_056_032", "--json").json()["passed"]


def test_a_spool_in_a_folder_is_a_gap_until_it_has_its_dump(genaware, capture):
    (dump,) = capture("demo", "--kept=500KB", "--keep-spool")
    check = ["check", dump.parent, "--max-bytes=1GB"]
    genaware(*check).expect(0)
    dump.unlink()
    assert "genaware import" in genaware(*check).expect(3).stderr
    genaware("import", dump.with_suffix(".spool")).expect(0)
    genaware(*check).expect(0)


def test_sql_formats_agree_with_sqlite(genaware, event):
    sql = "-- every object\nSELECT o.id, name FROM objects o JOIN types t ON t.id = type_id"
    expected = query(event, sql)
    assert len(expected) > 4000
    rows = genaware("sql", event, sql, "--json").json()
    assert [tuple(row.values()) for row in rows] == expected
    text = genaware("sql", "--csv", event, "-", input=sql).expect(0).stdout
    assert [(int(a), b) for a, b in list(csv.reader(io.StringIO(text)))[1:]] == expected
    lines = genaware("sql", event, sql).expect(0).stdout.splitlines()[1:]
    assert [line.split(None, 1) for line in lines] == [[str(a), b] for a, b in expected]


@pytest.mark.parametrize("trap", ["", "trap '' PIPE;"])
def test_a_closed_pipe_ends_endless_output_quietly(demo, trap):
    endless = "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    script = trap + '"$0" sql "$1" --csv "$2" | head -2'
    result = harness.run(["sh", "-c", script, harness.GENAWARE, demo, endless]).expect(0)
    assert (result.stdout, result.stderr) == ("i\n1\n", "")


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(genaware, demo, env, coloured):
    assert "\x1b" not in genaware("report", demo).stdout
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as output:
        genaware("check", demo, "--max-bytes=1GB", stdout=output, env=env).expect(0)
        assert (b"\x1b[" in terminal.read(4096)) == coloured


def test_reading_leaves_no_trace_and_needs_no_writable_folder(genaware, demo, tmp_path):
    dump = tmp_path / ":memory:"
    shutil.copy(demo, dump)
    harness.alter(dump, "PRAGMA journal_mode = WAL")
    before = dump.read_bytes()
    dump.chmod(0o400)
    tmp_path.chmod(0o500)
    for command, *rest in READERS:
        genaware(command, dump.name, *rest, cwd=tmp_path).expect(0)
    tmp_path.chmod(0o700)
    assert list(tmp_path.iterdir()) == [dump]
    assert dump.read_bytes() == before


def test_what_another_connection_has_committed_is_read(genaware, demo, tmp_path):
    dump = shutil.copy(demo, tmp_path / "a.db")
    (tmp_path / "link").symlink_to(dump)
    with contextlib.closing(sqlite3.connect(dump, isolation_level=None)) as other:
        other.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE notes(note); INSERT INTO notes VALUES (1);"
            "BEGIN; INSERT INTO notes VALUES (2)"
        )
        for path in (dump, tmp_path / "link"):
            assert genaware("sql", path, "SELECT * FROM notes", "--json").json() == [{"note": 1}]


def test_what_another_connection_has_half_written_is_not_read(genaware, demo, tmp_path):
    dump = shutil.copy(demo, tmp_path / "a.db")
    with contextlib.closing(sqlite3.connect(dump, isolation_level=None)) as other:
        other.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE objects SET size = 0")
        stderr = genaware("sql", dump, "SELECT sum(size) FROM objects").expect(3).stderr
    assert "another connection's changes" in stderr


def altered(sql):
    return lambda path, dump: harness.alter(shutil.copy(dump, path), sql)


def written(content):
    return lambda path, dump: path.write_bytes(content(dump.read_bytes()))


BAD_FILES = {
    "missing.db": (lambda path, dump: None, "No such file"),
    "empty.db": (written(lambda whole: b""), "is empty"),
    "folder.db": (lambda path, dump: path.mkdir(), "is a folder|no dump and no history"),
    "pipe.db": (lambda path, dump: os.mkfifo(path), "not a regular file"),
    "text.db": (written(lambda whole: b"hello\n" * 99), "not an SQLite file"),
    "other.db": (
        lambda path, dump: harness.alter(path, "CREATE TABLE t(a)"),
        "another application's",
    ),
    "header.db": (written(lambda whole: whole[:50]), "is truncated"),
    "short.db": (written(lambda whole: whole[:-1]), "is truncated"),
    "zeroed.db": (written(lambda whole: whole[:100].ljust(len(whole), b"\0")), "is damaged"),
    "gutted.db": (altered("DROP TABLE capture"), "is damaged"),
    "newer.db": (altered("PRAGMA user_version = 2"), "newer version"),
    "a.spool": (written(lambda whole: b"GASPOOL\n" + bytes(99)), "genaware import"),
    "a.db.completed": (written(lambda whole: b""), "the dump is a.db$"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(genaware, demo, tmp_path, name):
    create, cause = BAD_FILES[name]
    create(tmp_path / name, demo)
    for command, *rest in READERS:
        result = genaware(command, name, *rest, cwd=tmp_path).expect(3)
        assert result.stdout == ""
        assert name in result.stderr
        assert re.search(cause, result.stderr), result


def column(rows, name):
    return [row[name] for row in rows]


# By heading: the dump that a query of docs/sql.md runs on, and what must be true of its rows.
QUERIES = {
    "What survived, by kind": (
        "demo",
        lambda rows: (
            {"held", "stack"} <= set(column(rows, "kind"))
            and sum(column(rows, "bytes")) > 1_500_000
        ),
    ),
    "What each holder keeps": (
        "demo",
        lambda rows: list(rows[0].values()) == [LEAK, "System.Byte[]", 1000, 1_024_000],
    ),
    "The chain of the largest finding": (
        "demo",
        lambda rows: [row["field"] for row in rows if row["crosses"]] == ["leak"],
    ),
    "Old-to-young references outside the framework": (
        "demo",
        lambda rows: ("leak", NODE, 1) in [tuple(row.values())[1:] for row in rows],
    ),
    "The collections that kept most": ("demo", lambda rows: rows[0]["kept_bytes"] > 1_000_000),
    "Live and dead bytes in each generation": (
        "demo",
        lambda rows: sum(row["live"] for row in rows if row["gen"] > 0) > 1_500_000,
    ),
    "Your own types, by what they retain": (
        "demo",
        lambda rows: (
            ("GenAwareDemo.LongTermObject", 1, 1_056_056) in [tuple(row.values()) for row in rows]
        ),
    ),
    "The statics that retain most": ("event", lambda rows: rows[0]["name"] == EVENT),
    "Delegates by target method": (
        "event",
        lambda rows: rows[0]["method"].startswith("Studio.") and rows[0]["delegates"] > 100,
    ),
    "Async methods, iterators and closures that are alive": (
        "pending",
        lambda rows: rows[0]["method"].startswith("Relay.") and rows[0]["objects"] > 100,
    ),
    "The largest objects": (
        "demo",
        lambda rows: len(rows) == 10 and rows[0]["size"] > rows[-1]["size"] >= 1024,
    ),
    "Every field that points at a type": (
        "demo",
        lambda rows: (rows[0]["source"], rows[0]["field"]) == (NODE, "weight"),
    ),
    "The path from an object up to its root": (
        "demo",
        lambda rows: rows[-1]["type"] == "GenAwareDemo.LongTermObject" and rows[-1]["roots"],
    ),
}

PAGE = (harness.ROOT / "docs/sql.md").read_text(encoding="utf-8")
DOCUMENTED = dict(re.findall(r"^### (.*?)\n.*?```sql\n(.*?)```", PAGE, re.M | re.S))


@pytest.fixture(scope="module")
def pending(capture):
    return capture("pending-continuation")[0]


def test_every_documented_query_is_tested():
    assert set(DOCUMENTED) == set(QUERIES)
    assert PAGE.count("```sql") == len(QUERIES)


@pytest.mark.parametrize("heading", QUERIES)
def test_documented_query(genaware, request, heading):
    name, holds = QUERIES[heading]
    dump = request.getfixturevalue(name)
    rows = genaware("sql", dump, DOCUMENTED[heading], "--json").json()
    assert holds(rows), rows
    shell = ["sqlite3", "-init", os.devnull, "-readonly", "-json", dump, DOCUMENTED[heading]]
    assert harness.run(shell, stdin=subprocess.DEVNULL).json() == rows
