"""With `--sample alloc`, each gallery leak's first finding names the method that made it."""

import pytest

import gallery
import harness

# With a large gen0, one collection promotes at least 1.7 MB of any leak, which is 17 samples on
# average. By the fifth collection the holders are old.
CAPTURE = ("--after", "4", "--bytes", "1MB")


@pytest.mark.parametrize("leak", gallery.LEAKS, ids=lambda leak: leak.name)
@pytest.mark.mostly_slow
def test_allocated_at_names_the_maker(genaware, sample, dotnet, tmp_path, leak):
    arguments = ["--sample", "alloc", *CAPTURE, "--out", tmp_path]
    command = dotnet.command(sample(leak.name))
    genaware("run", *arguments, "--", *command, env=harness.LARGE_GEN0).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    origins = genaware("report", "--json", dump).json()["findings"][0]["allocated_at"]
    assert [origin["method"] for origin in origins[:1]] == [leak.allocated_at], origins
    assert leak.allocated_at in genaware("report", dump).expect(0).stdout
    # Code that may unload is not asked for its lines.
    assert (origins[0]["line"] is None) == (leak.name == "load-context"), origins
