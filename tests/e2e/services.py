"""What the header comment of each feature of samples/services says about it."""

import re
from typing import NamedTuple

import harness

FOLDER = harness.ROOT / "samples/services/features"


class Leak(NamedTuple):
    name: str
    holder: str


def marked(key):
    """The name of each feature that has a line `// KEY: value`, and that value."""
    return [
        (source.stem, value)
        for source in sorted(FOLDER.glob("*.cs"))
        for value in re.findall(rf"^// {key}: (.+)$", source.read_text("utf-8"), re.MULTILINE)
    ]


HEALTHY = [name for name, _ in marked("healthy")]
LEAKS = [Leak(name, holder) for name, holder in marked("holder")]
