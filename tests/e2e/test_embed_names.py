"""Names from DWARF. In the hosts, a young object's type is the name that its holder should get."""

import os
import re
import shutil
import socket
from pathlib import Path

import pytest

import harness
from embedding import INCLUDE, LIBRARY, SOURCES, capture, holders_by_type, report_in, tool

PARTS = ["names.c", "names_other.c", "names_library.c"]
SLOW = pytest.mark.slow


def expected_in(*names):
    """The holders that these sources expect."""
    text = "".join((SOURCES / name).read_text() for name in names)
    return set(re.findall(r'(?:TOY_\w+|toy_young|add_foreign)\(.*"([^"]+)"\)', text))


def build(folder, compiler="gcc", flags="-g -O2", link=""):
    """The program, with its shared library beside it."""
    folder.mkdir(exist_ok=True)
    common = [compiler, INCLUDE, *flags.split()]
    tool(*common, "-fPIC", "-c", SOURCES / "names_library.c", cwd=folder)
    tool(*common, "-c", *(SOURCES / name for name in [*PARTS[:2], "toy.c"]), cwd=folder)
    both = [word for word in link.split() if word != "-no-pie"]
    tool(*common, *both, "-fPIC", "-shared", "names_library.o", "-o", "libnames.so", cwd=folder)
    objects = ["names.o", "names_other.o", "toy.o", "-L.", "-lnames", "-Wl,-rpath,$ORIGIN"]
    tool(*common, *link.split(), *objects, *LIBRARY, "-o", "names", cwd=folder)
    return folder / "names"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("names")).parent


@pytest.fixture
def program(built, tmp_path):
    """A copy that a test may change."""
    return shutil.copytree(built, tmp_path / "bin") / "names"


def assert_declared(holder, finding):
    """Its line declares the first member on the holder's path, or else the variable."""
    (place,) = finding["declared_at"]
    on_root = finding["chain"][0]["holder"]
    word = re.match(r"(?:\w+::)?(\w+)" if on_root else r"(?:\w+\.c:)?[^.]+\.(\w+)", holder)[1]
    line = Path(place["file"]).read_text().splitlines()[place["line"] - 1]
    assert re.search(rf"\b{word}\b.*/\* holder \*/", line), (holder, place)
    if holder.endswith(".c)"):
        assert holder.endswith(f"({Path(place['file']).name})")


def assert_all_named(report):
    found = holders_by_type(report)
    assert {name: holder for name, (holder, _) in found.items()} == {
        name: name for name in expected_in(*PARTS)
    }
    for holder, finding in found.values():
        if "+0x" in holder:
            assert finding["declared_at"] == []
        else:
            assert_declared(holder, finding)
    assert found["struct closure.context"][1]["chain"][1]["method"] == "on_tick"
    assert found["struct entry.in_library"][1]["chain"][1]["method"] == "on_library_event"
    assert found["struct layouts.rest[].key"][1]["pattern"] == "growing-collection"
    starts = [
        '2 different types are named "struct node"',
        "Fields that have no name, and show as offsets: 4.",
        'The debug information has no struct or union "struct nowhere"',
    ]
    for warning, start in zip(sorted(report["warnings"]), starts, strict=True):
        assert warning.startswith(start)


def assert_offsets(report, reason):
    """The program's names are offsets, and the library still has its own."""
    shares = [(share["type"], f) for f in report["findings"] for share in f["types"]]
    assert {name for name, _ in shares} == expected_in(*PARTS)
    for name, finding in shares:
        (holder,) = finding["holders"]
        if name in expected_in("names_library.c"):
            assert holder == name
        else:
            assert re.fullmatch(r"(.*\.|names)\+0x[0-9a-f]+(\.\.\.)?", holder), name
            assert finding["declared_at"] == []
    assert any(re.search(rf"/names {reason}", warning) for warning in report["warnings"])


@pytest.mark.parametrize(
    ("compiler", "flags", "link"),
    [
        ("gcc", "-gdwarf-4 -O0 -fno-pie", "-no-pie"),
        ("gcc", "-gdwarf-5 -O2 -fPIE", "-pie"),
        ("clang", "-gdwarf-4 -O2 -fno-pie", "-no-pie"),
        ("clang", "-gdwarf-5 -O2 -fPIE", "-pie"),
        pytest.param("gcc", "-gdwarf-4 -O2 -fdebug-types-section", "", marks=SLOW),
        pytest.param("gcc", "-gdwarf-5 -O2 -gsplit-dwarf", "", marks=SLOW),
        pytest.param("gcc", "-g -O2 -flto", "", marks=SLOW),
        pytest.param("gcc", "-g -Os -gz -fdata-sections", "-Wl,--gc-sections", marks=SLOW),
        pytest.param("gcc", "-g -O2", "-Wl,--build-id=none,-z,noseparate-code", marks=SLOW),
        pytest.param("clang", "-gdwarf-5 -O0", "", marks=SLOW),
    ],
)
def test_members_variables_and_functions_are_named(genaware, tmp_path, compiler, flags, link):
    capture(genaware, tmp_path, build(tmp_path / "bin", compiler, flags, link))
    assert_all_named(report_in(genaware, tmp_path))
    (dump,) = harness.dumps_in(tmp_path)
    functions = genaware("sql", "--json", dump, "SELECT name FROM methods").json()
    assert {row["name"] for row in functions} == {"on_tick", "on_library_event", "names_library"}
    text = genaware("report", "--all", dump).expect(0).stdout
    assert re.search(r"^ +static config\.queue\.head ", text, re.MULTILINE)
    assert re.search(r"^ +names\.c:struct node ", text, re.MULTILINE)


def test_a_host_in_cplusplus(genaware, tmp_path):
    tool("gcc", "-g", INCLUDE, "-c", SOURCES / "toy.c", cwd=tmp_path)
    tool("g++", "-g", "-O2", INCLUDE, SOURCES / "classes.cpp", "toy.o", *LIBRARY, cwd=tmp_path)
    capture(genaware, tmp_path, tmp_path / "a.out")
    found = holders_by_type(report_in(genaware, tmp_path))
    assert set(found) == expected_in("classes.cpp")
    for name, (holder, finding) in found.items():
        assert holder == name
        assert_declared(holder, finding)


def split_off(program, debug_file, link):
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    tool("objcopy", "--only-keep-debug", program, debug_file)
    tool(
        "objcopy", "--strip-all", *([f"--add-gnu-debuglink={debug_file}"] if link else []), program
    )


def by_build_id(program, folder):
    build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", program))[1]
    return folder / ".build-id" / build_id[:2] / f"{build_id[2:]}.debug"


@pytest.mark.parametrize("place", ["bin", "bin/.debug", "debug", "by build id"])
def test_a_separate_debug_file_is_found(genaware, program, tmp_path, place):
    if place == "by build id":
        split_off(program, by_build_id(program, tmp_path / "debug"), link=False)
    else:
        split_off(program, tmp_path / place / "names.debug", link=True)
    capture(genaware, tmp_path, program, flags=["--debug-dir", "debug"], cwd=tmp_path)
    assert_all_named(report_in(genaware, tmp_path))


@pytest.mark.parametrize("link", ["-Wl,--build-id", "-Wl,--build-id=none"])
def test_the_debug_file_of_another_build_is_refused(genaware, program, tmp_path, link):
    other = build(tmp_path / "other", flags="-g -O0", link=link)
    split_off(other, other.with_suffix(".debug"), link=True)
    capture(genaware, tmp_path / "right", other)
    assert_all_named(report_in(genaware, tmp_path / "right"))
    tool("objcopy", "--only-keep-debug", program, other.with_suffix(".debug"))
    capture(genaware, tmp_path / "wrong", other)
    assert_offsets(report_in(genaware, tmp_path / "wrong"), "has no debug information")


def test_a_stripped_program_has_offsets_until_its_debug_file_is_given(genaware, program, tmp_path):
    split_off(program, by_build_id(program, tmp_path / "debug"), link=False)
    capture(genaware, tmp_path, program, flags=["--keep-spool"])
    assert_offsets(report_in(genaware, tmp_path), "has no debug information")

    (spool,) = tmp_path.glob("*.spool")
    with socket.create_server(("127.0.0.1", 0)) as server:
        variables = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}"}
        variables |= {"DEBUGINFOD_TIMEOUT": 1, "DEBUGINFOD_CACHE_PATH": tmp_path / "cache"}
        genaware("import", spool, "-o", tmp_path / "offsets.db", env=variables).expect(0)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    program.unlink()
    variables = {"GENAWARE_DEBUG_DIR": tmp_path / "debug"}
    genaware("import", spool, "-o", tmp_path / "named.db", env=variables).expect(0)
    assert_all_named(genaware("report", "--json", tmp_path / "named.db").json())


def test_symbols_name_variables_and_functions_without_dwarf(genaware, program, tmp_path):
    tool("objcopy", "--strip-debug", program)
    capture(genaware, tmp_path, program)
    (dump,) = harness.dumps_in(tmp_path)
    findings = genaware("report", "--json", dump).json()["findings"]
    holders = {finding["holders"][0]: finding for finding in findings}
    assert {"exported", "config+0x8", "struct layouts.+0x8"} <= set(holders)
    assert holders["struct closure.+0x8"]["chain"][1]["method"] == "on_tick"


@pytest.mark.parametrize("link", ["-Wl,--build-id", "-Wl,--build-id=none"])
@pytest.mark.parametrize("moment", ["before the capture", "before the import"])
def test_a_rebuilt_program_has_offsets(genaware, program, tmp_path, link, moment):
    running = build(tmp_path / "running", flags="-g -O0", link=link)
    flags = ["--bytes", "1", "--keep-spool", "--out", tmp_path]
    process = harness.start([harness.GENAWARE, "run", *flags, "--", running, "wait"])
    try:
        assert process.stdout.readline() == "started\n"
        if moment == "before the capture":
            os.replace(program, running)
        process.communicate("\n", harness.TIMEOUT)
    finally:
        harness.stop(process)
    (dump,) = harness.dumps_in(tmp_path)
    if moment == "before the import":
        os.replace(program, running)
        genaware("import", dump.with_suffix(".spool"), "-o", tmp_path / "later.db").expect(0)
        dump = tmp_path / "later.db"
    assert_offsets(genaware("report", "--json", dump).json(), "has been rebuilt")


@pytest.mark.parametrize("damage", ["missing", "a pipe", "cut short"])
def test_a_program_that_cannot_be_read_has_offsets(genaware, program, tmp_path, damage):
    capture(genaware, tmp_path, program, flags=["--keep-spool"])
    if damage == "cut short":
        os.truncate(program, program.stat().st_size // 2)
    else:
        program.unlink()
    if damage == "a pipe":
        os.mkfifo(program)
    (spool,) = tmp_path.glob("*.spool")
    genaware("import", spool, "-o", tmp_path / "later.db").expect(0)
    assert_offsets(genaware("report", "--json", tmp_path / "later.db").json(), "(cannot|has)")
