"""Runs programs, and measures them together with everything that they start."""

import contextlib
import ctypes
import os
import re
import resource
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36

# Only there to end a hang.
TIMEOUT_SECONDS = 900
FIRST_FILE_SECONDS = 20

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


class Application:
    """A running program that prints lines of NAME=NUMBER, and exits when its input ends."""

    def __init__(self, command: Command, process: "subprocess.Popen[str]", errors: Path) -> None:
        self.command = command
        self.process = process
        self.errors = errors

    def failure(self, what: str) -> BenchError:
        return failure(self.command, f"{what}:\n{self.errors.read_text()}")

    def read(self) -> dict[str, float]:
        assert self.process.stdout is not None
        # dotnet-dump makes the runtime write to the program's output.
        line = next((line for line in self.process.stdout if "[createdump]" not in line), "")
        if not line:
            raise self.failure(f"exited with {self.process.wait()}")
        pairs = (word.split("=") for word in line.split() if "=" in word)
        return {name: float(number) for name, number in pairs}

    def ask(self, command: str) -> dict[str, float]:
        print(command, file=self.process.stdin, flush=True)
        return self.read()

    def patience(self) -> float:
        """A capture that was triggered has a file from its first moments on."""
        files = set(self.errors.parent.iterdir()) - {self.errors}
        begun = any(file.suffix != ".history" for file in files)
        return TIMEOUT_SECONDS if begun else FIRST_FILE_SECONDS

    def wait_until(self, is_done: Callable[[], bool]) -> float:
        """Returns the seconds that it took. Any message from the hook but "wrote" ends the wait."""
        start = time.perf_counter()
        while True:
            gave_up = (
                os.waitid(os.P_PID, self.process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
                or time.perf_counter() - start > self.patience()
                or re.search("^genaware: (?!wrote )", self.errors.read_text(), re.MULTILINE)
            )
            if is_done():
                return time.perf_counter() - start
            if gave_up:
                raise self.failure("completed no capture")
            time.sleep(0.01)

    def end(self) -> float:
        """Returns the CPU seconds of the program and of the children that it waited for."""
        assert self.process.stdin is not None
        self.process.stdin.close()
        _, status, usage = os.wait4(self.process.pid, 0)
        self.process.returncode = os.waitstatus_to_exitcode(status)
        if self.process.returncode != 0:
            raise self.failure(f"exited with {self.process.returncode}")
        return float(usage.ru_utime + usage.ru_stime)


@contextlib.contextmanager
def started(command: Command, variables: Mapping[str, str], folder: Path) -> Iterator[Application]:
    """Its whole group is killed if the caller fails or is interrupted."""
    with (
        tempfile.NamedTemporaryFile(prefix="stderr.", dir=folder) as errors,
        subprocess.Popen(
            command,
            env=environment(variables),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
            start_new_session=True,
        ) as process,
    ):
        try:
            yield Application(command, process, Path(errors.name))
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def run_application(
    command: Command,
    variables: Mapping[str, str],
    folder: Path,
    is_done: Callable[[], bool] | None = None,
    then: Callable[[Application], dict[str, float]] = lambda _: {},
) -> dict[str, float]:
    """Runs a program that prints a line, and closes its input after `is_done` and `then`.

    Returns the line's NAME=NUMBER pairs, what `then` returns, `done_seconds` from the line to
    `is_done`, and `cpu_seconds` of the program and all its descendants.
    """
    cpu_before = cpu_of_children()
    with started(command, variables, folder) as application:
        figures = application.read()
        figures["done_seconds"] = application.wait_until(is_done) if is_done else 0.0
        figures |= then(application)
        application.end()
    return {**figures, "cpu_seconds": cpu_of_children() - cpu_before}


class ConverterWatch:
    """Follows the converter that the hook starts in a folder. It is not our child, so its cost is
    read from /proc, as of the last look."""

    def __init__(self, folder: Path, first_file: str = "*.spool") -> None:
        self.folder = folder
        self.first_file = first_file
        self.process: Path | None = None
        self.peak_bytes = 0
        self.cpu_seconds = 0.0

    def is_converter(self, process: Path) -> bool:
        try:
            words = (process / "cmdline").read_bytes().split(b"\0")
            return words[1:2] == [b"import"] and Path(os.fsdecode(words[2])).parent.samefile(
                self.folder
            )
        except OSError:
            return False

    def look(self) -> None:
        if self.process is None and any(self.folder.glob(self.first_file)):
            processes = Path("/proc").glob("[0-9]*")
            self.process = next((found for found in processes if self.is_converter(found)), None)
        if self.process is None:
            return
        with contextlib.suppress(OSError):
            user, system = (self.process / "stat").read_text().rpartition(")")[2].split()[11:13]
            self.cpu_seconds = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
            if peak := re.search(r"VmHWM:\s*(\d+)", (self.process / "status").read_text()):
                self.peak_bytes = int(peak[1]) * 1024
