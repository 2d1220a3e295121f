"""The walk-through of docs/comparing.md, and growth that promotes nothing."""

import pytest

import harness
import service
import table

CHANGES = 100
TRACES_IN_RANGE = 100
ROWS = 10


def leaks(diff):
    return [holder["holder"] for holder in diff["holders"] if holder["bytes_delta"] > 200_000]


@pytest.mark.slow_on_other_runtimes
def test_two_leaks_are_found_one_after_the_other(genaware, runtime, tmp_path):
    old, new = table.snapshots(genaware, runtime, "table", tmp_path, CHANGES)
    diff = genaware("diff", old, new, "--json").json()
    assert diff["types"][0]["type"] == table.TRACE
    assert diff["types"][0]["objects_delta"] == CHANGES * (ROWS + 1) * TRACES_IN_RANGE
    assert leaks(diff) == [table.FIRST_LEAK, table.SECOND_LEAK]
    chain = diff["holders"][0]["chain"]
    assert [step["field"] for step in chain if step["holder"]] == ["_heights"]
    assert chain[-1]["type"] == table.TRACE
    assert f"1. {table.FIRST_LEAK} grew by 9.7" in genaware("diff", old, new).expect(0).stdout

    why = genaware("why", new, table.TRACE).expect(0).stdout
    assert f"1. {table.FIRST_LEAK} holds 8.80 MB in 100,000 objects (90%)" in why
    assert f"2. {table.SECOND_LEAK} holds 889 KB in 10,100 objects (9%)" in why

    lines = genaware("report", new, "--folded").expect(0).stdout.splitlines()
    stacks = {stack: int(size) for stack, size in (line.rsplit(" ", 1) for line in lines)}
    assert sum(stacks.values()) == diff["new"]["bytes"]
    assert table.FIRST_LEAK in max(stacks, key=stacks.get).split(";")

    fixed_old, fixed_new = table.snapshots(genaware, runtime, "table-fixed", tmp_path, CHANGES)
    left = genaware("diff", fixed_old, fixed_new, "--json").json()
    assert leaks(left) == [table.SECOND_LEAK]
    assert left["types"][0]["objects_delta"] == CHANGES * TRACES_IN_RANGE

    across_builds = genaware("diff", new, fixed_new, "--json").json()
    assert leaks(across_builds) == []
    assert across_builds["holders"][-1]["holder"] == table.FIRST_LEAK
    assert across_builds["types"][-1]["objects_delta"] == -CHANGES * ROWS * TRACES_IN_RANGE


def test_large_arrays_are_growth_though_nothing_is_promoted(genaware, dotnet, tmp_path):
    with service.running(dotnet) as running:
        genaware("snapshot", running.pid, "--out", tmp_path).expect(0)
        running.do("large 10")
        genaware("snapshot", running.pid, "--out", tmp_path).expect(0)
        running.finish()
    old, new = harness.dumps_in(tmp_path)
    assert genaware("report", new, "--json").json()["capture"]["promoted_bytes"] < 1_000_000
    diff = genaware("diff", old, new, "--json").json()
    assert leaks(diff) == ["Service.Store.Images"]
    assert diff["types"][0]["type"] == "System.Byte[]"
    assert diff["holders"][0]["bytes_delta"] >= 10_000_000
