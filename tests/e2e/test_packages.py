"""What scripts/packages makes, where it is meant to go: SDKs, musl, glibc 2.17 and containers.

To save time it is built for x86-64 only and without optimisation, unless GA_TEST_PACKAGES names a
folder that has the packages already.
"""

import contextlib
import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

import pytest
import yaml

import demo
import harness
import roots
import service
import subject
from test_core_reading import ORDERS
from test_verdict import LEAK

pytestmark = pytest.mark.slow

IMAGES = harness.ROOT / "packaging/images"
SYSTEMS = {"musl": roots.musl_runtime, "glibc-2.17": roots.old_glibc_runtime}


def tool(*command, **options):
    return harness.run(command, timeout=10 * harness.TIMEOUT, **options).expect(0).stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    if folder := os.environ.get("GA_TEST_PACKAGES"):
        return Path(folder).resolve()
    folder = tmp_path_factory.mktemp("packages")
    script = harness.ROOT / "scripts/packages"
    roots.toolchain.run(script, "-O0", "--build", harness.BUILD, "--out", folder, "linux-musl-x64")
    return folder


@pytest.fixture
def as_root():
    if os.geteuid() != 0:
        pytest.skip("running something as another user needs root")
    subject.unshare("--mount", "--pid", "--fork")


def steps_of(dockerfile):
    text = (IMAGES / dockerfile).read_text().replace("\\\n", " ")
    return [line.split(" ", 1) for line in text.splitlines() if line and line[0] != "#"]


def build_image(dockerfile, root, context, images=None):
    """Does in a root folder what Docker would, and gives the entry point."""
    for verb, rest in steps_of(dockerfile):
        words = shlex.split(rest)
        if verb == "ADD":
            root.outside(words[1]).mkdir()
            tool("tar", "-xf", context / words[0], "-C", root.outside(words[1]))
        elif verb == "COPY":
            image = words[0].removeprefix("--from=")
            source = images[image].outside(words[1]) if len(words) == 3 else context / words[0]
            shutil.copytree(source, root.outside(words[-1]))
        elif verb == "ENV":
            for name, value in (word.split("=", 1) for word in words):
                root.env[name] = value.replace("$PATH", root.env["PATH"])
        elif verb == "ENTRYPOINT":
            entry_point = json.loads(rest)
        else:
            assert verb == "FROM" or (verb, rest) == ("USER", str(roots.USER))
    return entry_point


@pytest.fixture
def image(as_root, packages, tmp_path):
    """genaware's own, as a roots.Root."""
    root = roots.like_alpine(tmp_path / "image")
    assert build_image("Dockerfile", root, packages) == ["genaware"]
    return root


def publish(name, folder):
    folder.mkdir(parents=True)
    for ending in (".dll", ".runtimeconfig.json"):
        shutil.copy(harness.sample(name).with_suffix(ending), folder / f"shop{ending}")


def volume(folder):
    folder.mkdir()
    folder.chmod(0o777)
    return folder


@contextlib.contextmanager
def serving(root, *words):
    """Gives the pid, as it is outside the container."""
    process = harness.start(root.command(*words), env=harness.SMALL_GEN0)
    try:
        assert process.stdout.readline() in ("ready\n", "done\n"), process.stderr.read()
        yield subject.children_of(process.pid)[0]
    finally:
        harness.stop(process)


def assert_finds_the_leak(genaware, root, entry_point, captures):
    """The censuses and the dump are made in the container, by the program for its C library."""
    with serving(root, *entry_point, "leak") as pid:
        harness.wait_for_dumps(captures)
        harness.wait_until(
            lambda: LEAK in genaware("leaks", captures).stdout.partition("\n\n")[0],
            lambda: repr(genaware("leaks", captures)),
        )
        os.kill(pid, signal.SIGKILL)
    assert harness.query(harness.dumps_in(captures)[0], "SELECT text FROM warnings") == []


def test_the_checksums_the_notices_and_the_sources(packages):
    checked = tool("sha256sum", "--check", "SHA256SUMS", cwd=packages)
    assert len(checked.splitlines()) == len(list(packages.iterdir())) - 1
    (binaries,), (sources,) = packages.glob("*-linux.tar.gz"), packages.glob("*-sources.tar")
    notices = tool("tar", "-xOf", binaries, "genaware/NOTICES")
    listing = tool("tar", "-tf", sources)
    for library in ("elfutils", "libmicrohttpd", "sqlite3", "zlib"):
        assert f"== {library} " in notices and f"libraries/{library}_" in listing
    assert notices.count("GNU LESSER GENERAL PUBLIC LICENSE") >= 2 and sources.name in notices
    assert "/scripts/packages\n" in listing


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_service_with_genaware_in_its_image(genaware, image, tmp_path, system):
    root = SYSTEMS[system](tmp_path / "service")
    publish("endless-service", tmp_path / "publish")
    entry_point = build_image("service.Dockerfile", root, tmp_path, {"genaware:0.2.0": image})
    root.mounts["/captures"] = volume(tmp_path / "captures")
    assert_finds_the_leak(genaware, root, entry_point, tmp_path / "captures")


def test_kubernetes_own_client_reads_the_examples(dotnet, tmp_path):
    read = dotnet.command(harness.from_nuget("read-pod.cs"))
    pod, wrong = IMAGES / "pod.yaml", tmp_path / "wrong.yaml"
    assert tool(*read, pod, IMAGES / "attach.yaml") == "genaware shop\ngenaware-attach\n"
    wrong.write_text(pod.read_text().replace("readOnly", "readonly"))
    assert "'readonly' not found" in harness.run([*read, wrong]).stderr


def test_an_init_container(genaware, image, tmp_path):
    pod = yaml.safe_load((IMAGES / "pod.yaml").read_text())["spec"]
    (first,), (shop,) = pod["initContainers"], pod["containers"]
    volumes = {entry["name"]: volume(tmp_path / entry["name"]) for entry in pod["volumes"]}
    root = roots.old_glibc_runtime(tmp_path / "service")
    for container, its_root in ((first, image), (shop, root)):
        its_root.mounts |= {m["mountPath"]: volumes[m["name"]] for m in container["volumeMounts"]}
    printed = tool(*image.command("genaware", *first["args"], "--out=/captures", "--format=k8s"))
    assert yaml.safe_load(printed)["env"] == shop["env"]
    root.env |= {variable["name"]: variable["value"] for variable in shop["env"]}
    publish("endless-service", root.outside("/app"))
    assert_finds_the_leak(genaware, root, ["dotnet", "/app/shop.dll"], volumes["captures"])


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_ephemeral_container_attaches_and_then_another(genaware, image, tmp_path, system):
    (visitor,) = yaml.safe_load((IMAGES / "attach.yaml").read_text())["spec"]["ephemeralContainers"]
    root = SYSTEMS[system](tmp_path / "service")
    publish("endless-service", root.outside("/app"))
    with serving(root, "dotnet", "/app/shop.dll", "leak") as pid:
        words = [re.sub(r"^10m$", "1s", word) for word in visitor["args"]]
        harness.run(image.command("genaware", *words, beside=pid))
        assert list(image.outside(words[-1]).glob("*.history"))
        # The file that the hook was loaded from is gone by now.
        second = image.command("genaware", "snapshot", "1", "--out=/tmp/second", beside=pid)
        dump = image.outside(tool(*second).strip())
        assert LEAK in genaware("report", dump).expect(0).stdout
        maps = Path(f"/proc/{pid}/maps").read_text()
        assert len(set(re.findall(r"\S*/libgenaware-clr.so", maps))) == 1


def test_a_hook_that_cannot_load_says_so(image, tmp_path):
    root = roots.musl_runtime(tmp_path / "service")
    publish("demo", tmp_path / "publish")
    entry_point = build_image("service.Dockerfile", root, tmp_path, {"genaware:0.2.0": image})
    shutil.rmtree(root.outside("/opt/genaware/linux-musl-x64"))
    stderr = harness.run(root.command(*entry_point)).expect(0).stderr
    assert re.fullmatch(r"genaware: cannot load the hook: .*linux-musl-x64.*unwatched\n", stderr)


@pytest.mark.parametrize(
    ("system", "platform"), zip(SYSTEMS, ("linux-musl-x64", "linux-x64"), strict=True)
)
def test_the_program_needs_nothing_and_reads_a_core(image, tmp_path, system, platform):
    root = SYSTEMS[system](tmp_path / "service")
    root.mounts["/genaware"] = image.outside(f"/opt/genaware/{platform}")
    publish("on-command", root.outside("/app"))
    run = ["/genaware/genaware", "run", "--core", "--bytes=2MB", "--out=/tmp/out", "--"]
    command = root.command(*run, "dotnet", "/app/shop.dll")
    harness.run(command, input="pile 4\nleak\n", env=service.ENV).expect(0)
    (core,) = root.outside("/tmp/out").glob("*.core")
    report = root.command("/genaware/genaware", "report", f"/tmp/out/{core.name}")
    assert ORDERS in tool(*report)
    core.unlink()


def test_musls_malloc_is_accounted_for(genaware, image, tmp_path):
    """Each round allocates 1 MB in one block, which has a mapping of its own."""
    root = roots.musl_runtime(tmp_path / "service")
    publish("on-command", root.outside("/app"))
    process = harness.start(root.command("dotnet", "/app/shop.dll"), env=service.ENV)
    try:
        running, used = service.Service(process), []
        for command in ("full", "native 20"):
            running.do(command)
            (pid,) = subject.children_of(process.pid)
            dump = tool(image.outside("/opt/genaware/genaware"), "snapshot", pid, cwd=tmp_path)
            memory = genaware("memory", "--json", tmp_path / dump.strip()).json()
            parts = {part["part"]: part["bytes"] for part in memory["parts"]}
            used.append(parts["malloc-used"])
            assert parts["stacks"] > 0 and parts["other"] < memory["rss_bytes"] / 10
    finally:
        harness.stop(process)
    assert used[0] > 1e6 and used[1] - used[0] == pytest.approx(20e6, rel=0.05)


def install(sdk, packages, folder, verb="install"):
    where = ["--tool-path", folder, "--configfile", packages / "nuget.config"]
    tool(sdk, "tool", verb, "genaware", *where, env={"DOTNET_CLI_HOME": folder.parent / "home"})
    return folder / "genaware"


@pytest.mark.parametrize("major", [8, 9, 10])
def test_the_tool_installs_and_names_the_field(packages, sample, tmp_path, major):
    at_hand = [runtime.path for runtime in harness.runtimes() if runtime.major == major]
    sdk = at_hand[0] if at_hand else roots.from_setup("install_dotnet", str(major))
    command = install(sdk, packages, tmp_path / "tools")
    env = {"DOTNET_ROOT": sdk.parent, "TMPDIR": volume(tmp_path / "tmp")} | harness.SMALL_GEN0
    run = [command, "run", demo.WHOLE_LIST, "--", sdk, sample("demo")]
    assert demo.LIST.headline in harness.run(run, env=env, cwd=tmp_path).expect(0).stderr
    assert list(env["TMPDIR"].iterdir()) == []
    ignored = tool(command, "run", "--", "grep", "SigIgn", "/proc/self/status", env=env)
    assert not int(ignored.split()[1], 16) >> (signal.SIGPIPE - 1) & 1


def test_the_tool_serves_another_user_and_its_copy_outlasts_it(as_root, dotnet, packages, tmp_path):
    command = install(dotnet.path, packages, tmp_path / "tools")
    env = {"DOTNET_ROOT": dotnet.path.parent}
    assert "--copy" in harness.run([command, "env"], env=env).expect(0).stderr
    root = roots.musl_runtime(tmp_path / "service")
    copy = tmp_path / "copy"
    for _ in range(2):
        made = harness.run([command, "env", "--json", "--copy", copy], env=env, umask=0o077)
        assert made.expect(0).stderr == ""
    publish("on-command", root.outside("/app"))
    with serving(root, "dotnet", "/app/shop.dll") as pid:
        tool(command, "snapshot", pid, "--out", tmp_path / "first", env=env)
        shutil.rmtree(tmp_path / "tools")
        tool(copy / "genaware", "snapshot", pid, "--out", tmp_path / "second")
    assert harness.dumps_in(tmp_path / "first") and harness.dumps_in(tmp_path / "second")

    root.mounts |= {str(copy): copy, "/out": volume(tmp_path / "out")}
    root.env |= made.json()["variables"] | {"GENAWARE_OUT": "/out", "GENAWARE_BYTES": "2MB"}
    process = harness.start(root.command("dotnet", "/app/shop.dll"), env=service.ENV)
    try:
        service.Service(process).do("pile 4", "leak")
        assert harness.wait_for_dumps(tmp_path / "out")[0].stat().st_uid == roots.USER
    finally:
        harness.stop(process)
