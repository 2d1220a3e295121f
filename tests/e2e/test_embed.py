"""libgenaware: the sample collector, the installed files, and hosts that behave or misbehave."""

import re
import shlex
import sqlite3
from pathlib import Path

import pytest

import harness
from embedding import INCLUDE, LIBRARY, SOURCES, capture, holders_by_type, report_in, tool

SAMPLES = harness.BUILD / "samples/collector"
HEADER = harness.ROOT / "src/embed/genaware.h"
DOTNET_WORDS = r"\.NET|Dispose|GCHandle|System\.|background|assembl"


@pytest.fixture(scope="session")
def hosts(tmp_path_factory):
    program = tmp_path_factory.mktemp("embed") / "hosts"
    sources = [SOURCES / "hosts.c", SOURCES / "toy.c"]
    tool("gcc", "-g", "-D_GNU_SOURCE", INCLUDE, *sources, *LIBRARY, "-o", program)
    return program


@pytest.mark.parametrize(
    ("name", "holder", "pattern"),
    [
        ("leak-field", "struct session.history", "old-to-young-field"),
        ("leak-global", "last_failure", "old-to-young-field"),
        ("leak-callback", "struct timer.context", "callback-context"),
    ],
)
def test_run_with_no_flags_names_the_leak_of_a_sample(genaware, tmp_path, name, holder, pattern):
    source = harness.ROOT / f"samples/collector/{name}.c"
    lines = source.read_text().splitlines()
    (line,) = [n for n, text in enumerate(lines, 1) if text.endswith("/* the leak */")]

    run = genaware("run", "--", SAMPLES / name, cwd=tmp_path).expect(0)
    leaked = int(re.fullmatch(r"leaked (\d+) bytes\n", run.stdout)[1])
    assert f"1. {holder} holds" in run.stderr
    assert re.search(rf"Declared at \S*/{name}\.c:{line}\n", run.stderr)
    assert ("calls retry_request" in run.stderr) == (name == "leak-callback")
    assert not re.search(DOTNET_WORDS, run.stderr)

    report = report_in(genaware, tmp_path)
    first = report["findings"][0]
    assert (first["kind"], first["holders"], first["pattern"]) == ("held", [holder], pattern)
    assert first["bytes"] == leaked > 0
    (place,) = first["declared_at"]
    assert (place["holder"], Path(place["file"]).resolve(), place["line"]) == (holder, source, line)
    assert sum(f["bytes"] for f in report["findings"]) == report["capture"]["promoted_bytes"]
    assert report["warnings"] == []
    assert f"{name}.c:{line}\n" in genaware("check", tmp_path, "--max-bytes=256KB").expect(1).stdout

    fixed = tmp_path / "fixed"
    run = genaware("run", "--out", fixed, "--", SAMPLES / name, "fixed").expect(0)
    assert (run.stdout, harness.dumps_in(fixed)) == ("leaked 0 bytes\n", [])
    genaware("check", fixed, "--max-bytes", "256KB").expect(0)


def test_every_command_reads_a_hosts_dumps(genaware, tmp_path):
    flags = ["--after", "51", "--gen", "0", "--keep-spool"]
    capture(genaware, tmp_path / "new", SAMPLES / "leak-field", flags=flags)
    capture(genaware, tmp_path / "old", SAMPLES / "leak-field", flags=["--after", "5"])
    (old,), (dump,) = harness.dumps_in(tmp_path / "old"), harness.dumps_in(tmp_path / "new")
    expected = [
        (["report", dump], r"struct session\.history holds.*\n +Declared at \S+leak-field\.c:"),
        (["report", old, dump], r"Declared at \S+leak-field\.c:"),
        (["edges", dump], r"struct session\.history -> struct message"),
        (["types", dump], r"1,000 .* struct message"),
        (["why", dump, "struct message"], r"struct session\.history holds"),
        (["why", dump, "message"], r"struct session\.history holds"),
        (["sql", dump, "SELECT name FROM declarations"], r"struct session\.history"),
        (["timeline", dump], r"52"),
        (["check", dump, "--max-bytes", "1MB"], r""),
        (["diff", old, dump], r"struct session\.history"),
    ]
    for arguments, pattern in expected:
        text = genaware(*arguments).expect(0).stdout
        assert re.search(pattern, text), arguments
        assert not re.search(DOTNET_WORDS, text), arguments
        assert genaware(*arguments, "--json").json()
    assert ";struct session.history;" in genaware("report", "--folded", dump).expect(0).stdout
    genaware("report", dump, "--html", tmp_path / "report.html").expect(0)
    assert re.search(r"declared at \S+leak-field\.c:\d", (tmp_path / "report.html").read_text())
    genaware("import", dump.with_suffix(".spool"), "-o", tmp_path / "again.db").expect(0)
    again = genaware("report", "--json", tmp_path / "again.db").json()
    assert again["findings"] == genaware("report", "--json", dump).json()["findings"]


def test_a_major_collection_is_captured(genaware, tmp_path):
    flags = ["--gen", "2", "--heap", "300KB", "--out", tmp_path]
    genaware("run", *flags, "--", SAMPLES / "leak-field").expect(0)
    report = report_in(genaware, tmp_path)
    assert (report["findings"], report["warnings"]) == ([], [])
    assert report["retainers"][0]["holders"] == ["struct session.history"]
    assert report["retainers"][0]["declared_at"][0]["file"].endswith("leak-field.c")


def test_the_manuals_example_builds_against_the_installed_files(tmp_path):
    root = tmp_path / "root"
    tool("make", "-s", "-C", harness.BUILD, "install", f"DESTDIR={root}")
    (package,) = root.rglob("genaware.pc")
    (program,) = root.rglob("bin/genaware")
    (manual,) = root.rglob("genaware.3")
    example = re.search(r"^\.Bd -literal\n(.*?)^\.Ed", manual.read_text(), re.DOTALL | re.MULTILINE)
    (tmp_path / "toy.c").write_text(example[1])

    search = {"PKG_CONFIG_LIBDIR": package.parent, "PKG_CONFIG_SYSROOT_DIR": root}
    flags = shlex.split(tool("pkg-config", "--cflags", "--libs", "genaware", env=search))
    tool("gcc", "-g", "toy.c", "-o", "toy", *flags, cwd=tmp_path)
    assert "[libgenaware.so.1]" in tool("readelf", "-d", tmp_path / "toy")
    command = [program, "run", "--bytes", "100KB", "--", "./toy"]
    run = harness.run(command, cwd=tmp_path, env={"LD_LIBRARY_PATH": package.parent.parent})
    assert "1. struct session.history holds 500 KB" in run.expect(0).stderr
    assert "/toy.c:4\n" in run.stderr

    tool("make", "-s", "-C", harness.BUILD, "uninstall", f"DESTDIR={root}")
    assert [path for path in root.rglob("*") if not path.is_dir()] == []


@pytest.mark.parametrize(
    ("compiler", "language", "standard"),
    [("gcc", "c", "c99"), ("clang", "c", "c99"), ("g++", "c++", "c++98"), ("g++", "c++", "c++20")],
)
def test_the_header_compiles_alone(compiler, language, standard):
    strict = ["-Wall", "-Wextra", "-Wpadded", "-pedantic", "-Werror", "-fsyntax-only", INCLUDE]
    source = "#include <genaware.h>\n"
    assert tool(compiler, f"-std={standard}", *strict, "-x", language, "-", input=source) == ""


def test_the_structs_keep_their_layout():
    layouts = {
        "host": "name context flags walk_objects walk_references walk_roots",
        "collection": "gen promoted_bytes pause_ns gen_bytes[0] gen_bytes[1] gen_bytes[2]"
        " in_flight_bytes",
        "object": "address bytes gen_before c_type type_name flags function function_name",
    }
    source = "#include <genaware.h>\n" + "".join(
        f'_Static_assert(offsetof(struct genaware_{name}, {member}) == {8 * i}, "{member}");\n'
        for name, members in layouts.items()
        for i, member in enumerate(["struct_size", *members.split()])
    )
    assert tool("gcc", "-fsyntax-only", INCLUDE, "-x", "c", "-", input=source) == ""


def test_the_libraries_export_their_interfaces_and_need_libc_only():
    functions = "start collected stop add_object add_reference add_root"
    exports = {
        "libgenaware.so.1": {f"genaware_{name}" for name in functions.split()},
        "libgenaware-clr.so": {
            "DllGetClassObject",
            "genaware_select_thread",
            "genaware_unselect_thread",
        },
    }
    for name, expected in exports.items():
        symbols = tool("nm", "-D", "--defined-only", harness.BUILD / name)
        assert {line.split()[-1] for line in symbols.splitlines()} == expected
        needed = re.findall(r"NEEDED.*\[(.*)\]", tool("readelf", "-d", harness.BUILD / name))
        # Before version 2.34, glibc had three files.
        assert set(needed) - {"libdl.so.2", "libpthread.so.0"} == {"libc.so.6"}
    manual = (harness.ROOT / "man/genaware.3").read_text()
    for word in set(re.findall(r"\b(?:genaware|GENAWARE)_\w\w+", HEADER.read_text())):
        assert word in manual or word == "genaware_walk"


@pytest.mark.parametrize(
    "mode", ["clone", "in-process", "signals", "no-malloc", "versions", "coroutine"]
)
def test_a_host_is_captured(genaware, hosts, tmp_path, mode):
    run = capture(genaware, tmp_path, hosts, mode)
    assert run.stdout == "ran on\n"
    assert run.stderr.startswith("genaware: wrote ")
    report = report_in(genaware, tmp_path)
    assert [f["holders"] for f in report["findings"]] == [["struct session.history"]]
    assert report["warnings"] == []
    with sqlite3.connect(harness.dumps_in(tmp_path)[0]) as dump:
        figures = dump.execute("SELECT kept_bytes, heap_bytes FROM collections").fetchall()
    assert figures == [(1000, None)]


def test_nonsense_is_dropped_and_counted(genaware, hosts, tmp_path):
    assert capture(genaware, tmp_path, hosts, "nonsense").stdout == "ran on\n"
    report = report_in(genaware, tmp_path)
    assert [f["holders"] for f in report["findings"]] == [["struct session.history"]]
    assert report["capture"]["objects"] == 3
    assert sorted(report["warnings"]) == [
        "Calls of a genaware_add function in the wrong callback, which were ignored: 1.",
        "Objects that overlap another, and were dropped: 3.",
        "Objects with an impossible address or size, which were dropped: 3.",
        "Objects with no struct_size, which were dropped: 2.",
        "References that lead to no object, and were dropped: 1.",
        "References with an offset outside their object, which have no name: 1.",
        "Roots of an unknown kind, which count as the runtime's own: 1.",
        "Roots that lead to no object, and were dropped: 1.",
    ]


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("crash", "walk_references crashed with SIGSEGV"),
        ("overflow", "walk_references crashed with SIGSEGV"),
        ("abort", "walk_references aborted"),
        ("exit", "walk_references called exit"),
        ("cycle", "walk_objects reports the same objects over and over"),
        ("endless", "walk_roots reported more than the disk or GENAWARE_DISK has room for"),
        pytest.param("hang", "walk_references reported nothing for 20", marks=pytest.mark.slow),
    ],
)
def test_a_callback_that_fails_loses_only_the_capture(genaware, hosts, tmp_path, mode, message):
    limited = ["sh", "-c", 'ulimit -s 1024 && exec "$0" "$1"', hosts, mode]
    run = capture(genaware, tmp_path, *limited, flags=["--disk", "1MB", "--exit-wait", "2m"])
    assert run.stdout == "ran on\n"
    assert f"collection 1 was not captured: the host's {message}" in run.stderr
    assert {path.suffix for path in tmp_path.iterdir()} == {".history"}


def test_a_forked_child_is_watched_under_its_own_pid(genaware, hosts, tmp_path):
    run = genaware("run", "--bytes", "1", "--", hosts, "forks", cwd=tmp_path).expect(0)
    assert run.stdout == "ran on\n"
    reports = [genaware("report", "--json", dump).json() for dump in harness.dumps_in(tmp_path)]
    assert len({report["capture"]["pid"] for report in reports}) == len(reports) == 2
    assert all(r["findings"][0]["holders"] == ["struct session.history"] for r in reports)
    assert len(list(tmp_path.glob("*.history"))) == 2


def test_two_heaps_of_one_process_have_their_own_files(genaware, hosts, tmp_path):
    capture(genaware, tmp_path, hosts, "two-heaps")
    assert len(harness.dumps_in(tmp_path)) == 2


def test_misuse_is_told_and_harmless(genaware, hosts, tmp_path):
    run = capture(genaware, tmp_path, hosts, "misuse")
    assert run.stdout == "ran on\n"
    assert "needs a struct genaware_host with its struct_size" in run.stderr
    assert "needs walk_objects, walk_references and walk_roots" in run.stderr
    assert run.stderr.count("ignores a collection with no struct_size") == 1
    assert "but the runtime counted" in report_in(genaware, tmp_path)["warnings"][0]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({}, ""),
        ({"GENAWARE_OUT": ""}, ""),
        ({"GENAWARE_CMD": "another-program"}, ""),
        ({"GENAWARE_BYTES": "plenty"}, r"genaware: GENAWARE_BYTES: .*runs on unwatched\n"),
        ({"GENAWARE_OUT": "/dev/null/out"}, r"genaware: .*/dev/null/out.*runs on unwatched\n"),
    ],
)
def test_a_host_runs_on_unwatched(hosts, tmp_path, variables, message):
    run = harness.run([hosts, "off"], env=variables, cwd=tmp_path).expect(0)
    assert run.stdout == "ran on\n"
    assert re.fullmatch(message, run.stderr)
    assert list(tmp_path.iterdir()) == []


def test_variables_alone_are_enough(hosts, tmp_path):
    harness.run([hosts], env={"GENAWARE_BYTES": "1"}, cwd=tmp_path).expect(0)
    assert len(harness.wait_for_dumps(tmp_path)) == 1


def test_a_host_that_ends_abruptly_loses_no_name(genaware, hosts, tmp_path):
    capture(genaware, tmp_path, hosts, "vanish", flags=["--keep-spool"])
    (spool,) = tmp_path.glob("*.spool")
    genaware("import", spool, "-o", tmp_path / "later.db").expect(0)
    report = genaware("report", "--json", tmp_path / "later.db").json()
    assert (report["findings"][0]["holders"], report["warnings"]) == (
        ["struct session.history"],
        [],
    )


def test_a_host_gives_names_itself(genaware, hosts, tmp_path):
    capture(genaware, tmp_path, hosts, "own-names")
    report = report_in(genaware, tmp_path)
    found = holders_by_type(report)
    assert {name: (holder, f["kind"], f["pattern"]) for name, (holder, f) in found.items()} == {
        "struct session.history": ("struct session.history", "held", "old-to-young-field"),
        "Table.users": ("Table.users", "held", "old-to-young-field"),
        "Table.größe": ("Table.größe", "held", "old-to-young-field"),
        "_G.config": ("_G.config", "held", "old-to-young-field"),
        "Closure.self": ("Closure.self", "held", "callback-context"),
        "Texture": ("GC handle to Texture", "held", "unfreed-handle"),
        "File": ("finalizer queue -> File", "finalizer", "finalizer-backlog"),
        "Local": ("stack of update", "stack", None),
    }
    assert found["Closure.self"][1]["chain"][1]["method"] == "player.lua:12"
    assert report["warnings"] == []
    assert not any(re.search(DOTNET_WORDS, f["advice"] or "") for f in report["findings"])


def test_the_holder_of_a_container_is_blamed(genaware, hosts, tmp_path):
    capture(genaware, tmp_path, hosts, "containers")
    holder, finding = holders_by_type(report_in(genaware, tmp_path))["Mail"]
    assert (holder, finding["pattern"]) == ("struct session.inbox", "growing-collection")
    assert [(step["type"], step["field"]) for step in finding["chain"][1:]] == [
        ("struct session", "inbox"),
        ("List", "[]"),
        ("Mail", None),
    ]
