"""Methods that are compiled for runtime async, which .NET has from version 11."""

import shutil

import pytest

import harness
from harness import query
from test_names import FIRST_FULL_COLLECTION, Dump

pytestmark = pytest.mark.slow

PROJECT = "tests/programs/runtime-async/runtime-async.csproj"
READ = "Waiting.Program.Read (state machine)"

# By the length of the array that each keeps.
HOLDERS = {
    1001: f"{READ}.buffer",
    1002: "Waiting.Program.Write (state machine).output",
    1003: "Waiting.Program.Serve (state machine).early",
    1004: "Waiting.Program.Serve (state machine).late",
    1005: "Waiting.Cart.Load (state machine).request",
    1007: "Waiting.Program.Start (state machine).message",
}


@pytest.fixture
def program(runtime):
    if runtime.major < 11:
        pytest.skip("runtime async came with .NET 11")
    return harness.from_nuget(PROJECT)


def capture(genaware, runtime, program, folder, *flags, env=None):
    command = runtime.command(program)
    options = {"cwd": folder, "env": harness.LARGE_GEN0 | (env or {}), "input": ""}
    genaware("run", *FIRST_FULL_COLLECTION, *flags, "--", *command, **options).expect(0)
    (dump,) = harness.dumps_in(folder)
    return dump


def holders(path, warnings=()):
    dump = Dump(path)
    assert dump.column("SELECT text FROM warnings") == list(warnings)
    assert dump.leftovers() == []
    found = {}
    for length in HOLDERS:
        found[length] = " and ".join(
            dump.column(
                "SELECT DISTINCT t.name || '.' || f.name FROM refs r"
                " JOIN fields f ON f.id = r.field_id"
                " JOIN objects o ON o.id = r.src_id JOIN types t ON t.id = o.type_id"
                " JOIN objects a ON a.id = r.dst_id JOIN types e ON e.id = a.type_id"
                " WHERE e.name = 'Waiting.Mark[]' AND a.size = ?",
                24 + 8 * length,
            )
        )
    return found


@pytest.mark.parametrize("tiered", [1, 0], ids=["quick", "optimised"])
def test_a_suspended_method_has_its_name_and_its_variables(
    genaware, runtime, program, tmp_path, tiered
):
    dump = capture(genaware, runtime, program, tmp_path, env={"DOTNET_TieredCompilation": tiered})
    assert holders(dump) == HOLDERS
    # What the compiler's state machines would be in.
    assert query(dump, "SELECT name FROM types WHERE name LIKE '%StateMachineBox<%Waiting%'") == []
    assert query(dump, "SELECT count(*) FROM fields WHERE name = 'this'")[0][0] > 0
    finding = genaware("report", dump, "--json").json()["findings"][0]
    assert finding["pattern"] == "pending-continuation"
    assert "Waiting.Program.Read" in finding["methods"]


def test_a_pdb_of_another_build_is_not_believed(genaware, runtime, program, tmp_path):
    copy = shutil.copytree(program.parent, tmp_path / "app") / program.name
    pdb = bytearray(copy.with_suffix(".pdb").read_bytes())
    header = pdb.index(b"#Pdb") - 8
    pdb[int.from_bytes(pdb[header : header + 4], "little")] ^= 1
    copy.with_suffix(".pdb").write_bytes(pdb)
    warning = (
        "Methods stand in for source lines, as the PDBs of these assemblies are of other builds: "
        "runtime-async.dll."
    )
    found = holders(capture(genaware, runtime, copy, tmp_path), [warning])
    assert (found[1001], found[1005]) == (f"{READ}.(local 0)", HOLDERS[1005])


def test_samples_and_an_attach_name_them_too(genaware, runtime, program, tmp_path):
    dump = capture(genaware, runtime, program, tmp_path, "--sample", "alloc")
    finding = genaware("report", dump, "--json").json()["findings"][0]
    assert finding["allocated_at"][0]["method"] == "Waiting.Program.Read"

    process = harness.start(runtime.command(program))
    try:
        assert process.stdout.readline() == "done\n"
        genaware("snapshot", process.pid, "--out", tmp_path / "attached").expect(0)
    finally:
        harness.stop(process)
    assert holders(*harness.dumps_in(tmp_path / "attached")) == HOLDERS
