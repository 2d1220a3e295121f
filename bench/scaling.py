"""How a capture's cost changes with the size and the shape of the heap."""

import re
import shutil
import statistics
from functools import partial
from pathlib import Path

import table
from capture import Heap, hooked_run
from processes import BenchError
from setting import Setting
from table import Figure, Run

MOST_GROWTH_AN_OBJECT = 1.5
MOST_LRU_OVER_ORDERS = 1.5
MOST_SUMMARY_BYTES = 5e6
MOST_SECONDS_OVER_CLONE = 0.003
SERVICE = Heap("service", 100_000)

# The application and the converter together; the spool and the dump together.
MEMORY_AN_OBJECT = 120
DISK_AN_OBJECT = 150

# What makes the last two awkward is not their objects, so they get a tenth.
AWKWARD = {
    "list": ("One linked list", 1),
    "lru": ("An LRU cache", 1),
    "array": ("One array with five references to each object", 1),
    "types": ("100,000 types", 10),
    "threads": ("1,000 threads", 10),
}


def summary(runs: list[Run]) -> list[Figure]:
    rows = (
        ("pause", "pause_seconds", table.seconds),
        ("the same collection with no capture", "collect_seconds", table.seconds),
        ("a bare clone", "clone_seconds", table.seconds),
        ("trigger to .completed, CPU", "capture_cpu_seconds", table.seconds),
        ("the converter's peak memory, for each object", "converter_bytes_each", table.bytes_each),
        ("size of the dump, for each object", "dump_bytes_each", table.bytes_each),
        ("genaware report", "report_seconds", table.seconds),
    )
    return [Figure(name, table.column(runs, key), show) for name, key, show in rows]


def rounds(setting: Setting, heap: Heap, count: int) -> list[Run]:
    return [hooked_run(setting, heap, round_number) for round_number in range(count)]


def shapes(setting: Setting, heap: Heap) -> None:
    for shape, (title, divisor) in AWKWARD.items():
        awkward = Heap(shape, heap.objects // divisor)
        runs = rounds(setting, awkward, setting.long_runs)
        figures = summary(runs)
        if shape == "lru":
            orders = rounds(setting, Heap("orders", heap.objects), len(runs))
            ratios = table.ratios(runs, orders, "capture_cpu_seconds")
            figures.append(
                Figure("CPU, against orders", ratios, table.fraction, MOST_LRU_OVER_ORDERS)
            )
        table.show(f"{title} ({awkward})", figures)


def summaries(setting: Setting, heap: Heap) -> None:
    """A summary grows with types and chains, not with objects, so `types` is its worst case."""
    for each in (heap, Heap("types", heap.objects // AWKWARD["types"][1])):
        run = hooked_run(setting, each, 0, "--summary")
        figures = [
            Figure("size", [run["dump_bytes"]], table.megabytes, MOST_SUMMARY_BYTES),
            Figure("trigger to .completed, CPU", [run["capture_cpu_seconds"]], table.seconds),
        ]
        table.show(f"With --summary ({each})", figures)


def check_room(setting: Setting, heap: Heap) -> None:
    available = re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())
    for what, free, needed in (
        ("memory", int(available[0]) * 1024, MEMORY_AN_OBJECT * heap.objects),
        ("disk", shutil.disk_usage(setting.build).free, DISK_AN_OBJECT * heap.objects),
    ):
        if free < needed:
            raise BenchError(
                f"{heap} need {needed / 1e9:.0f} GB of {what}, and {free / 1e9:.0f} GB are free;"
                " give fewer --objects, or --skip sizes"
            )


def sizes(setting: Setting, heap: Heap) -> None:
    """A tenth of the heap and ten times the heap, beside the heap itself."""
    small, large = Heap(heap.shape, heap.objects // 10), Heap(heap.shape, heap.objects * 10)
    table.show(f"A tenth of the size ({small})", summary(rounds(setting, small, setting.runs)))
    check_room(setting, large)
    middle = rounds(setting, heap, setting.runs)
    (run,) = rounds(setting, large, 1)
    growths = [
        Figure(
            f"{name} for each object, against {heap.objects:,}",
            [run[key] / statistics.median(table.column(middle, key))],
            table.fraction,
            MOST_GROWTH_AN_OBJECT,
        )
        for name, key in (
            ("CPU", "cpu_seconds_each"),
            ("elapsed time", "seconds_each"),
            ("memory", "converter_bytes_each"),
        )
    ]
    table.show(f"Ten times the size ({large})", [*summary([run]), *growths])


def service(setting: Setting) -> None:
    """Whatever statics cost in the pause is part of what is left beyond the floor."""
    runs = rounds(setting, SERVICE, 2 * setting.runs + 1)
    ours = partial(table.column, runs)
    rest = [run["pause_seconds"] - run["clone_seconds"] - run["collect_seconds"] for run in runs]
    table.show(
        "Pause of an ASP.NET Core service",
        [
            Figure("the same collection with no capture", ours("collect_seconds"), table.seconds),
            Figure("a bare clone", ours("clone_seconds"), table.seconds),
            Figure("genaware", ours("pause_seconds"), table.seconds),
            Figure(
                "the rest: roots and statics", rest, table.seconds, MOST_SECONDS_OVER_CLONE, True
            ),
        ],
    )
