"""What the header comment of each program in samples/gallery says about its leak."""

import re
from dataclasses import dataclass

import harness

FOLDER = harness.ROOT / "samples/gallery"

PATTERNS = {
    "growing-collection",
    "event-subscription",
    "undisposed-timer",
    "cancellation-registration",
    "pending-continuation",
    "captured-execution-context",
    "async-local",
    "thread-local",
    "thread-pool-backlog",
    "registered-wait",
    "interned-strings",
    "unfreed-handle",
    "finalizer-backlog",
    "dead-holder",
    "pooled-array",
    "di-scope",
    "unbounded-cache",
    "load-context",
    "undisposed-telemetry",
    "configuration-reload",
    "file-watcher",
}


@dataclass(frozen=True)
class Leak:
    name: str
    pattern: str
    culprit_kind: str  # "field", "method", or "type" where the framework has the holder
    culprit: str
    allocated_at: str

    @property
    def twin(self):
        return f"{self.name}-fixed"

    def is_named_by(self, finding):
        """Whether a finding's headline has the culprit, and not just a name that resembles it."""
        names = finding["holders"] + (finding["methods"] if self.culprit_kind == "method" else [])
        whole_name = rf"(?<![\w.]){re.escape(self.culprit)}(?![\w+])"
        return any(re.search(whole_name, name) for name in names)


def read(source):
    text = source.read_text(encoding="utf-8")
    (pattern,) = re.findall(r"^// pattern: (.+)$", text, re.MULTILINE)
    ((kind, culprit),) = re.findall(r"^// (field|method|type): (.+)$", text, re.MULTILINE)
    (allocated_at,) = re.findall(r"^// allocated: (.+)$", text, re.MULTILINE)
    return Leak(source.stem, pattern, kind, culprit, allocated_at)


LEAKS = [read(source) for source in sorted(FOLDER.glob("*.cs"))]
