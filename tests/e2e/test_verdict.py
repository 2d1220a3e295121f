"""Censuses and verdicts by each way of watching, on a service that runs until it is told to end."""

import contextlib
import json
import os
import select
import signal

import pytest

import browser
import harness
from embedding import INCLUDE, LIBRARY, SOURCES, tool

LEAK = "Endless.Program.s_receipts"
CACHE = "Endless.Program.s_cache"
OTHER_PROFILER = {
    "CORECLR_PROFILER": "{11111111-2222-3333-4444-555555555555}",
    "CORECLR_PROFILER_PATH": "/missing.so",
}


@pytest.fixture
def serve(dotnet, sample, tmp_path):
    """serve(*words, env={}) gives a Popen. With the hook, its files go to tmp_path."""
    with contextlib.ExitStack() as stack:

        def start(*words, env=None):
            command = dotnet.command(sample("endless-service"), *words)
            process = harness.start(command, env=env, cwd=tmp_path)
            stack.callback(harness.stop, process)
            assert process.stdout.readline() == "ready\n"
            return process

        yield start


@pytest.fixture
def await_verdict(genaware, tmp_path):
    def wait(verdict):
        def look():
            result = json.loads(genaware("leaks", "--json", tmp_path).stdout)
            return result["verdict"] == verdict and result

        return harness.wait_until(look, lambda: repr(genaware("leaks", tmp_path)))

    return wait


def verdicts(result):
    return {holder["holder"]: holder["verdict"] for holder in result["holders"]}


def test_a_leak_is_told_once_and_outlasts_a_kill(genaware, serve, await_verdict, tmp_path):
    limits = {"DOTNET_GCHeapHardLimit": "0x40000000", "GENAWARE_COUNT": "1"}
    process = serve("leak", env=harness.HOOK_ENV | harness.SMALL_GEN0 | limits)
    dump = harness.wait_until(
        lambda: await_verdict("leaking")["processes"][0]["dump"], "the dump of the leak"
    )
    stderr = ""
    while "Leak" not in stderr:
        assert select.select([process.stderr], [], [], harness.TIMEOUT)[0], stderr
        stderr += os.read(process.stderr.fileno(), 65536).decode()
        assert process.poll() is None, stderr
    process.send_signal(signal.SIGKILL)
    stderr += process.communicate()[1]
    (alarm,) = [line for line in stderr.splitlines() if "Leak" in line]
    assert alarm.startswith(f"genaware: Leak: {LEAK} grew by ")

    result = genaware("leaks", "--json", tmp_path).json()
    # A cache that fills at start-up must not put a leak into the log.
    series = result["holders"][0]["series"]
    assert series[-1]["time_ms"] >= 15_000
    assert verdicts(result) == {LEAK: "leak", CACHE: "bounded"}
    leak, limit = result["holders"][0], result["limit"]
    assert (limit["of"], limit["bytes"]) == ("heap", 1 << 30)
    expected_s = (limit["bytes"] - result["parts"][0]["bytes"]) / leak["bytes_per_hour"] * 3600
    assert limit["reached_in_s"] == pytest.approx(expected_s, abs=1)

    text = genaware("leaks", tmp_path).expect(0).stdout
    assert "the heap's limit of 1.07 GB is reached" in text
    assert f"{CACHE}: filled to 4.00 MB, flat since" in text
    why = text.split("See every path: genaware ")[1].splitlines()[0]
    pasted = harness.run(["sh", "-c", f'"$0" {why}', harness.GENAWARE]).expect(0)
    assert f". {LEAK} holds" in pasted.stdout
    assert genaware("report", "--json", dump).json()["capture"]["trigger_kind"] == "leak"

    (history,) = tmp_path.glob("*.history")
    for command in (["report", tmp_path], ["timeline", history], ["check", tmp_path]):
        assert json.loads(genaware(*command, "--json").stdout)["verdict"] == "leaking"
        assert f"Leak: {LEAK}" in genaware(*command).stdout


def test_a_quiet_process_is_undecided_until_it_is_made_to_collect(
    genaware, serve, await_verdict, tmp_path
):
    env = harness.HOOK_ENV | harness.LARGE_GEN0
    process = serve("quiet", env=env)
    undecided = genaware("check", tmp_path).expect(3).stdout
    assert undecided.startswith("Undecided") and "--collect" in undecided
    process.communicate("")

    serve("quiet", env=env | {"GENAWARE_COLLECT": "1"})
    assert verdicts(await_verdict("healthy")) == {CACHE: "bounded"}


@pytest.mark.parametrize("setting", [{"GENAWARE_CENSUS_CPU": "0"}, {"GENAWARE_KEPT": "1GB"}])
def test_a_threshold_or_a_budget_of_nothing_turns_censuses_off(genaware, serve, tmp_path, setting):
    process = serve(env=harness.HOOK_ENV | harness.SMALL_GEN0 | setting)
    harness.wait_until(
        lambda: "no census was taken" in genaware("leaks", tmp_path).stdout, "some collections"
    )
    process.communicate("")
    assert not list(tmp_path.glob("*.census"))


@pytest.mark.parametrize(("word", "first_words"), [("leak", f"Leak: {LEAK}"), ("calm", "No leak")])
def test_attach_for_a_time_ends_with_the_verdict(genaware, serve, tmp_path, word, first_words):
    process = serve(word, env=harness.SMALL_GEN0)
    attached = genaware("attach", process.pid, "--for", "4s", "--out", tmp_path).expect(0)
    assert first_words in attached.stderr
    assert genaware("leaks", tmp_path).stdout.startswith(first_words)
    assert not list(tmp_path.glob("*.spool"))
    assert process.poll() is None


def test_three_snapshots_have_a_verdict(genaware, serve, tmp_path):
    process = serve("leak")

    def receipts(dump):
        held = f"SELECT sum(bytes) FROM chain_groups WHERE holder = '{LEAK}'"
        return harness.query(dump, held)[0][0] or 0

    def snapshot_past(size):
        dump = genaware("snapshot", process.pid, "--out", tmp_path).expect(0).stdout.strip()
        return receipts(dump) > size and dump

    dumps = [
        harness.wait_until(lambda size=size: snapshot_past(size), "the leak to grow")
        for size in (1e6, 5e6, 9e6)
    ]
    assert "three dumps" in genaware("leaks", *dumps[:2]).stdout
    assert verdicts(genaware("leaks", "--json", *dumps).json()) == {LEAK: "leak", CACHE: "bounded"}


def test_tests_are_watched_where_a_collector_takes_the_profiler_variables(
    genaware, dotnet, sample, tmp_path
):
    replaced = [f"{name}={value}" for name, value in OTHER_PROFILER.items()]
    command = ["env", *replaced, *dotnet.command(sample("static-event"), "test")]
    said = genaware("run", "--out", tmp_path, "--", *command).expect(0).stderr
    assert said.startswith("Leak: Studio.Shell.Theme.Changed"), said


def test_a_host_in_c_has_a_verdict(genaware, dotnet, tmp_path):
    dotnet.skip_on_musl("the portable build has no libgenaware.so")
    collector = harness.ROOT / "samples/collector"
    sources = [SOURCES / "growing.c", collector / "gc.c", collector / "watch.c"]
    tool("gcc", "-g", "-O1", INCLUDE, *sources, *LIBRARY, "-o", tmp_path / "host")
    said = genaware("run", "--out", tmp_path, "--", tmp_path / "host").expect(0).stderr
    assert said.startswith("Leak: journal grew by"), said


def test_the_page_stacks_the_holders(genaware, serve, await_verdict, tmp_path):
    process = serve("leak", env=harness.HOOK_ENV | harness.SMALL_GEN0)
    await_verdict("leaking")
    process.communicate("")
    genaware("leaks", tmp_path, "--html", tmp_path / "page.html").expect(0)
    with browser.launch(tmp_path / "profile") as page:
        page.open(tmp_path / "page.html")
        assert page.texts(".stack .legend code") == [LEAK, CACHE, "all others"]
        assert len(page.texts(".stack polygon")) == 3
        assert page.texts(".stack polygon.leak")[0].startswith(LEAK)
        assert LEAK in page.texts("#leak")[0]
        assert LEAK not in page.texts("#bounded")[0]
        assert page.problems() == []
