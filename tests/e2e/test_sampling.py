"""Each sampler's estimates against what a program knows that it did."""

import json

import pytest

import harness
import sampled
import subject
from sampled import total, within

pytestmark = pytest.mark.slow_on_other_runtimes

EVERYTHING = ("--sample", "alloc,cpu,wall,exceptions,locks")
FIRST_WITH_RANDOM_SAMPLES = 10
COLLECTOR = "(garbage collector)"


@pytest.fixture
def run(runtime, tmp_path):
    return lambda *arguments, **options: sampled.run(runtime, tmp_path, *arguments, **options)


@pytest.mark.parametrize("order", ["random", "periodic", "lockstep"])
def test_allocated_bytes_of_each_site(run, runtime, order):
    """On .NET 10 a site's standard error is under 2%. Ticks promise only the total."""
    result = run(order, "--sample", "alloc")
    stacks = result.stacks("alloc")
    sites = {site: within(stacks, f"Sampled.Sites.{site}") for site in result.truth}
    errors = {site: total(sites[site]) / size - 1 for site, size in result.truth.items()}
    print(runtime.name, order, {site: f"{error:+.1%}" for site, error in errors.items()})
    assert total(stacks) == pytest.approx(sum(result.truth.values()), rel=0.1)
    if runtime.major >= FIRST_WITH_RANDOM_SAMPLES:
        assert all(total(site, "samples") >= 1000 for site in sites.values())
        assert all(abs(error) < 0.1 for error in errors.values()), errors
        for site, size in (("Small", 64), ("First", 60_000)):
            objects = result.truth.get(site, 0) / size
            assert total(sites.get(site, []), "count") == pytest.approx(objects, rel=0.1)


def test_only_methods_that_allocate_are_kept_from_being_inlined(run):
    stacks = within(run("inline", "--sample", "alloc").stacks("alloc"), "Sampled.Inlined.Run")
    frames = {frame for stack in stacks for frame in stack["frames"]}
    made = ("Array", "String", "Slice", "Field", "Result")
    assert {f"Sampled.Inlined.Makes{what}" for what in made} <= frames
    assert "Sampled.Inlined+Holder<T>.MakesGenericField" in frames
    assert not {"Sampled.Inlined.OnlyForwards", "Sampled.Inlined.OnlyMakesStruct"} & frames


def test_live_objects_have_their_ages(run):
    result = run("survive", "--sample", "alloc", env={"DOTNET_gcConcurrent": "0"})
    live = result.stacks("live")
    for site in ("Large", "Pinned"):
        (stack,) = within(live, f"Sampled.Sites.{site}")
        least, most = result.truth[site]
        assert least <= stack["least_age"] <= stack["age"] <= most
        assert stack["value"] == pytest.approx(result.truth["bytes"], rel=0.15)
    assert within(result.stacks("alloc"), "Sampled.Sites.Medium")
    assert within(live, "Sampled.Sites.Medium") == []


@pytest.mark.parametrize("gc", [subject.WORKSTATION, subject.SERVER], ids=["workstation", "server"])
def test_large_and_pinned_objects_during_background_collections(run, gc):
    result = run("background", "--sample", "alloc", env=gc)
    assert result.truth["background"] > 0
    assert result.truth["damaged"] == 0
    live = result.stacks("live")
    for site in ("Large", "Pinned"):
        estimate = total(within(live, f"Sampled.Sites.{site}"))
        assert estimate == pytest.approx(result.truth["kept"], rel=0.15)


def test_cpu_is_split_as_it_was_used_and_only_wall_has_the_sleeper(run):
    result = run("burn", "--sample", "cpu,wall", "--sample-every", "5ms", *sampled.ANY_PAUSE)
    cpu, wall = result.stacks("cpu"), result.stacks("wall")
    seventy, thirty = (total(within(cpu, f"Sampled.Work.{m}")) for m in ("Seventy", "Thirty"))
    assert seventy / (seventy + thirty) == pytest.approx(0.7, abs=0.05)
    assert seventy + thirty == pytest.approx(result.truth["cpu"], rel=0.15)
    # It does run for a moment, on its way to sleep.
    assert total(within(cpu, "Sampled.Work.Sleeper")) < 0.01 * result.truth["cpu"]
    asleep = within(wall, "Sampled.Work.Sleeper")
    assert {stack["thread"] for stack in asleep} == {"sleeper"}
    assert total(asleep) == pytest.approx(result.truth["wall"], rel=0.2)
    assert {"main", ".NET Finalizer"} <= {stack["thread"] for stack in wall}


def test_suspensions_stay_within_their_share(run):
    """Only the hook's own figures are compared, so the machine's speed does not matter."""
    result = run("crowd", "--sample", "wall", "--sample-every", "1ms")
    wall = sampled.read(result.profile, "wall")
    pauses = wall["suspensions"]
    assert pauses["total_us"] - pauses["longest_us"] <= 0.02 * 1000 * wall["duration_ms"]
    assert wall["losses"]["lost"] == 0


def test_a_round_takes_few_of_many_threads_and_weighs_them_for_all(run):
    flags = ("--sample", "wall", "--select", "main", "--select-every", "50ms")
    result = run("crowd", *flags, *sampled.ANY_PAUSE)
    main = result.stacks("wall", "--thread", "main")
    crowd = within(result.stacks("wall"), "Sampled.Crowd.Descend")
    assert total(crowd, "samples") <= 64 * total(main, "samples")
    waiting, whole = (total(within(main, f"Sampled.Crowd.{m}")) for m in ("Wait", "WaitDeepDown"))
    assert 0.95 * waiting <= total(crowd) / result.truth <= whole


@pytest.mark.parametrize("gc", [subject.WORKSTATION, subject.SERVER], ids=["workstation", "server"])
def test_the_collector_has_a_frame_of_its_own(run, gc):
    result = run("collect", "--sample", "cpu", "--sample-every", "10ms", env=gc)
    assert 0.6 < total(within(result.stacks("cpu"), COLLECTOR)) / result.truth["cpu"] < 1.5


def test_few_exceptions_are_all_counted_and_have_no_messages(run):
    result = run("throw", "--sample", "exceptions")
    stacks = result.stacks("exceptions")
    assert {stack["detail"]: stack["value"] for stack in stacks} == result.truth
    assert {stack["frames"][0] for stack in stacks} == {"Sampled.Failures.Fail"}
    assert b"secret" not in result.profile.read_bytes()


def test_many_exceptions_are_thinned_and_scaled_up(run):
    """The standard error is 2%."""
    result = run("throw-many", "--sample", "exceptions")
    (stack,) = result.stacks("exceptions")
    assert stack["samples"] < result.truth[stack["detail"]]
    assert stack["value"] == pytest.approx(result.truth[stack["detail"]], rel=0.1)


def test_messages_when_asked_for(run):
    stacks = run("throw", "--sample", "exceptions", "--messages").stacks("exceptions")
    assert [stack["note"] for stack in stacks] == ["card 4111-secret", "x" + "€" * 42]


@pytest.mark.parametrize("kind", ["monitor", "lock"])
def test_a_wait_for_a_lock_and_its_owner(run, runtime, kind):
    if kind == "lock" and runtime.major < 9:
        pytest.skip("System.Threading.Lock came with .NET 9")
    result = run(kind, "--sample", "locks")
    (stack,) = within(result.stacks("locks"), "Sampled.Locks.WaitForIt")
    assert 0.9 * result.truth["least"] < stack["value"] < 1.1 * result.truth["most"]
    assert stack["count"] == result.truth["waits"]
    assert (stack["thread"], stack["detail"]) == ("waiter", "owner")


def test_frames_read_as_csharp(run):
    env = {"DOTNET_TieredCompilation": "1"}
    stacks = run("shapes", "--sample", "exceptions", "--messages", env=env).stacks("exceptions")
    assert {stack["note"]: stack["frames"][2] for stack in stacks} == {
        "generic": "Sampled.Shapes+Box<TItem>.Map<TResult>",
        "constructor": "Sampled.Shapes+Box<TItem> (constructor)",
        "static constructor": "Sampled.Shapes+Box<TItem> (static constructor)",
        "lambda": "Sampled.Shapes.ThrowFromEach (lambda)",
        "local function": "Sampled.Shapes.ThrowFromEach.Local",
        "async": "Sampled.Shapes.LoadAsync",
    }


def test_names_stay_right_when_assemblies_unload(run):
    result = run("unload", *EVERYTHING, "--messages", "--sample-every", "2ms", *sampled.ANY_PAUSE)
    assert result.truth["unloaded"] > result.truth["plugins"] / 2
    throwers = [(stack["note"], stack["frames"][0]) for stack in result.stacks("exceptions")]
    expected = [(str(n), f"Plugin{n}.Run") for n in range(result.truth["plugins"])]
    assert sorted(throwers) == sorted(expected)


def test_no_signal_has_a_handler_of_ours(run, runtime):
    command = runtime.command(harness.sample("sampled"), "throw", "signals")
    alone = json.loads(harness.run(command).expect(0).stdout.splitlines()[-1])
    assert "libcoreclr" in alone["11"]
    assert run("throw signals", *EVERYTHING, "--sample-every", "1ms").truth == alone
