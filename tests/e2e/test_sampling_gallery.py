"""With `--sample alloc`, each gallery leak's first finding names the method that made it."""

import pytest

import gallery
import harness

# The smallest leaks are about half a megabyte at their capture, which is five samples on average
# and now and then none. A run with too few says nothing either way, and is repeated.
ENOUGH_SAMPLES = 2
ATTEMPTS = 8


@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)
def test_allocated_at_names_the_maker(genaware, sample, dotnet, tmp_path, leak):
    for attempt in range(ATTEMPTS):
        folder = tmp_path / str(attempt)
        arguments = ["--sample", "alloc", "--out", folder, "--", *dotnet.command(sample(leak.name))]
        genaware("run", *arguments, env=harness.SMALL_GEN0).expect(0)
        dump = harness.dumps_in(folder)[0]
        origins = genaware("report", "--json", dump).json()["findings"][0]["allocated_at"]
        if origins and origins[0]["samples"] >= ENOUGH_SAMPLES:
            break
    assert origins, f"no sample in {ATTEMPTS} runs"
    assert origins[0]["method"] == leak.allocated_at, origins
    assert leak.allocated_at in genaware("report", dump).expect(0).stdout
