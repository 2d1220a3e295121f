"""The framework, libraries and the user's code are told apart by assembly."""

import json
import shutil

import pytest

import harness

HOLDER = "System.Lookalike.Shelf.Parcels"
PARCEL = "Microsoft.Lookalike.Parcel"


def write_deps(path, kind):
    """One that lists the program's own assembly as a project or a package."""
    target = ".NETCoreApp,Version=v8.0"
    deps = {
        "runtimeTarget": {"name": target},
        "targets": {target: {"Whose/1.0.0": {"runtime": {"whose-code.dll": {}}}}},
        "libraries": {"Whose/1.0.0": {"type": kind, "serviceable": False, "sha512": ""}},
    }
    path.write_text(json.dumps(deps), encoding="utf-8")


@pytest.fixture
def program(sample, tmp_path):
    dll = sample("whose-code")
    shutil.copy(dll.with_suffix(".runtimeconfig.json"), tmp_path)
    shutil.copy(dll, tmp_path)
    return tmp_path / dll.name


@pytest.fixture
def capture(genaware, runtime, tmp_path):
    def run(flags, *command):
        flags = [*flags, "--after=2", "--bytes=1", "--keep-spool", "--out", tmp_path]
        genaware("run", *flags, "--", *runtime.command(*command), env=harness.LARGE_GEN0).expect(0)
        (dump,) = harness.dumps_in(tmp_path)
        return dump

    return run


def origin(dump, name):
    (row,) = harness.query(dump, f"SELECT assembly, origin FROM types WHERE name = '{name}'")
    return row


def test_a_class_is_the_users_in_any_namespace(genaware, capture, program):
    dump = capture(["--sample=alloc"], program)
    assert origin(dump, PARCEL) == ("whose-code", "yours")
    assert origin(dump, "System.String") == ("System.Private.CoreLib", "framework")
    finding = genaware("report", "--json", dump).json()["findings"][0]
    assert finding["holders"] == [HOLDER]
    assert ".Lookalike." in finding["allocated_at"][0]["method"]
    assert f"why {dump} {PARCEL}\n" in genaware("report", dump).stdout


def test_a_package_is_a_library_wherever_the_spool_is_converted(genaware, capture, program):
    deps = program.with_suffix(".deps.json")
    write_deps(deps, "package")
    spool = capture([], program).with_suffix(".spool")
    deps.unlink()
    for flags, expected in (([], "library"), (["--mine=other,Whose-*"], "yours")):
        dump = program.with_name(f"{expected}.db")
        genaware("import", *flags, spool, "-o", dump).expect(0)
        assert origin(dump, PARCEL) == ("whose-code", expected)


def test_the_file_that_the_host_was_given_counts(capture, program):
    given = program.with_name("tests.deps.json")
    write_deps(given, "package")
    write_deps(program.with_suffix(".deps.json"), "project")
    dump = capture([], "exec", "--depsfile", given, program)
    assert origin(dump, PARCEL) == ("whose-code", "library")


def test_a_librarys_holder_is_followed_by_the_users_type(genaware, capture, program):
    dump = capture(["--mine", PARCEL], program)
    finding = genaware("report", "--json", dump).json()["findings"][0]
    assert finding["holders"] == [f"{HOLDER} -> {PARCEL}"]


def test_a_pattern_that_matches_nothing_is_pointed_out(genaware, capture, program):
    assert "--mine matches no" in genaware("report", capture(["--mine=Shop"], program)).stdout
