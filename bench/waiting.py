"""What an armed tool costs while nothing triggers it."""

from collections.abc import Mapping

import table
import tools
from processes import BenchError, Command, run_application
from setting import Setting
from table import Figure, Run

COLLECTIONS = 10_000
MOST_SECONDS_A_COLLECTION = 30e-6
MOST_EXTRA_CPU = 0.02

# 256 KiB, so that the collections are a large part of what is timed.
TINY_GEN0 = {"DOTNET_GCgen0size": "40000", "DOTNET_GCgen0MaxBudget": "40000"}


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


def per_collection(setting: Setting) -> None:
    armed = {
        "no hook": tools.NO_TOOL,
        "built-in": tools.built_in(tools.NEVER),
        "genaware --bytes": tools.genaware(setting, tools.NEVER),
        "genaware, automatic": tools.genaware_with(setting),
    }
    runs = take_turns(setting, setting.program("many-collections", COLLECTIONS), armed, TINY_GEN0)
    baselines = runs.pop("no hook")
    cycles = table.column(baselines, "cycle_seconds")
    figures = [Figure("no hook, from one collection to the next", cycles, table.seconds)]
    for name, its_runs in runs.items():
        added = table.differences(its_runs, baselines, "cycle_seconds")
        limit = MOST_SECONDS_A_COLLECTION if armed[name].name == "genaware" else None
        figures.append(Figure(f"added by {name}", added, table.seconds, limit))
    table.show("Waiting: time for each collection", figures)


def on_the_demo(setting: Setting) -> None:
    armed = {
        "no hook": tools.NO_TOOL,
        "built-in": tools.built_in(tools.NEVER),
        "genaware --bytes": tools.genaware(setting, tools.NEVER),
    }
    runs = take_turns(setting, setting.program("demo"), armed, {})
    baselines = runs.pop("no hook")
    figures = [Figure("no hook", table.column(baselines, "cpu_seconds"), table.seconds)]
    for name, its_runs in runs.items():
        added = [ratio - 1 for ratio in table.ratios(its_runs, baselines, "cpu_seconds")]
        limit = MOST_EXTRA_CPU if armed[name].name == "genaware" else None
        figures.append(Figure(f"added by {name}", added, table.percent, limit))
    table.show("Waiting: CPU of the demo, at the default gen0 size", figures)
