"""GENAWARE_CORE, read by the real dotnet-dump."""

import re
import stat

import pytest

import harness
import service
import subject
from harness import query
from subject import endings

FLAGS = ("--gen", "2", "--heap", "1")


def analyze(dotnet, core, *commands):
    """The core was made on this machine, so the symbol server is turned off first."""
    words = [w for c in ("setsymbolserver -disable", *commands, "exit") for w in ("-c", c)]
    command = dotnet.command(harness.from_nuget("dotnet-dump"), "analyze", core, *words)
    return harness.run(command, input="").expect(0).stdout


@pytest.mark.slow_on_other_runtimes
def test_dotnet_dump_sees_what_the_dump_has(genaware, runtime, dotnet, sample, tmp_path):
    command = runtime.command(sample("names"))
    result = genaware("run", "--core", *FLAGS, "--", *command, cwd=tmp_path, env=harness.LARGE_GEN0)
    (dump,) = harness.dumps_in(tmp_path)
    core = dump.with_suffix(".core")
    assert f"dotnet-dump analyze {core.name}\n" in result.expect(0).stderr
    assert stat.S_IMODE(core.stat().st_mode) == 0o600

    ((marks,),) = query(dump, "SELECT sum(objects) FROM type_stats WHERE type = 'Names.Mark[]'")
    ((local,),) = query(
        dump,
        "SELECT address FROM roots r JOIN objects o ON o.id = object_id"
        " JOIN types t ON t.id = type_id WHERE r.name = 'Names.Roots.Hold'"
        " AND t.name = 'Names.Mark[]' LIMIT 1",
    )
    ((leaf,),) = query(
        dump, "SELECT address FROM objects JOIN types t ON t.id = type_id WHERE name = 'Names.Leaf'"
    )
    commands = ("dumpheap -stat", f"gcroot {local:x}", f"dumpobj {leaf:x}", "verifyheap")
    output = analyze(dotnet, core, *commands)
    assert re.search(rf" {marks} +[\d,]+ Names\.Mark\[\]\n", output)
    assert re.search(rf"Thread \w+:\n.*Names\.Roots\.Hold.*\n.*\n *-> {local:x} ", output), output
    assert re.search(r"Name: +Names\.Leaf\n(?s:.*) instance \w+ _hidden\n", output)
    assert "No heap corruption detected." in output
    assert "WARNING" not in output


@pytest.mark.slow
def test_what_the_runtime_loads_later_is_not_in_the_core(app, runtime, dotnet):
    """Its table of precompiled methods is in shared memory, and points into private memory."""
    app.faults.hold("setsid")
    app.start(runtime, {"GENAWARE_CORE_ONLY": "1"}, faults=True).do("leak 0")
    app.faults.reached("setsid")
    app.do("spawn 3", "load")
    app.faults.release("setsid")
    app.settle()
    (core,) = app.out.glob("*.core")
    assert "Subject.Program.Main" in analyze(dotnet, core, "clrstack")
    app.finish()


@pytest.mark.slow
@pytest.mark.parametrize("gc", ["SERVER", "SEGMENTS"])
def test_a_young_collection_under_other_collectors(app, dotnet, gc):
    dump = app.start(dotnet, {"GENAWARE_CORE": "1", **getattr(subject, gc)}).capture()
    app.finish()
    ((objects,),) = query(dump, "SELECT sum(objects) FROM type_stats WHERE type = 'Subject.Node'")
    output = analyze(dotnet, dump.with_suffix(".core"), "dumpheap -stat")
    assert re.search(rf" {objects:,} +[\d,]+ Subject\.Node\n", output), output


@pytest.mark.parametrize(
    ("variables", "flag", "files"),
    [
        ({}, "", ["db", "db.completed"]),
        ({"DOTNET_GCGenAnalysisDump": "1"}, " --core", ["core", "db", "db.completed"]),
        (
            {"DOTNET_GCGenAnalysisDump": "1", "COMPlus_GCGenAnalysisTrace": "0"},
            " --core-only",
            ["core"],
        ),
    ],
)
def test_built_in_settings(genaware, dotnet, sample, tmp_path, variables, flag, files):
    env = {"DOTNET_GCGenAnalysisBytes": "1E8480", **subject.TRIGGER, **variables}
    del env["GENAWARE_BYTES"]
    command = dotnet.command(sample("subject"), "leak 0")
    result = genaware("run", "--", *command, cwd=tmp_path, env=env).expect(subject.EXIT_STATUS)
    assert f"as --bytes 2000000{flag}\n" in result.stderr
    assert ("dotnet-dump analyze genaware." in result.stderr) == ("core" in files)
    assert "no dump came" not in result.stderr
    assert endings(tmp_path) == files


def test_a_core_that_does_not_fit_leaves_the_dump(app, dotnet):
    app.start(dotnet, {"GENAWARE_CORE": "1", "GENAWARE_DISK": "10MB"}).capture()
    assert "has no core dump: it needs more than the 10" in app.stderr
    assert endings(app.out) == ["db", "db.completed"]
    app.finish()


def test_cores_count_against_the_disk(app, dotnet):
    settings = {"GENAWARE_CORE_ONLY": "1", "GENAWARE_COUNT": "2"}
    app.start(dotnet, settings).do("leak 0")
    app.settle()
    (core,) = app.out.glob("*.core")
    assert f"wrote {core}" in app.stderr
    room_for_one = core.stat().st_blocks * 512 * 3 // 2
    core.unlink()
    app.finish()

    app.start(dotnet, settings | {"GENAWARE_DISK": room_for_one})
    for _ in range(2):
        app.do("leak 0")
        app.settle()
    assert "that is left of GENAWARE_DISK" in app.stderr
    assert endings(app.out) == ["core"]
    app.finish()


@pytest.mark.parametrize(
    ("setting", "files"),
    [("GENAWARE_CORE", ["core", "db", "db.completed"]), ("GENAWARE_CORE_ONLY", ["core"])],
)
def test_without_a_clone(app, dotnet, setting, files):
    before = [subject.NATIVE / "refuse-clone", "copies"]
    subject.require(*before, "true")
    app.start(dotnet, {setting: "1"}, before=before).do("leak 0")
    app.settle()
    assert "cannot clone" in app.stderr
    assert "was not captured" not in app.stderr
    assert endings(app.out) == files
    app.finish()


def test_a_planted_link_is_not_followed(app, dotnet, tmp_path):
    app.start(dotnet, {"GENAWARE_CORE": "1"}).do("server")
    (app.out / f"genaware.{app.pid}.1.core").symlink_to(tmp_path / "elsewhere")
    app.capture()
    assert "has no core dump: cannot create" in app.stderr
    assert not (tmp_path / "elsewhere").exists()
    app.finish()


def test_snapshot_writes_a_core(genaware, dotnet, tmp_path):
    with service.running(dotnet) as running:
        result = genaware("snapshot", running.pid, "--core-only", "--out", tmp_path).expect(0)
    (core,) = tmp_path.glob("*.core")
    assert result.stdout == f"{core}\n"
    assert endings(tmp_path) == ["core"]
    with open(core, "rb") as file:
        assert file.read(4) == b"\x7fELF"
