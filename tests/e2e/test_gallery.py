"""The automatic trigger alone captures each leak in the gallery, and its twin passes `check`."""

import json

import pytest

import demo
import gallery
import harness

LIMIT = "256KB"

pytestmark = pytest.mark.slow_on_other_runtimes
each_leak = pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)

# Its healthy requests come in bursts, and wait. The verdict gets it right, but a capture cannot.
WITH_BURSTS = "web-options"
cannot_tell_a_burst = pytest.mark.xfail(
    strict=True,
    raises=AssertionError,
    reason="one capture does not show whether a task will complete: docs/ci.md",
)


@pytest.fixture
def watch(genaware, sample, runtime, tmp_path):
    """Runs a program under the automatic trigger, with its files going to tmp_path."""

    def run(name):
        arguments = ["--census-cpu=0", "--out", tmp_path, "--", *runtime.command(sample(name))]
        return genaware("run", *arguments, env=harness.SMALL_GEN0).expect(0)

    return run


def trigger_of(genaware, dump):
    return genaware("report", "--json", dump).json()["capture"]["trigger_kind"]


@each_leak
@pytest.mark.spread
def test_leak_is_named_and_fails_check(genaware, watch, tmp_path, leak):
    result = watch(leak.name)
    dumps = harness.dumps_in(tmp_path)
    if leak.name == WITH_BURSTS:
        # Whether a burst makes a spike depends on timing, so that has a test of its own below.
        dumps = [dump for dump in dumps if trigger_of(genaware, dump) != "spike"]
    assert dumps, f"nothing was captured: {result!r}"
    for dump in dumps:
        findings = genaware("report", "--json", dump).json()["findings"]
        text = genaware("report", dump).stdout
        assert findings, text
        assert leak.is_named_by(findings[0]), f"{leak.culprit} is not first in:\n{text}"
        assert findings[0]["pattern"] == leak.pattern, text
        assert findings[0]["advice"], text
        if findings[0]["kind"] == "held":
            assert genaware("inspect", "--json", dump, findings[0]["holders"][0]).json()[
                "instances"
            ]
        assert findings[0]["lines_searched"] == (leak.name in gallery.ADDING_LINES), text
        if findings[0]["lines_searched"]:
            first = leak.line(findings[0]["added_at"][0]["line"])
            assert gallery.ADDING_LINES[leak.name] in first, text
    assert leak.culprit in result.stderr, f"the summary lacks {leak.culprit}: {result!r}"
    genaware("check", tmp_path, "--max-bytes", LIMIT).expect(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "leak", [leak for leak in gallery.LEAKS if leak.name != WITH_BURSTS], ids=lambda leak: leak.name
)
@pytest.mark.spread
def test_twin_passes_check(genaware, watch, tmp_path, leak):
    watch(leak.twin)
    genaware("check", tmp_path, "--max-bytes", LIMIT).expect(0)


@pytest.mark.slow
@each_leak
def test_twin_is_a_fair_comparison(sample, dotnet, leak):
    """Without the hook: both do the same work, in enough collections and bounded memory."""
    env = harness.SMALL_GEN0 | {"DOTNET_STARTUP_HOOKS": sample("count-collections")}
    leaking, fixed = (
        harness.run(dotnet.command(sample(name)), env=env).expect(0)
        for name in (leak.name, leak.twin)
    )
    assert leaking.stdout == fixed.stdout != ""
    for result in (leaking, fixed):
        figures = json.loads(result.stderr)
        assert figures["young"] >= 100
        assert figures["peak_bytes"] < 400_000_000


@pytest.fixture
def capture_burst(genaware, sample, runtime, tmp_path):
    """Gives a dump of a collection that kept more than the leak alone makes it."""

    def run(name):
        arguments = ["--gen=0", "--kept=1MB", "--after=32", "--out", tmp_path]
        command = runtime.command(sample(name))
        genaware("run", *arguments, "--", *command, env=harness.SMALL_GEN0).expect(0)
        (dump,) = harness.dumps_in(tmp_path)
        return dump

    return run


@cannot_tell_a_burst
def test_a_capture_of_a_burst_names_the_leak_first(genaware, capture_burst):
    findings = genaware("report", "--json", capture_burst(WITH_BURSTS)).json()["findings"]
    assert gallery.read(gallery.FOLDER / f"{WITH_BURSTS}.cs").is_named_by(findings[0])


@cannot_tell_a_burst
def test_a_capture_of_a_healthy_burst_passes_check(genaware, capture_burst):
    dump = capture_burst(f"{WITH_BURSTS}-fixed")
    assert genaware("check", dump, "--max-bytes", LIMIT).returncode == 0


def test_the_demo_needs_no_threshold(watch, tmp_path):
    stderr = watch("demo").stderr
    parts = [demo.young_part(dump) for dump in harness.dumps_in(tmp_path)]
    assert max(parts, key=lambda part: part.bytes).headline in stderr


def test_every_pattern_has_a_program():
    assert {leak.pattern for leak in gallery.LEAKS} == gallery.PATTERNS


def test_readme_lists_every_program():
    readme = (harness.ROOT / "samples/README.md").read_text(encoding="utf-8")
    rows = [line.split(" | ") for line in readme.splitlines() if "](gallery/" in line]
    listed = {(row[0], row[1], row[3]) for row in rows}
    assert listed == {
        (f"| [{leak.name}](gallery/{leak.name}.cs)", f"`{leak.pattern}`", f"`{leak.culprit}` |")
        for leak in gallery.LEAKS
    }
