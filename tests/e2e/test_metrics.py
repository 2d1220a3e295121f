"""`genaware metrics` as a file and as a server, and what Prometheus makes of it."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import time

import pytest

import harness
import prometheus
import stored

LEAK = "Endless.Program.s_receipts"
FAMILY = r"genaware_\w+"


@pytest.fixture
def start():
    """harness.start(), for a process that is killed when the test ends."""
    with contextlib.ExitStack() as stack:

        def start(command, **options):
            process = harness.start(command, **options)
            stack.callback(harness.stop, process)
            return process

        yield start


@pytest.fixture
def listen(start):
    """listen(folder) gives the Popen of a server, and its host and port."""

    def listen(folder, address="0"):
        process = start([harness.GENAWARE, "metrics", folder, "--listen", address])
        line = process.stderr.readline()
        found = re.fullmatch(r"genaware: serving http://(\S+)/metrics\n", line)
        assert found, line
        return process, found[1]

    return listen


@pytest.fixture
def folder(tmp_path):
    """It has the history of one process, under a name that needs escaping."""
    captures = tmp_path / 'a "b\\c'
    captures.mkdir()
    history = stored.unpack(stored.RELEASES[-1], tmp_path) / "quotes.history"
    shutil.copy(history, captures / "genaware.7.history")
    return captures


def connect(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=harness.TIMEOUT)


def is_closed(connection):
    """Waits until the server either answers or closes it."""
    with contextlib.suppress(ConnectionError):
        return connection.recv(1) == b""
    return True


def lint(text):
    harness.run([prometheus.program("promtool"), "check", "metrics"], input=text).expect(0)


def test_the_server_is_on_loopback_and_has_one_page_to_read(genaware, listen, folder):
    process, address = listen(folder)
    assert address.startswith("127.0.0.1:")
    url = f"http://{address}/metrics"
    status, headers, text = prometheus.fetch(url)
    assert (status, text) == (200, genaware("metrics", folder).expect(0).stdout)
    assert headers["Content-Type"].startswith("text/plain; version=0.0.4")
    assert prometheus.fetch(url, "HEAD")[::2] == (200, "")
    assert prometheus.fetch(url, "POST")[0] == 405
    assert prometheus.fetch(f"http://{address}/genaware.7.history")[0] == 404

    taken = genaware("metrics", folder, "--listen", address).expect(3)
    assert f"cannot listen on {address}: Address already in use" in taken.stderr

    shutil.rmtree(folder)
    for _ in range(2):
        assert re.search(r"^genaware_folder_readable{.*} 0$", prometheus.fetch(url)[2], re.M)
    process.send_signal(signal.SIGTERM)
    _, said = process.communicate()
    assert (process.returncode, said.count("cannot list")) == (0, 1)


@pytest.mark.slow
def test_a_client_is_limited_in_connections_and_in_time(listen, folder):
    _, address = listen(folder)
    with contextlib.ExitStack() as stack:
        *idle, slow, surplus = (stack.enter_context(connect(address)) for _ in range(9))
        with contextlib.suppress(ConnectionError):
            surplus.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
        assert is_closed(surplus)

        with pytest.raises(ConnectionError):
            for letter in b"GET /metrics" + b"s" * harness.TIMEOUT:
                slow.sendall(bytes([letter]))
                time.sleep(1)
        assert all(map(is_closed, idle))
    assert prometheus.fetch(f"http://{address}/metrics")[0] == 200


def test_the_file_is_replaced_whole_again_and_again(genaware, start, folder, tmp_path):
    out = tmp_path / "textfile/genaware.prom"
    command = ["metrics", folder, "--out", out, "--every", "100ms"]
    assert "cannot write" in genaware(*command).expect(3).stderr
    out.parent.mkdir()
    process = start([harness.GENAWARE, *command], umask=0o022)
    harness.wait_until(out.exists, "the file")
    with out.open() as first:
        shutil.copy(folder / "genaware.7.history", folder / "genaware.8.history")
        harness.wait_until(lambda: 'process="8"' in out.read_text(), "the second process")
        assert 'process="8"' not in first.read()
    process.send_signal(signal.SIGTERM)
    assert (process.communicate(), process.returncode) == (("", ""), 0)
    assert list(out.parent.iterdir()) == [out]
    assert out.stat().st_mode & 0o777 == 0o644


def test_an_idle_process_is_seen_to_be_alive(genaware, start_hooked, dotnet, sample, tmp_path):
    process = start_hooked(dotnet, sample("endless-service"), "quiet", env=harness.LARGE_GEN0)
    assert process.stdout.readline() == "ready\n"
    (history,) = tmp_path.glob("*.history")
    # The size of the process may still change once, which is written too.
    for _ in range(3):
        os.utime(history, (0, 0))
        harness.wait_until(lambda: history.stat().st_mtime > 0, "a sign of life")
    assert f'process="{process.pid}"' in genaware("metrics", tmp_path).expect(0).stdout


def test_the_series_are_documented_and_follow_the_conventions(genaware, folder):
    text = genaware("metrics", folder, folder.parent).expect(0).stdout
    page = (harness.ROOT / "docs/fleet.md").read_text(encoding="utf-8")
    assert set(re.findall(f"`({FAMILY})", page)) == set(re.findall(FAMILY, text))
    lint(text)


def test_the_alert_rules_pass_their_tests():
    command = [prometheus.program("promtool"), "test", "rules", "alerts.test.yml"]
    harness.run(command, cwd=prometheus.FOLDER).expect(0)


def check_dashboard(server):
    def filled(query):
        return re.sub(r"\$(job|program)\b", ".*", query)

    dashboard = json.loads((prometheus.FOLDER / "dashboard.json").read_text(encoding="utf-8"))
    choices = {}
    for variable in dashboard["templating"]["list"][1:]:
        series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        choices[label] = server.get(f"label/{label}/values", **{"match[]": filled(series)})
    assert choices == {"job": ["shop"], "program": ["endless-service.dll"]}

    results = {}
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            rows = results[panel["title"]] = server.query(filled(target["expr"]))
            assert rows, target
            for label in re.findall(r"{{(\w+)}}", target.get("legendFormat", "")):
                assert all(label in labels for labels, _ in rows), target
    assert results["Leaking"] == [({}, 2)]
    assert [labels["holder"] for labels, _ in results["What leaks"]] == [LEAK, LEAK]


@pytest.mark.slow
def test_prometheus_pages_for_the_two_of_five_that_leak(start, listen, dotnet, sample, tmp_path):
    prometheus.program("prometheus")
    folders = [tmp_path / f"service{number}" for number in range(5)]
    for folder in folders:
        folder.mkdir()
    targets = [listen(folder)[1] for folder in folders]
    leaking = sorted(targets[:2])

    with prometheus.scraping(targets, tmp_path / "prometheus") as server:
        env = harness.HOOK_ENV | harness.SMALL_GEN0 | {"DOTNET_GCHeapHardLimit": "0x80000000"}
        program = sample("endless-service")
        services = [
            start(dotnet.command(program, word), env=env, cwd=folder)
            for word, folder in zip(["leak"] * 2 + ["calm"] * 3, folders, strict=True)
        ]

        def wait_for(condition):
            def look():
                time.sleep(0.5)
                return condition()

            harness.wait_until(look, lambda: server.query("genaware_verdict == 1 or ALERTS"))

        def paged(name):
            return sorted(alert["labels"]["instance"] for alert in server.firing(name))

        wait_for(
            lambda: (
                len(server.query('genaware_verdict{verdict="healthy"} == 1')) == 3
                and paged("GenawareLeakInSeveralInstances") == leaking
                and paged("GenawareLimitWithinAnHour") == leaking
            )
        )
        for service in services:
            harness.stop(service)

        # The kill hides nothing.
        for alert in server.get("alerts")["alerts"]:
            assert alert["labels"]["holder"] == LEAK
            assert alert["annotations"]["summary"].startswith(f"{LEAK} leaks in ")
        ever = server.query("count by (instance) (max_over_time(ALERTS[1h]))")
        assert sorted(labels["instance"] for labels, _ in ever) == leaking
        check_dashboard(server)
        text = prometheus.fetch(f"http://{leaking[0]}/metrics")[2]
        assert f'holder="{LEAK}"' in text
        lint(text)

        def has_ended_long_ago():
            for path in tmp_path.glob("service*/*"):
                with contextlib.suppress(FileNotFoundError):
                    os.utime(path, (time.time() - 16 * 60,) * 2)
            return not server.get("alerts")["alerts"] and not server.query("genaware_verdict")

        wait_for(has_ended_long_ago)
