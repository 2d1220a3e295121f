"""What sampling costs a loaded web service, beside dotnet-trace."""

import contextlib
import json
import math
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import table
import tools
from processes import Application, BenchError, Command, environment, output_of, started
from setting import ROOT, Setting
from table import Figure

REQUESTS = 12_000
WARM_UP_TURNS = 8
ROUNDS_A_RUN = 3
MOST_FOR_ALLOCATIONS = 0.03
MOST_FOR_CPU = 0.02
IDLE_SECONDS = 3
START_SECONDS = 30

Profiler = Callable[[int, Path], Command]


def cpu_seconds(pid: int) -> float:
    """By the kernel's clock for that process, which is finer than the ticks in /proc."""
    return time.clock_gettime(~pid << 3 | 2)


@contextlib.contextmanager
def profiling(profiler: Profiler, pid: int, folder: Path) -> Iterator[None]:
    """From the first thing that the profiler writes to its output or its folder."""
    with (
        (folder / "output").open("w") as output,
        subprocess.Popen(
            profiler(pid, folder),
            env=environment({}),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        deadline = time.monotonic() + START_SECONDS
        try:
            while (
                not any(folder.glob("*.nettrace"))
                and b"promoted" not in (folder / "output").read_bytes()
            ):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise BenchError(f"{process.args!r} did not start")
                time.sleep(0.02)
            yield
        finally:
            process.send_signal(signal.SIGINT)


def cost_ratio(load: Application, pids: list[int]) -> float:
    """The first service's CPU time over the second's, for the same requests at the same time."""
    before = [cpu_seconds(pid) for pid in pids]
    load.ask(str(REQUESTS))
    first, second = (cpu_seconds(pid) - start for pid, start in zip(pids, before, strict=True))
    return first / second


def added_cost(setting: Setting, profiler: Profiler, load: Application, pids: list[int]) -> float:
    """Each service is profiled in turn, which cancels the machine's drift and their difference."""
    product = 1.0
    for order in (pids, pids[::-1]):
        with setting.scratch() as folder, profiling(profiler, order[0], folder):
            load.ask(str(REQUESTS // 6))
            product *= cost_ratio(load, order)
    return math.sqrt(product) - 1


def profilers(setting: Setting) -> dict[str, tuple[Profiler, float | None]]:
    trace = output_of([sys.executable, ROOT / "scripts/from-nuget", "dotnet-trace"]).strip()

    def ours(*settings: str) -> Profiler:
        flags = [*settings, "--count=0"]
        return lambda pid, folder: [setting.genaware, "attach", str(pid), *flags, "--out", folder]

    def theirs(providers: str) -> Profiler:
        flags = ["--providers", providers, "--rundown", "false"]
        return lambda pid, folder: [
            setting.dotnet,
            trace,
            "collect",
            "-p",
            str(pid),
            *flags,
            "-o",
            folder / "t.nettrace",
        ]

    return {
        "genaware --sample alloc": (ours("--sample=alloc", "--census-cpu=0"), MOST_FOR_ALLOCATIONS),
        "dotnet-trace, allocation events": (theirs("Microsoft-Windows-DotNETRuntime:0x1:5"), None),
        "genaware --sample cpu": (ours("--sample=cpu", "--census-cpu=0"), MOST_FOR_CPU),
        "dotnet-trace, its sampler": (theirs("Microsoft-DotNETCore-SampleProfiler"), None),
        "the first censuses of an attach, with no sampling": (ours(), None),
    }


def service(setting: Setting) -> None:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(setting.scratch())
        serve = setting.program("json-service", "serve")
        services = [stack.enter_context(started(serve, {}, folder)) for _ in range(2)]
        ports = [int(each.read()["port"]) for each in services]
        pids = [each.process.pid for each in services]
        load = stack.enter_context(
            started(setting.program("json-service", "load", *ports), {}, folder)
        )
        for _ in range(WARM_UP_TURNS):
            before = cpu_seconds(pids[0])
            load.ask(str(REQUESTS))
        figures = [
            Figure("no profiler", [(cpu_seconds(pids[0]) - before) / REQUESTS], table.seconds)
        ]
        for name, (profiler, limit) in profilers(setting).items():
            rounds = ROUNDS_A_RUN * setting.runs if limit else setting.runs
            added = [added_cost(setting, profiler, load, pids) for _ in range(rounds)]
            figures.append(Figure(f"added by {name}", added, table.percent, limit, noisy=True))
    table.show("Sampling: CPU of an ASP.NET Core service for each request", figures)


def suspension(setting: Setting, threads: int) -> float:
    variables = {**tools.genaware_with(setting).variables, "GENAWARE_SAMPLE": "wall"}
    with setting.scratch() as folder:
        with started(setting.program("json-service", "idle", threads), variables, folder) as idle:
            idle.read()
            time.sleep(IDLE_SECONDS)
            idle.end()
        profile = json.loads(
            output_of([setting.genaware, "profile", "--json", *folder.glob("*.profile")])
        )
    return float(profile["suspensions"]["total_us"] / profile["suspensions"]["count"] / 1e6)


def cost(setting: Setting) -> None:
    service(setting)
    table.show(
        "Sampling: the mean length of a suspension, with stacks 25 frames deep",
        [
            Figure(f"{threads} threads", [suspension(setting, threads)], table.seconds)
            for threads in (10, 200)
        ],
    )
