"""Prints figures with their ratios and targets, and keeps them as Markdown."""

import math
import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass

Run = dict[str, float]
Format = Callable[[float], str]

# The lines of all that has been shown.
markdown: list[str] = []


def seconds(value: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3)):
        if abs(value) >= scale * 0.9995:
            return f"{value / scale:.3g} {unit}"
    return f"{value * 1e6:.3g} µs"


def bytes_each(value: float) -> str:
    return f"{value:.1f} B"


def megabytes(value: float) -> str:
    return f"{value / 1e6:.3g} MB"


def percent(value: float) -> str:
    return f"{value * 100:+.1f}%"


def fraction(value: float) -> str:
    return f"1/{1 / value:.3g}" if 0.001 < value < 0.5 else f"{value:.2f}x"


def count(value: float) -> str:
    return f"{value:,.0f}"


def median_interval(values: list[float]) -> tuple[float, float] | None:
    """Holds the true median with 95% confidence or more, whatever the distribution (the sign
    test). Fewer than six values have none."""
    ordered = sorted(values)
    interval = None
    tail = 0.0
    for rank in range(len(ordered) // 2):
        tail += math.comb(len(ordered), rank) / 2 ** len(ordered)
        if tail <= 0.025:
            interval = ordered[rank], ordered[-1 - rank]
    return interval


@dataclass(frozen=True)
class Figure:
    """A median, with the least and the most of the runs. A `noisy` one comes with a confidence
    interval instead, and only that interval can meet or miss the limit."""

    name: str
    values: list[float]
    show: Format
    limit: float | None = None
    noisy: bool = False

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def spread(self) -> str:
        if self.noisy and (interval := median_interval(self.values)):
            return f"95%: {self.show(interval[0])} to {self.show(interval[1])}"
        if len(self.values) == 1:
            return "one run"
        least, most = self.show(min(self.values)), self.show(max(self.values))
        return f"{least} to {most}" if least != most else ""

    def verdict(self) -> str:
        if self.limit is None:
            return ""
        interval = median_interval(self.values) if self.noisy else (self.median, self.median)
        low, high = interval or (-math.inf, math.inf)
        word = "met" if high <= self.limit else "MISSED" if low > self.limit else "not shown"
        return f"{self.show(self.limit)}: {word}"

    def cells(self) -> tuple[str, str, str, str]:
        return self.name, self.show(self.median), self.spread(), self.verdict()


def column(runs: Iterable[Run], name: str) -> list[float]:
    return [run[name] for run in runs]


def differences(runs: list[Run], baselines: list[Run], name: str) -> list[float]:
    """Round by round, so that a machine that drifts affects both sides."""
    return [run[name] - baseline[name] for run, baseline in zip(runs, baselines, strict=True)]


def ratios(runs: list[Run], baselines: list[Run], name: str) -> list[float]:
    return [run[name] / baseline[name] for run, baseline in zip(runs, baselines, strict=True)]


def show(title: str, figures: Iterable[Figure]) -> None:
    print(f"\n{title}")
    markdown.append(f"\n### {title}\n\n| figure | median | range | target |\n|---|---|---|---|")
    for figure in figures:
        name, median, spread, verdict = figure.cells()
        print(f"  {name:<48} {median:>10}  {spread:<24} {verdict}".rstrip(), flush=True)
        markdown.append(f"| {name.strip()} | {median} | {spread} | {verdict} |")


def note(text: str) -> None:
    print(text, flush=True)
    markdown.append(f"\n{text}")
