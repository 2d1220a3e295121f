"""Each trigger, and the history, against a process that collects only when it is told to."""

import contextlib

import pytest

import harness
import service

pytestmark = pytest.mark.slow_on_other_runtimes

# The runtime may answer a request for a young collection with a background one.
BLOCKING = {"DOTNET_gcConcurrent": "0"}


@pytest.fixture
def watched(runtime, tmp_path):
    """watched(NAME=value, ...) is a Service with the hook, and those GENAWARE_ variables."""
    with contextlib.ExitStack() as stack:

        def start(env=None, **settings):
            variables = {f"GENAWARE_{name}": value for name, value in settings.items()}
            variables |= harness.HOOK_ENV | {"GENAWARE_OUT": tmp_path} | (env or {})
            return stack.enter_context(service.running(runtime, env=variables))

        yield start


def captured(folder):
    return [int(dump.name.split(".")[2]) for dump in harness.dumps_in(folder)]


def timeline(genaware, folder):
    (history,) = folder.glob("*.history")
    return genaware("timeline", "--json", history).json()


THRESHOLDS = {
    "bytes": ({"BYTES": "900KB"}, lambda row: row["promoted_bytes"] > 900_000),
    "kept": ({"KEPT": "900KB"}, lambda row: row["kept_bytes"] > 900_000),
    "after": ({"KEPT": "900KB", "AFTER": "5"}, lambda row: row["number"] == 6),
    "heap": ({"HEAP": "3.8MB"}, lambda row: row["heap_bytes"] > 3_800_000),
    "gen": (
        {"HEAP": "2.8MB", "GEN": "2"},
        lambda row: row["heap_bytes"] > 2_800_000 and row["gen"] == 2 and not row["background"],
    ),
    "pause": ({"PAUSE": "0", "AFTER": "2"}, lambda row: row["number"] == 3),
}


@pytest.mark.parametrize("name", THRESHOLDS)
def test_threshold_picks_its_collection(watched, genaware, tmp_path, name):
    settings, qualifies = THRESHOLDS[name]
    target = watched(env=BLOCKING, **settings)
    target.do("full 2", "churn 2", "leak 3", "churn", "full")
    target.finish()
    first = next(filter(qualifies, timeline(genaware, tmp_path)["collections"]))
    assert first["number"] > 2
    assert captured(tmp_path) == [first["number"]]


@pytest.mark.parametrize("gc", [{}, {"DOTNET_gcServer": "1"}], ids=["workstation", "server"])
def test_bytes_is_compared_with_the_exact_figure(watched, genaware, tmp_path, gc):
    """Close below a threshold the hook gets ready to capture, and has to stand down again."""
    target = watched(env=gc | BLOCKING, BYTES="1.2MB", AFTER="3")
    target.do("full 2", "churn", "leak", "full 2", "pile 2", "churn")
    target.finish()
    rows = timeline(genaware, tmp_path)["collections"]
    assert any(1_000_000 < row["promoted_bytes"] <= 1_200_000 for row in rows)
    first = next(row for row in rows[3:] if row["promoted_bytes"] > 1_200_000)
    assert captured(tmp_path) == [first["number"]]


def test_count_and_every(watched, tmp_path):
    target = watched(env=BLOCKING, KEPT="900KB", COUNT="2", EVERY="0")
    for count in (1, 2):
        target.do("leak")
        harness.wait_for_dumps(tmp_path, count)
    target.do("leak")
    target.finish()
    assert captured(tmp_path) == [1, 2]


def test_every_holds_the_second_capture_back(watched, tmp_path):
    target = watched(env=BLOCKING, KEPT="900KB", COUNT="2", EVERY="1h")
    target.do("leak")
    harness.wait_for_dumps(tmp_path)
    target.do("leak 3")
    target.finish()
    assert captured(tmp_path) == [1]


@pytest.mark.parametrize(("text", "expected"), [("on-command.dll", [1]), ("other.dll", [])])
def test_cmd_chooses_processes(watched, tmp_path, text, expected):
    target = watched(KEPT="900KB", CMD=text)
    target.do("leak")
    stderr = target.finish()
    assert captured(tmp_path) == expected
    assert expected or (stderr, list(tmp_path.iterdir())) == ("", [])


def test_history_survives_sigkill_and_shows_native_growth(watched, genaware, tmp_path):
    target = watched(KEPT="1GB")

    def shown(*flags):
        (history,) = tmp_path.glob("*.history")
        return genaware("timeline", *flags, history).stdout

    def await_rows(count):
        harness.wait_until(lambda: shown("--csv").count("\n") > count, f"there are {count} rows")

    target.do("full", "background", "full")
    await_rows(3)
    for _ in range(3):
        rows = shown("--csv").count("\n") - 1
        target.do("native 50")
        await_rows(rows + 1)
        target.do("churn")
        await_rows(rows + 2)
    harness.wait_until(lambda: "6 collections" in shown(), "the last collection is there")
    harness.stop(target.process)
    result = timeline(genaware, tmp_path)
    assert [row["number"] for row in result["collections"]] == list(range(1, 7))
    assert all(row["pause_us"] > 0 and row["assemblies"] > 3 for row in result["collections"])
    assert result["growth"]["kind"] == "native", shown()
    assert "assemblies" in shown()
