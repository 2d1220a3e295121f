"""The benchmark calls a target met only when its figures show that."""

import runpy

import pytest

import harness

table = runpy.run_path(str(harness.ROOT / "bench/table.py"))


@pytest.mark.parametrize(
    ("count", "ranks"), [(5, None), (6, (1, 6)), (9, (2, 8)), (18, (5, 14)), (100, (40, 61))]
)
def test_the_interval_of_a_median_is_that_of_the_sign_test(count, ranks):
    assert table["median_interval"](list(range(count, 0, -1))) == ranks


@pytest.mark.parametrize(
    ("percents", "verdict"),
    [
        ([-20, -9, -6, -5, 1, 8, 15], "not shown"),
        ([0, 0, 1], "not shown"),
        ([-1, 0, 0, 1, 1, 1, 1.9], "met"),
        ([2.1, 3, 4, 4, 5, 6, 9], "MISSED"),
    ],
)
def test_noise_neither_meets_nor_misses_a_target(percents, verdict):
    shares = [percent / 100 for percent in percents]
    figure = table["Figure"]("added", shares, table["percent"], 0.02, noisy=True)
    assert figure.verdict() == f"+2.0%: {verdict}"
