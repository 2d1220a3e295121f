"""Boots Linux under QEMU's emulation, with no network, to run a script and bring back its files."""

import base64
import shutil

import harness
import roots
from roots import toolchain

BOOT_TIMEOUT = 3600
COMMON = [
    "-accel",
    "tcg",
    "-m",
    "3072",
    "-nic",
    "none",
    "-display",
    "none",
    "-monitor",
    "none",
    "-no-reboot",
]
KERNEL_FLAGS = "quiet loglevel=1 mitigations=off panic=-1 cryptomgr.notests"

# The script runs in /out, whose files go home by the serial line.
FRAME = """#!/bin/busybox sh
/bin/busybox --install -s /busybox
export PATH=/busybox:/bin:/usr/bin
cd /out
({script}) >log 2>&1
echo BEGIN; tar -cz . | base64; echo END
poweroff -f
"""

# What the runtime and genaware need of a kernel, beyond its smallest configuration.
KERNEL_OPTIONS = """ARM64_64K_PAGES ARM64_VA_BITS_48 BLK_DEV_INITRD BINFMT_ELF BINFMT_SCRIPT PRINTK
    TTY SERIAL_AMBA_PL011 SERIAL_AMBA_PL011_CONSOLE PROC_FS PROC_PAGE_MONITOR SYSFS DEVTMPFS SHMEM
    TMPFS MULTIUSER FUTEX EPOLL EVENTFD SIGNALFD POSIX_TIMERS FILE_LOCKING ADVISE_SYSCALLS
    MEMBARRIER NET UNIX"""


def debians_kernel(architecture, package):
    return max(roots.debian(architecture, package).glob("boot/vmlinuz-*"))


def kernel_with_64k_pages():
    """Debian has none."""

    def fill(folder):
        (folder / "packages").mkdir()
        roots.archive.download_packages("amd64", ["linux-source-6.1"], folder / "packages")
        toolchain.run(
            "dpkg-deb", "-x", min(folder.glob("packages/linux-source*")), folder / "packages"
        )
        toolchain.run("tar", "-xf", folder / "packages/usr/src/linux-source-6.1.tar.xz", cwd=folder)
        tree = folder / "linux-source-6.1"
        options = [
            f"CONFIG_{name}=y\n"
            for name in ("EXPERT", "CC_OPTIMIZE_FOR_SIZE", *KERNEL_OPTIONS.split())
        ]
        (tree / "wanted").write_text("".join(options))
        make = ["make", "ARCH=arm64", "CROSS_COMPILE=aarch64-linux-gnu-", f"-j{toolchain.JOBS}"]
        toolchain.run(*make, "KCONFIG_ALLCONFIG=wanted", "allnoconfig", cwd=tree)
        toolchain.run(*make, "Image", cwd=tree)
        shutil.copy(tree / "arch/arm64/boot/Image", folder)
        shutil.rmtree(tree)
        shutil.rmtree(folder / "packages")

    return toolchain.cached("linux-arm64-64k", fill) / "Image"


def prepare(root, system, script):
    """Adds Debian's files, and the script as /init."""
    shutil.copytree(system, root, symlinks=True, dirs_exist_ok=True)
    for name in ("busybox", "dev", "out", "proc", "run", "sys", "tmp"):
        (root / name).mkdir(exist_ok=True)
    (root / "tmp").chmod(0o1777)
    (root / "bin/sh").symlink_to("busybox")
    (root / "init").write_text(FRAME.format(script=script))
    (root / "init").chmod(0o755)


def boot(root, command):
    """Gives the folder with what the script left."""
    console, out = root.with_name("console"), root.with_name("out")
    shutil.rmtree(root)
    harness.run([*command, *COMMON, "-serial", f"file:{console}"], timeout=BOOT_TIMEOUT).expect(0)
    text = console.read_text(errors="replace")
    assert "\nEND" in text, text
    out.mkdir()
    (out / "files").write_bytes(base64.b64decode(text.split("BEGIN\n")[1].split("\nEND")[0]))
    toolchain.run("tar", "-xzf", "files", cwd=out)
    return out


def run_on_arm64(kernel, root, script):
    mounts = "mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev\n"
    prepare(root, roots.debian("arm64", "busybox-static", "libstdc++6"), mounts + script)
    image = root.with_name("root.cpio")
    toolchain.run("sh", "-c", 'find . | cpio --quiet -o -H newc >"$0"', image, cwd=root)
    machine = ["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a76", "-kernel", kernel]
    out = boot(root, [*machine, "-initrd", image, "-append", f"console=ttyAMA0 {KERNEL_FLAGS}"])
    image.unlink()
    return out


def run_under_systemd(root, script):
    prepare(root, roots.debian("amd64", "systemd", "busybox-static", "libstdc++6"), script)
    (root / "etc/os-release").write_text("ID=debian\n")
    (root / "etc/passwd").write_text("root:x:0:0::/:\nnobody:x:65534:65534::/:\n")
    (root / "etc/group").write_text("root:x:0:\nnogroup:x:65534:\n")
    (root / "etc/machine-id").write_text(32 * "1" + "\n")
    (root / "etc/systemd/system/script.service").write_text(
        "[Unit]\nDefaultDependencies=no\nWants=systemd-journald.service\nAfter=systemd-journald.service\n"
        "[Service]\nExecStart=/init\nStandardOutput=tty\nTTYPath=/dev/ttyS0\n"
    )
    image = root.with_name("disk")
    toolchain.run("/sbin/mke2fs", "-q", "-t", "ext4", "-d", root, image, "2G")
    # This kernel has its drivers for NVMe and ext4 built in.
    machine = ["qemu-system-x86_64", "-cpu", "max", "-device", "nvme,drive=disk,serial=1"]
    machine += ["-drive", f"file={image},if=none,id=disk,format=raw,cache=unsafe"]
    machine += ["-kernel", debians_kernel("amd64", "linux-image-cloud-amd64")]
    flags = "root=/dev/nvme0n1 rw init=/lib/systemd/systemd systemd.unit=script.service"
    out = boot(root, [*machine, "-append", f"console=ttyS0 {flags} {KERNEL_FLAGS}"])
    image.unlink()
    return out
