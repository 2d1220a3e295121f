"""The runtime's events: none is lost or counted twice, and listening leaves other tools alone."""

import pytest

import harness
import service
from harness import query
from test_import import by_type, tool

TRACING = "NativeRuntimeEventSource"


# Sampling adds a session, and with it a copy of each event.
@pytest.mark.slow_on_other_runtimes
@pytest.mark.parametrize("flags", [(), ("--sample", "alloc")], ids=["one-session", "two-sessions"])
def test_both_passes_over_dependent_handles_count_once(genaware, runtime, sample, tmp_path, flags):
    command = runtime.command(sample("finalizable-keys"))
    options = {"cwd": tmp_path, "env": harness.LARGE_GEN0}
    genaware("run", "--bytes", "5MB", *flags, "--", *command, **options).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    ((kept, promoted),) = query(
        dump,
        "SELECT kept_bytes, c.promoted_bytes FROM collections c, capture WHERE number = collection",
    )
    assert 10_000_000 < kept <= promoted


@pytest.mark.slow_on_other_runtimes
def test_what_listening_allocates_is_not_the_users(genaware, runtime, sample, tmp_path):
    command = runtime.command(sample("on-command"))
    options = {"cwd": tmp_path, "env": service.ENV, "input": "churn 3\n"}
    genaware("run", "--bytes", "1", "--", *command, **options).expect(0)
    (dump,) = harness.dumps_in(tmp_path)
    ((allocated,),) = query(
        dump, f"SELECT sum(bytes) FROM findings WHERE holders LIKE '%{TRACING}%'"
    )
    assert allocated > 100_000
    assert genaware("check", dump, "--max-bytes", "100KB", "--json").json()["passed"]
    report = genaware("report", dump).expect(0).stdout
    assert TRACING not in report
    assert "to send its events to a tool" in report


@pytest.mark.slow
def test_a_capture_leaves_dotnet_gcdump_its_heap(genaware, dotnet, runtime, tmp_path):
    settings = {"GENAWARE_HEAP": "1", "GENAWARE_EVERY": "0s", "GENAWARE_COUNT": "9"}
    with service.running(runtime, env=harness.HOOK_ENV | settings, cwd=tmp_path) as app:
        for number in (1, 2):
            app.do("pile 1")
            file = tmp_path / f"{number}.gcdump"
            tool(dotnet, "dotnet-gcdump", "collect", "-p", app.pid, "-o", file)
            ours = harness.wait_for_dumps(tmp_path, number)[-1]
            orders = [by_type(genaware, heap)["Service.Order"][0] for heap in (file, ours)]
            assert orders == [2 + 1000 * number] * 2
        app.finish()
