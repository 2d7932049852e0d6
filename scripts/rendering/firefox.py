"""Headless Firefox, driven over Marionette, which is built into it."""

import base64
import json
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import require
from .browser import Point, Tab

BROWSERS = ("firefox", "firefox-esr")
# Port 0 lets it choose a free one. The rest keeps it from calling home.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
KEYS = {"Tab": 4, "Enter": 7, "End": 16, "Home": 17, "ArrowLeft": 18, "ArrowUp": 19, "ArrowRight": 20, "ArrowDown": 21}
FIRST_KEY = 0xE000


class Firefox(Tab):
    def __init__(self, connection: socket.socket) -> None:
        self.stream = connection.makefile("rwb")
        self.receive()
        self.call("NewSession", capabilities={})

    def receive(self) -> Any:
        length = b""
        while (byte := self.stream.read(1)) != b":":
            require(byte, "the browser has quit")
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command: str, **parameters: object) -> Any:
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        require(error is None, f"{command} {parameters}: {error}")
        return result

    def resize(self, width: int) -> None:
        self.call("SetWindowRect", width=width, height=900)

    def go_to(self, address: str) -> None:
        self.call("Navigate", url=address)

    def reload(self) -> None:
        self.call("Refresh")

    def step_back(self) -> None:
        self.call("Back")

    def evaluate(self, expression: str) -> Any:
        return self.call("ExecuteScript", script="return eval(arguments[0])", args=[expression])["value"]

    def use_pointer(self, kind: str, at: Point, *presses: str) -> None:
        actions = [{"type": "pointerMove", "x": round(at[0]), "y": round(at[1])}]
        actions += [{"type": press, "button": 0} for press in presses]
        source = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}, "actions": actions}
        self.call("PerformActions", actions=[source])

    def point(self, at: Point) -> None:
        self.use_pointer("mouse", at)

    def click_at(self, at: Point) -> None:
        self.use_pointer("mouse", at, "pointerDown", "pointerUp")

    def tap(self, at: Point) -> None:
        self.use_pointer("touch", at, "pointerDown", "pointerUp")

    def press(self, *keys: str) -> None:
        actions = [{"type": kind, "value": chr(FIRST_KEY + KEYS[key])} for key in keys for kind in ("keyDown", "keyUp")]
        self.call("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("TakeScreenshot", full=True)["value"]))


@contextmanager
def open_tab() -> Iterator[Tab]:
    browser = next(path for path in map(shutil.which, BROWSERS) if path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items()]
        Path(profile, "user.js").write_text("".join(lines), "utf-8")
        command = [browser, "--headless", "--marionette", "--no-remote", "--profile", profile]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                port, deadline = Path(profile, "MarionetteActivePort"), time.monotonic() + 120
                while not (port.exists() and port.read_text("utf-8")):
                    require(process.poll() is None and time.monotonic() < deadline, "Firefox did not start")
                    time.sleep(0.1)
                with socket.create_connection(("127.0.0.1", int(port.read_text("utf-8"))), 120) as connection:
                    yield Firefox(connection)
            finally:
                process.terminate()
