"""The samplers over a long time. `make soak` runs this with GA_TEST_SECONDS=600.

The hook's memory is what the process has beyond a twin that does the same work without the hook.
The short form has too little time to judge a trend, and checks the rest.
"""

import os
import statistics
import time
from dataclasses import dataclass

import pytest

import harness
import sampled
import subject

pytestmark = pytest.mark.slow

SECONDS = int(os.environ.get("GA_TEST_SECONDS", "4"))
WARM_UP_SECONDS = 60
# With captures and threads that come and go, the ring of recent samples and malloc's arenas take
# this long to fill for the most part.
CHURN_WARM_UP_SECONDS = 180
SHOWS_TRENDS = SECONDS >= 2 * CHURN_WARM_UP_SECONDS
FULL_SECONDS = 600
CHECKPOINTS = 10 if SHOWS_TRENDS else 2
MB = 1_000_000

PROGRAM_ENV = harness.SMALL_GEN0 | sampled.STEADY_CODE | {"DOTNET_gcServer": "0"}


@dataclass(frozen=True)
class Checkpoint:
    seconds: float
    hook_bytes: float
    history_bytes: int  # the file's size, which is that of its ring in memory
    jobs: int
    samples: int
    sampled_seconds: float
    stacks: int


def private_bytes(pid):
    return int(subject.status_of(pid)["RssAnon"].split()[0]) * 1024


def soak(app, runtime, mode, settings, meanwhile=lambda: None):
    """Runs sampled-soak.dll and its twin to a clean end, and returns the checkpoints."""
    program_env = PROGRAM_ENV | {"SOAK_MODE": mode}
    twin = harness.start(runtime.command(harness.sample("sampled-soak")), env=program_env)
    try:
        period = {"GENAWARE_PROFILE_EVERY": "10s" if SHOWS_TRENDS else "1s"}
        env = program_env | period | settings
        app.start(runtime, env, program="sampled-soak")
        app.do("jobs")
        start = time.monotonic()
        points = []
        for number in range(1, CHECKPOINTS + 1):
            differences = []
            while not differences or time.monotonic() - start < SECONDS * number / CHECKPOINTS:
                time.sleep(0.25)
                assert app.process.poll() is None, app.stderr
                meanwhile()
                differences.append(private_bytes(app.pid) - private_bytes(twin.pid))
            points.append(measure(app, time.monotonic() - start, statistics.median(differences)))
    finally:
        harness.stop(twin)
    app.process.communicate(timeout=harness.TIMEOUT)
    assert app.process.returncode == 0, app.stderr
    assert points[-1].jobs > points[-2].jobs, "the program has stopped working"
    return points


def profile_of(app):
    path = app.out / f"genaware.{app.pid}.profile"
    subject.wait_until(path.exists, "a profile")
    return path


def measure(app, seconds, hook_bytes):
    jobs = int(app.do("jobs"))
    wall = sampled.read(profile_of(app), "wall")
    samples = sampled.total(wall["stacks"], "samples")
    covered = wall["duration_ms"] / 1000
    history = (app.out / f"genaware.{app.pid}.history").stat().st_size
    return Checkpoint(seconds, hook_bytes, history, jobs, samples, covered, len(wall["stacks"]))


def rates(points):
    return [
        (after.samples - before.samples) / (after.sampled_seconds - before.sampled_seconds)
        for before, after in zip(points, points[1:], strict=False)
    ]


def show(title, points, capsys):
    with capsys.disabled():
        print(f"\n{title}")
        for point, rate in zip(points[1:], rates(points), strict=True):
            print(
                f"{point.seconds:5.0f} s: hook {point.hook_bytes / MB:5.2f} MB,"
                f" of which history {point.history_bytes / MB:4.2f} MB,"
                f" {point.jobs:9,} jobs, {point.samples:9,} wall samples,"
                f" {rate:5.0f} a second, {point.stacks:6,} kept"
            )


def assert_steady(points, warm_up_seconds):
    """Each checkpoint stands for the time since the one before."""
    warm = [p for p in points if p.seconds - SECONDS / CHECKPOINTS >= warm_up_seconds]
    sizes, speeds = [point.hook_bytes for point in warm], rates(points)
    if SECONDS <= FULL_SECONDS:
        assert max(sizes) - sizes[0] < 1 * MB
    # In a longer run the history alone adds more than that, on the way to a bound of its own.
    rest = [point.hook_bytes - point.history_bytes for point in warm]
    assert max(rest) - rest[0] < 1 * MB
    assert points[-1].history_bytes < 2.5 * MB
    assert max(sizes) < 20 * MB
    assert statistics.median(speeds[-3:]) > 0.9 * statistics.median(speeds[:3])


def test_a_million_distinct_stacks(app, dotnet, capsys):
    settings = {"GENAWARE_SAMPLE": "alloc,wall", "GENAWARE_BYTES": "100GB"}
    if not SHOWS_TRENDS:
        settings["GENAWARE_STACKS"] = "100"
    points = soak(app, dotnet, "stacks", settings)
    wall = sampled.read(profile_of(app), "wall")
    assert sampled.within(wall["stacks"], "SampledSoak.Program.Left")
    assert wall["losses"]["trimmed"] > 0
    if SHOWS_TRENDS:
        show(f"{dotnet.name}, distinct stacks", points, capsys)
        assert_steady(points, WARM_UP_SECONDS)
    if SECONDS >= FULL_SECONDS:
        assert min(points[-1].jobs, points[-1].samples) > 1_000_000


def test_every_sampler_with_threads_unloads_and_captures(app, runtime, capsys):
    settings = {"GENAWARE_SAMPLE": "alloc,cpu,wall,exceptions,locks", "GENAWARE_MESSAGES": "1"}
    settings |= {"GENAWARE_SELECT": "job-1-*", "GENAWARE_SELECT_EVERY": "3ms"}
    settings |= {"GENAWARE_SAMPLE_PAUSE": "100%"}
    settings |= {"GENAWARE_BYTES": "1", "GENAWARE_COUNT": "1000000"}
    settings |= {"GENAWARE_EVERY": "3s" if SHOWS_TRENDS else "500ms"}
    # A table becomes resident as it fills, which would hide a leak. This one fills early.
    settings |= {"GENAWARE_STACKS": "5000"}
    checked = []

    def check_dumps():
        subject.wait_until(lambda: checked or harness.dumps_in(app.out), lambda: app.stderr)
        for dump in harness.dumps_in(app.out):
            subject.assert_valid(dump)
            checked.append(subject.query(dump, "SELECT count(*) FROM recent_samples")[0][0])
            dump.with_suffix(".db.completed").unlink()
            dump.unlink()

    points = soak(app, runtime, "churn", settings, check_dumps)
    assert any(checked), "no dump has the samples from before its trigger"
    for kind in ("alloc", "live", "cpu", "exceptions", "locks"):
        assert sampled.read(profile_of(app), kind)["total"] > 0, kind
    if SHOWS_TRENDS:
        show(f"{runtime.name}, every sampler, {len(checked)} captures", points, capsys)
        assert_steady(points, CHURN_WARM_UP_SECONDS)
