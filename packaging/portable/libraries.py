"""The libraries that are linked into the portable program, from Debian 12's source packages.

Their own build systems take minutes to find out what is the same on every Linux, and that of
elfutils refuses musl. So a row says which files to compile, and with which macros.
"""

import functools
import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import archive
from toolchain import JOBS, ZIG, cached, compiler, run


@dataclass(frozen=True)
class Library:
    """A list is a string of words. Paths are within the source."""

    package: str
    modules: str  # the names that configure.ac asks pkg-config for
    licences: str  # files, beside the package's debian/copyright
    sources: str  # patterns
    headers: str  # folders, as NAME=FOLDER for one that is included as <NAME/file.h>
    private_headers: str = ""
    macros: str = ""
    generate: str = ""  # a command to run once in the source

    @property
    def source(self) -> Path:
        return sources() / self.package

    @property
    def version(self) -> str:
        return min(sources().glob(f"downloads/{self.package}_*.dsc")).stem.partition("_")[2]

    def build(self, platform: str, optimisation: str) -> Path:
        """Gives the folder that has the archive and the files for pkg-config."""
        command = [*compiler(platform), f"-O{optimisation}", "-w", "-fPIC"]
        command += ["-D_GNU_SOURCE", "-DNDEBUG", *(f"-D{word}" for word in self.macros.split())]
        command += [f"-I{folder}" for folder in (".", *self.private_headers.split())]
        digest = hashlib.sha256(repr((self, self.version, command[1:])).encode()).hexdigest()[:12]
        name = f"libraries/{self.package}-{platform}-{digest}"
        return cached(name, lambda folder: self.compile_into(folder, command))

    def compile_into(self, folder: Path, command: list[str]) -> None:
        flags = [f"-I{folder}"]
        for name, _, headers in (word.rpartition("=") for word in self.headers.split()):
            flags.append(f"-I{self.source / headers}")
            if name:
                (folder / name).symlink_to(self.source / headers)
        files = [file for pattern in self.sources.split() for file in self.source.glob(pattern)]

        def compile_file(file: Path) -> Path:
            output = folder / f"{file.stem}.o"
            run(
                *command, *flags, "-c", file.relative_to(self.source), "-o", output, cwd=self.source
            )
            return output

        with ThreadPoolExecutor(JOBS) as pool:
            run(ZIG, "ar", "rcs", folder / "all.a", *pool.map(compile_file, sorted(files)))
        for module in self.modules.split():
            (folder / f"{module}.pc").write_text(
                f"Name: {module}\nDescription:\nVersion: {self.version}\n"
                f"Cflags: {' '.join(flag.replace('-I', '-isystem', 1) for flag in flags)}\n"
                f"Libs: {folder}/all.a\n"
            )


def have(names: str) -> str:
    return "".join(f" HAVE_{name}" for name in names.split())


# It brings a reallocarray of its own. The weak function is named, but never called, in finding a
# file's build id.
ELFUTILS_CONFIG = """#include <eu-config.h>
#include <stdlib.h>
#define reallocarray elfutils_reallocarray
#pragma weak __libdwfl_relocate_value"""

LIBRARIES = (
    Library(
        package="sqlite3",
        modules="sqlite3",
        licences="",
        generate="make -f Makefile.linux-gcc TOP=. OPTS= sqlite3.c"
        " && mkdir api && cp sqlite3.h api",
        sources="sqlite3.c",
        headers="api",
        macros="SQLITE_OMIT_LOAD_EXTENSION SQLITE_ENABLE_MATH_FUNCTIONS SQLITE_ENABLE_DBSTAT_VTAB"
        " SQLITE_ENABLE_COLUMN_METADATA SQLITE_USE_URI" + have("USLEEP"),
    ),
    Library(
        package="elfutils",
        modules="libdw libelf",
        licences="COPYING-LGPLV3 COPYING",
        generate=f"echo '{ELFUTILS_CONFIG}' >config.h && mkdir api"
        " && cp libelf/[lg]*elf.h libdw/libdw.h libdw/dwarf.h libdwelf/libdwelf.h api",
        sources="libelf/*.c libdw/*.c libdwelf/*gnu*.c libebl/eblclosebackend.c"
        " libdwfl/dwfl_error.c lib/error.c lib/next_prime.c",
        headers="elfutils=api",
        private_headers="lib libelf libdw libdwelf libdwfl libebl libasm ../zlib",
        macros="USE_ZLIB" + have("CONFIG_H VISIBILITY ERR_H STDATOMIC_H DECL_MEMPCPY DECL_MEMRCHR"),
    ),
    Library(
        package="zlib",
        modules="zlib",
        licences="",
        sources="*.c",
        headers=".",
        macros=have("UNISTD_H"),
    ),
    Library(
        package="libmicrohttpd",
        modules="libmicrohttpd",
        licences="COPYING",
        generate="touch MHD_config.h && cd src/microhttpd && rm test_* tsearch.c *_https.c *auth.c",
        sources="src/microhttpd/*.c",
        headers="src/include",
        macros="LINUX EPOLL_SUPPORT MHD_USE_POSIX_THREADS MHD_NO_THREAD_NAMES _MHD_ITC_EVENTFD"
        " _MHD_EXTERN=extern _MHD_NORETURN= _MHD_static_inline=static"
        " SIZEOF_SIZE_T=8 SIZEOF_UINT64_T=8"
        " SIZEOF_UNSIGNED_INT=4 SIZEOF_UNSIGNED_LONG_LONG=8 SIZEOF_STRUCT_TIMEVAL_TV_SEC=8"
        + have(
            """ACCEPT4 ARPA_INET_H CALLOC CLOCK_GETTIME ENDIAN_H EPOLL_CREATE1 FCNTL_H GMTIME_R
            INET6 INTTYPES_H LIMITS_H LISTEN_SHUTDOWN NETINET_IN_H NETINET_TCP_H POLL POLL_H PREAD
            PTHREAD_H PTHREAD_SIGMASK SEARCH_H SENDMSG SIGNAL_H SNPRINTF SOCK_NONBLOCK STDBOOL_H
            STDDEF_H STDLIB_H STRING_H SYSCONF SYS_IOCTL_H SYS_MMAN_H SYS_SELECT_H SYS_SOCKET_H
            SYS_STAT_H SYS_TIME_H SYS_TYPES_H TIME_H UNISTD_H"""
        ),
    ),
)


@functools.cache
def sources() -> Path:
    """A folder for each package, and what was downloaded in downloads/."""

    def fill(folder: Path) -> None:
        (folder / "downloads").mkdir()
        archive.download_sources([library.package for library in LIBRARIES], folder / "downloads")
        for library in LIBRARIES:
            description = min(folder.glob(f"downloads/{library.package}_*.dsc"))
            run("dpkg-source", "--no-copy", "-x", description, folder / library.package)
            run("sh", "-c", library.generate, cwd=folder / library.package)

    recipe = repr([(library.package, library.generate) for library in LIBRARIES])
    return cached(f"libraries/sources-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}", fill)


def notices(root: Path, version: str) -> str:
    parts = [
        (root / "LICENSE").read_text(),
        "The genaware program has the libraries below linked in, and the hook has none of them.\n"
        "libdw and libelf, of elfutils, and libmicrohttpd are used under the GNU Lesser General\n"
        f"Public License. genaware-{version}-sources.tar has their source and that of genaware,\n"
        "with which you can link the program to a changed library: see docs/install.md in it.\n"
        "Offer it wherever you pass these files on.\n",
    ]
    for library in LIBRARIES:
        parts.append(f"== {library.package} {library.version} ==\n")
        for name in ("debian/copyright", *library.licences.split()):
            parts.append((library.source / name).read_text(encoding="utf-8"))
    return "\n".join(parts)
