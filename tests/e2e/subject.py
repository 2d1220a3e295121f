"""Drives tests/programs/subject.cs under the hook, with tests/native/faults.c at the controls."""

import os
import re
import select
import signal
import struct
from pathlib import Path

import pytest

import harness
from harness import query, wait_until

NATIVE = harness.BUILD / "tests/native"
EXIT_STATUS = 7
HOLDER = "Subject.Program.s_leak"
LEAKED_BYTES = 2_000 * (32 + 1_024)

# "leak" fires it, in whatever generation the runtime makes of it.
TRIGGER = {"GENAWARE_BYTES": "2MB", "GENAWARE_EVERY": "0s"} | harness.LARGE_GEN0
WORKSTATION = {"DOTNET_gcServer": "0"}
SERVER = {"DOTNET_gcServer": "1", "DOTNET_GCHeapCount": "2", "DOTNET_GCDynamicAdaptationMode": "0"}
DATAS = {"DOTNET_gcServer": "1", "DOTNET_GCDynamicAdaptationMode": "1"}
SEGMENTS = {"DOTNET_GCName": "libclrgc.so"}


def assert_valid(dump):
    """The file is whole, and its findings add up to the runtime's own count."""
    assert query(dump, "PRAGMA integrity_check") == [("ok",)]
    promoted = "SELECT c.promoted_bytes FROM collections c JOIN capture ON number = collection"
    assert query(dump, "SELECT coalesce(sum(bytes), 0) FROM findings") == query(dump, promoted)


def assert_names_the_leak(dump):
    assert_valid(dump)
    found = query(dump, f"SELECT bytes FROM findings WHERE holders = '[\"{HOLDER}\"]'")
    assert found == [(LEAKED_BYTES,)], query(dump, "SELECT holders, bytes FROM findings")


def endings(folder):
    """What follows the pid and the collection in the name of each file but a history."""
    names = [re.sub(r"^genaware\.[-\d]+\.(\d+\.)?", "", path.name) for path in folder.iterdir()]
    return sorted(name for name in names if name != "history")


def status_of(task):
    """The lines of a status file in /proc, as a dict; empty once that task is gone."""
    try:
        lines = Path(f"/proc/{task}/status").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return {}
    return {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}


def has_ended(pid):
    return status_of(pid).get("State", "Z")[0] in "ZX"


def children_of(pid):
    """With zombies, and with children that send no signal."""
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
    return [child for child in pids if status_of(child).get("PPid") == str(pid)]


def require(*command):
    """Skips the test unless this command, such as an unshare, is allowed here."""
    try:
        result = harness.run(command)
    except FileNotFoundError:
        pytest.skip(f"{command[0]} is not installed")
    if result.returncode != 0:
        pytest.skip(f"this machine does not allow it: {result.stderr.strip()}")


def unshare(*flags):
    """The start of a command that runs in namespaces of its own."""
    command = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), *flags]
    require(*command, "true")
    return command


def assert_unharmed(result):
    """The program ran `leak 0` as its only command, and ended as it does without the hook."""
    assert result.expect(EXIT_STATUS).stdout == "1\n"


class Faults:
    """The folder that tests/native/faults.c obeys."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "countdown").write_bytes(bytes(8))
        self.env = {"LD_PRELOAD": NATIVE / "faults.so", "GA_TEST_FAULTS": folder}

    def hold(self, call):
        (self.folder / call).touch()

    def reached(self, call):
        """The pid of the first process that waits in this call."""
        link = self.folder / f"{call}.reached"
        wait_until(link.is_symlink, f"a call of {call}")
        return int(os.readlink(link))

    def release(self, call):
        (self.folder / call).unlink()
        (self.folder / f"{call}.reached").unlink(missing_ok=True)

    def fake(self, path, text):
        fake = self.folder / path.lstrip("/")
        fake.parent.mkdir(parents=True, exist_ok=True)
        fake.with_suffix(".new").write_text(text)
        fake.with_suffix(".new").replace(fake)

    def fail_allocation(self, number):
        with open(self.folder / "countdown", "r+b") as countdown:
            countdown.write(struct.pack("q", number))

    def allocation_failed(self):
        return struct.unpack("q", (self.folder / "countdown").read_bytes())[0] <= 0

    def release_all(self):
        for path in self.folder.iterdir():
            if path.is_file() and path.name != "countdown":
                path.unlink()


class Subject:
    """A running subject.dll. Its files go to `out`, and its stderr to a file beside that."""

    def __init__(self, folder):
        self.out = folder / "out"
        self.out.mkdir()
        self.faults = Faults(folder / "faults")
        self.log = folder / "stderr"
        self.process = None

    def start(self, runtime, env=None, *, program="subject", before=(), faults=False, **options):
        env = harness.HOOK_ENV | TRIGGER | (self.faults.env if faults else {}) | (env or {})
        command = [*before, *runtime.command(harness.sample(program), "listen")]
        with open(self.log, "w") as log:
            options = {"cwd": self.out, "stderr": log} | options
            self.process = harness.start(command, env=env, **options)
        self.pid = self.process.pid
        return self

    def send(self, command):
        self.process.stdin.write(command + "\n")
        self.process.stdin.flush()

    def do(self, *commands):
        """Returns the answer to the last command."""
        for command in commands:
            self.send(command)
            assert select.select([self.process.stdout], [], [], harness.TIMEOUT)[0], "it hangs"
            answer = self.process.stdout.readline()
            assert answer, f"it ended with {self.process.wait()}: {self.stderr}"
        return answer.strip()

    @property
    def stderr(self):
        return self.log.read_text()

    def said(self, text):
        """Waits for a line with this text on stderr, and returns it."""

        def find():
            return [line for line in self.stderr.splitlines() if text in line]

        return wait_until(find, lambda: f"'{text}' in:\n{self.stderr}")[0]

    def hook_threads(self):
        """They alone block every signal, and do so before they have their names."""
        tasks = [f"{self.pid}/task/{task}" for task in os.listdir(f"/proc/{self.pid}/task")]
        masks = [int(status_of(task).get("SigBlk", "0"), 16) for task in tasks]
        return sum(mask >> (signal.SIGUSR2 - 1) & 1 for mask in masks)

    def settle(self):
        """Waits until no capture is under way, which leaves only the history's thread."""
        wait_until(lambda: self.hook_threads() <= 1, "the capture to end")

    def capture(self):
        """Leaks, and returns the dump of that collection, which must name the leak."""
        collection = self.do("leak 1")
        self.settle()
        dumps = [dump for dump in harness.dumps_in(self.out) if f".{collection}.db" in dump.name]
        assert dumps, self.stderr
        assert_names_the_leak(dumps[0])
        return dumps[0]

    def finish(self):
        """Lets Main return, checks the exit status, and returns the rest of the output."""
        output, _ = self.process.communicate(timeout=harness.TIMEOUT)
        assert self.process.returncode == EXIT_STATUS, self.stderr
        return output

    def stop(self):
        self.faults.release_all()
        if self.process is not None:
            harness.stop(self.process)
