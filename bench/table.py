"""Prints figures with their ratios and targets."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass

Run = dict[str, float]
Format = Callable[[float], str]


def seconds(value: float) -> str:
    for unit, scale in (("s", 1.0), ("ms", 1e-3)):
        if abs(value) >= scale * 0.9995:
            return f"{value / scale:.3g} {unit}"
    return f"{value * 1e6:.3g} us"


def bytes_each(value: float) -> str:
    return f"{value:.1f} B"


def percent(value: float) -> str:
    return f"{value * 100:+.1f}%"


def fraction(value: float) -> str:
    return f"1/{1 / value:.1f}" if 0 < value < 1 else f"{value:.2f}x"


def count(value: float) -> str:
    return f"{value:,.0f}"


@dataclass(frozen=True)
class Figure:
    """A median, with the least and the most of the runs."""

    name: str
    values: list[float]
    show: Format
    limit: float | None = None

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def line(self) -> str:
        spread = f"{self.show(min(self.values))} to {self.show(max(self.values))}"
        text = f"  {self.name:<44} {self.show(self.median):>10}"
        text += f"  {spread if min(self.values) < max(self.values) else '':<22}"
        if self.limit is not None:
            verdict = "met" if self.median <= self.limit else "MISSED"
            share = max(self.median, 0) / self.limit
            text += f"  {verdict}: {share:.2f} of {self.show(self.limit)}"
        return text.rstrip()


def column(runs: Iterable[Run], name: str) -> list[float]:
    return [run[name] for run in runs]


def differences(runs: list[Run], baselines: list[Run], name: str) -> list[float]:
    """Round by round, so that a machine that drifts affects both sides."""
    return [run[name] - baseline[name] for run, baseline in zip(runs, baselines, strict=True)]


def ratios(runs: list[Run], baselines: list[Run], name: str) -> list[float]:
    return [run[name] / baseline[name] for run, baseline in zip(runs, baselines, strict=True)]


def show(title: str, figures: Iterable[Figure]) -> None:
    print(f"\n{title}", *(figure.line() for figure in figures), sep="\n", flush=True)
