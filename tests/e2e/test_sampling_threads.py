"""Selected threads: by name, and by the application through samples/GenAware.cs."""

import time
from pathlib import Path

import pytest

import harness
import sampled
import subject
from sampled import total, within

pytestmark = pytest.mark.slow_on_other_runtimes

SELECTED_ONLY = ("--sample", "wall", "--sample-every", "0", "--select-every", "1ms")
SELECTED_ONLY += sampled.ANY_PAUSE


def test_threads_that_match_are_sampled_more_often_and_weigh_the_same(runtime, tmp_path):
    flags = ("--sample", "wall", "--select", "worker-*", "--select-every", "7ms")
    flags += sampled.ANY_PAUSE
    result = sampled.run(runtime, tmp_path, "named", *flags, "--sample-every", "200ms")
    worker, bystander = (result.stacks("wall", "--thread", t) for t in ("worker-1", "bystander"))
    assert total(worker, "samples") > 2 * total(bystander, "samples") > 0
    assert total(worker) == pytest.approx(total(bystander), rel=0.4)


def test_selected_threads_alone(runtime, tmp_path):
    result = sampled.run(runtime, tmp_path, "named", *SELECTED_ONLY, "--select", "worker-*")
    assert {stack["thread"] for stack in result.stacks("wall")} == {"worker-1"}


def test_labels_never_cross_between_threads_or_requests(runtime, tmp_path):
    flags = ("--sample", "wall", "--sample-every", "3ms", "--select-every", "1ms")
    result = sampled.run(runtime, tmp_path, "labels", *flags, *sampled.ANY_PAUSE)
    stacks = result.stacks("wall")
    labelled = [stack for stack in stacks if stack["label"]]
    assert {stack["thread"] for stack in labelled} == set("abcd")
    assert all(stack["label"].startswith(stack["thread"] + "/") for stack in labelled)
    for method in ("Even", "Odd"):
        inside = within(stacks, f"Sampled.Selection.{method}")
        assert {stack["label"].split("/")[1] for stack in inside} == {method}
    assert {stack["label"] for stack in within(stacks, "Sampled.Selection.Unlabelled")} == {None}
    label = labelled[0]["label"]
    assert {stack["label"] for stack in result.stacks("wall", "--label", label)} == {label}


def test_a_selected_thread_that_exits_is_forgotten(runtime, tmp_path):
    stacks = sampled.run(runtime, tmp_path, "exits", *SELECTED_ONLY).stacks("wall")
    assert {(stack["thread"], stack["label"]) for stack in stacks} == {("leaver", "left")}


def test_with_no_thread_selected_the_sampler_does_not_wake_for_them(dotnet, app):
    env = {"GENAWARE_SAMPLE": "cpu", "GENAWARE_SAMPLE_EVERY": "1s", "GENAWARE_SELECT_EVERY": "1ms"}
    app.start(dotnet, env)

    def sampler():
        tasks = Path(f"/proc/{app.pid}/task").iterdir()
        statuses = [subject.status_of(f"{app.pid}/task/{task.name}") for task in tasks]
        return next((each for each in statuses if each.get("Name") == "genaware-sample"), None)

    start = time.monotonic()
    before = int(subject.wait_until(sampler, "the sampler's thread")["voluntary_ctxt_switches"])
    time.sleep(0.5)
    wakes = int(sampler()["voluntary_ctxt_switches"]) - before
    assert wakes < 100 * (time.monotonic() - start)


@pytest.mark.slow
def test_threads_that_never_start_take_no_room_from_others(dotnet, tmp_path):
    result = sampled.run(dotnet, tmp_path, "unstarted named", *SELECTED_ONLY, "--select", "work*")
    assert {stack["thread"] for stack in result.stacks("wall")} == {"worker-1"}


def test_selecting_does_nothing_without_the_hook_or_a_sampler(runtime, run_hooked, tmp_path):
    program = (harness.sample("sampled"), "labels")
    for result in (harness.run(runtime.command(*program)), run_hooked(runtime, *program)):
        assert result.expect(0).stdout == "{}\n"
    assert list(tmp_path.glob("*.profile")) == []
