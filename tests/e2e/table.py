"""Drives samples/table."""

from pathlib import Path

import harness

TRACE = "Profiler.StackTrace"
FIRST_LEAK = "Profiler.Table._heights"
SECOND_LEAK = "Profiler.Navigator._visited"


def snapshots(genaware, runtime, program, folder, changes):
    """Two snapshots of a running table, with that many changes of the selection between them."""
    process = harness.start(runtime.command(harness.sample(program)))

    def snapshot():
        assert process.stdout.readline().startswith("ready"), process.stderr.read()
        return Path(genaware("snapshot", process.pid, "--out", folder).expect(0).stdout.strip())

    try:
        old = snapshot()
        process.stdin.write(f"{changes}\n")
        process.stdin.flush()
        dumps = old, snapshot()
        # An orderly exit removes the runtime's socket.
        process.communicate(timeout=harness.TIMEOUT)
        return dumps
    finally:
        harness.stop(process)
