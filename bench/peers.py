"""`genaware snapshot` beside dotnet-gcdump and dotnet-dump, all on one running process."""

import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

import table
from capture import Heap, count_objects
from processes import TIMEOUT_SECONDS, Application, BenchError, Command, output_of, started
from setting import ROOT, Setting
from table import Figure, Run

MOST_PAUSE_SHARE = 1 / 3

# Captures a process into a folder. Returns the file, and the command that gives a first answer.
Peer = Callable[[int, Path], tuple[Path, Command]]


def from_nuget(name: str) -> Command:
    return ["dotnet", output_of([sys.executable, ROOT / "scripts/from-nuget", name]).strip()]


def find_peers(setting: Setting) -> dict[str, Peer]:
    gcdump_tool, dump_tool = from_nuget("dotnet-gcdump"), from_nuget("dotnet-dump")

    def snapshot(pid: int, folder: Path) -> tuple[Path, Command]:
        file = Path(output_of([setting.genaware, "snapshot", str(pid), "--out", folder]).strip())
        return file, [setting.genaware, "report", file]

    def gcdump(pid: int, folder: Path) -> tuple[Path, Command]:
        file = folder / "heap.gcdump"
        output_of([*gcdump_tool, "collect", "-p", str(pid), "-o", file, "-t", str(TIMEOUT_SECONDS)])
        return file, [*gcdump_tool, "report", file]

    def dump(pid: int, folder: Path) -> tuple[Path, Command]:
        file = folder / "core"
        output_of([*dump_tool, "collect", "-p", str(pid), "-o", file, "--type", "Heap"])
        return file, [*dump_tool, "analyze", file, "-c", "dumpheap -stat", "-c", "exit"]

    return {"genaware snapshot": snapshot, "dotnet-gcdump": gcdump, "dotnet-dump": dump}


def objects_in(file: Path, answer: str, heap: Heap) -> int:
    """A tool that has lost part of the heap must not just look fast."""
    if file.suffix == ".db":
        return count_objects(file, heap)
    total = re.search(r"([\d,]+)\s+GC Heap objects|Total ([\d,]+) objects", answer)
    if total is None:
        raise BenchError(f"the answer from {file.name} has no count of objects:\n{answer[-2000:]}")
    return int((total[1] or total[2]).replace(",", ""))


def measure(setting: Setting, peer: Peer, application: Application, heap: Heap) -> Run:
    with setting.scratch() as folder:
        application.ask("watch")
        start = time.perf_counter()
        file, reader = peer(application.process.pid, folder)
        run = application.ask("stalls")
        answer = output_of(reader)
        return run | {
            "answer_seconds": time.perf_counter() - start,
            "objects": objects_in(file, answer, heap),
            "megabytes": file.stat().st_size / 1e6,
        }


def compare(setting: Setting, heap: Heap) -> None:
    peers = find_peers(setting)
    runs: dict[str, list[Run]] = {name: [] for name in peers}
    with setting.scratch() as folder, started(heap.command(setting), {}, folder) as application:
        application.read()
        for _ in range(setting.long_runs):
            for name, peer in peers.items():
                runs[name].append(measure(setting, peer, application, heap))
        application.end()

    rows = (
        ("longest pause", "pause_seconds", table.seconds),
        ("all pauses", "stalled_seconds", table.seconds),
        ("time until an answer", "answer_seconds", table.seconds),
        ("objects in the answer", "objects", table.count),
        ("megabytes of file", "megabytes", table.count),
    )
    figures = [
        Figure(f"{what}, {name}", table.column(runs[name], key), show)
        for what, key, show in rows
        for name in peers
    ]
    shares = table.ratios(runs["genaware snapshot"], runs["dotnet-gcdump"], "pause_seconds")
    share = Figure(
        "longest pause, genaware / dotnet-gcdump", shares, table.fraction, MOST_PAUSE_SHARE
    )
    table.show(f"Capturing a running process ({heap})", [share, *figures])
