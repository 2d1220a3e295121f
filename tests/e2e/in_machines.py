"""Tests in virtual machines, for `make machines`: arm64, and systemd with cgroup v2.

The name keeps pytest from collecting them unasked. Each boot serves several tests.
"""

import contextlib
import json
import os
import re
import shutil
from pathlib import Path

import pytest

import harness
import machines
import roots
from harness import query
from test_core_reading import ORDERS
from test_names import FIRST_FULL_COLLECTION, Dump, assert_reads_as_in_the_source

KERNELS = {
    4: lambda: machines.debians_kernel("arm64", "linux-image-cloud-arm64"),
    16: lambda: machines.debians_kernel("arm64", "linux-image-6.12-arm64-16k"),
    64: machines.kernel_with_64k_pages,
}
# By the size of a page in KB. Emulation is slow, so only one kernel has every runtime.
MAJORS = {4: (8, 9, 10, 11), 16: (10,), 64: (10,)}
ENV = " ".join(f"{name}={value}" for name, value in harness.DOTNET_ENV.items())

ON_ARM64 = f"""
export {ENV} DOTNET_GCgen0size=4000000 DOTNET_ROOT=/net10
genaware=/genaware/genaware
grep -m1 KernelPageSize /proc/self/smaps >page
for root in /net*; do
    $genaware run {" ".join(FIRST_FULL_COLLECTION)} --out ".$root" -- \\
        $root/dotnet /app/names.dll >".$root.txt"
done
mkfifo /tmp/input
/net10/dotnet /app/on-command.dll </tmp/input >/tmp/answers &
pid=$!
exec 3>/tmp/input
printf 'pile 12\\nnative 20\\n' >&3
until [ "$(wc -l </tmp/answers)" = 3 ] || [ ! -d /proc/$pid ]; do sleep 1; done
$genaware snapshot $pid --out attached
$genaware snapshot $pid --core --out /tmp/second
$genaware import /tmp/second/*.core -o from-core.db
"""

UNDER_SYSTEMD = """
/genaware/genaware env --copy /opt/genaware --format systemd --out /var/lib/captures \\
    --census-cpu 10m >/tmp/drop-in
for name in plain watched; do
    mkdir /etc/systemd/system/$name.service.d
    cp /app/unit /etc/systemd/system/$name.service
done
cp /tmp/drop-in /etc/systemd/system/watched.service.d/genaware.conf
printf '[Service]\\nEnvironment=REST=0\\n' >/etc/systemd/system/plain.service.d/fast.conf
systemctl daemon-reload
for name in plain watched; do
    systemctl start $name
    while systemctl is-active --quiet $name; do sleep 5; done
    systemctl show $name -p Result -p ExecMainStatus >$name.state
    dmesg -c >$name.kernel
done
stat -f -c %t /sys/fs/cgroup >cgroup
/genaware/genaware leaks --json /var/lib/captures >leaks.json
/genaware/genaware leaks /var/lib/captures
"""

# The collector's own limit is raised, or it would throw before the kernel acts.
UNIT = f"""[Unit]
DefaultDependencies=no
[Service]
ExecStart=/dotnet/dotnet /app/doomed-service.dll $REST
Environment={ENV} DOTNET_GCHeapHardLimit=0x40000000 DOTNET_GCgen0size=400000 REST=50
MemoryMax=200M
User=nobody
StateDirectory=captures
ProtectSystem=strict
PrivateTmp=yes
NoNewPrivileges=yes
SystemCallFilter=@system-service
StandardOutput=append:/out/%N.log
"""


def guest(folder, platform, *samples):
    """A root folder with the portable genaware and these programs."""
    packages = os.environ.get("GA_TEST_PACKAGES")
    if packages is None:
        packages = folder / "packages"
        script = harness.ROOT / "scripts/packages"
        roots.toolchain.run(script, "--build", harness.BUILD, "--out", packages, platform)
    root = folder / "root"
    (root / "app").mkdir(parents=True)
    roots.toolchain.run("tar", "-xf", min(Path(packages).glob("*-linux.tar.gz")), "-C", root)
    for name in samples:
        for ending in (".dll", ".runtimeconfig.json"):
            shutil.copy(harness.sample(name).with_suffix(ending), root / "app")
    return root


def add_runtime(dotnet, folder):
    for part in ("host", "shared/Microsoft.NETCore.App"):
        shutil.copytree(dotnet.parent / part, folder / part)
    shutil.copy(dotnet, folder)


@pytest.fixture(scope="module", params=KERNELS, ids=lambda size: f"{size}k")
def arm64(request, tmp_path_factory):
    """The size of a page in KB, and the folder with what ON_ARM64 left."""
    root = guest(tmp_path_factory.mktemp("arm64"), "linux-arm64", "names", "on-command")
    for major in MAJORS[request.param]:
        add_runtime(roots.foreign_dotnet(f"arm{major}"), root / f"net{major}")
    out = machines.run_on_arm64(KERNELS[request.param](), root, ON_ARM64)
    print((out / "log").read_text())
    assert (out / "page").read_text().split()[1] == str(request.param)
    return request.param, out


def test_statics_delegates_and_stack_roots_read_as_in_the_source(arm64):
    size, out = arm64
    for major in MAJORS[size]:
        (path,) = harness.dumps_in(out / f"net{major}")
        dump = Dump(path)
        with contextlib.closing(dump.database):
            assert_reads_as_in_the_source(dump, (out / f"net{major}.txt").read_text())


def test_the_clone_and_a_core_have_every_object(arm64, genaware):
    """The heap is large enough for the clone to give pages back while it walks."""
    _, out = arm64
    for dump in (*harness.dumps_in(out / "attached"), out / "from-core.db"):
        orders = "SELECT sum(objects) FROM type_stats WHERE type = 'Service.Order'"
        assert query(dump, orders) == [(12_002,)]
        assert ORDERS in genaware("report", dump).expect(0).stdout
        assert query(dump, "SELECT text FROM warnings") == []


def test_resident_memory_has_its_parts(arm64, genaware):
    (dump,) = harness.dumps_in(arm64[1] / "attached")
    parts = {p["part"]: p["bytes"] for p in genaware("memory", "--json", dump).json()["parts"]}
    assert 20e6 < parts["malloc-used"] < 30e6 and 12e6 < parts["live"] < 14e6
    assert parts["stacks"] > 0


@pytest.fixture(scope="module")
def systemd(dotnet, tmp_path_factory):
    """The folder with what UNDER_SYSTEMD left."""
    root = guest(tmp_path_factory.mktemp("systemd"), "linux-x64", "doomed-service")
    add_runtime(dotnet.path, root / "dotnet")
    (root / "app/unit").write_text(UNIT)
    out = machines.run_under_systemd(root, UNDER_SYSTEMD)
    print((out / "log").read_text())
    assert (out / "cgroup").read_text() == "63677270\n"
    return out


def test_the_verdict_names_the_holder_after_the_kernel_has_killed_the_service(systemd):
    assert "Memory cgroup out of memory" in (systemd / "watched.kernel").read_text()
    assert "ExecMainStatus=9\n" in (systemd / "watched.state").read_text()
    leaks = json.loads((systemd / "leaks.json").read_text())
    named = [holder["holder"] for holder in leaks["holders"] if holder["verdict"] == "leak"]
    assert (leaks["verdict"], named) == ("leaking", ["Doomed.Program.s_receipts"])


def test_nothing_has_brought_the_kill_forward(systemd):
    """The kernel lists the cgroup's processes when it kills. The hook itself takes some memory."""
    kernel = (systemd / "watched.kernel").read_text()
    assert re.findall(r"\] \[ *\d+\] +65534 .* (\S+)$", kernel, re.M) == ["dotnet"]
    plain, watched = (
        int(re.findall(r"^kept (\d+)$", (systemd / f"{name}.log").read_text(), re.M)[-1])
        for name in ("plain", "watched")
    )
    print(f"killed with {plain} MB kept without genaware, and {watched} MB with it")
    assert watched >= plain - 6
