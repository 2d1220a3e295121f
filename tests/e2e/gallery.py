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

# For each leak whose holder is the user's: part of the line that adds to it.
ADDING_LINES = {
    "ambient-scope": "s_current.Value = this",
    "cancellation-registration": "_shutdown.Token.Register(",
    "concurrent-dictionary": "_byId[connection.Id] = ",
    "dead-holder": "_document = Encoding",
    "generic-static": "Plans.Add(",
    "instance-event": "Halted += ",
    "instance-list": "_readings.Add(",
    "lambda-event": "AvailabilityChanged += ",
    "linked-list": "_newest.Next = revision",
    "linked-token-source": "CreateLinkedTokenSource(",
    "load-context": "_verdicts.Add(",
    "pending-continuation": "await _disconnected.Task",
    "retry-queue": "Failed.Enqueue(",
    "static-dictionary": "AwaitingReceipt[invoice.Number] = ",
    "static-event": "Changed += ",
    "struct-static": "s_round.Snapshots.Add(",
    "thread-local": "_visited.Value.Add(",
    "thread-static": ").Add(new TraceSpan",
    "unbounded-channel": "_frames.Writer.TryWrite(",
    "weak-table": "_checked.Add(",
    "web-audit": "_inProgress[context.TraceIdentifier] = ",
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

    def line(self, number):
        return (FOLDER / f"{self.name}.cs").read_text(encoding="utf-8").splitlines()[number - 1]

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
