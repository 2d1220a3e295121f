"""What libgenaware costs a host for each collection while nothing triggers it."""

import table
from processes import BenchError, run_application
from setting import Setting
from table import Figure, Run

COLLECTIONS = 1_000_000
MOST_SECONDS_A_COLLECTION = 1e-6

WAYS: dict[str, dict[str, str]] = {
    "no variable set": {},
    "with a threshold": {"GENAWARE_BYTES": "1GB"},
    "automatic": {"GENAWARE_OUT": "."},
}


def run_host(setting: Setting, variables: dict[str, str]) -> Run:
    with setting.scratch() as folder:
        run = run_application([setting.build / "bench/host", str(COLLECTIONS)], variables, folder)
        if run["watched"] != bool(variables) or any(folder.glob("*.db")):
            raise BenchError(f"the host did not just wait, with {variables}")
    return run


def per_collection(setting: Setting) -> None:
    figures = []
    for name, variables in WAYS.items():
        runs = [run_host(setting, variables) for _ in range(setting.runs)]
        for kind, column in (("elapsed", "each_seconds"), ("CPU", "each_cpu_seconds")):
            values = table.column(runs, column)
            figures.append(
                Figure(f"{name}, {kind}", values, table.seconds, MOST_SECONDS_A_COLLECTION)
            )
    table.show("Waiting: a C host's call for each collection", figures)
