"""What the hook costs a loaded web service, with default settings and so with censuses."""

import contextlib
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import table
import tools
from processes import Application, BenchError, started
from setting import Setting
from table import Figure, Run

SECONDS_A_RUN = 200
ROUNDS = 10
WARM_UP_SECONDS = 20
MOST_LOST_THROUGHPUT = 0.01
MOST_ADDED_P99 = 0.05

# A service, and the program that sends it requests.
Side = tuple[Application, Application]


def drive(side: Side, core: int) -> None:
    """For a second. What the hook starts inherits the core, so its own service pays for it."""
    for application in side:
        for thread in Path(f"/proc/{application.process.pid}/task").iterdir():
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), {core})
    side[1].ask("1")


def take_round(sides: list[Side], cores: list[int], seconds: int) -> list[Run]:
    """The sides swap cores every second, so that both meet the same machine."""
    with ThreadPoolExecutor(len(sides)) as pool:
        for second in range(seconds):
            list(pool.map(drive, sides, cores[:: (-1) ** second]))
    return [load.ask("tell") for _, load in sides]


def cost(setting: Setting) -> None:
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        raise BenchError("two services side by side need two cores")
    seconds = SECONDS_A_RUN * setting.runs
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(setting.scratch())
        sides = []
        for tool in (tools.NO_TOOL, tools.genaware_with(setting)):
            serve = setting.program("json-service", "serve")
            service = stack.enter_context(started(serve, tool.variables, folder))
            send = setting.program("json-service", "drive", int(service.read()["port"]))
            sides.append((service, stack.enter_context(started(send, {}, folder))))
        take_round(sides, cores, WARM_UP_SECONDS)
        rounds = [take_round(sides, cores, seconds // ROUNDS) for _ in range(ROUNDS)]
        if not any(folder.glob("*.census")):
            raise BenchError("the hook took no census of the service")
    plain, hooked = ([each[side] for each in rounds] for side in (0, 1))
    lost = [1 - ratio for ratio in table.ratios(hooked, plain, "rate")]
    added = [ratio - 1 for ratio in table.ratios(hooked, plain, "p99_seconds")]
    table.show(
        f"A loaded ASP.NET Core service with default settings, over {seconds} s",
        [
            Figure("requests a second, no hook", table.column(plain, "rate"), table.count),
            Figure("  lost to genaware", lost, table.percent, MOST_LOST_THROUGHPUT, noisy=True),
            Figure("p99 latency, no hook", table.column(plain, "p99_seconds"), table.seconds),
            Figure("  added by genaware", added, table.percent, MOST_ADDED_P99, noisy=True),
        ],
    )
