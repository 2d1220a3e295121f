"""Nothing that a release offered to programs may go away: tests/promises.txt lists it.

An addition fails nothing. To promise it, run this file with GA_TEST_PROMISE=1, which adds what is
new to the list and removes nothing. Never take a released line out.
"""

import json
import os
import re

import pytest

import harness
import service
import stored

LIST = harness.ROOT / "tests/promises.txt"

# Commands by the name that their result has in the list. They run among the stored files.
RESULTS = {
    "report": "report quotes.db",
    "report-many": "report quotes.db missing.db",
    "check": "check quotes.db growth.db missing.db --max-bytes=1",
    "leaks": "leaks quotes.db missing.db",
    "memory": "memory quotes.db",
    "edges": "edges quotes.db",
    "types": "types quotes.db",
    "why": "why quotes.db Quote",
    "inspect": "inspect quotes.db Desk.s_expiries",
    "diff": "diff collector.db quotes.db",
    "timeline": "timeline quotes.history",
    "profile": "profile quotes.profile --kind=live",
    "env": "env --hook=/hook.so",
}
MORE_RESULTS = [
    ("report", "report collector.db"),
    ("leaks", "leaks services.census"),
    ("inspect", "inspect contents.db Sessions --depth=2"),
    ("memory", "memory contents.db"),
    ("report-many", "report collector.db collector.db"),
    ("check", "check collector.db --max-bytes=1"),
]

OUTCOMES = {
    "done": "report quotes.db",
    "under the limit": "check quotes.db --max-bytes=1GB",
    "over the limit": "check quotes.db --max-bytes=1",
    "cannot judge": "check missing.db --max-bytes=1",
    "wrong flag": "report --no-such-flag",
    "wrong query": "sql quotes.db SELEKT",
    "unknown type": "why quotes.db NoSuchType",
    "unreadable": "report missing.db",
    "the command's own": "run -- false",
    "cannot execute": "run -- ./quotes.db",
    "not found": "run -- ./missing",
}

BUILT_IN = {"Gen": 1, "Bytes": 10, "Index": 9, "TimeMSec": 9, "TimeUSec": 9, "Cmd": "a", "Dump": 1}
CHOICES = {
    "env --format": "sh docker systemd k8s",
    "env --sample": "alloc cpu wall exceptions locks",
    "types quotes.db --sort": "bytes objects retained",
    "profile quotes.profile --kind": "alloc live cpu wall exceptions locks",
}


def commands_and_flags(genaware):
    overview = genaware("--help").expect(0).stdout
    for name in re.findall(r"^  (\w+) ", overview.split("Start with:")[0], re.M):
        yield f"command {name}"
        text = genaware(name, "--help").expect(0).stdout
        for short, flag, value in re.findall(r"^  (?:(-\w), )?(--[\w-]+)( [A-Z]+\b)?", text, re.M):
            for spelling in filter(None, (short, flag)):
                yield f"flag {name} {spelling}{' VALUE' if value else ''}"
    if genaware("--version").returncode == 0:
        yield "flag --version"
    for words, choices in CHOICES.items():
        command, *_, flag = words.split()
        for choice in choices.split():
            if genaware(*words.split(), choice).returncode == 0:
                yield f"choice {command} {flag} {choice}"


def variables(genaware):
    def settings(*words, env=None):
        found = genaware("env", "--json", "--hook=/hook.so", *words, env=env).json()["variables"]
        return {name for name in found if name.startswith("GENAWARE_")}

    own = {"--copy", "--format", "--hook", "--json", "--help"}
    for flag, value in re.findall(r"^  (--[\w-]+)( [A-Z]+\b)?", genaware("env", "-h").stdout, re.M):
        if flag not in own:
            example = [{"--sample": "cpu", "--stacks": "100"}.get(flag, "0")] if value else []
            yield from (f"variable {name} {flag}" for name in settings(flag, *example))
    for prefix in ("DOTNET_GCGenAnalysis", "COMPlus_GCGenAnalysis"):
        base = {prefix + "Gen": 1}
        for ending, value in BUILT_IN.items():
            without = settings(env=base if ending != "Gen" else None)
            if settings(env=base | {prefix + ending: value}) - without:
                yield f"variable {prefix}{ending}"
        if "GENAWARE_CORE_ONLY" in settings(env={prefix + "Dump": 1, prefix + "Trace": 0}):
            yield f"variable {prefix}Trace"


def key_paths(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from key_paths(item, path + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from key_paths(item, f"{path}.{key}")


def json_keys(genaware, dotnet, folder):
    ((address,),) = harness.query(
        folder / "quotes.db", "SELECT min(address) FROM objects WHERE live"
    )
    commands = [*RESULTS.items(), *MORE_RESULTS, ("why", f"why quotes.db {address}")]
    results = [(name, json.loads(genaware(*c.split(), "--json").stdout)) for name, c in commands]
    with service.running(dotnet):
        results.append(("ps", genaware("ps", "--json").json()))
    for name, result in results:
        yield f"json {name} format {result['format']}"
        yield from (f"json {name} {path}" for path in key_paths(result))


def tables(genaware, folder):
    """Of a dump that this build writes."""
    genaware("import", "quotes.spool", "-o", "new.db").expect(0)
    return (f"sql {table}.{column}" for table, column in harness.columns_of(folder / "new.db"))


def declarations():
    """A member has its position, since a host that is already compiled depends on that."""
    text = (harness.ROOT / "src/embed/genaware.h").read_text(encoding="utf-8")
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.S)
    for name, value in re.findall(r"^#define (\w+) (\S+)", text, re.M):
        yield f"header {name} = {value}"
    for name, body in re.findall(r"^struct (\w+) \{(.*?)^\};", text, re.M | re.S):
        for position, member in enumerate(body.split(";")[:-1]):
            yield f"header struct {name} {position}: {' '.join(member.split())}"
    for function in re.findall(r"^\w[\w *]*genaware_\w+\([^;]*", text, re.M):
        yield f"header {' '.join(function.split())}"


def symbols():
    for library in ("libgenaware.so.1", "libgenaware-clr.so"):
        listing = harness.run(["nm", "-D", "--defined-only", harness.BUILD / library]).expect(0)
        yield from (f"symbol {library} {line.split()[-1]}" for line in listing.stdout.splitlines())


def series():
    """test_metrics.py holds that page to what the program prints."""
    page = (harness.ROOT / "docs/fleet.md").read_text(encoding="utf-8")
    return (f"series {name}" for name in re.findall(r"`(genaware_\w+)", page))


@pytest.fixture(scope="module")
def offered(genaware, dotnet, tmp_path_factory):
    folder = stored.unpack(stored.RELEASES[-1], tmp_path_factory.mktemp("stored"))
    # Only in a capture for growth does `check` list retainers.
    (folder / "growth.db").write_bytes((folder / "quotes.db").read_bytes())
    harness.alter(folder / "growth.db", "UPDATE capture SET trigger_kind = 'growth'")

    def there(*words, **options):
        return genaware(*words, cwd=folder, **options)

    return {
        *commands_and_flags(there),
        *variables(there),
        *(f"status {there(*c.split()).returncode} {name}" for name, c in OUTCOMES.items()),
        *json_keys(there, dotnet, folder),
        *tables(there, folder),
        *declarations(),
        *symbols(),
        *series(),
    }


def test_nothing_that_was_promised_is_gone(offered):
    promised = set(LIST.read_text(encoding="utf-8").splitlines())
    if os.environ.get("GA_TEST_PROMISE"):
        promised |= offered
        LIST.write_text("".join(f"{line}\n" for line in sorted(promised)), encoding="utf-8")
    kinds = {"command", "flag", "choice", "variable", "status", "json", "sql", "header", "symbol"}
    assert {line.split()[0] for line in promised} == kinds | {"series"}
    assert sorted(promised - offered) == []


def test_every_json_key_is_documented(offered):
    pages = [harness.ROOT / "docs" / name for name in ("json.md", "timeline.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    documented = set(re.findall(r'"(\w+)"', text))
    # A timeline's rows are documented as the columns of that table.
    documented |= {line.split(".")[1] for line in offered if line.startswith("sql collections.")}
    documented |= {"captured", "spike"}
    paths = [line for line in offered if re.match(r"json \S+ \.(?!variables\.)", line)]
    assert {path.rsplit(".", 1)[1] for path in paths} - documented == set()
