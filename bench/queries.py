"""How long the commands that read a large dump take."""

import json
import os
from pathlib import Path

import capture
import table
import tools
from processes import BenchError, Command, cost_of, output_of
from setting import Setting
from table import Figure

MOST_SECONDS = 3.0
MOST_INSPECT_SECONDS = 0.2
MOST_PAGE_BYTES = 5e6


def dump_of(setting: Setting, heap: capture.Heap, folder: Path) -> Path:
    folder.mkdir()
    heap.run(setting, tools.genaware(setting, heap.trigger), folder, "idle")
    (dump,) = folder.glob("genaware.*.db")
    capture.count_objects(dump, heap)
    for spool in folder.glob("genaware.*.spool"):
        spool.unlink()
    return dump


def cold_cost(command: Command, *dumps: Path) -> float:
    for dump in dumps:
        with dump.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    return cost_of(command).wall_seconds


def megabytes(value: float) -> str:
    return f"{value / 1e6:.2f} MB"


def cost(setting: Setting, heap: capture.Heap) -> None:
    with setting.scratch() as folder:
        smaller = capture.Heap(heap.shape, heap.objects * 9 // 10)
        old, new = dump_of(setting, smaller, folder / "old"), dump_of(setting, heap, folder / "new")
        commonest = "SELECT type FROM type_stats GROUP BY type ORDER BY sum(objects) DESC LIMIT 1"
        name = json.loads(output_of([setting.genaware, "sql", new, commonest, "--json"]))[0]["type"]
        grown = json.loads(output_of([setting.genaware, "diff", old, new, "--json"]))["holders"][0]
        if not grown["holder"].startswith("Bench."):
            raise BenchError(f"diff puts the growth down to {grown['holder']}")
        page = folder / "page.html"
        commands: list[tuple[str, Command, float | None]] = [
            ("diff", ["diff", old, new], MOST_SECONDS),
            ("why, on the commonest type", ["why", new, name], MOST_SECONDS),
            ("inspect, on that type", ["inspect", new, name], MOST_INSPECT_SECONDS),
            ("inspect, on what grew", ["inspect", new, grown["holder"]], MOST_INSPECT_SECONDS),
            ("report --folded", ["report", new, "--folded"], None),
            ("report --html", ["report", new, "--html", page], None),
        ]
        figures = []
        for title, words, limit in commands:
            costs = [cold_cost([setting.genaware, *words], old, new) for _ in range(setting.runs)]
            figures.append(Figure(title, costs, table.seconds, limit))
        figures.append(
            Figure("size of the page", [page.stat().st_size], megabytes, MOST_PAGE_BYTES)
        )
    table.show(f"Reading a dump that is not in the page cache ({heap})", figures)
