"""`timeline` on the histories of real processes."""

import csv

import pytest

import harness
import service

LEAKS = 20


@pytest.mark.slow_on_other_runtimes
@pytest.mark.spread
def test_the_demo_has_a_spike_for_each_leak_and_its_flags_capture_one(
    genaware, runtime, sample, tmp_path
):
    def run(folder, *flags):
        command = runtime.command(sample("demo"))
        genaware("run", "--out", folder, *flags, "--", *command, env=harness.SMALL_GEN0).expect(0)
        (history,) = folder.glob("*.history")
        return history

    history = run(tmp_path / "watched", "--count", "0")
    timeline = genaware("timeline", history, "--json").json()
    # Every round allocates the same, so leak N comes N twentieths of the way through.
    rows = timeline["collections"]
    places = [row["number"] * LEAKS / len(rows) for row in rows if row["spike"]]
    assert all(round(place) > 0 and abs(place - round(place)) < 0.25 for place in places), places
    # No collection follows the last leak, and a full one may happen to be the first after another.
    assert len({round(place) for place in places}) >= LEAKS - 3, places
    assert all(row["kept_bytes"] > 250_000 for row in rows if row["spike"])
    assert timeline["growth"]["kind"] == "none"
    text = genaware("timeline", history).expect(0).stdout
    assert f"genaware run {' '.join(timeline['flags'])} -- COMMAND" in text

    history = run(tmp_path / "aimed", *timeline["flags"])
    (dump,) = harness.dumps_in(tmp_path / "aimed")
    report = genaware("report", dump, "--json").json()
    assert report["findings"][0]["holders"] == ["GenAwareDemo.LongTermObject.leak"]
    for file in (history, dump):
        rows = csv.DictReader(genaware("timeline", file, "--csv").expect(0).stdout.splitlines())
        captured = [int(row["number"]) for row in rows if row["captured"] == "1"]
        assert captured == [report["capture"]["collection"]]


def test_native_growth_is_told_from_a_killed_process(genaware, dotnet, tmp_path):
    def is_native():
        (history,) = tmp_path.glob("*.history")
        return genaware("timeline", history, "--json").json()["growth"]["kind"] == "native"

    with service.running(dotnet, env=harness.HOOK_ENV, cwd=tmp_path) as running:
        # The hook reads RSS by the clock, so the program leaks until that has shown.
        def leak_and_look():
            running.do("native 1", "churn 1")
            return is_native()

        harness.wait_until(leak_and_look, "the growth counts as native")
    (history,) = tmp_path.glob("*.history")
    text = " ".join(genaware("timeline", history).expect(0).stdout.split())
    assert "still runs or was killed" in text
    assert "The growth is native: RSS grew from" in text
    assert "Loaded assemblies" in text
