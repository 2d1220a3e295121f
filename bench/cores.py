"""The answer from a core dump, beside the least that dotnet-dump takes to find a holder."""

import json
import shutil
from pathlib import Path

import table
from capture import Heap
from peers import from_nuget
from processes import BenchError, Command, cost_of, output_of, started
from setting import Setting
from table import Figure, Run

MOST_CPU_SHARE = 1.0

# The object that a user would ask about: the last in the heap of its commonest type.
SAMPLE = (
    "SELECT printf('%x', max(address)) AS address FROM objects WHERE live AND type_id ="
    " (SELECT type_id FROM objects GROUP BY 1 ORDER BY count(*) DESC LIMIT 1)"
)


def choose_object(setting: Setting, core: Path, runtime: list[str], heap: Heap) -> str:
    query = f"SELECT ({SAMPLE}) AS address, objects FROM capture"
    (row,) = json.loads(output_of([setting.genaware, "sql", "--json", core, query, *runtime]))
    if row["objects"] < heap.objects * 0.99:
        raise BenchError(f"the core dump has only {row['objects']} objects")
    return str(row["address"])


def measure(command: Command, heap: Heap) -> Run:
    spent = cost_of(command)
    return {"cpu": spent.cpu_seconds, "each": spent.peak_bytes / heap.objects}


def cost(setting: Setting, heap: Heap) -> None:
    tool = from_nuget("dotnet-dump")
    runtime = ["--runtime", str(Path(shutil.which(setting.dotnet) or "").resolve().parent)]
    ours: list[Run] = []
    theirs: list[Run] = []
    with setting.scratch() as folder:
        core = folder / "core"
        with started(heap.command(setting), {}, folder) as application:
            application.read()
            pid = str(application.process.pid)
            output_of([*tool, "collect", "-p", pid, "-o", core, "--type", "Heap"])
            application.end()
        root = f"gcroot {choose_object(setting, core, runtime, heap)}"
        asked = ("setsymbolserver -disable", "dumpheap -stat", root, "exit")
        words = [word for command in asked for word in ("-c", command)]
        for _ in range(setting.long_runs):
            ours.append(measure([setting.genaware, "report", core, *runtime], heap))
            theirs.append(measure([*tool, "analyze", core, *words], heap))

    shares = table.ratios(ours, theirs, "cpu")
    table.show(
        f"Reading a core dump ({heap})",
        [
            Figure(
                "dumpheap -stat and one gcroot, CPU", table.column(theirs, "cpu"), table.seconds
            ),
            Figure("genaware report, CPU", table.column(ours, "cpu"), table.seconds),
            Figure("genaware / dotnet-dump", shares, table.fraction, MOST_CPU_SHARE),
            Figure(
                "its peak memory, for each object", table.column(ours, "each"), table.bytes_each
            ),
        ],
    )
