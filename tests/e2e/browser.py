"""Drives a headless Chromium through its DevTools pipe, with no port and no driver."""

import base64
import contextlib
import json
import os
import select
import shutil
import subprocess

import pytest

import harness

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--hide-scrollbars",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    """One tab. `events` has all that happened since the last open()."""

    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._calls = 0
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def _receive(self):
        while b"\0" not in self._unread:
            ready, _, _ = select.select([self._process.stdout], [], [], harness.TIMEOUT)
            more = os.read(self._process.stdout.fileno(), 1 << 20) if ready else b""
            if not more:
                pytest.fail("Chromium has ended or does not answer")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request) + "\0")
        self._process.stdin.flush()
        while (message := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path, *, scheme="light", width=1180, height=900):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((node) => node.textContent)")

    def point_at(self, selector, text=""):
        """Moves the mouse to the first such element that contains the text."""
        place = self.evaluate(
            f"""(() => {{
              const node = [...document.querySelectorAll({json.dumps(selector)})]
                .find((node) => node.textContent.includes({json.dumps(text)}));
              node.scrollIntoView({{block: "center"}});
              const box = node.getClientRects()[0];
              return {{x: box.x + box.width / 2, y: box.y + box.height / 2}};
            }})()"""
        )
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector, text=""):
        place = self.point_at(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def type(self, selector, text):
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def problems(self):
        """Exceptions, violations of the policy, and requests for anything but the page."""
        self.evaluate("0")
        requests = [sent["request"]["url"] for sent in self.seen("Network.requestWillBeSent")]
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded") + requests[1:]

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


@contextlib.contextmanager
def launch(folder):
    """A Browser, with its profile in the folder. With CI set, a missing Chromium is a failure."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    # Chromium refuses to start its sandbox as root.
    flags = [*FLAGS, f"--user-data-dir={folder}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    # It takes the pipe on descriptors 3 and 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *flags]
    process = harness.start(command, env={"HOME": folder}, stderr=subprocess.DEVNULL)
    try:
        yield Browser(process)
    finally:
        harness.stop(process)
