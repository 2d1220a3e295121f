"""What a benchmark runs on."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from processes import Command, output_of

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Setting:
    build: Path
    dotnet: str
    runs: int

    @property
    def genaware(self) -> Path:
        return self.build / "genaware"

    @property
    def long_runs(self) -> int:
        """The rounds for figures that take long, and vary little beside what they show."""
        return max(1, self.runs // 3)

    def program(self, name: str, *arguments: object) -> Command:
        """The command that runs a C# program, which is compiled first if it is stale."""
        folder = self.build / "samples"
        output_of([sys.executable, ROOT / "scripts/build-samples", folder, name])
        return [self.dotnet, folder / f"{name}.dll", *map(str, arguments)]

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """In the build folder, because /tmp may be memory."""
        with tempfile.TemporaryDirectory(prefix="bench.", dir=self.build) as folder:
            yield Path(folder)
