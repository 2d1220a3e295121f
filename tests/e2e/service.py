"""Drives tests/programs/on-command.cs, which collects only when it is told to."""

import contextlib

import harness

# So large that no collection comes unasked.
ENV = {"DOTNET_GCgen0size": "10000000"}

# The runtime widens a young collection to any generation whose budget is spent, and so may promote
# an earlier leak again. After these two collections all is in gen2, and the budgets are fresh.
SETTLE = "full 2"


class Service:
    def __init__(self, process):
        self.process = process
        self.pid = process.pid
        self.await_answer()

    def await_answer(self):
        line = self.process.stdout.readline()
        assert line == "done\n", self.process.stderr.read()

    def do(self, *commands):
        for command in commands:
            self.process.stdin.write(command + "\n")
            self.process.stdin.flush()
            self.await_answer()

    def finish(self):
        """Lets it exit, which must go well, and returns its stderr."""
        stdout, stderr = self.process.communicate(timeout=harness.TIMEOUT)
        assert (self.process.returncode, stdout) == (0, ""), stderr
        return stderr


@contextlib.contextmanager
def running(runtime, *, before=(), env=None, **options):
    """A Service that has started. `before` is a launcher's words."""
    command = [*before, *runtime.command(harness.sample("on-command"))]
    process = harness.start(command, env=ENV | (env or {}), **options)
    try:
        yield Service(process)
    finally:
        harness.stop(process)
