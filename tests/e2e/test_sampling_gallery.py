"""With `--sample alloc`, each gallery leak's first finding names the method that made it."""

import pytest

import gallery
import harness

# A finding of a few hundred KB has one or two samples on average, so now and then its leaked
# objects have none, and something small beside them comes first. A run is repeated only if that
# rests on so few of the finding's own samples.
ENOUGH_SAMPLES = 5
ATTEMPTS = 10


def is_decisive(origin, leak):
    own_samples = origin["samples"] - origin["older_samples"]
    return origin["method"] == leak.allocated_at or own_samples >= ENOUGH_SAMPLES


@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)
def test_allocated_at_names_the_maker(genaware, sample, dotnet, tmp_path, leak):
    for attempt in range(ATTEMPTS):
        folder = tmp_path / str(attempt)
        arguments = ["--sample", "alloc", "--out", folder, "--", *dotnet.command(sample(leak.name))]
        genaware("run", *arguments, env=harness.SMALL_GEN0).expect(0)
        dump = harness.dumps_in(folder)[0]
        origins = genaware("report", "--json", dump).json()["findings"][0]["allocated_at"]
        if origins and is_decisive(origins[0], leak):
            break
    assert origins, f"no sample in {ATTEMPTS} runs"
    assert origins[0]["method"] == leak.allocated_at, origins
    assert leak.allocated_at in genaware("report", dump).expect(0).stdout
