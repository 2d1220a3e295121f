"""What one census of a large heap costs, beside a capture of the same heap."""

import json
from dataclasses import replace

import table
import tools
from capture import Heap, hooked_run, with_totals
from processes import BenchError, ConverterWatch, output_of, run_application
from setting import Setting
from table import Figure, Run

MOST_CPU_SHARE = 1 / 5
MOST_BYTES_AN_OBJECT = 16.0


def census_run(setting: Setting, heap: Heap) -> Run:
    """The budget is spent by the first census, which is of the collection that is timed."""
    flags = ("--count=0", f"--after={heap.trigger.after}", "--census-cpu=150ms")
    hook = replace(tools.genaware_with(setting, *flags), marker="genaware.*.census")
    with setting.scratch() as folder:
        converter = ConverterWatch(folder, first_file="*.history")

        def is_done() -> bool:
            converter.look()
            return hook.is_done(folder)

        run = run_application(heap.command(setting), hook.variables, folder, is_done)
        result = json.loads(output_of([setting.genaware, "leaks", "--json", folder]))
    objects = sum(holder["series"][0]["objects"] for holder in result["holders"])
    if result["processes"][0]["censuses"] != 1 or objects < heap.objects * 0.99:
        raise BenchError(f"there should be one census of {heap}: {result['processes']}, {objects}")
    if converter.peak_bytes == 0:
        raise BenchError(f"the converter ended unseen; {heap} are too few to measure")
    return with_totals(run) | {
        "converter_cpu_seconds": converter.cpu_seconds,
        "converter_bytes_each": converter.peak_bytes / objects,
    }


def cost(setting: Setting, heap: Heap) -> None:
    censuses: list[Run] = []
    captures: list[Run] = []
    for round_number in range(setting.runs):
        censuses.append(census_run(setting, heap))
        captures.append(hooked_run(setting, heap, round_number))
    figures = []
    for name, key, show, limit, most_share in (
        ("pause", "pause_seconds", table.seconds, None, None),
        ("CPU", "capture_cpu_seconds", table.seconds, None, MOST_CPU_SHARE),
        ("CPU of the converter", "converter_cpu_seconds", table.seconds, None, None),
        ("memory an object", "converter_bytes_each", table.bytes_each, MOST_BYTES_AN_OBJECT, None),
    ):
        shares = table.ratios(censuses, captures, key)
        figures += [
            Figure(name, table.column(censuses, key), show, limit),
            Figure("  against a capture", shares, table.fraction, most_share),
        ]
    table.show(f"A census ({heap})", figures)
