"""The platforms, their compiler, and the cache that downloads and libraries are kept in."""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "genaware"
ZIG = CACHE / "zig/bin/zig"
JOBS = len(os.sched_getaffinity(0))

# The names are those of .NET, and of analyze/process/platform.c.
TARGETS = {
    "linux-x64": "x86_64-linux-gnu.2.17",
    "linux-musl-x64": "x86_64-linux-musl",
    "linux-arm64": "aarch64-linux-gnu.2.17",
    "linux-musl-arm64": "aarch64-linux-musl",
}


def compiler(platform: str) -> list[str]:
    return [str(Path(__file__).resolve().with_name("cc")), str(ZIG.parents[1]), TARGETS[platform]]


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    """Gives its standard output. What else it printed is shown only if it failed."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    variables |= {"ZIG_GLOBAL_CACHE_DIR": f"{CACHE}/zig-cache"}
    variables |= {"ZIG_LOCAL_CACHE_DIR": f"{CACHE}/zig-cache", **(env or {})}
    result = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)
    if result.returncode != 0:
        sys.stderr.write(result.stdout + result.stderr)
        result.check_returncode()
    return result.stdout


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """A folder of the cache, filled once. Half of one does not count."""
    folder = CACHE / name
    with locked(folder):
        if not (folder / "whole").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fill(folder)
            (folder / "whole").touch()
    return folder
