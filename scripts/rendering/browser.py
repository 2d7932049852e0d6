"""What the checks do with a browser's tab, whichever browser it is. Pointer and key events are real ones."""

import json
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from . import require

Point = tuple[float, float]


class Tab(ABC):
    @abstractmethod
    def resize(self, width: int) -> None: ...

    @abstractmethod
    def go_to(self, address: str) -> None:
        """Returns when the page has loaded, as `reload` does."""

    @abstractmethod
    def reload(self) -> None: ...

    @abstractmethod
    def evaluate(self, expression: str) -> Any: ...

    @abstractmethod
    def point(self, at: Point) -> None: ...

    @abstractmethod
    def click_at(self, at: Point) -> None: ...

    @abstractmethod
    def tap(self, at: Point) -> None: ...

    @abstractmethod
    def press(self, *keys: str) -> None: ...

    @abstractmethod
    def step_back(self) -> None: ...

    @abstractmethod
    def screenshot(self, path: Path) -> None: ...

    def back(self) -> None:
        """Presses Back, and waits for the page that it leads to."""
        before = self.evaluate("location.href")
        self.step_back()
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
