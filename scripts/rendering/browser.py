"""A tab of headless Chromium or Firefox, driven by Selenium. Pointer and key events are real ones."""

import base64
import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput

from . import require

Point = tuple[float, float]
DRIVERS = {"chromium": "chromedriver", "firefox": "geckodriver"}


class Tab:
    def __init__(self, driver: webdriver.Chrome | webdriver.Firefox) -> None:
        self.driver = driver

    def resize(self, width: int, height: int = 800, is_phone: bool = False) -> None:
        if isinstance(self.driver, webdriver.Chrome):
            # Its window cannot be as narrow as a phone.
            screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": is_phone}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        else:
            self.driver.set_window_size(width, height + 100)

    def evaluate(self, expression: str) -> Any:
        return self.driver.execute_script("return eval(arguments[0])", expression)

    def point(self, at: Point, kind: str = "mouse", presses: int = 0) -> None:
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to_location(round(at[0]), round(at[1]))
        for _ in range(presses):
            actions.pointer_action.click()
        actions.perform()

    def click_at(self, at: Point, kind: str = "mouse") -> None:
        self.point(at, kind, presses=1)

    def press(self, *keys: str) -> None:
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def press_with_shift(self, key: str) -> None:
        shift = webdriver.Keys.SHIFT
        webdriver.ActionChains(self.driver).key_down(shift).send_keys(key).key_up(shift).perform()

    def screenshot(self, path: Path) -> None:
        """Of the whole page."""
        if isinstance(self.driver, webdriver.Chrome):
            size = self.driver.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
            whole = {"captureBeyondViewport": True, "clip": {**size, "scale": 1}}
            path.write_bytes(base64.b64decode(self.driver.execute_cdp_cmd("Page.captureScreenshot", whole)["data"]))
        else:
            self.driver.save_full_page_screenshot(str(path))

    def back(self) -> None:
        """Presses Back, and waits for the page that it leads to."""
        before = self.evaluate("location.href")
        self.driver.back()
        self.wait_for(f"location.href !== {json.dumps(before)} && document.readyState === 'complete'")

    def wait_for(self, condition: str) -> None:
        deadline = time.monotonic() + 60
        while not self.evaluate(condition):
            require(time.monotonic() < deadline, f"it never came true that {condition}")
            time.sleep(0.05)

    def of(self, selector: str, expression: str) -> Any:
        """Evaluates with the element as `it`."""
        return self.evaluate(f"((it) => {expression})(document.querySelector({json.dumps(selector)}))")

    def text(self, selector: str) -> str:
        return str(self.of(selector, "it.textContent"))

    def box(self, selector: str) -> dict[str, float]:
        return dict(self.of(selector, "it.getBoundingClientRect().toJSON()"))

    def is_on_screen(self, selector: str) -> bool:
        box = self.box(selector)
        return box["height"] > 0 and box["top"] >= -1 and box["bottom"] <= float(self.evaluate("innerHeight")) + 1

    def is_in_view(self, selector: str) -> bool:
        """On the screen, with nothing over its middle."""
        x, y = self.centre(selector)
        is_on_top = f"[document.elementFromPoint({x}, {y})].some((top) => it.contains(top) || top?.contains(it))"
        return self.is_on_screen(selector) and bool(self.of(selector, is_on_top))

    def scroll_to(self, selector: str) -> None:
        self.of(selector, "it.scrollIntoView({block: 'center', inline: 'center'})")

    def centre(self, selector: str) -> Point:
        box = self.box(selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, selector: str) -> None:
        self.scroll_to(selector)
        self.click_at(self.centre(selector))

    def choose(self, selector: str, value: object) -> None:
        self.of(selector, f"{{ it.value = '{value}'; it.dispatchEvent(new Event('change')) }}")

    def expect(self, selector: str, words: str) -> None:
        require(words in self.text(selector), f"{selector} says {self.text(selector)!r}, not {words!r}")


@contextmanager
def open_tab(browser: str) -> Iterator[Tab]:
    """In Chromium, the tab must end with nothing on its console, and without having asked the network for anything."""
    # Given the path of a driver, Selenium downloads nothing.
    path = shutil.which(DRIVERS[browser])
    if browser == "firefox":
        settings = webdriver.FirefoxOptions()
        settings.add_argument("--headless")
        settings.set_preference("network.dns.disabled", True)
        with webdriver.Firefox(settings, webdriver.FirefoxService(path)) as firefox:
            yield Tab(firefox)
        return
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--disable-gpu", "--disable-component-update"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(path)) as chromium:
        yield Tab(chromium)
        complaints = chromium.get_log("browser")
        require(not complaints, f"the console says: {complaints}")
        events = [json.loads(entry["message"])["message"] for entry in chromium.get_log("performance")]
        urls = [it["params"]["request"]["url"] for it in events if it["method"] == "Network.requestWillBeSent"]
        require(urls and all(url.startswith(("file:", "data:")) for url in urls), f"the page loads {urls}")
