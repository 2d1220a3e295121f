"""How long `leaks` and `metrics` take on a folder of many processes."""

import json
import shutil
from pathlib import Path

import table
from processes import BenchError, cost_of, output_of
from queries import megabytes
from setting import Setting
from table import Figure

PROCESSES = 1_000
MOST_SECONDS = 2.0


def multiply(one: Path, folder: Path) -> None:
    """Only the end of a history is read, so those are links, which spares 2.4 GB of disk."""
    folder.mkdir()
    (censuses,), (history,) = one.glob("*.census"), one.glob("*.history")
    for number in range(PROCESSES):
        shutil.copy(censuses, folder / f"genaware.{number}.census")
        (folder / f"genaware.{number}.history").hardlink_to(history)


def measure(setting: Setting, one: Path) -> list[Figure]:
    result = json.loads(output_of([setting.genaware, "leaks", "--json", one]))
    folder = one.with_name(f"{one.name}-many")
    multiply(one, folder)
    leaks = output_of([setting.genaware, "metrics", folder]).count("\ngenaware_leak{")
    if leaks != PROCESSES:
        raise BenchError(f"{PROCESSES} processes should have as many leaks, and have {leaks}")
    figures = []
    for command in ("leaks", "metrics"):
        costs = [cost_of([setting.genaware, command, folder]) for _ in range(setting.runs)]
        name = f"{command}, with {result['processes'][0]['censuses']} censuses each"
        figures += [
            Figure(name, [cost.wall_seconds for cost in costs], table.seconds, MOST_SECONDS),
            Figure("  CPU", [cost.cpu_seconds for cost in costs], table.seconds),
            Figure("  peak memory", [cost.peak_bytes for cost in costs], megabytes),
        ]
    shutil.rmtree(folder)
    return figures


def cost(setting: Setting) -> None:
    with setting.scratch() as folder:
        young, old = folder / "young", folder / "old"
        watch = [setting.genaware, "run", "--count=0", f"--out={young}", "--"]
        cost_of([*map(str, watch), *setting.program("web-audit")])
        old.mkdir()
        output_of([setting.build / "bench/aged", *young.glob("*.census"), old])
        figures = measure(setting, young) + measure(setting, old)
    table.show(f"A folder of {PROCESSES:,} web services that leak, in the page cache", figures)
