"""Downloads from the archive that this system's apt uses, without installing or being root."""

import platform
from pathlib import Path

from toolchain import CACHE, locked, run

RELEASE = platform.freedesktop_os_release().get("VERSION_CODENAME")


def apt(kind: str, architecture: str, *words: str, into: Path) -> None:
    """Runs apt-get with lists of its own. The kind is deb or deb-src."""
    listed = run("apt-get", "indextargets", "--no-release-info", "--format=$(REPO_URI) $(RELEASE)")
    places = {line for line in listed.splitlines() if f" {RELEASE}" in line}
    state = CACHE / f"apt/{kind}-{architecture}"
    with locked(state):
        (state / "lists/partial").mkdir(parents=True, exist_ok=True)
        (state / "own.list").write_text(
            "".join(f"{kind} {place} main\n" for place in sorted(places))
        )
        settings = {
            "Dir::Etc::SourceList": f"{state}/own.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": f"{state}/lists",
            "Dir::State::status": "/dev/null",
            "Dir::Cache": str(state),
            "Dir::Cache::Archives": str(into),
            "APT::Architecture": architecture,
            "APT::Architectures": architecture,
            "APT::Install-Recommends": "false",
            "Acquire::Languages": "none",
        }
        command = ["apt-get", "-y", *(f"-o{name}={value}" for name, value in settings.items())]
        run(*command, "update")
        run(*command, *words, cwd=into)


def download_sources(names: list[str], into: Path) -> None:
    """Those of the latest point release, which change less often than its security updates."""
    wanted = [f"{name}/{RELEASE}" for name in names]
    apt("deb-src", "amd64", "source", "--download-only", *wanted, into=into)


def download_packages(architecture: str, names: list[str], into: Path) -> None:
    """With all that they depend on."""
    apt("deb", architecture, "install", "--download-only", *names, into=into)
