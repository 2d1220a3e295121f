"""A file that any release stored opens, whole. tests/programs/stored.cs says what is in them."""

import pytest

import harness
import stored

HOLDER = "Quotes.Desk.s_expiries"
# For each kind of sample, the method that has most.
SAMPLED = {
    "alloc": "Quotes.Quote (constructor)",
    "live": "Quotes.Quote (constructor)",
    "cpu": "Quotes.Desk.Contend",
    "exceptions": "Quotes.Desk.Refuse",
    "locks": "Quotes.Desk.Sign",
}


@pytest.fixture(scope="module", params=stored.RELEASES)
def read(request, genaware, tmp_path_factory):
    """read(*arguments) is a command's JSON, among a release's files and the dump of its spool."""
    folder = stored.unpack(request.param, tmp_path_factory.mktemp("stored"))
    genaware("import", "quotes.spool", "-o", "imported.db", cwd=folder).expect(0)
    return lambda *words: genaware(*words, "--json", cwd=folder).json()


@pytest.mark.parametrize("dump", ["quotes.db", "imported.db"])
def test_a_dump_and_a_spool_name_the_leak(read, dump):
    report = read("report", dump)
    finding = report["findings"][0]
    assert (finding["holders"], finding["fingerprint"]) == ([HOLDER], "v1-5255024ba1dbd307")
    assert (finding["objects"], finding["bytes"]) == (1500, 500 * (4024 + 64 + 24))
    assert finding["methods"] == ["Quotes.Quote.Expire"]
    assert [step["field"] for step in finding["chain"]] == [None, "[]", "_target", "_terms", None]
    assert finding["allocated_at"][0]["method"] == SAMPLED["alloc"]
    assert sum(f["bytes"] for f in report["findings"]) == report["capture"]["promoted_bytes"]
    assert report["retainers"][0]["holders"] == [HOLDER]
    assert [array["holder"] for array in report["scanned_arrays"]] == [HOLDER]
    assert {row["kind"] for row in report["before_trigger"]} >= {"cpu", "exceptions", "locks"}
    # A spool names the program's assembly, which is not stored with it.
    lacks_assembly = (
        dump == "imported.db" and read("report", "quotes.db")["findings"][0]["added_at"]
    )
    assert ["Source lines are missing" in line for line in report["warnings"]] == (
        [True] if lacks_assembly else []
    )
    (group,) = read("why", dump, "Quotes.Quote")["groups"]
    assert (group["holder"], group["objects"]) == (HOLDER, 600)
    assert read("edges", dump)["edges"][0]["refs"] == 500
    assert read("types", dump)["types"][0]["type"] == "System.Byte[]"


def test_a_spool_gives_the_heap_that_its_release_made_of_it(read):
    for query in (
        "SELECT address, size, gen, gen_before, live FROM objects",
        "SELECT src_id, slot, dst_id FROM refs",
        "SELECT object_id, kind FROM roots ORDER BY 1, 2",
    ):
        assert read("sql", "imported.db", query) == read("sql", "quotes.db", query)


@pytest.mark.parametrize("file", ["quotes.history", "quotes.db", "imported.db"])
def test_the_collections(read, file):
    rows = read("timeline", file)["collections"]
    assert [(row["number"], row["gen"]) for row in rows] == [(1, 2), (2, 2), (3, 0)]
    assert [row["captured"] for row in rows] == [False, False, True]
    assert rows[2]["promoted_bytes"] == read("report", "quotes.db")["capture"]["promoted_bytes"]


@pytest.mark.parametrize("file", ["quotes.profile", "quotes.db", "imported.db"])
def test_the_samples(read, file):
    stacks = {kind: read("profile", file, "--kind", kind)["stacks"] for kind in [*SAMPLED, "wall"]}
    assert {kind: stacks[kind][0]["method"] for kind in SAMPLED} == SAMPLED
    (thrown,) = stacks["exceptions"]
    assert (thrown["detail"], thrown["note"]) == ("System.TimeoutException", "no price")
    assert thrown["frames"] == ["Quotes.Desk.Refuse", "Quotes.Program.Main"]
    assert "clerk" in {stack["thread"] for stack in stacks["wall"]}


def test_the_dumps_of_a_runtime_in_c(read):
    (place,) = read("report", "collector.db")["findings"][0]["declared_at"]
    assert place["holder"] == "struct session.history"
    assert place["file"] == "/src/samples/collector/leak-field.c"
    assert "has no debug information" in read("report", "unnamed.db")["warnings"][0]


@pytest.mark.parametrize("release", stored.RELEASES[1:])
def test_censuses_values_and_a_summary(genaware, release, tmp_path):
    """The first release had none of these."""
    stored.unpack(release, tmp_path)

    def read(*words):
        return genaware(*words, "--json", cwd=tmp_path).json()

    leaks = read("leaks", "services.census")
    assert leaks["verdict"] == "leaking"
    assert leaks["holders"][0]["holder"] == "Services.Stock.WarehouseClient._inFlight"
    assert leaks["holders"][0]["added_at"][0]["line"] == 18
    assert len(leaks["parts"]) == 10
    genaware("import", "contents.spool", "-o", "imported.db", cwd=tmp_path).expect(0)
    for dump in ("contents.db", "imported.db"):
        assert read("report", dump)["findings"][0]["first_keys"][0] == "hunter2-0"
        assert read("memory", dump)["duplicate_strings"][0]["value"] == "r" * 100
    assert read("inspect", "snapshot.db", "Sessions")["instances"][0]["entries"] == 3000
    assert read("types", "contents.summary") == read("types", "contents.db")


@pytest.mark.parametrize("release", stored.RELEASES)
def test_every_table_has_rows_in_some_dump(release, tmp_path):
    dumps = list(stored.unpack(release, tmp_path).glob("*.db"))
    for table in {table for table, _ in harness.columns_of(dumps[0])}:
        assert any(harness.query(dump, f"SELECT 1 FROM {table} LIMIT 1") for dump in dumps), table
