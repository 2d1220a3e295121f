"""What one capture of a large heap costs."""

import contextlib
import sqlite3
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import table
import tools
from processes import Application, BenchError, Command, ConverterWatch, cost_of, run_application
from setting import Setting
from table import Figure, Run

# See programs/large-heap.cs.
SHAPES = ("orders", "list", "lru", "array", "types", "threads", "service")
LEAK_HOLDER = "Bench.Cache.Leak"

MOST_PAUSE_SHARE = 1 / 50
MOST_OVER_BARE_CLONE = 1.5
MOST_OVER_BUILT_IN_CPU = 2.5
MOST_ELAPSED_SHARE = 0.65
TARGET_OBJECTS = 10_000_000
MOST_DISK_AN_OBJECT = 100.0
MOST_MEMORY_AN_OBJECT = 48.0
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

    def command(self, setting: Setting, activity: str = "idle") -> Command:
        return setting.program("large-heap", self.shape, self.objects, self.trigger.after, activity)

    def run(self, setting: Setting, tool: tools.Tool, folder: Path, activity: str) -> Run:
        command = self.command(setting, activity)
        return with_totals(
            run_application(command, tool.variables, folder, partial(tool.is_done, folder))
        )


def with_totals(run: Run) -> Run:
    unrelated = run["cpu_before_seconds"] + run.get("clone_cpu_seconds", 0)
    return run | {
        "capture_cpu_seconds": run["cpu_seconds"] - unrelated,
        "capture_seconds": run["pause_seconds"] + run["done_seconds"],
    }


def count_objects(dump: Path, heap: Heap) -> int:
    """Refuses a dump that is not of the whole heap at the leak: its figures would mean nothing."""
    with contextlib.closing(sqlite3.connect(dump)) as database:
        (objects,) = database.execute("SELECT objects FROM capture").fetchone()
        holders = [text for (text,) in database.execute("SELECT holders FROM findings")]
    if objects < heap.objects * 0.99 or not any(LEAK_HOLDER in text for text in holders):
        raise BenchError(f"the dump has {objects} objects, and these holders: {holders}")
    return int(objects)


def measure_floor(application: Application) -> Run:
    """The two parts of a pause that no tool of this kind can avoid."""
    return {"collect_seconds": application.ask("collect")["pause_seconds"]} | application.ask(
        "clone"
    )


@cache
def hooked_run(setting: Setting, heap: Heap, _round: int, *flags: str) -> Run:
    """One process and one capture. Groups of figures that ask for the same round share it."""
    hook = tools.genaware(setting, heap.trigger, *flags)
    with setting.scratch() as folder:
        converter = ConverterWatch(folder)

        def is_done() -> bool:
            converter.look()
            return hook.is_done(folder)

        run = run_application(heap.command(setting), hook.variables, folder, is_done, measure_floor)
        if converter.peak_bytes == 0:
            raise BenchError(f"the converter ended unseen; {heap} are too few to measure")
        (dump,) = folder.glob("genaware.*.db")
        objects = count_objects(dump, heap)
        run = with_totals(run)
        return run | {
            "cpu_seconds_each": run["capture_cpu_seconds"] / objects,
            "seconds_each": run["capture_seconds"] / objects,
            "over_clone": run["pause_seconds"] / run["clone_seconds"],
            "elapsed_share": run["capture_seconds"] / run["capture_cpu_seconds"],
            "dump_bytes": dump.stat().st_size,
            "dump_bytes_each": dump.stat().st_size / objects,
            "report_seconds": cost_of([setting.genaware, "report", dump]).wall_seconds,
            "converter_cpu_seconds": converter.cpu_seconds,
            "converter_bytes_each": converter.peak_bytes / objects,
        }


def cost(setting: Setting, heap: Heap) -> None:
    hooked: list[Run] = []
    threaded: list[Run] = []
    built_in: list[Run] = []
    for round_number in range(setting.runs):
        with setting.scratch() as folder:
            built_in.append(heap.run(setting, tools.built_in(heap.trigger), folder, "idle"))
        hooked.append(hooked_run(setting, heap, round_number))
        threaded.append(hooked_run(setting, heap, round_number, "--jobs=2"))
    ours = partial(table.column, hooked)
    theirs = partial(table.column, built_in)

    shares = table.ratios(hooked, built_in, "pause_seconds")
    table.show(
        f"Pause, by the application's clock ({heap})",
        [
            Figure("the same collection with no capture", ours("collect_seconds"), table.seconds),
            Figure("a bare clone", ours("clone_seconds"), table.seconds),
            Figure("built-in", theirs("pause_seconds"), table.seconds),
            Figure("genaware", ours("pause_seconds"), table.seconds),
            Figure("genaware / built-in", shares, table.fraction, MOST_PAUSE_SHARE),
            Figure(
                "genaware / bare clone", ours("over_clone"), table.fraction, MOST_OVER_BARE_CLONE
            ),
        ],
    )

    cpu_ratios = table.ratios(hooked, built_in, "capture_cpu_seconds")
    two_jobs = partial(table.column, threaded)
    table.show(
        f"From the trigger to .completed ({heap})",
        [
            Figure("built-in (a raw trace), CPU", theirs("capture_cpu_seconds"), table.seconds),
            Figure("built-in, elapsed", theirs("capture_seconds"), table.seconds),
            Figure("genaware, CPU", ours("capture_cpu_seconds"), table.seconds),
            Figure("genaware / built-in, CPU", cpu_ratios, table.fraction, MOST_OVER_BUILT_IN_CPU),
            Figure("genaware, CPU of the converter", ours("converter_cpu_seconds"), table.seconds),
            Figure("genaware, elapsed", ours("capture_seconds"), table.seconds),
            Figure("with --jobs 2, CPU", two_jobs("capture_cpu_seconds"), table.seconds),
            Figure("  elapsed", two_jobs("capture_seconds"), table.seconds),
            Figure(
                "  elapsed / CPU", two_jobs("elapsed_share"), table.fraction, MOST_ELAPSED_SHARE
            ),
        ],
    )
    each = partial(Figure, show=table.bytes_each)
    table.show(
        f"The dump ({heap})",
        [
            each("size, for each object", ours("dump_bytes_each"), limit=MOST_DISK_AN_OBJECT),
            each(
                "the converter's peak memory, for each object",
                ours("converter_bytes_each"),
                limit=MOST_MEMORY_AN_OBJECT,
            ),
            each("  with --jobs 2", two_jobs("converter_bytes_each")),
            Figure("genaware report", ours("report_seconds"), table.seconds, MOST_REPORT_SECONDS),
        ],
    )


def faults(setting: Setting, heap: Heap) -> None:
    hook = tools.genaware(setting, heap.trigger)
    hooked: list[Run] = []
    plain: list[Run] = []

    def work_undisturbed(application: Application) -> Run:
        application.ask("busy")  # takes the faults that the clone has left behind
        plain.append(application.ask("busy"))
        return {}

    for _ in range(setting.long_runs):
        with setting.scratch() as folder:
            command, is_done = heap.command(setting, "busy"), partial(hook.is_done, folder)
            hooked.append(
                run_application(command, hook.variables, folder, is_done, work_undisturbed)
            )
    figures = []
    for key, work in (("allocate", "allocating 256 MB"), ("write", "writing all over the heap")):
        time, count = f"{key}_seconds", f"{key}_faults"
        figures += [
            Figure(f"{work}, with no clone", table.column(plain, time), table.seconds),
            Figure("  time lost", table.differences(hooked, plain, time), table.seconds),
            Figure("  page faults added", table.differences(hooked, plain, count), table.count),
        ]
    table.show(f"Right after the pause, while the clone lives ({heap})", figures)
