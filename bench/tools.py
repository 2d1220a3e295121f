"""The tools that are compared. Each is armed by variables, and writes to the working folder."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from processes import output_of
from setting import Setting


@dataclass(frozen=True)
class Trigger:
    """A gen1 collection that promotes more than `promoted_bytes`, after the first `after`."""

    promoted_bytes: int
    after: int = 0


# The most that the built-in analysis can be told.
NEVER = Trigger(0xFFFFFFFF)


@dataclass(frozen=True)
class Tool:
    name: str
    variables: dict[str, str] = field(default_factory=dict)
    marker: str | None = None  # the pattern of the file that ends a capture

    def is_done(self, folder: Path) -> bool:
        return self.marker is None or any(folder.glob(self.marker))


NO_TOOL = Tool("no hook")


def built_in(trigger: Trigger) -> Tool:
    variables = {
        "DOTNET_GCGenAnalysisGen": "1",
        "DOTNET_GCGenAnalysisBytes": f"{trigger.promoted_bytes:X}",
        "DOTNET_GCGenAnalysisIndex": f"{trigger.after + 1:X}",
    }
    return Tool("built-in", variables, "gcgenaware*.completed")


def genaware_with(setting: Setting, *flags: str) -> Tool:
    words = shlex.split(output_of([setting.genaware, "env", *flags]), comments=True)
    variables = dict(word.split("=", 1) for word in words if "=" in word)
    return Tool("genaware", {**variables, "GENAWARE_OUT": "."}, "genaware.*.db.completed")


def genaware(setting: Setting, trigger: Trigger, *flags: str) -> Tool:
    thresholds = ["--bytes", str(trigger.promoted_bytes), "--after", str(trigger.after)]
    return genaware_with(setting, "--gen", "1", *thresholds, "--disk", "1000GB", *flags)
