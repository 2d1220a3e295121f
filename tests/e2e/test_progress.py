"""Long work shows progress on a terminal, and nowhere else."""

import contextlib
import errno
import fcntl
import os
import pty
import select
import struct
import sys
import termios

import pytest

import harness

CLEAR = "\r\x1b[K"

# Holds the journal as a capture in flight does, from a child that lives until stdin ends.
CAPTURE_IN_FLIGHT = """
import fcntl, os, sys
journal = open(os.environ["GENAWARE_JOURNAL"], "a")
fcntl.flock(journal, fcntl.LOCK_SH)
if os.fork() == 0:
    sys.stdin.read()
"""


class Terminal:
    """Runs genaware with its stderr on a pseudo-terminal."""

    def __init__(self, *arguments, columns=80, env=None):
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.process = harness.start([harness.GENAWARE, *arguments], stderr=theirs, env=env)
        self.text = ""
        os.close(theirs)

    def read(self):
        assert select.select([self.ours], [], [], harness.TIMEOUT)[0], self.text
        try:
            self.text += os.read(self.ours, 4096).decode()
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            return False
        return True

    def finish(self, status):
        """The texts that took each other's place."""
        stdout, _ = self.process.communicate(timeout=harness.TIMEOUT)
        while self.read():
            continue
        assert (self.process.returncode, stdout) == (status, ""), self.text
        return self.text.split(CLEAR)

    def close(self):
        harness.stop(self.process)
        os.close(self.ours)


@pytest.fixture
def on_terminal():
    with contextlib.ExitStack() as stack:
        yield lambda *words, **options: stack.enter_context(
            contextlib.closing(Terminal(*words, **options))
        )


@pytest.fixture(scope="module")
def spool(genaware, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spool")
    program = ["dotnet", sample("large-heap"), "list", "2000", "500", "idle"]
    flags = ["--gen=1", "--after=500", "--bytes=100KB", "--keep-spool", "--out", folder]
    genaware("run", *flags, "--", *program).expect(0)
    (path,) = folder.glob("*.spool")
    return path


def test_import_shows_its_steps_and_erases_them(on_terminal, spool, tmp_path):
    first, *lines, last = on_terminal("import", spool, "-o", tmp_path / "a.db").finish(0)
    steps = dict.fromkeys(" ".join(line.split()[1:6]) for line in lines)
    assert list(steps) == ["step 1 of 3: reading", "step 2 of 3: analysing", "step 3 of 3: writing"]
    assert (first, last) == ("", f"genaware: wrote {tmp_path / 'a.db'}\r\n")


def test_no_progress_in_a_pipe_or_on_a_dumb_terminal(genaware, on_terminal, spool, tmp_path):
    piped = genaware("import", spool, "-o", tmp_path / "a.db").expect(0)
    assert piped.stderr == f"genaware: wrote {tmp_path / 'a.db'}\n"
    dumb = on_terminal("import", spool, "-o", tmp_path / "b.db", env={"TERM": "dumb"})
    assert dumb.finish(0) == [f"genaware: wrote {tmp_path / 'b.db'}\r\n"]


def test_progress_fits_a_narrow_terminal_and_makes_way_for_an_error(on_terminal, tmp_path):
    _, *lines, last = on_terminal("import", tmp_path / "missing.spool", columns=20).finish(3)
    assert set(lines) == {"genaware: step 1 of"}
    assert last.startswith("genaware: ")
    assert "missing.spool" in last


def test_run_counts_the_seconds_that_it_waits(on_terminal):
    terminal = on_terminal("run", "--", sys.executable, "-c", CAPTURE_IN_FLIGHT)
    while terminal.text.count("waiting for a dump to be written (") < 2:
        assert terminal.read(), terminal.text
    _, *lines, last = terminal.finish(0)
    assert lines[1] != "genaware: waiting for a dump to be written (0 s)"
    assert "waiting" not in last
