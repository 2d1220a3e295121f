"""What it costs to import the built-in analysis's trace, side by side with TraceEvent."""

import subprocess
import sys
from functools import partial

import table
import tools
from capture import TARGET_OBJECTS, Heap
from processes import BenchError, Command, cost_of, output_of
from setting import ROOT, Setting
from table import Figure, Run

MOST_CPU_SECONDS = 12.0  # for TARGET_OBJECTS
MOST_BYTES_AN_OBJECT = 120.0
MOST_READING_SHARE = 1 / 2


def figures_of(command: Command) -> Run:
    pairs = (word.split("=") for word in output_of(command).split())
    return {name: float(number) for name, number in pairs}


def build_trace_event() -> str:
    """With the caller's environment, which may say where NuGet is."""
    command = [sys.executable, ROOT / "scripts/from-nuget", ROOT / "tests/oracles/trace-event.cs"]
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise BenchError("cannot build the program that uses TraceEvent")
    return done.stdout.strip()


def cost(setting: Setting, heap: Heap) -> None:
    output_of(["make", "-C", setting.build, "bench/read"])
    oracle = build_trace_event()
    built_in = tools.built_in(heap.trigger)
    built_in.variables["DOTNET_EventPipeCircularMB"] = f"{1024 + heap.objects // 10_000:X}"
    ours: list[Run] = []
    theirs: list[Run] = []
    with setting.scratch() as folder:
        heap.run(setting, built_in, folder, "idle")
        (trace,) = folder.glob("*.nettrace")
        for _ in range(setting.runs):
            theirs.append(figures_of(["dotnet", oracle, "heap", trace]))
            run = figures_of([setting.build / "bench/read", trace])
            if run["nodes"] != theirs[-1]["nodes"] or run["nodes"] < heap.objects * 0.99:
                raise BenchError(f"the readers disagree, or the trace is short: {run}, {theirs}")
            whole = cost_of([setting.genaware, "import", trace, "-o", folder / "dump.db"])
            (folder / "dump.db").unlink()
            each = whole.peak_bytes / run["nodes"]
            ours.append({**run, "cpu_seconds": whole.cpu_seconds, "bytes_each": each})

    column = partial(table.column, ours)
    most_cpu = MOST_CPU_SECONDS if heap.objects == TARGET_OBJECTS else None
    shares = table.ratios(ours, theirs, "read_seconds")
    table.show(
        f"Importing the built-in analysis's trace ({heap})",
        [
            Figure("TraceEvent reads it, CPU", table.column(theirs, "read_seconds"), table.seconds),
            Figure("genaware reads it, CPU", column("read_seconds"), table.seconds),
            Figure("genaware / TraceEvent", shares, table.fraction, MOST_READING_SHARE),
            Figure("genaware import, CPU", column("cpu_seconds"), table.seconds, most_cpu),
            Figure(
                "its peak memory, for each object",
                column("bytes_each"),
                table.bytes_each,
                MOST_BYTES_AN_OBJECT,
            ),
        ],
    )
