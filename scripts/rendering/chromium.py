"""Headless Chromium, driven over its DevTools pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import require
from .browser import Point, Tab

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
)
# Chromium reads commands from descriptor 3 and answers on 4.
LAUNCHER = "import os, sys; os.dup2(0, 3); os.dup2(1, 4); os.dup2(2, 1); os.execv(sys.argv[1], sys.argv[1:])"
KEY_CODES = {
    "Tab": 9,
    "Enter": 13,
    "End": 35,
    "Home": 36,
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
}
COMPLAINTS = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")


class Chromium(Tab):
    def __init__(self, commands: int, answers: int) -> None:
        self.commands, self.answers = commands, answers
        self.unread = b""
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            require(select.select([self.answers], [], [], 120)[0], "the browser does not answer")
            more = os.read(self.answers, 1 << 20)
            require(more, "the browser has quit")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Any:
        os.write(self.commands, json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode())
        os.write(self.commands, b"\0")
        while "id" not in (answer := self.receive()):
            pass
        require("error" not in answer, f"{method}: {answer}")
        return answer["result"]

    def seen(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def resize(self, width: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1, mobile=False)

    def load(self, method: str, **params: object) -> None:
        loads = len(self.seen("Page.loadEventFired"))
        self.call(method, **params)
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()

    def go_to(self, address: str) -> None:
        self.load("Page.navigate", url=address)

    def reload(self) -> None:
        self.load("Page.reload")

    def step_back(self) -> None:
        history = self.call("Page.getNavigationHistory")
        self.call("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"] - 1]["id"])

    def evaluate(self, expression: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        require("exceptionDetails" not in answer, f"{expression}: {answer}")
        return answer["result"].get("value")

    def point(self, at: Point) -> None:
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=at[0], y=at[1])

    def click_at(self, at: Point) -> None:
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=at[0], y=at[1], button="left", clickCount=1)

    def tap(self, at: Point) -> None:
        self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": at[0], "y": at[1]}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, *keys: str) -> None:
        for key in keys:
            for kind in ("keyDown", "keyUp"):
                text = "\r" if (key, kind) == ("Enter", "keyDown") else ""
                self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=KEY_CODES[key], text=text)

    def screenshot(self, path: Path) -> None:
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        shot = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip={**size, "scale": 1})
        path.write_bytes(base64.b64decode(shot["data"]))


@contextmanager
def open_tab() -> Iterator[Tab]:
    """A tab that must end with nothing on its console, and without having asked the network for anything."""
    browser = next(path for path in map(shutil.which, BROWSERS) if path)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [sys.executable, "-c", LAUNCHER, browser, *FLAGS.split(), *as_root, f"--user-data-dir={profile}"]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            assert process.stdin and process.stdout
            try:
                tab = Chromium(process.stdin.fileno(), process.stdout.fileno())
                yield tab
                require(not tab.seen(*COMPLAINTS), f"the console says: {tab.seen(*COMPLAINTS)}")
                urls = [sent["request"]["url"] for sent in tab.seen("Network.requestWillBeSent")]
                require(all(url.startswith(("file:", "data:")) for url in urls), f"the page loads {urls}")
            finally:
                process.terminate()
