"""Build the portable tarball, the .NET tool and their sources into BUILD/packages."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import libraries
from toolchain import JOBS, TARGETS, ZIG, compiler, locked, run

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r"AC_INIT.*\[([\d.]+)\]", (ROOT / "configure.ac").read_text())[0]

NUGET_CONFIG = """<configuration>
  <packageSources><clear /><add key="local" value="." /></packageSources>
</configuration>
"""


def compile_platform(platform: str, optimisation: str, folder: Path) -> None:
    """An ordinary build with another compiler, so its folder serves the end-to-end tests too."""
    print(f"packages: compiling for {platform}", file=sys.stderr)
    prefixes = [library.build(platform, optimisation) for library in libraries.LIBRARIES]
    options = [
        f"--host={TARGETS[platform].partition('.')[0]}",
        f"CC={' '.join(compiler(platform))}",
        f"AR={ZIG} ar",
        f"RANLIB={ZIG} ranlib",
        f"CFLAGS=-O{optimisation} -ffile-prefix-map={ROOT}/=",
        "LDFLAGS=-s",
        f"PKG_CONFIG_LIBDIR={':'.join(map(str, prefixes))}",
        "cross_compiling=yes",
    ]
    stamp = folder / "options"
    if not stamp.exists() or stamp.read_text() != repr(options):
        folder.mkdir(parents=True, exist_ok=True)
        run(ROOT / "configure", *options, cwd=folder)
        stamp.write_text(repr(options))
    # make does not see that a library has changed.
    (folder / "genaware").unlink(missing_ok=True)
    run("make", "capture/install_paths.h", cwd=folder)
    loader = [] if "musl" in platform else ["loader.so"]
    run("make", "-s", "V=1", f"-j{JOBS}", "genaware", "libgenaware-clr.so", *loader, cwd=folder)


def with_loaders(platforms: list[str]) -> list[str]:
    """A processor's loader comes from its build for glibc."""
    wanted = {*platforms, *(platform.replace("-musl", "") for platform in platforms)}
    return [platform for platform in TARGETS if platform in wanted]


def lay_out(builds: dict[str, Path], top: Path) -> None:
    """As analyze/process/platform.h describes it."""
    shutil.rmtree(top, ignore_errors=True)
    for platform, build in builds.items():
        (top / platform).mkdir(parents=True)
        shutil.copy(build / "genaware", top / platform)
        shutil.copy(build / "libgenaware-clr.so", top / platform)
        if "musl" not in platform:
            shutil.copy(build / "loader.so", top / f"{platform.replace('linux', 'loader')}.so")
    shutil.copy(ROOT / "packaging/portable/genaware", top)
    shutil.copytree(ROOT / "man", top / "man/man1", ignore=shutil.ignore_patterns("*.[!1]"))
    shutil.copytree(ROOT / "man", top / "man/man5", ignore=shutil.ignore_patterns("*.[!5]"))
    for name in ("alerts.yml", "dashboard.json"):
        shutil.copy(ROOT / "monitoring" / name, top)
    (top / "NOTICES").write_text(libraries.notices(ROOT, VERSION), encoding="utf-8")


def for_everyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def pack_binaries(top: Path, out: Path) -> None:
    with tarfile.open(out / f"genaware-{VERSION}-linux.tar.gz", "w:gz", compresslevel=6) as tar:
        tar.add(top, "genaware", filter=for_everyone)


def pack_sources(out: Path) -> None:
    """What the LGPL asks for: all that it takes to link the program to a changed library."""
    manifest = ROOT / "MANIFEST"
    names = manifest.read_text() if manifest.exists() else run("git", "ls-files", cwd=ROOT)
    with tarfile.open(out / f"genaware-{VERSION}-sources.tar", "w") as tar:
        for name in names.splitlines():
            tar.add(ROOT / name, f"genaware-{VERSION}/{name}", filter=for_everyone)
        tar.add(libraries.sources() / "downloads", "libraries", filter=for_everyone)


def pack_tool(top: Path, out: Path, work: Path) -> None:
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(ROOT / "packaging/tool", work)
    shutil.copytree(top, work / "portable")
    (out / "nuget.config").write_text(NUGET_CONFIG)
    flags = [f"-p:Version={VERSION}", f"-p:RestoreConfigFile={out}/nuget.config"]
    env = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    run(
        os.environ["DOTNET8"],
        "pack",
        "-o",
        out,
        "--disable-build-servers",
        *flags,
        cwd=work,
        env=env,
    )


def write_checksums(out: Path) -> None:
    files = sorted(out.iterdir())
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (out / "SHA256SUMS").write_text("".join(lines))


def make(platforms: list[str], optimisation: str, work: Path, out: Path) -> None:
    run("autoreconf", "-i", cwd=ROOT)
    builds = {platform: work / platform for platform in with_loaders(platforms)}
    for platform, folder in builds.items():
        compile_platform(platform, optimisation, folder)
    lay_out(builds, work / "genaware")
    out.mkdir(parents=True, exist_ok=True)
    for old in [*out.glob("genaware[-.]*"), *out.glob("SHA256SUMS")]:
        old.unlink()
    pack_binaries(work / "genaware", out)
    pack_tool(work / "genaware", out, work / "tool")
    pack_sources(out)
    write_checksums(out)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/packages", description=__doc__)
    parser.add_argument("platforms", nargs="*", help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="default: build")
    parser.add_argument("--out", type=Path, help="in place of BUILD/packages")
    parser.add_argument("-O", dest="optimisation", choices=list("012"), default="2")
    options = parser.parse_args()
    for unknown in set(options.platforms) - set(TARGETS):
        parser.error(f"'{unknown}' is not one of {', '.join(TARGETS)}")
    work = options.build.resolve() / f"portable/O{options.optimisation}"
    out = (options.out or options.build / "packages").resolve()
    try:
        with locked(work):
            make(options.platforms or list(TARGETS), options.optimisation, work, out)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"packages: {error}", file=sys.stderr)
        return 1
    print(out)
    return 0


if __name__ == "__main__":
    sys.exit(main())
