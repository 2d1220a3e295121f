"""`inspect`, `--values` and `redact`, on tests/programs/contents.cs."""

import contextlib
import json
import struct
import types

import pytest

import browser
import harness
import stored
from harness import query
from test_core_reading import createdump

SECRET = "hunter2"
PIN = 987_654_321_000_000
SESSIONS = "Contents.Program.Sessions"
NOTICE = "holds values"
HOSTILE = "\x1b[2J</script><b>'\"; DROP TABLE x;\u2400\n\u202e\ufffd"


@contextlib.contextmanager
def running(runtime, **options):
    """Gives the process, and a function that makes it add 3,000 sessions."""
    process = harness.start(runtime.command(harness.sample("contents")), **options)

    def grow():
        process.stdin.write("\n")
        process.stdin.flush()
        assert process.stdout.readline(), process.stderr.read()

    try:
        grow()
        yield process, grow
    finally:
        harness.stop(process)


def snapshot(genaware, process, folder, *flags):
    result = genaware("snapshot", process.pid, "--out", folder, "--keep-spool", *flags).expect(0)
    assert ("will hold values" in result.stderr) == bool(flags)
    return folder / result.stdout.strip()


@pytest.fixture(scope="module")
def taken(genaware, dotnet, tmp_path_factory):
    """Of one process: `plain` without values, and after each further growth one with them."""
    plain, full = tmp_path_factory.mktemp("plain"), tmp_path_factory.mktemp("values")
    with running(dotnet) as (process, grow):
        dumps = {"plain": snapshot(genaware, process, plain)}
        for name in ("old", "new"):
            grow()
            dumps[name] = snapshot(genaware, process, full, "--values")
    return types.SimpleNamespace(**dumps)


def inspect(genaware, *words):
    return genaware("inspect", "--json", *words).json()["instances"]


def fields_of(instance):
    return {member["field"]: member for member in instance["members"]}


def entries_of(collection):
    """For each entry, the values of its parts, with a key first."""
    entries = {}
    for member in sorted(collection["members"], key=lambda m: "key" not in (m["field"] or "")):
        if member["entry"] is not None:
            entries.setdefault(member["entry"], []).append(member["value"])
    return list(entries.values())


def assert_has_every_value(genaware, *words):
    (everything,) = inspect(genaware, *words, "Everything")
    fields = fields_of(everything)
    values = {name: field["value"] for name, field in fields.items() if "value" in field}
    assert values == {
        "Inherited": 200,
        "Yes": "true",
        "Letter": "é",
        "Small": -5,
        "Port": 65000,
        "Least": -(2**63),
        "Most": str(2**64 - 1),
        "Ratio": 2.5,
        "Nothing": "NaN",
        "Endless": "Inf",
        "Price": "-0.050",
        "Id": "01234567-89ab-cdef-0123-456789abcdef",
        "When": "2031-02-03T04:05:06.789Z",
        "Tier": -7,
        "Corner.X": 3,
        "Corner.Y": 0.1,
        "Maybe.hasValue": "true",
        "Maybe.value": 9,
        "Counted": 12,
        "Boxed": 42,
        "Long": "a" * 255,
        "Hostile": HOSTILE,
    }
    assert fields["Long"]["length"] == 266

    (owner,) = inspect(genaware, *words, "Collections", "--depth=2")
    found = {name: entries_of(collection) for name, collection in fields_of(owner).items()}
    assert found["List"] == found["Queue"] == [[f"n{i}"] for i in range(5)]
    assert found["Numbers"] == [[7], [8], [9]]
    assert found["ByNumber"] == [[11], [12, "twelve"]]
    assert found["WithNull"] == [["a"], ["b", "bee"]]
    assert found["Points"] == [[1, 0], [2, 0]]
    for name in ("Set", "Linked", "Immutable"):
        assert sorted(found[name]) == [[f"n{i}"] for i in range(4)], name
    for name in ("SmallConcurrent", "Sorted", "Table"):
        assert sorted(found[name]) == [[f"n{i}", f"n{i}!"] for i in range(4)], name
    assert [value for _, value in found["Concurrent"]] == [f"{k}!" for k, _ in found["Concurrent"]]


def traces(path):
    """Which of the planted values a file has, in any encoding that genaware or .NET uses."""
    forms = [SECRET.encode(name) for name in ("utf-8", "utf-16-le", "utf-16-be")]
    forms += [SECRET.encode().hex().encode(), str(PIN).encode()]
    forms += [struct.pack(f"{order}q", PIN) for order in "<>"]
    content = path.read_bytes()
    return [form for form in forms if form in content]


@pytest.mark.slow_on_other_runtimes
def test_a_capture_has_every_kind_of_value(genaware, runtime, sample, tmp_path):
    command = runtime.command(sample("contents"))
    genaware("run", "--values", "--bytes=1MB", "--out", tmp_path, "--", *command, input="\n")
    (dump,) = harness.dumps_in(tmp_path)
    assert_has_every_value(genaware, dump)


@pytest.mark.slow_on_other_runtimes
def test_a_core_dump_gives_its_values_only_when_asked(genaware, runtime, tmp_path):
    with running(runtime) as (process, _):
        core = createdump(runtime, process.pid, tmp_path / "core")
    where = ["--runtime", runtime.path.parent]
    for name, flags in (("plain.db", []), ("values.db", ["--values"])):
        result = genaware("import", core, "-o", tmp_path / name, *where, *flags).expect(0)
        assert (NOTICE in result.stderr) == bool(flags) == bool(traces(tmp_path / name))
    assert_has_every_value(genaware, tmp_path / "values.db")
    for flags in ([], ["--values"]):
        text = genaware("inspect", core, SESSIONS, *where, *flags).expect(0).stdout
        assert "3,000 entries" in text
        assert (SECRET in text) == bool(flags)
    core.unlink()


def test_fields_and_what_they_retain_need_no_values(genaware, taken):
    (everything,) = inspect(genaware, taken.plain, "everything")
    fields = fields_of(everything)
    assert not any("value" in field for field in fields.values())
    assert (fields["Owned"]["retained"], fields["Owned"]["shared"]) == (50_024, False)
    assert fields["Shared"]["shared"]
    assert fields["Callback"]["method"] == "Contents.Everything.Tick"
    owned = sum(field["retained"] for field in fields.values() if not field["shared"])
    assert everything["retained"] == everything["size"] + owned

    text = genaware("inspect", taken.plain, hex(everything["address"] + 8), "--depth=32").stdout
    assert text.count("Owned: Byte[]") == 1
    assert "(see above)" in text
    assert "--values" in text


def test_each_collection_has_its_count(genaware, taken):
    (owner,) = inspect(genaware, taken.plain, "Program.s_collections")
    counts = {name: (c.get("entries"), c.get("accuracy")) for name, c in fields_of(owner).items()}
    for name in ("Set", "SmallConcurrent", "Linked", "Sorted", "Immutable", "Table"):
        assert counts[name] == (4, "exact"), name
    assert counts["List"] == counts["Queue"] == (3_000, "exact")
    assert counts["Concurrent"] == (3_000, "about")
    assert (counts["Numbers"], counts["ByNumber"]) == ((3, "exact"), (2, "exact"))


def test_the_largest_come_first_whichever_way_they_are_found(genaware, taken):
    sql = (
        "SELECT retained FROM objects JOIN types t ON t.id = type_id"
        " WHERE name = 'System.Byte[]' ORDER BY 1 DESC"
    )
    sizes = [size for (size,) in query(taken.plain, sql)]
    for top in (3, 9):
        found = inspect(genaware, taken.plain, "byte[]", f"--top={top}")
        assert [instance["retained"] for instance in found] == sizes[:top]


def test_a_field_is_shown_with_its_owner(genaware, taken):
    result = genaware("inspect", "--json", taken.new, "session.state", "--top=1").json()
    assert (result["holder"], result["objects"]) == ("Contents.Session.State", 9_000)
    fields = fields_of(result["instances"][0])
    assert fields["User"]["value"].startswith("user-")
    assert entries_of(fields["State"]) == [[0]] * 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sess"], SESSIONS),
        (["NoSuchThing"], "no object in the dump has the type 'NoSuchThing'"),
        (["0x10"], "no object in the dump is at 0x10"),
        (["Session", "--depth=0"], "--depth: write a number from 1 to 32"),
    ],
)
def test_what_is_not_there(genaware, taken, words, message):
    assert message in genaware("inspect", taken.plain, *words).expect(2).stderr


def test_a_long_result_is_cut(genaware, taken):
    result = genaware("inspect", taken.new, SESSIONS, "--entries=1000", "--depth=3").expect(0)
    assert "It stops at 10,000 lines." in result.stdout


def test_a_released_dump_can_be_inspected_and_copied(genaware, tmp_path):
    folder = stored.unpack(stored.RELEASES[0], tmp_path)
    genaware("redact", folder / "quotes.db", folder / "copy.db").expect(0)
    notes = "SELECT count(note) > 0, count(*) FROM samples"
    ((had_messages, samples),) = query(folder / "quotes.db", notes)
    assert had_messages
    assert query(folder / "copy.db", notes) == [(0, samples)]
    for name in ("quotes.db", "copy.db"):
        assert inspect(genaware, folder / name, "Quote")[0]["type"] == "Quotes.Quote"
        assert inspect(genaware, folder / name, "Desk.s_expiries")[0]["members"]
    reports = [genaware("report", "--json", folder / n).json() for n in ("quotes.db", "copy.db")]
    assert reports[0]["findings"] == reports[1]["findings"]


def test_sql_joins_the_values(taken):
    sql = (
        "SELECT s.text FROM primitives p JOIN fields f ON f.id = p.field_id"
        " JOIN refs r ON r.src_id = p.object_id JOIN strings s ON s.object_id = r.dst_id"
        f" WHERE f.name = 'Pin' AND p.value = {PIN + 7} AND s.length < 10"
    )
    assert query(taken.new, sql) == [("user-7",)] * 3
    counts = (
        "SELECT (SELECT count(*) FROM strings), (SELECT count(*) FROM primitives),"
        " (SELECT count(*) FROM strings WHERE length > 256), 0"
    )
    summary = "SELECT strings, primitives, cut_strings, left_out_objects FROM value_summary"
    assert query(taken.new, summary) == query(taken.new, counts)
    assert query(taken.new, "SELECT cut_objects >= 9000 FROM value_summary") == [(1,)]


def test_other_commands_quote_values_and_say_so(genaware, taken):
    keys = f'First keys: "{SECRET}-0", "{SECRET}-1", "{SECRET}-2".'
    assert keys in genaware("report", taken.new).stdout
    diff = genaware("diff", taken.old, taken.new).stdout
    assert keys in diff
    assert f"genaware inspect {taken.new} {SESSIONS}" in diff
    assert f'8,999 x "{"r" * 60}"... (100 characters)' in genaware("memory", taken.new).stdout
    for name, *rest in (
        ["report"],
        ["memory"],
        ["types"],
        ["edges"],
        ["timeline"],
        ["profile"],
        ["leaks"],
        ["check", "--max-bytes=1"],
        ["why", "Session"],
        ["inspect", "Session"],
        ["sql", "SELECT 1"],
        ["diff", taken.plain],
    ):
        assert NOTICE in genaware(name, taken.new, *rest).stderr, name
        assert NOTICE not in genaware(name, taken.plain, *rest).stderr, name
    assert NOTICE in genaware("report", taken.new.parent).stderr


def test_a_value_is_only_text_on_a_terminal(genaware, taken):
    text = genaware("inspect", taken.new, "Everything").expect(0).stdout
    assert "\\x1b[2J</script>" in text
    assert not {"\x1b", "\u202e"} & set(text)


@pytest.mark.slow
def test_a_value_is_only_text_in_a_page(genaware, taken, tmp_path):
    dump, markup = tmp_path / "a.db", "</script><img src=x onerror=alert(1)>"
    dump.write_bytes(taken.new.read_bytes())
    harness.alter(dump, f"UPDATE strings SET text = '{markup}' WHERE text = '{SECRET}-0'")
    genaware("report", dump, "--values", "--html", tmp_path / "a.html").expect(0)
    with browser.launch(tmp_path / "browser") as page:
        page.open(tmp_path / "a.html")
        assert f'First keys: "{markup}", "{SECRET}-1", "{SECRET}-2".' in page.texts("p")
        assert page.problems() == []


def test_a_page_or_sarif_has_values_only_when_asked_again(genaware, taken, tmp_path):
    harness.alter(taken.old, "UPDATE capture SET trigger_kind = 'growth'")
    for number, words in enumerate(
        (
            ["report", taken.new, "--html"],
            ["diff", taken.old, taken.new, "--html"],
            ["check", taken.old, "--max-bytes=1MB", "--sarif"],
        )
    ):
        genaware(*words, tmp_path / "plain")
        assert traces(tmp_path / "plain") == []
        genaware(*words, tmp_path / f"{number}.html", "--values")
        assert traces(tmp_path / f"{number}.html") != []
    assert (
        SECRET
        in json.loads((tmp_path / "2.html").read_text())["runs"][0]["results"][0]["message"]["text"]
    )


def test_no_file_has_a_value_by_default(genaware, dotnet, sample, taken, tmp_path):
    flags = ["--bytes=1MB", "--census-cpu=1m", "--keep-spool", "--sample=alloc,exceptions"]
    command = dotnet.command(sample("contents"))
    genaware("run", *flags, "--out", tmp_path, "--", *command, input="\n" * 3).expect(0)
    files = [*tmp_path.iterdir(), *taken.plain.parent.iterdir()]
    assert {".db", ".spool", ".census", ".history", ".profile"} <= {path.suffix for path in files}
    assert [path for path in files if traces(path)] == []


def test_a_leaks_dump_has_values_and_its_census_has_none(genaware, dotnet, tmp_path):
    env = harness.HOOK_ENV | {"GENAWARE_VALUES": "1", "GENAWARE_CENSUS_CPU": "1h"}

    def has_dump():
        grow()
        result = json.loads(genaware("leaks", "--json", tmp_path).stdout)
        return result["verdict"] == "leaking" and result["processes"][0]["dump"] and result

    with running(dotnet, env=env, cwd=tmp_path) as (_, grow):
        leak = harness.wait_until(has_dump, "the dump of the leak")["holders"][0]
    assert leak["first_keys"] == [f"{SECRET}-{number}" for number in range(3)]
    genaware("leaks", tmp_path, "--html", tmp_path / "page.html").expect(0)
    for pattern in ("*.census", "*.history", "*.html"):
        (path,) = tmp_path.glob(pattern)
        assert traces(path) == []


def test_a_copy_without_values_has_all_else(genaware, taken, tmp_path):
    original, copy = tmp_path / "it's?.db", tmp_path / "copy.db"
    original.write_bytes(taken.new.read_bytes())
    harness.alter(original, "CREATE TABLE mine AS SELECT * FROM strings")
    assert len(traces(original)) == 2
    genaware("redact", original, copy).expect(0)
    assert traces(copy) == []
    assert query(copy, "PRAGMA integrity_check") == [("ok",)]
    emptied = {"strings", "primitives", "value_summary", "duplicate_strings"}
    for table in {table for table, _ in harness.columns_of(taken.new)}:
        sql = f"SELECT * FROM {table}"
        assert query(copy, sql) == ([] if table in emptied else query(original, sql)), table
    assert NOTICE not in genaware("report", copy).expect(0).stderr
    assert str(copy) in genaware("redact", original, copy).expect(3).stderr


def test_a_file_that_has_no_values_to_import_says_so(genaware, taken, tmp_path):
    spool = taken.plain.with_suffix(".spool")
    result = genaware("import", "--values", spool, "-o", tmp_path / "a.db").expect(3)
    assert "is a spool that has no values" in result.stderr
