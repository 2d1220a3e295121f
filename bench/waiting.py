"""What an armed tool costs while nothing triggers it."""

import contextlib
import math
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import table
import tools
from processes import BenchError, Command, run_application, started
from setting import Setting
from table import Figure, Run

COLLECTIONS = 10_000
MANY_REGIONS = 3_000
MOST_SECONDS_A_COLLECTION = 30e-6
MOST_EXTRA_CPU = 0.02
PAIRS_A_RUN = 6
MOST_CORES = 4

# 256 KiB, so that the collections are a large part of what is timed.
TINY_GEN0 = {"DOTNET_GCgen0size": "40000", "DOTNET_GCgen0MaxBudget": "40000"}
SMALL_REGIONS = {"DOTNET_GCRegionSize": "100000"}


def take_turns(
    setting: Setting, command: Command, armed: Mapping[str, tools.Tool], extra: Mapping[str, str]
) -> dict[str, list[Run]]:
    """The differences are small, so there are more rounds than elsewhere, in changing order."""
    runs: dict[str, list[Run]] = {name: [] for name in armed}
    for round_number in range(2 * setting.runs + 1):
        for name in list(armed)[:: 1 if round_number % 2 else -1]:
            tool = armed[name]
            with setting.scratch() as folder:
                runs[name].append(run_application(command, {**tool.variables, **extra}, folder))
                if tool.marker is not None and tool.is_done(folder):
                    raise BenchError(f"{name} made a capture, and was meant to wait")
    return runs


def time_collections(
    setting: Setting, title: str, command: Command, extra: Mapping[str, str]
) -> None:
    armed = {
        "no hook": tools.NO_TOOL,
        "built-in": tools.built_in(tools.NEVER),
        "genaware --bytes": tools.genaware(setting, tools.NEVER),
        "genaware, automatic with no censuses": tools.genaware_with(setting, "--census-cpu=0"),
    }
    runs = take_turns(setting, command, armed, extra)
    baselines = runs.pop("no hook")
    cycles = table.column(baselines, "cycle_seconds")
    figures = [Figure("no hook, from one collection to the next", cycles, table.seconds)]
    for name, its_runs in runs.items():
        added = table.differences(its_runs, baselines, "cycle_seconds")
        limit = MOST_SECONDS_A_COLLECTION if armed[name].name == "genaware" else None
        figures.append(Figure(f"added by {name}", added, table.seconds, limit, noisy=True))
    table.show(f"Waiting: time for each collection{title}", figures)


def per_collection(setting: Setting) -> None:
    time_collections(setting, "", setting.program("many-collections", COLLECTIONS), TINY_GEN0)


def with_many_regions(setting: Setting) -> None:
    command = setting.program("many-collections", COLLECTIONS // 10, MANY_REGIONS)
    time_collections(
        setting, f", with {MANY_REGIONS:,} regions", command, TINY_GEN0 | SMALL_REGIONS
    )


def share_a_core(
    setting: Setting, command: Command, pair: list[tools.Tool], core: int
) -> list[float]:
    """The CPU seconds of two runs at once. The scheduler makes them take turns every few
    milliseconds, so both meet the same machine; runs one after the other differ by 10% and more."""
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(setting.scratch())
        pinned = ["taskset", "--cpu-list", str(core), *command]
        running = [stack.enter_context(started(pinned, tool.variables, folder)) for tool in pair]
        seconds = [application.end() for application in running]
        if any(tool.marker is not None and tool.is_done(folder) for tool in pair):
            raise BenchError("the demo was captured, and was meant to wait")
    return seconds


def on_the_demo(setting: Setting) -> None:
    command = setting.program("demo")
    pair = [tools.NO_TOOL, tools.genaware(setting, tools.NEVER)]
    cores = sorted(os.sched_getaffinity(0))[:MOST_CORES]

    def take_pairs(core: int) -> list[list[float]]:
        orders = [
            (-1) ** turn for turn in range(math.ceil(PAIRS_A_RUN * setting.runs / len(cores)))
        ]
        return [share_a_core(setting, command, pair[::order], core)[::order] for order in orders]

    with ThreadPoolExecutor(len(cores)) as pool:
        pairs = [seconds for taken in pool.map(take_pairs, cores) for seconds in taken]
    added = [hooked / plain - 1 for plain, hooked in pairs]
    table.show(
        f"Waiting: CPU of the demo, at the default gen0 size ({len(pairs)} pairs)",
        [
            Figure("no hook", [plain for plain, _ in pairs], table.seconds),
            Figure("added by genaware --bytes", added, table.percent, MOST_EXTRA_CPU, noisy=True),
        ],
    )
