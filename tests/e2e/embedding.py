"""Builds and runs the C hosts of tests/programs/embed."""

import shutil

import pytest

import harness

SOURCES = harness.ROOT / "tests/programs/embed"
INCLUDE = f"-I{harness.ROOT / 'src/embed'}"
LIBRARY = [f"-L{harness.BUILD}", "-lgenaware", f"-Wl,-rpath,{harness.BUILD}"]


def tool(*command, **options):
    """Runs a program of the toolchain, and returns what it printed."""
    if shutil.which(command[0]) is None:
        pytest.fail(f"{command[0]} is missing: run scripts/check", pytrace=False)
    return harness.run(command, **options).expect(0).stdout


def capture(genaware, folder, *command, flags=(), **options):
    """Runs a host so that its first collection is captured, and returns the harness.Result."""
    arguments = ["run", "--bytes", "1", "--out", folder, *flags, "--", *command]
    return genaware(*arguments, **options).expect(0)


def report_in(genaware, folder):
    """The JSON report of the one dump in a folder."""
    (dump,) = harness.dumps_in(folder)
    return genaware("report", "--json", dump).json()


def holders_by_type(report):
    """Each young type's one holder, and the finding. Hosts name the type after the right holder."""
    found = {}
    for finding in report["findings"]:
        (holder,) = finding["holders"]
        for share in finding["types"]:
            assert share["type"] not in found
            found[share["type"]] = holder, finding
    return found
