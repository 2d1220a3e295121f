"""Each way to install gives a genaware that works once its sources and its build are gone.

The tests build what is committed, from a clone, and without optimisation to save time.
"""

import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest

import demo
import harness

pytestmark = pytest.mark.slow

JOBS = len(os.sched_getaffinity(0))
GLIBC = re.compile(r"lib(c|m|dl|pthread|rt)\.so\.\d")


def tool(*command, **options):
    return harness.run(command, timeout=10 * harness.TIMEOUT, **options).expect(0).stdout


def make(build, *arguments, **options):
    return tool("make", "-s", f"-j{JOBS}", *arguments, cwd=build, **options)


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture
def build(tmp_path):
    """The build folder of a fresh clone, configured for the prefix tmp_path/prefix."""
    if not (harness.ROOT / ".git").exists():
        pytest.skip("these sources are not a git checkout, so they cannot be cloned")
    folder = tmp_path / "clone/build"
    tool("git", "clone", "--quiet", "--depth=1", harness.ROOT.as_uri(), folder.parent)
    tool("autoreconf", "-i", cwd=folder.parent)
    folder.mkdir()
    tool("../configure", f"--prefix={tmp_path}/prefix", "CFLAGS=-O0", cwd=folder)
    return folder


@pytest.fixture
def check_demo(dotnet, sample, tmp_path_factory):
    """check_demo(prefix) fails unless the genaware there names the field, with its own hook."""

    def check(prefix):
        program, folder = prefix / "bin/genaware", tmp_path_factory.mktemp("demo")
        (hook,) = prefix.rglob("libgenaware-clr.so")
        assert str(hook) in tool(program, "env", cwd=folder)
        command = [program, "run", demo.WHOLE_LIST, "--"]
        command += dotnet.command(sample("demo"))
        result = harness.run(command, env=harness.SMALL_GEN0, cwd=folder).expect(0)
        assert demo.LIST.headline in result.stderr

    return check


def check_needs_only_glibc(top):
    """Every other library is loaded from the tarball, and has its notice there."""
    notices, bundled = top / "share/doc/genaware/bundled", top / "lib/genaware/bundled"
    loaded = set()
    for binary in ("bin/genaware", "lib/genaware/libgenaware-clr.so", "lib/libgenaware.so"):
        for name, path in re.findall(r"(\S+) => (.*)", tool("ldd", top / binary)):
            if not GLIBC.fullmatch(name):
                assert Path(path.rpartition(" (")[0]).resolve() == bundled / name
                assert (notices / f"{name}.copyright").stat().st_size > 0
                assert name in (notices / "README").read_text()
                loaded.add(name)
    assert loaded == files_in(bundled) >= {"libdw.so.1", "libsqlite3.so.0"}
    assert {"LGPL-3", "GPL-3"} <= files_in(notices)
    assert (notices.parent / "LICENSE").is_file()


def test_make_install_and_the_relocatable_tarball(build, check_demo, tmp_path):
    """One test, so that parallel workers do not each make the build that these share."""
    make(build, "install")
    prefix, stage, odd = tmp_path / "prefix", tmp_path / "a stage", tmp_path / "odd layout"

    make(build, "install", f"DESTDIR={stage}")
    assert files_in(stage / prefix.relative_to("/")) == files_in(prefix)
    make(build, "uninstall", f"DESTDIR={stage}")
    assert files_in(stage) == set()

    make(build, "tarball")
    (tarball,) = build.glob("genaware-*-linux-x86_64.tar.gz")
    unpacked = tmp_path / "some where"
    unpacked.mkdir()
    tool("tar", "-xzf", tarball, "-C", unpacked, "--strip-components=1")

    make(build, "install", f"prefix={odd}", f"libdir={odd}/lib64/deeper")
    shutil.rmtree(build.parent)

    for installed in (prefix, odd, unpacked):
        check_demo(installed)
    assert files_in(prefix) >= {
        "share/bash-completion/completions/genaware",
        "share/man/man1/genaware.1",
        "share/man/man5/genaware.5",
        "share/zsh/site-functions/_genaware",
    }
    check_needs_only_glibc(unpacked)
    moved = unpacked.rename(tmp_path / "moved")
    search = {"PKG_CONFIG_LIBDIR": moved / "lib/pkgconfig"}
    libdir = tool("pkg-config", "--variable=libdir", "genaware", env=search).strip()
    assert Path(libdir).resolve() == moved / "lib"


def test_the_debian_packages(build, check_demo, tmp_path):
    if not shutil.which("dpkg-buildpackage"):
        pytest.skip("there is no dpkg-buildpackage here")
    make(build, "deb", env={"DEB_BUILD_OPTIONS": f"noopt nocheck parallel={JOBS}"})
    (changes,) = build.glob("deb/*.changes")
    tool("lintian", "--fail-on", "error,warning", changes)
    (source,) = build.glob("genaware-*.tar.gz")
    version = source.name.removeprefix("genaware-").removesuffix(".tar.gz")
    root = tmp_path / "root"
    tool("dpkg", "-x", build / f"deb/genaware_{version}_amd64.deb", root)
    shutil.rmtree(build.parent)

    check_demo(root / "usr")
    assert (root / "usr/share/zsh/vendor-completions/_genaware").is_file()


def test_distcheck_and_the_source_tarball(build):
    tracked = set(tool("git", "ls-files", cwd=build.parent).splitlines())
    (build.parent / "tests/e2e/stray.txt").touch()
    # The other unit tests have run already, in scripts/check.
    make(
        build,
        "distcheck",
        "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0",
        "check_PROGRAMS=tests/unit/base/base",
    )
    (source,) = build.glob("genaware-*.tar.gz")
    with tarfile.open(source) as archive:
        packed = {member.name.partition("/")[2] for member in archive if not member.isdir()}
    generated = {"MANIFEST", "Makefile.in", "aclocal.m4", "config.h.in", "configure"}
    assert {name for name in packed if not name.startswith("build-aux/")} == tracked | generated
