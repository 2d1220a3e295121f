"""Measures genaware side by side with the runtime's built-in analysis; see docs/performance.md."""

import argparse
import os
import platform
import re
import signal
import sys
import time
from pathlib import Path

import capture
import census
import cores
import embedding
import fleet
import importing
import loaded
import peers
import queries
import sampling
import scaling
import table
import waiting
from processes import BenchError, adopt_orphans, output_of
from setting import ROOT, Setting

ONCE = {
    "waiting": waiting.per_collection,
    "regions": waiting.with_many_regions,
    "demo": waiting.on_the_demo,
    "loaded": loaded.cost,
    "service": scaling.service,
    "embed": embedding.per_collection,
    "sampling": sampling.cost,
    "fleet": fleet.cost,
}
FOR_EACH_HEAP = {
    "capture": capture.cost,
    "census": census.cost,
    "faults": capture.faults,
    "import": importing.cost,
    "core": cores.cost,
    "queries": queries.cost,
    "peers": peers.compare,
    "shapes": scaling.shapes,
    "summary": scaling.summaries,
    "sizes": scaling.sizes,
}


def positive(text: str) -> int:
    """A count such as 5, 200k or 10M."""
    match = re.fullmatch(r"([1-9][0-9_]*)([kM]?)", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"'{text}' is not a count such as 5, 200k or 10M")
    return int(match[1]) * {"": 1, "k": 1_000, "M": 1_000_000}[match[2]]


def parse_arguments() -> argparse.Namespace:
    groups = [*FOR_EACH_HEAP, *ONCE]
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=groups, default=groups, help="default: all")
    add(
        "--objects", nargs="+", type=positive, default=[capture.TARGET_OBJECTS], help="default: 10M"
    )
    add("--shapes", nargs="+", choices=capture.SHAPES, default=["orders"], help="default: orders")
    add("--skip", nargs="+", choices=groups, default=[], help="groups to leave out")
    add("--runs", type=positive, default=3, help="rounds to take the median of (default: 3)")
    add("--dotnet", default="dotnet", help="the runtime to measure (default: the one on PATH)")
    add("--build", type=Path, default=ROOT / "build", help="the build folder (default: build)")
    return parser.parse_args()


def describe_machine(setting: Setting) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    runtimes = re.findall(r"NETCore\.App (\S+)", output_of([setting.dotnet, "--list-runtimes"]))
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores,"
        f" load {os.getloadavg()[0]:.1f}, Linux {platform.release()}, .NET {runtimes[-1]}"
    )


def measure(name: str, setting: Setting, heaps: list[capture.Heap]) -> bool:
    """A group that fails does not cost the others their figures."""
    start = time.monotonic()
    try:
        if name in ONCE:
            ONCE[name](setting)
        else:
            for heap in heaps:
                FOR_EACH_HEAP[name](setting, heap)
    except (BenchError, OSError) as error:
        table.note(f"`{name}` could not be measured.")
        print(f"bench: {error}", file=sys.stderr)
        return False
    finally:
        (setting.build / "bench.md").write_text("\n".join(table.markdown).lstrip() + "\n")
    print(f"({name} took {time.monotonic() - start:.0f} s)", flush=True)
    return True


def main() -> int:
    options = parse_arguments()
    # A background job ignores this signal, and so would the profilers that it is meant to stop.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    setting = Setting(options.build.resolve(), options.dotnet, options.runs)
    heaps = [
        capture.Heap(shape, objects) for objects in options.objects for shape in options.shapes
    ]
    try:
        adopt_orphans()
        table.note(describe_machine(setting))
    except (BenchError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    measured = [measure(name, setting, heaps) for name in options.only if name not in options.skip]
    print(f"\nThe same as Markdown: {setting.build / 'bench.md'}")
    return 0 if all(measured) else 1


if __name__ == "__main__":
    sys.exit(main())
