"""`genaware snapshot` beside dotnet-gcdump and dotnet-dump, all on one running process."""

import contextlib
import os
import pty
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import table
from capture import Heap, count_objects
from processes import (
    TIMEOUT_SECONDS,
    Application,
    BenchError,
    Command,
    environment,
    output_of,
    started,
)
from setting import ROOT, Setting
from table import Figure, Run

MOST_PAUSE_SHARE = 1 / 3
MOST_ANSWER_SHARE = 1 / 2

# Captures a process into a folder. Returns the file, a first answer, and the time when it came.
Peer = Callable[[int, Path], tuple[Path, str, float]]


def on_a_terminal(command: Command) -> tuple[str, float]:
    """Runs a command to its end. Returns its output, and the time when that began."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, env=environment({}), stdout=terminal) as process:
        os.close(terminal)
        output, shown = b"", 0.0
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 1 << 16):
                output, shown = output + chunk, shown or time.perf_counter()
        os.close(screen)
    if process.returncode != 0 or output.count(b"\n") < 2:
        raise BenchError(f"{command} exited with {process.returncode}, and showed: {output!r}")
    return output.decode(), shown


def from_nuget(name: str) -> Command:
    return ["dotnet", output_of([sys.executable, ROOT / "scripts/from-nuget", name]).strip()]


def find_peers(setting: Setting) -> dict[str, Peer]:
    gcdump_tool, dump_tool = from_nuget("dotnet-gcdump"), from_nuget("dotnet-dump")

    def snapshot(pid: int, folder: Path) -> tuple[Path, str, float]:
        answer, shown = on_a_terminal([setting.genaware, "snapshot", str(pid), "--out", folder])
        return Path(answer.splitlines()[-1]), answer, shown

    def gcdump(pid: int, folder: Path) -> tuple[Path, str, float]:
        file = folder / "heap.gcdump"
        output_of([*gcdump_tool, "collect", "-p", str(pid), "-o", file, "-t", str(TIMEOUT_SECONDS)])
        return file, output_of([*gcdump_tool, "report", file]), time.perf_counter()

    def dump(pid: int, folder: Path) -> tuple[Path, str, float]:
        file = folder / "core"
        output_of([*dump_tool, "collect", "-p", str(pid), "-o", file, "--type", "Heap"])
        answer = output_of([*dump_tool, "analyze", file, "-c", "dumpheap -stat", "-c", "exit"])
        return file, answer, time.perf_counter()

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
        file, answer, shown = peer(application.process.pid, folder)
        done = time.perf_counter()
        return application.ask("stalls") | {
            "answer_seconds": shown - start,
            "done_seconds": done - start,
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
        ("time until the end", "done_seconds", table.seconds),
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
    waits = table.ratios(runs["genaware snapshot"], runs["dotnet-dump"], "answer_seconds")
    wait = Figure(
        "time until an answer, genaware / dotnet-dump", waits, table.fraction, MOST_ANSWER_SHARE
    )
    table.show(f"Capturing a running process ({heap})", [share, wait, *figures])
