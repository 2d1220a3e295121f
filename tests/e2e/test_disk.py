"""Too little disk, at each step of a capture, and folders that cannot be trusted."""

import contextlib
import os
import resource
import shutil
from pathlib import Path

import pytest

import harness
import subject
from subject import endings

# With W^X the runtime keeps its code in a file, and cannot itself start under a small limit.
SMALL_FILES = {"DOTNET_EnableWriteXorExecute": "0"}


def start_on_tmpfs(app, dotnet, options, env=None, **more):
    """Mounts a tmpfs on the working folder, for this process alone. Returns a path to it."""
    mount = f'mount -t tmpfs -o {options} tmpfs "$PWD" && cd "$PWD" && exec "$@"'
    before = [*subject.unshare("--mount"), "sh", "-c", mount, "sh"]
    app.start(dotnet, env, before=before, **more).do("server")
    return Path(f"/proc/{app.pid}/cwd")


@pytest.mark.parametrize(
    ("size", "message", "left"),
    [("32k", "No space left on device", []), ("1m", "the disk is too full", ["spool"])],
)
def test_small_disk(app, dotnet, size, message, left):
    folder = start_on_tmpfs(app, dotnet, f"size={size}")
    app.do("objects 40000", "leak 0")
    app.settle()
    (line,) = app.stderr.splitlines()
    assert message in line
    assert endings(folder) == left
    app.finish()


@pytest.mark.parametrize(("step", "left"), [("madvise", []), ("lseek", []), ("flock", ["spool"])])
def test_disk_fills_during_a_capture(app, dotnet, step, left):
    app.faults.hold(step)
    folder = start_on_tmpfs(app, dotnet, "size=4m", {"GENAWARE_COUNT": "2"}, faults=True)
    app.do("leak 0")
    app.faults.reached(step)
    with pytest.raises(OSError, match="No space"):
        (folder / "filler").write_bytes(bytes(5 << 20))
    app.faults.release(step)
    app.settle()
    (line,) = app.stderr.splitlines()
    assert "space" in line
    (folder / "filler").unlink()
    assert endings(folder) == left
    app.do("leak 0")
    app.settle()
    assert endings(folder) == ["db", "db.completed", *left]
    app.finish()


@pytest.mark.parametrize("cloning", [True, False], ids=["clone", "in process"])
@pytest.mark.parametrize(("limit", "left"), [(8_000, []), (300_000, ["spool"])])
def test_limit_on_file_size(app, dotnet, cloning, limit, left):
    before = [] if cloning else [subject.NATIVE / "refuse-clone", "copies"]
    app.start(dotnet, SMALL_FILES, before=["prlimit", f"--fsize={limit}", *before]).do("leak 0")
    app.settle()
    assert "too large" in app.stderr.splitlines()[-1]
    assert endings(app.out) == left
    app.finish()


def test_limit_on_file_size_that_even_a_message_exceeds(app, dotnet):
    app.start(dotnet, SMALL_FILES | {"GENAWARE_BYTES": "1GB"}).do("leak 0")
    resource.prlimit(app.pid, resource.RLIMIT_FSIZE, (0, 0))
    app.finish()
    assert app.stderr == ""


def test_stderr_that_nobody_reads_stops_nothing(app, dotnet):
    reader, writer = os.pipe2(os.O_NONBLOCK)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    app.start(dotnet, {"GENAWARE_DISK": "1"}, stderr=writer).do("leak 0")
    app.finish()
    os.close(reader)
    os.close(writer)


def test_total_of_disk_is_bounded(app, dotnet):
    allowed = 4_000_000
    app.start(dotnet, {"GENAWARE_DISK": allowed, "GENAWARE_COUNT": "100"})
    for _ in range(100):
        app.do("leak 0")
        app.settle()
        if "too little is left" in app.stderr:
            break
    app.do("leak 0", "leak 0")
    app.finish()
    assert len(harness.dumps_in(app.out)) >= 2
    assert sum(path.stat().st_size for path in app.out.glob("genaware.*.*.*")) <= allowed
    assert app.stderr.count("too little is left of GENAWARE_DISK") == 1


def test_read_only_working_folder(app, dotnet, tmp_path):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    start_on_tmpfs(app, dotnet, "ro", {"TMPDIR": elsewhere})
    assert f"Read-only file system; files go to {elsewhere}" in app.stderr
    app.out = elsewhere
    app.capture()
    app.finish()


@pytest.mark.parametrize("step", ["setsid", "madvise", "lseek", "flock", "fsync"])
def test_folder_is_removed(app, dotnet, tmp_path, step):
    app.faults.hold(step)
    env = {"GENAWARE_COUNT": "2", "GENAWARE_OUT": app.out}
    app.start(dotnet, env, faults=True, cwd=tmp_path).do("leak 0")
    app.faults.reached(step)
    shutil.rmtree(app.out)
    app.faults.release(step)
    app.settle()
    (line,) = app.stderr.splitlines()
    assert "wrote" in line if step == "setsid" else "not captured" in line
    assert str(app.out) in line
    app.capture()
    app.finish()


@pytest.mark.parametrize("ending", ["spool", "db", "db.completed"])
@pytest.mark.parametrize("exists", [True, False], ids=["file", "dangling"])
def test_planted_link_is_not_followed(app, dotnet, tmp_path, ending, exists):
    target = tmp_path / "target"
    if exists:
        target.write_text("precious")
    app.start(dotnet).do("server")
    link = app.out / f"genaware.{app.pid}.1.{ending}"
    link.symlink_to(target)
    app.do("leak 0")
    app.settle()
    app.finish()
    assert "exists" in app.said(link.name)
    assert link.is_symlink()
    assert target.read_text() == "precious" if exists else not target.exists()


def test_planted_history_moves_the_names_aside(app, dotnet, tmp_path):
    target = tmp_path / "target"
    plant = ["sh", "-c", 'ln -s "$0" genaware.$$.history && exec "$@"', target]
    dump = app.start(dotnet, before=plant).capture()
    assert dump.name == f"genaware.{app.pid}-1.1.db"
    assert not target.exists()
