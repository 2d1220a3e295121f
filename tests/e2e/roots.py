"""Runtimes and root folders of other systems, and containers made of them with no engine.

As a program, this prints the path of the `dotnet` of each runtime that it is given by name.
"""

import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path

import harness

sys.path.append(str(harness.ROOT / "packaging/portable"))

import archive  # noqa: E402
import toolchain  # noqa: E402

SOURCES = harness.ROOT / "tests/programs/foreign"
CPP_LIBRARIES = ("libstdc++.so.6", "libgcc_s.so.1")
# libstdc++ asks for a library of this name, and so loads it.
SHIM = "ld-linux-x86-64.so.2"
USER = 1654


def from_setup(*words):
    """What a function of scripts/lib/setup.sh prints: a path."""
    script = harness.ROOT / "scripts/lib/setup.sh"
    return Path(toolchain.run("bash", "-c", 'source "$0" && "$@"', script, *words).strip())


def debian(architecture, *names):
    """A folder with the files of these packages, and of those that they need."""

    def fill(folder):
        archive.download_packages(architecture, list(names), folder)
        for package in folder.glob("*.deb"):
            toolchain.run("dpkg-deb", "-x", package, folder / "files")
            package.unlink()

    return toolchain.cached(f"debian/{architecture}-{'-'.join(names)}", fill) / "files"


def foreign_dotnet(name):
    """The executable of a runtime that scripts/from-nuget knows, such as musl10 or arm8."""

    def fill(folder):
        packs = Path(toolchain.run(harness.ROOT / "scripts/from-nuget", name).strip()).parent
        shutil.copytree(packs / "shared", folder / "shared", copy_function=os.link)
        (folder / "host/fxr").mkdir(parents=True)
        shutil.copy(min(packs.glob("host/fxr/*/libhostfxr.so")), folder / "host/fxr")
        is_musl = name.startswith("musl")
        compiler = toolchain.compiler("linux-musl-x64" if is_musl else "linux-arm64")
        compiler += ["-O2", "-D_GNU_SOURCE"]
        toolchain.run(*compiler, SOURCES / "dotnet.c", "-o", folder / "dotnet")
        if is_musl:
            shim = folder / SHIM
            toolchain.run(*compiler, "-shared", SOURCES / "for_libstdcxx.c", "-o", shim)
            for library in CPP_LIBRARIES:
                shutil.copy(f"/usr/lib/x86_64-linux-gnu/{library}", folder)
            toolchain.run("patchelf", "--add-needed", CPP_LIBRARIES[0], folder / "dotnet")
            # These are loaded outside a root folder too. A new file spares NuGet's, a hard link.
            for pattern in ("dotnet", "shared/*/*/createdump", "shared/*/*/libmscordaccore.so"):
                for file in folder.glob(pattern):
                    toolchain.run("patchelf", "--set-rpath", folder, "--output", f"{file}~", file)
                    Path(f"{file}~").replace(file)
                    file.chmod(0o755)

    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(SOURCES.iterdir())))
    return toolchain.cached(f"foreign/{name}-{digest.hexdigest()[:12]}", fill) / "dotnet"


class Root:
    """A root folder that starts with nothing in it."""

    def __init__(self, folder):
        self.folder = folder
        self.mounts = {"/dev": "/dev"}
        self.env = {"PATH": "/bin:/dotnet", "HOME": "/tmp", "TMPDIR": "/tmp"}
        for name in ("proc", "tmp"):
            (folder / name).mkdir(parents=True)
        folder.chmod(0o755)
        (folder / "tmp").chmod(0o1777)

    def outside(self, path):
        return self.folder / str(path).lstrip("/")

    def add(self, source, path):
        self.outside(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, self.outside(path))

    def command(self, *words, beside=None):
        """Runs as USER: as pid 1, or else among the processes of the container of pid `beside`."""
        steps = [["mount", "-t", "proc", "proc", self.outside("/proc")]]
        for path, source in self.mounts.items():
            self.outside(path).mkdir(parents=True, exist_ok=True)
            steps.append(["mount", "--rbind", source, self.outside(path)])
        chroot = shutil.which("chroot", path="/usr/sbin:/usr/bin")
        steps.append(["exec", "env", *(f"{name}={value}" for name, value in self.env.items())])
        steps[-1] += [chroot, f"--userspec={USER}:{USER}", "--groups=", self.folder, *words]
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        if beside is None:
            return ["unshare", "--mount", "--pid", "--fork", "--kill-child", "sh", "-c", script]
        return ["nsenter", "--pid", f"--target={beside}", "unshare", "--mount", "sh", "-c", script]


def musl(folder):
    root = Root(folder)
    files = debian("amd64", "musl", "busybox-static")
    root.add(files / "lib/x86_64-linux-musl/libc.so", "/lib/ld-musl-x86_64.so.1")
    return root


def like_alpine(folder):
    """musl and BusyBox, and no .NET."""
    root = musl(folder)
    root.add(debian("amd64", "musl", "busybox-static") / "bin/busybox", "/bin/busybox")
    for name in ("sh", "uname", "dirname", "readlink"):
        root.outside(f"/bin/{name}").symlink_to("busybox")
    return root


def musl_runtime(folder):
    """.NET 10 and its libraries, and not even a shell."""
    root = musl(folder)
    root.mounts["/dotnet"] = foreign_dotnet("musl10").parent
    for name in (*CPP_LIBRARIES, SHIM):
        root.add(root.mounts["/dotnet"] / name, f"/lib/{name}")
    return root


def old_glibc_runtime(folder):
    """.NET 8 and its libraries with glibc 2.17, and not even a shell."""
    root = Root(folder)
    loader = "x86_64-conda-linux-gnu/sysroot/lib64/ld-linux-x86-64.so.2"
    glibc = from_setup("from_conda", "glibc-2.17", "sysroot_linux-64=2.17", loader).parent
    dotnet = from_setup("install_dotnet", "8").parent
    for name in (
        Path(loader).name,
        "libc.so.6",
        "libm.so.6",
        "libdl.so.2",
        "libpthread.so.0",
        "librt.so.1",
    ):
        root.add(glibc / name, f"/lib64/{name}")
    for name in CPP_LIBRARIES:
        root.add(dotnet.parent / name, f"/lib64/{name}")
    root.mounts["/dotnet"] = dotnet
    return root


if __name__ == "__main__":
    print(*map(foreign_dotnet, sys.argv[1:]), sep=":")
