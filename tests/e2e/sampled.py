"""Runs tests/programs/sampled.cs with samplers on, and reads profiles as a user does."""

import json
from dataclasses import dataclass
from pathlib import Path

import harness

NO_CAPTURE = ("--bytes", "100GB")

# For a test that needs many rounds in a short run: on a busy machine each takes long.
ANY_PAUSE = ("--sample-pause", "1h")

# Code is optimized from its first call, so that a method has one form and the compiler is idle.
STEADY_CODE = {"DOTNET_TieredCompilation": "0"}


def read(path, kind, *flags):
    command = [harness.GENAWARE, "profile", path, "--kind", kind, "--json", *flags]
    return harness.run(command).json()


def within(stacks, method):
    return [stack for stack in stacks if method in stack["frames"]]


def total(stacks, key="value"):
    return sum(stack[key] for stack in stacks)


@dataclass(frozen=True)
class Run:
    profile: Path
    truth: dict  # what the last command printed

    def stacks(self, kind, *flags):
        return read(self.profile, kind, *flags)["stacks"]


def run(runtime, folder, commands, *flags, env=None):
    program = runtime.command(harness.sample("sampled"), *commands.split())
    command = [harness.GENAWARE, "run", "--out", folder, *NO_CAPTURE, *flags, "--", *program]
    result = harness.run(command, env=harness.SMALL_GEN0 | STEADY_CODE | (env or {})).expect(0)
    profiles = sorted(folder.glob("*.profile"), key=lambda path: (len(path.name), path.name))
    assert profiles, result
    return Run(profiles[-1], json.loads(result.stdout.splitlines()[-1]))
