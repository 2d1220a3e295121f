"""What one capture of a large heap costs."""

import contextlib
import sqlite3
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import table
import tools
from processes import BenchError, cost_of, run_application
from setting import Setting
from table import Figure, Run

SHAPES = ("orders", "list", "lru", "array")  # see programs/large-heap.cs
LEAK_HOLDER = "Bench.Cache.Leak"

MOST_PAUSE_SHARE = 1 / 20
MOST_CPU_SECONDS = 10.0  # for TARGET_OBJECTS
TARGET_OBJECTS = 10_000_000
MOST_BYTES_AN_OBJECT = 100.0
MOST_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Heap:
    shape: str
    objects: int

    def __str__(self) -> str:
        return f"{self.objects:,} objects, {self.shape}"

    @property
    def trigger(self) -> tools.Trigger:
        """After more collections than building the heap takes, even with a small gen0."""
        return tools.Trigger(promoted_bytes=100_000, after=500 + self.objects // 20_000)

    def run(self, setting: Setting, tool: tools.Tool, folder: Path, activity: str) -> Run:
        arguments = (self.shape, self.objects, self.trigger.after, activity)
        command = setting.program("large-heap", *arguments)
        run = run_application(command, tool.variables, folder, partial(tool.is_done, folder))
        run["capture_cpu_seconds"] = run["cpu_seconds"] - run["cpu_before_seconds"]
        run["capture_seconds"] = run["pause_seconds"] + run["done_seconds"]
        return run


def count_objects(dump: Path, heap: Heap) -> int:
    """Refuses a dump that is not of the whole heap at the leak: its figures would mean nothing."""
    with contextlib.closing(sqlite3.connect(dump)) as database:
        (objects,) = database.execute("SELECT objects FROM capture").fetchone()
        holders = [text for (text,) in database.execute("SELECT holders FROM findings")]
    if objects < heap.objects * 0.99 or not any(LEAK_HOLDER in text for text in holders):
        raise BenchError(f"the dump has {objects} objects, and these holders: {holders}")
    return int(objects)


def measure_dump(setting: Setting, folder: Path, heap: Heap) -> Run:
    (dump,) = folder.glob("genaware.*.db")
    (spool,) = folder.glob("genaware.*.spool")
    objects = count_objects(dump, heap)
    report = cost_of([setting.genaware, "report", dump])
    converter = cost_of([setting.genaware, "import", spool, "-o", folder / "again.db"])
    return {
        "dump_bytes_each": dump.stat().st_size / objects,
        "report_seconds": report.wall_seconds,
        "converter_cpu_seconds": converter.cpu_seconds,
        "converter_bytes_each": converter.peak_bytes / objects,
    }


def cost(setting: Setting, heap: Heap) -> None:
    hook = tools.genaware(setting, heap.trigger)
    built_in = tools.built_in(heap.trigger)
    runs: dict[str, list[Run]] = {}
    for _ in range(setting.runs):
        for tool in (tools.NO_TOOL, built_in, hook):
            with setting.scratch() as folder:
                run = heap.run(setting, tool, folder, "idle")
                if tool is hook:
                    run |= measure_dump(setting, folder, heap)
                runs.setdefault(tool.name, []).append(run)
    ours = partial(table.column, runs[hook.name])
    theirs = partial(table.column, runs[built_in.name])

    pauses = [Figure(n, table.column(r, "pause_seconds"), table.seconds) for n, r in runs.items()]
    shares = table.ratios(runs[hook.name], runs[built_in.name], "pause_seconds")
    share = Figure("genaware / built-in", shares, table.fraction, MOST_PAUSE_SHARE)
    table.show(f"Pause, by the application's clock ({heap})", [*pauses, share])

    most_cpu = MOST_CPU_SECONDS if heap.objects == TARGET_OBJECTS else None
    table.show(
        f"From the trigger to .completed ({heap})",
        [
            Figure("built-in (a raw trace), CPU", theirs("capture_cpu_seconds"), table.seconds),
            Figure("built-in, elapsed", theirs("capture_seconds"), table.seconds),
            Figure("genaware, CPU", ours("capture_cpu_seconds"), table.seconds, most_cpu),
            Figure("genaware, CPU of the converter", ours("converter_cpu_seconds"), table.seconds),
            Figure("genaware, elapsed", ours("capture_seconds"), table.seconds),
        ],
    )
    each = partial(Figure, show=table.bytes_each, limit=MOST_BYTES_AN_OBJECT)
    table.show(
        f"The dump ({heap})",
        [
            each("size, for each object", ours("dump_bytes_each")),
            each("the converter's peak memory, for each object", ours("converter_bytes_each")),
            Figure("genaware report", ours("report_seconds"), table.seconds, MOST_REPORT_SECONDS),
        ],
    )


def faults(setting: Setting, heap: Heap) -> None:
    hook = tools.genaware(setting, heap.trigger)
    hooked: list[Run] = []
    plain: list[Run] = []
    for _ in range(setting.runs):
        for tool, runs in ((tools.NO_TOOL, plain), (hook, hooked)):
            with setting.scratch() as folder:
                runs.append(heap.run(setting, tool, folder, "busy"))
    figures = []
    for key, work in (("allocate", "allocating 256 MB"), ("write", "writing all over the heap")):
        time, count = f"{key}_seconds", f"{key}_faults"
        figures += [
            Figure(f"{work}, no hook", table.column(plain, time), table.seconds),
            Figure("  time lost", table.differences(hooked, plain, time), table.seconds),
            Figure("  genaware / no hook", table.ratios(hooked, plain, time), table.fraction),
            Figure("  page faults added", table.differences(hooked, plain, count), table.count),
        ]
    table.show(f"Right after the pause, while the clone lives ({heap})", figures)
