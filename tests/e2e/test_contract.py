"""A runtime whose contract descriptor was altered, as a later version's might be."""

import shutil

import pytest

import harness
import service

pytestmark = pytest.mark.slow


def altered(runtime, folder, replacements):
    """A copy of the runtime. Each replacement has the length of what it replaces."""
    if runtime.major < 11:
        pytest.skip("the contract is complete from .NET 11 on")
    home = folder / "dotnet"
    shutil.copytree(
        runtime.path.parent, home, ignore=shutil.ignore_patterns("sdk", "packs", "*AspNet*")
    )
    library = max(home.glob(f"shared/Microsoft.NETCore.App/{runtime.major}.*/libcoreclr.so"))
    content = library.read_bytes()
    for old, new in replacements.items():
        assert old in content
        content = content.replace(old, new)
    library.write_bytes(content)
    return harness.Runtime(home / "dotnet", runtime.major)


def test_a_layout_that_fails_its_check_is_a_warning(genaware, runtime, sample, tmp_path):
    runtime = altered(
        runtime,
        tmp_path,
        {
            b'"MulticastDelegateMethodTable"': b'"MulticastDelegateMethodTablE"',
            b'"CachedStackBase":120': b'"CachedStackBase":112',
            b'"ThreadLocalDataPtr":496': b'"ThreadLocalDataPtr":488',
            b'"ObjectHandle":664': b'"ObjectHandle":656',
        },
    )
    command = runtime.command(sample("names"))
    options = {"cwd": tmp_path, "env": harness.LARGE_GEN0}
    genaware("run", "--gen", "2", "--heap", "1", "--", *command, **options).expect(0)
    warnings = str(harness.query(*harness.dumps_in(tmp_path), "SELECT text FROM warnings"))
    for gap in ("The delegates of", "stacks were not found", "Thread statics", "whose loader"):
        assert gap in warnings


def test_the_hook_stands_down_where_types_are_laid_out_differently(runtime, tmp_path):
    runtime = altered(runtime, tmp_path, {b'"BaseSize":4': b'"BaseSize":8'})
    with service.running(runtime, env=harness.HOOK_ENV, cwd=tmp_path) as app:
        app.do("full")
        assert "lays out its types in a way" in app.finish()
