"""With no flags and the default collector, each sample gets the right verdict."""

import re

import pytest

import demo
import gallery
import harness
import services

pytestmark = pytest.mark.slow_on_other_runtimes

# Their objects are promoted and then die, so nothing grows.
CHURN_PATTERNS = {"dead-holder", "pooled-array"}

# The swings of its batch are nearly as large as the leak: docs/leaks.md, "Where it falls short".
MAY_BE_MISSED = {"batch-remainder"}


@pytest.fixture
def judge(genaware, sample, runtime, tmp_path):
    """Runs a sample. Gives the verdict, the holders that are not cleared, and what `run` said."""

    def run(name, *arguments):
        command = runtime.command(sample(name), *arguments)
        said = genaware("run", "--out", tmp_path, "--", *command).expect(0).stderr
        result = genaware("leaks", "--json", tmp_path).json()
        verdict = result["verdict"]
        assert ("What to fix" in said) == (verdict == "leaking"), said
        # A run that lasts long enough tells of a cache that fills, and has to take that back.
        alarms, ending = re.fullmatch(r"((?:genaware: Leak.*\n)*)((?s:.*))", said).groups()
        assert ending.startswith("No leak") == (verdict == "healthy"), said
        assert verdict != "healthy" or ("reported as a leak earlier" in ending) == bool(alarms), (
            said
        )
        genaware("check", tmp_path).expect({"healthy": 0, "leaking": 1, "undecided": 3}[verdict])
        accused = [holder for holder in result["holders"] if holder["verdict"] != "bounded"]
        return verdict, accused, said

    return run


@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)
@pytest.mark.mostly_slow
def test_a_gallery_leak_has_its_holder_and_no_other(judge, leak):
    verdict, accused, said = judge(leak.name)
    expected = ("healthy", "churn") if leak.pattern in CHURN_PATTERNS else ("leaking", "leak")
    assert len(accused) == 1, said
    (holder,) = accused
    assert (verdict, holder["verdict"]) == expected, said
    methods = [step["method"] for step in holder["chain"] if step["method"]]
    assert leak.is_named_by({"holders": [holder["holder"]], "methods": methods}), said
    assert holder["pattern"] == leak.pattern
    assert leak.culprit in said


@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.twin)
@pytest.mark.mostly_slow
@pytest.mark.spread
def test_a_gallery_twin_is_healthy(judge, leak):
    verdict, accused, said = judge(leak.twin)
    assert (verdict, accused) == ("healthy", []), said


def test_the_copies_of_a_plug_in_add_up(genaware, judge, tmp_path):
    """They come to be more than a census has groups, and are all but 400 KB of the heap."""
    _, (holder,), _ = judge("load-context")
    live = genaware("leaks", "--json", tmp_path).json()["parts"][0]
    assert live["part"] == "live"
    assert live["bytes"] - 1_000_000 < holder["bytes"] <= live["bytes"]


def test_the_demo_is_churn(judge):
    verdict, accused, said = judge("demo")
    assert verdict == "healthy"
    assert [(holder["holder"], holder["verdict"]) for holder in accused] == [(demo.HOLDER, "churn")]
    assert f"costs pauses:\n1. {demo.HOLDER} gets 1.06 MB promoted at a time, which adds" in said


@pytest.mark.slow
@pytest.mark.parametrize("name", services.HEALTHY)
@pytest.mark.spread
def test_a_healthy_service_is_healthy(judge, name):
    verdict, accused, said = judge("services", name)
    assert (verdict, accused) == ("healthy", []), said


@pytest.mark.slow
@pytest.mark.parametrize("leak", services.LEAKS, ids=lambda leak: leak.name)
@pytest.mark.spread
def test_a_leak_is_told_from_its_healthy_neighbours(judge, leak):
    first = 2 * services.LEAKS.index(leak) % len(services.HEALTHY)
    _, accused, said = judge("services", leak.name, *services.HEALTHY[first : first + 2])
    found = [(holder["holder"], holder["verdict"]) for holder in accused]
    if leak.name in MAY_BE_MISSED:
        assert {name for name, _ in found} <= {leak.holder}, said
    else:
        assert found == [(leak.holder, "leak")], said


@pytest.mark.parametrize("leaks", [False, True])
@pytest.mark.slow
def test_a_short_test_suite_is_gated_with_collect(genaware, tmp_path, leaks):
    suite = harness.from_nuget("samples/suite/suite.csproj")
    command = harness.runtimes()[0].command("test", suite)
    env = {"LEAK": int(leaks)}
    genaware("run", "--collect", "--out", tmp_path, "--", *command, env=env).expect(0)
    checked = genaware("check", tmp_path).expect(int(leaks))
    assert ("Suite.Tariff.Changed" in checked.stdout) == leaks
    genaware("check", tmp_path, "--max-bytes", "10MB").expect(int(leaks))
    genaware("check", tmp_path, "--ignore", "Tariff.*").expect(0)
