"""A real Prometheus on loopback, with the rules that genaware ships."""

import contextlib
import json
import os
import re
import shutil
import urllib.error
import urllib.parse
import urllib.request

import pytest

import harness

FOLDER = harness.ROOT / "monitoring"


def program(name):
    """Without it a test skips, or fails in CI."""
    path = shutil.which(name)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} is not on PATH; scripts/check gets it from Debian")
    return path


def fetch(url, method="GET"):
    """The status, the headers and the text of an answer, past any proxy."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        answer = opener.open(urllib.request.Request(url, method=method), timeout=harness.TIMEOUT)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    with answer:
        return answer.status, answer.headers, answer.read().decode()


class Server:
    def __init__(self, address):
        self.url = f"http://{address}"

    def get(self, path, **parameters):
        status, _, text = fetch(f"{self.url}/api/v1/{path}?{urllib.parse.urlencode(parameters)}")
        assert status == 200, (parameters, text)
        return json.loads(text)["data"]

    def query(self, expression):
        """Pairs of labels and a value."""
        rows = self.get("query", query=expression)["result"]
        return [(row["metric"], float(row["value"][1])) for row in rows]

    def firing(self, name):
        alerts = self.get("alerts")["alerts"]
        return [a for a in alerts if (a["labels"]["alertname"], a["state"]) == (name, "firing")]


@contextlib.contextmanager
def scraping(targets, folder):
    """Gives a Server. Its alerts wait 2 s where the shipped ones wait for minutes."""
    folder.mkdir()
    rules = (FOLDER / "alerts.yml").read_text(encoding="utf-8")
    (folder / "alerts.yml").write_text(re.sub(r"for: \d+m$", "for: 2s", rules, flags=re.M))
    settings = {
        "global": {"scrape_interval": "2s", "evaluation_interval": "1s"},
        "rule_files": ["alerts.yml"],
        "scrape_configs": [{"job_name": "shop", "static_configs": [{"targets": targets}]}],
    }
    (folder / "settings.yml").write_text(json.dumps(settings))
    flags = ["--config.file=settings.yml", "--storage.tsdb.path=data"]
    log = folder / "log"
    with log.open("w") as messages:
        command = [program("prometheus"), *flags, "--web.listen-address=127.0.0.1:0"]
        process = harness.start(command, cwd=folder, stderr=messages)
    try:

        def address():
            text = log.read_text()
            assert process.poll() is None, text
            return "ready to receive" in text and re.search(r'Listening on" address=(\S+)', text)

        yield Server(harness.wait_until(address, log.read_text)[1])
    finally:
        harness.stop(process)
