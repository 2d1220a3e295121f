"""Runs programs, and measures them together with everything that they start."""

import contextlib
import ctypes
import os
import resource
import shlex
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36

# Only there to end a hang.
TIMEOUT_SECONDS = 900

Command = Sequence[str | Path]


class BenchError(Exception):
    """A failure whose text is the whole message."""


def adopt_orphans() -> None:
    """Makes a converter that outlives its application a child of ours, so that its CPU counts."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise BenchError("cannot become a subreaper, so CPU times would be too low")


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    """None of the caller's DOTNET_ or GENAWARE_ settings."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    runtime = {"DOTNET_ROLL_FORWARD": "LatestMajor", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    return {**kept, **runtime, **extra}


def failure(command: Command, what: str) -> BenchError:
    return BenchError(f"{shlex.join(map(str, command))} {what}")


def output_of(command: Command) -> str:
    done = subprocess.run(command, env=environment({}), stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise failure(command, f"exited with {done.returncode}")
    return done.stdout


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def cost_of(command: Command) -> Cost:
    """Of one process, whose output is discarded."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, env=environment({}), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr is not None
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise failure(command, f"exited with {process.returncode}:\n{messages}")
    return Cost(wall_seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def cpu_of_children() -> float:
    """Of all descendants, after waiting for those that are still running."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextlib.contextmanager
def started(
    command: Command, variables: Mapping[str, str], folder: Path
) -> Iterator["subprocess.Popen[str]"]:
    """A process with pipes, whose whole group is killed if the caller fails or is interrupted."""
    with subprocess.Popen(
        command,
        env=environment(variables),
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def run_application(
    command: Command,
    variables: Mapping[str, str],
    folder: Path,
    is_done: Callable[[], bool] = lambda: True,
) -> dict[str, float]:
    """Runs a program that prints a line, and closes its input once `is_done`.

    Returns the line's NAME=NUMBER pairs, `done_seconds` from the line to `is_done`, and
    `cpu_seconds` of the program and all its descendants.
    """
    cpu_before = cpu_of_children()
    with started(command, variables, folder) as process:
        assert process.stdout is not None
        line = process.stdout.readline()
        start = time.perf_counter()
        while process.poll() is None and not is_done():
            if time.perf_counter() - start > TIMEOUT_SECONDS:
                break
            time.sleep(0.005)
        done_seconds = time.perf_counter() - start
        _, messages = process.communicate()
    if process.returncode != 0:
        raise failure(command, f"exited with {process.returncode}:\n{messages}")
    if not is_done():
        raise failure(command, f"completed no capture:\n{messages}")
    pairs = (word.split("=") for word in line.split() if "=" in word)
    figures = {name: float(number) for name, number in pairs}
    return {**figures, "done_seconds": done_seconds, "cpu_seconds": cpu_of_children() - cpu_before}
