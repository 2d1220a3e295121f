"""When and where profiles are written: numbered ones, those of an attach, and a dump's."""

import signal
import tempfile

import pytest

import harness
import sampled
import subject
from sampled import total, within

pytestmark = pytest.mark.slow_on_other_runtimes


def numbers_in(folder):
    return sorted(int(path.name.split(".")[2]) for path in folder.glob("genaware.*.profile"))


def test_numbered_profiles_are_bounded(dotnet, app):
    env = {"GENAWARE_SAMPLE": "wall", "GENAWARE_PROFILE_EVERY": "30ms"}
    app.start(dotnet, env | {"GENAWARE_PROFILE_KEEP": "3"}, program="sampled")
    subject.wait_until(lambda: max(numbers_in(app.out), default=0) > 5, "six profiles")
    app.process.communicate(timeout=harness.TIMEOUT)
    assert app.process.returncode == 0
    numbers = numbers_in(app.out)
    assert numbers == [numbers[0], numbers[0] + 1, numbers[0] + 2]
    assert [path.name for path in app.out.glob(".*")] == []


def test_each_sample_is_in_one_numbered_profile(dotnet, tmp_path):
    flags = ("--sample", "exceptions", "--profile-every", "200ms", "--profile-keep", "1000")
    sampled.run(dotnet, tmp_path, "throw named throw", *flags)
    counts = [sampled.read(path, "exceptions")["total"] for path in tmp_path.glob("*.profile")]
    assert sum(counts) == 800
    assert max(counts) < 800


def test_attach_samples_twice_in_one_process(runtime, app, tmp_path):
    with tempfile.TemporaryDirectory() as short_folder:
        env = {"CORECLR_ENABLE_PROFILING": "0", "TMPDIR": short_folder}
        app.start(runtime, harness.SMALL_GEN0 | env, program="sampled").do("throw")
        for turn in ("first", "second"):
            profile = attach_and_work(app, tmp_path / turn)
            assert total(stacks_within(profile, "exceptions", "Failures.ThrowFew")) == 400
            assert total(stacks_within(profile, "locks", "Locks.WaitForIt"), "count") == 3
            assert stacks_within(profile, "live", "Sites.Pinned")
            assert {s["thread"] for s in stacks_within(profile, "cpu", "Work.Burn")} == {"main"}
            assert any(stack["label"] for stack in sampled.read(profile, "wall")["stacks"])
            app.do("throw", "exits")
        app.process.communicate(timeout=harness.TIMEOUT)
    assert (app.process.returncode, app.stderr) == (0, "")


def attach_and_work(program, folder):
    flags = ("--sample", "alloc,cpu,wall,exceptions,locks", "--sample-every", "5ms")
    command = [harness.GENAWARE, "attach", program.pid, "--out", folder, *sampled.NO_CAPTURE]
    attach = harness.start([*command, *flags, *sampled.ANY_PAUSE])
    try:
        assert attach.stdout.readline().startswith("collection"), attach.stderr.read()
        program.do("throw", "monitor", "exits", "spin", "survive")
        attach.send_signal(signal.SIGINT)
        _, stderr = attach.communicate(timeout=harness.TIMEOUT)
    finally:
        harness.stop(attach)
    assert attach.returncode == 0, stderr
    assert "wrote a profile" in stderr
    return folder / f"genaware.{program.pid}.profile"


def stacks_within(profile, kind, method):
    return within(sampled.read(profile, kind)["stacks"], f"Sampled.{method}")


def test_a_dump_tells_what_the_threads_did_before_its_trigger(runtime, tmp_path, genaware):
    command = runtime.command(harness.sample("sampled"), "monitor", "survive")
    flags = ("--sample", "wall,locks", "--sample-every", "5ms", "--bytes", "1")
    genaware("run", "--out", tmp_path, *flags, "--", *command, env=harness.SMALL_GEN0).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    subject.assert_valid(dump)
    assert total(stacks_within(dump, "locks", "Locks.WaitForIt"), "count") == 3
    assert ("main",) in subject.query(dump, "SELECT thread FROM recent_samples")
    assert "before the trigger" in genaware("report", dump).expect(0).stdout
