"""Fixtures of the end-to-end tests. Run them with `python3 -m pytest tests/e2e [--all]`."""

import os

import pytest

import harness

pytest.register_assert_rewrite("demo", "subject")

from subject import Subject  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --all")
    config.addinivalue_line("markers", "slow_on_other_runtimes: slow, but for the default runtime")
    config.addinivalue_line("markers", "mostly_slow: slow, but for one case in four")
    config.addinivalue_line(
        "markers", "spread: its cases are dealt out to the runtimes, unless GA_TEST_MATRIX is set"
    )


def pytest_generate_tests(metafunc):
    if "runtime" not in metafunc.fixturenames:
        return
    found = harness.runtimes()
    slow = (
        [pytest.mark.slow]
        if metafunc.definition.get_closest_marker("slow_on_other_runtimes")
        else []
    )
    cases = [pytest.param(r, id=r.name, marks=[] if r is found[0] else slow) for r in found]
    if os.environ.get("CI"):
        missing = set(harness.SUPPORTED_MAJORS) - {runtime.major for runtime in found}
        cases += [pytest.param(major, id=f"net{major}") for major in sorted(missing)]
    metafunc.parametrize("runtime", cases or [None], indirect=True, scope="session")


def deal_out(items):
    """Applies the markers mostly_slow and spread. Gives the items that are left."""
    cases, kept, runtimes = {}, [], harness.runtimes()
    for item in items:
        values = dict(item.callspec.params) if hasattr(item, "callspec") else {}
        runtime = values.pop("runtime", None)
        numbers = cases.setdefault((item.path, item.originalname), {})
        number = numbers.setdefault(repr(values), len(numbers))
        if item.get_closest_marker("mostly_slow") and number % 4 > 0:
            item.add_marker(pytest.mark.slow)
        is_spread = item.get_closest_marker("spread") and not os.environ.get("GA_TEST_MATRIX")
        if not is_spread or runtime not in runtimes or runtime == runtimes[number % len(runtimes)]:
            kept.append(item)
    return kept


def pytest_collection_modifyitems(config, items):
    items[:] = deal_out(items)
    if not config.getoption("--all", default=False):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="slow: run with --all"))


@pytest.fixture(scope="session")
def runtime(request):
    """Each harness.Runtime in turn. With CI set, a supported version that is missing fails."""
    if not isinstance(request.param, harness.Runtime):
        wanted = f".NET {request.param}" if request.param else ".NET"
        pytest.fail(f"{wanted} is missing: add its dotnet to GA_TEST_DOTNETS", pytrace=False)
    return request.param


@pytest.fixture(scope="session")
def dotnet():
    """The default harness.Runtime, for tests that do not depend on the version."""
    if not harness.runtimes():
        pytest.fail(".NET is missing: put dotnet on PATH", pytrace=False)
    return harness.runtimes()[0]


@pytest.fixture(scope="session")
def sample():
    """sample(name) is the path of name.dll; scripts/build-samples says which there are."""
    return harness.sample


@pytest.fixture(scope="session")
def genaware(tmp_path_factory):
    """genaware(*arguments, env={}, cwd=..., input="", timeout=...) gives a harness.Result."""
    if not harness.GENAWARE.exists():
        pytest.fail(f"{harness.GENAWARE} is not built: run scripts/check", pytrace=False)
    scratch = tmp_path_factory.mktemp("cwd")

    def run(*arguments, cwd=scratch, **options):
        return harness.run([harness.GENAWARE, *arguments], cwd=cwd, **options)

    return run


@pytest.fixture
def run_hooked(tmp_path):
    """run_hooked(runtime, dll, *arguments, env={}) gives a harness.Result.

    The hook is loaded by variables alone. The program starts in tmp_path, so its dumps go there.
    """

    def run(runtime, *arguments, env=None, cwd=tmp_path, **options):
        env = {**harness.HOOK_ENV, **(env or {})}
        return harness.run(runtime.command(*arguments), env=env, cwd=cwd, **options)

    return run


@pytest.fixture
def start_hooked(tmp_path):
    """Like run_hooked, but gives the running Popen, which is killed when the test ends."""
    started = []

    def start(runtime, *arguments, env=None, cwd=tmp_path, **options):
        env = {**harness.HOOK_ENV, **(env or {})}
        started.append(harness.start(runtime.command(*arguments), env=env, cwd=cwd, **options))
        return started[-1]

    yield start
    for process in started:
        harness.stop(process)


@pytest.fixture
def app(tmp_path):
    """A subject.Subject, for the test to start. It is killed when the test ends."""
    subject = Subject(tmp_path)
    yield subject
    subject.stop()
