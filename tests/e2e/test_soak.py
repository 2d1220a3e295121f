"""Many captures of a web service under load. `make soak` runs this with GA_TEST_CAPTURES=1000."""

import json
import math
import os

import pytest

import harness
import subject

GC_MODES = {
    "workstation": subject.WORKSTATION,
    "non-concurrent": subject.WORKSTATION | {"DOTNET_gcConcurrent": "0"},
    "server": subject.SERVER,
    "DATAS": subject.DATAS,
    "segments": subject.SEGMENTS,
}
SHORT_FORM = 2
# A threshold alone would turn them off.
CENSUSES = {"GENAWARE_CENSUS_CPU": "1h"}

# The only reasons for which a collection may be passed over here.
EXPECTED_SKIPS = ("still waiting for their conversion", "yet to sweep an unloaded assembly")


def captures_per_case():
    total = int(os.environ.get("GA_TEST_CAPTURES", "0"))
    return math.ceil(total / (len(GC_MODES) * len(harness.runtimes()))) or SHORT_FORM


def take_captures(folder, type_pattern="%"):
    """Checks and removes the dumps. Those that a census made are beyond the count, and left out."""
    captures = 0
    for dump in harness.dumps_in(folder):
        subject.assert_valid(dump)
        assert harness.query(dump, f"SELECT 1 FROM types WHERE name LIKE '{type_pattern}'")
        captures += harness.query(dump, "SELECT trigger_kind FROM capture") != [("leak",)]
        dump.with_suffix(".db.completed").unlink()
        dump.unlink()
    return captures


@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize(
    "gc_mode",
    [pytest.param(m, marks=[] if m == "workstation" else pytest.mark.slow) for m in GC_MODES],
)
def test_service_under_load(app, runtime, gc_mode, capsys):
    count = captures_per_case()
    settings = {"GENAWARE_BYTES": "1", "GENAWARE_AFTER": "2", "GENAWARE_EVERY": "100ms"}
    settings |= {"GENAWARE_COUNT": count} | CENSUSES | harness.SMALL_GEN0 | GC_MODES[gc_mode]
    app.start(runtime, settings, program="loaded-service")

    checked = 0
    while checked < count:
        harness.wait_until(
            lambda: harness.dumps_in(app.out) or app.process.poll() is not None,
            lambda: f"a dump, after:\n{app.stderr}",
        )
        assert app.process.poll() is None, app.stderr
        checked += take_captures(app.out, "%AspNetCore%")
    output, _ = app.process.communicate(timeout=harness.TIMEOUT)
    assert app.process.returncode == 0, app.stderr
    served = json.loads(output)
    assert served["requests"] > 0
    assert served["failures"] == 0, app.stderr
    harness.wait_until(
        lambda: take_captures(app.out) == 0 and subject.endings(app.out) == ["census"],
        lambda: f"only the censuses to be left, of {subject.endings(app.out)}",
    )
    for line in app.stderr.splitlines():
        assert any(text in line for text in ("genaware: wrote", *EXPECTED_SKIPS)), line
    if count > SHORT_FORM:
        with capsys.disabled():
            print(f"{runtime.name} {gc_mode}: {checked} captures, {served['requests']:,} requests")


@pytest.mark.slow_on_other_runtimes
def test_sockets_locks_and_small_stacks(app, runtime, genaware, capsys):
    rounds = captures_per_case()
    app.start(runtime, CENSUSES | {"GENAWARE_COUNT": 2 * rounds}, program="tenant")
    checked = 0
    while checked < 2 * rounds:
        app.do("open", "rebind", "close", "open", "stack 28", "close")
        checked += take_captures(app.out)
        lines = app.stderr.splitlines()
        assert all(any(t in line for t in ("genaware: wrote", *EXPECTED_SKIPS)) for line in lines)
    app.finish()
    assert "censuses" in genaware("leaks", app.out).stdout
    if rounds > SHORT_FORM:
        with capsys.disabled():
            print(f"{runtime.name} sockets, locks and small stacks: {checked} captures")
