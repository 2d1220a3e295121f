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
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}


class Browser:
    """One tab. `events` has all that happened since the last open()."""

    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._calls = 0
        self._session = {}
        self._url = None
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

    def _send(self, method, **params):
        self._calls += 1
        request = {"id": self._calls, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request) + "\0")
        self._process.stdin.flush()

    def call(self, method, **params):
        self._send(method, **params)
        while (message := self._receive()).get("id") != self._calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def emulate(self, *, scheme="light", width=1180, height=900):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def _load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self._receive()

    def open(self, path, fragment="", **screen):
        """Loads the page afresh, as from a link that someone sent."""
        self.emulate(**screen)
        if fragment:
            self._load("Page.navigate", url="about:blank")
        self._url = path.as_uri()
        self._load("Page.navigate", url=self._url + fragment)

    def reload(self):
        self._load("Page.reload")

    def go(self, steps):
        """Back or Forward, which must stay inside the page."""
        self.evaluate(
            f"""new Promise((resolve) => {{
              addEventListener("popstate", () => requestAnimationFrame(resolve), {{once: true}});
              history.go({steps});
            }})"""
        )

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((node) => node.textContent)")

    def _find(self, selector, text):
        """Scrolls to the first such element that contains the text, and gives its middle."""
        return self.evaluate(
            f"""(() => {{
              const node = [...document.querySelectorAll({json.dumps(selector)})]
                .find((node) => node.textContent.includes({json.dumps(text)}));
              node.scrollIntoView({{block: "center"}});
              const box = node.getClientRects()[0];
              return {{x: box.x + box.width / 2, y: box.y + box.height / 2}};
            }})()"""
        )

    def point_at(self, selector, text=""):
        place = self._find(selector, text)
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        return place

    def click(self, selector, text=""):
        place = self.point_at(selector, text)
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def tap(self, selector, text=""):
        place = self._find(selector, text)
        self.evaluate("void (tapped = new Promise((done) => addEventListener('click', done)))")
        # To wait for an answer in between could make it a long press.
        self._send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.evaluate("tapped.then(() => {})")

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            text = "\r" if key == "Enter" else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def type(self, selector, text):
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def problems(self):
        """Exceptions, violations of the policy, and requests for anything but the page."""
        self.evaluate("0")
        requests = [sent["request"]["url"] for sent in self.seen("Network.requestWillBeSent")]
        others = [url for url in requests if url != self._url]
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded") + others

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def print(self, path):
        """To a PDF, with the browser's defaults, which leave out backgrounds."""
        path.write_bytes(base64.b64decode(self.call("Page.printToPDF")["data"]))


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
