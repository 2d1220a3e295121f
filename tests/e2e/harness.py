"""Finds the build and the runtimes, and runs programs in a clean environment with a time limit.

GA_TEST_BUILD     the build folder (default: build/)
GA_TEST_DOTNET    the default dotnet executable (default: the one on PATH)
GA_TEST_DOTNETS   further dotnet executables to test on, separated by colons
"""

import contextlib
import functools
import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GA_TEST_BUILD") or ROOT / "build").resolve()
GENAWARE = BUILD / "genaware"
HOOK = BUILD / "libgenaware-clr.so"
SUPPORTED_MAJORS = (8, 9, 10, 11)

# Only there to end a hang: no test may depend on how long something takes.
TIMEOUT = 180

HOOK_ENV = {
    "CORECLR_ENABLE_PROFILING": "1",
    "CORECLR_PROFILER": "{6B1E5A0C-7D43-4F29-9C8E-3A52D0F7B914}",
    "CORECLR_PROFILER_PATH": str(HOOK),
}

# The runtime sizes gen0 from the processor's cache. This makes it 4 to 6 MiB on any machine.
SMALL_GEN0 = {"DOTNET_GCgen0size": "400000"}
# 64 MiB, so that a small program has no collection but those that it asks for.
LARGE_GEN0 = {"DOTNET_GCgen0size": "4000000"}


@dataclass(frozen=True)
class Runtime:
    """A dotnet executable, and the runtime version that it runs the samples on."""

    path: Path
    major: int

    @property
    def name(self):
        return f"net{self.major}"

    @property
    def env(self):
        """What this runtime needs. clean_env() has it too, so passing it is optional."""
        return dict(DOTNET_ENV)

    def command(self, *arguments):
        return [str(self.path), *map(str, arguments)]

    @property
    def is_musl(self):
        return b"/ld-musl-" in self.path.read_bytes()

    def skip_on_musl(self, reason):
        if self.is_musl:
            pytest.skip(f"not with musl: {reason}")


DOTNET_ENV = {
    # An installation with several runtimes uses its newest, which is what Runtime.major says.
    "DOTNET_ROLL_FORWARD": "LatestMajor",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_LTTNG": "0",
}


@functools.cache
def runtimes():
    """One runtime of each version found. The first is the default."""
    found = {}
    default = os.environ.get("GA_TEST_DOTNET") or shutil.which("dotnet")
    for host in [default, *os.environ.get("GA_TEST_DOTNETS", "").split(":")]:
        if not host:
            continue
        path = Path(host).resolve()
        versions = path.parent.glob("shared/Microsoft.NETCore.App/[0-9]*")
        major = max((int(version.name.split(".")[0]) for version in versions), default=None)
        if major is None:
            raise pytest.UsageError(f"{host} is not a dotnet with a runtime beside it")
        found.setdefault(major, Runtime(path, major))
    return list(found.values())


def clean_env(extra=None):
    """An environment with none of the caller's GENAWARE_, DOTNET_ or CORECLR_ settings."""
    kept = {name: os.environ[name] for name in ("PATH", "HOME", "TMPDIR") if name in os.environ}
    added = {name: str(value) for name, value in (extra or {}).items()}
    return {**kept, "LC_ALL": "C.UTF-8", **DOTNET_ENV, **added}


class Result(subprocess.CompletedProcess):
    """A finished command: returncode, stdout and stderr as text, and its pid."""

    pid = None

    def __repr__(self):
        return (
            f"{shlex.join(self.args)}\nexited with {self.returncode}\n"
            f"--- stdout\n{self.stdout}\n--- stderr\n{self.stderr}"
        )

    def expect(self, status):
        """Fails the test, showing all output, unless the exit status is this. Returns self."""
        if self.returncode != status:
            pytest.fail(f"expected exit status {status} from {self!r}")
        return self

    def json(self):
        """The standard output of a command that must have succeeded."""
        return json.loads(self.expect(0).stdout)


def start(command, *, env=None, **options):
    """Starts a command in a process group of its own, with pipes. The caller must stop() it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [str(word) for word in command],
        env=clean_env(env),
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
        **{**pipes, **options},
    )


def stop(process):
    """Kills what start() began, with its children, unless it has been waited for already."""
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def run(command, *, input=None, timeout=TIMEOUT, **options):
    """Runs a command to its end and returns a Result. Options are those of start()."""
    process = start(command, **options)
    try:
        stdout, stderr = process.communicate(input, timeout)
    finally:
        stop(process)
    result = Result(process.args, process.returncode, stdout, stderr)
    result.pid = process.pid
    return result


@functools.cache
def sample(name):
    """The path of NAME.dll, compiled first if it is missing or stale."""
    folder = BUILD / "samples"
    command = [ROOT / "scripts/build-samples", folder, name]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode != 0:
        pytest.fail(f"cannot build {name}:\n{built.stderr}", pytrace=False)
    return folder / f"{name}.dll"


@functools.cache
def from_nuget(name, *options):
    """The .dll of a tool, of tests/oracles/NAME.cs, or of a .csproj by its path in the tree.

    Without it a test skips, or fails in CI.
    """
    folder = {".cs": ROOT / "tests/oracles", ".csproj": ROOT}.get(Path(name).suffix)
    wanted = folder / name if folder else name
    command = [ROOT / "scripts/from-nuget", *options, wanted]
    got = subprocess.run(command, capture_output=True, text=True, check=False)
    if got.returncode != 0:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"cannot get {name} from NuGet:\n{got.stderr}")
    return Path(got.stdout.strip())


def dumps_in(folder):
    """The whole dumps in a folder, in the order of their collections."""
    dumps = [marker.with_suffix("") for marker in Path(folder).glob("genaware.*.db.completed")]
    return sorted(dumps, key=lambda dump: int(dump.name.split(".")[2]))


def wait_until(condition, what):
    """The first true value of condition(). `what` is a text, or a function that gives one."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for: {what() if callable(what) else what}")
        time.sleep(0.01)
    return value


def wait_for_dumps(folder, count=1):
    """dumps_in(), once it has COUNT. Without `genaware run`, a converter outlives the program."""
    wait_until(
        lambda: len(dumps_in(folder)) >= count,
        lambda: f"{count} dumps among {sorted(Path(folder).glob('*'))}",
    )
    return dumps_in(folder)


def query(dump, sql):
    """The rows, as tuples."""
    uri = f"{Path(dump).absolute().as_uri()}?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute(sql).fetchall()


def columns_of(dump):
    """Pairs of a table or a view and one of its columns."""
    return query(
        dump,
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type IN ('table', 'view')",
    )


def alter(dump, sql):
    with contextlib.closing(sqlite3.connect(dump)) as database, database:
        database.execute(sql)
