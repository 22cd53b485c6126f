"""A person at the online judge's pages, who finds things by their words and works them by keyboard."""
import os
from pathlib import Path

import pytest

# A folder in which `look` keeps a picture of each page, wide and at a phone's width.
PICTURES = os.environ.get("TILEJUDGE_PICTURES")

side_path = pytest.mark.skipif(not os.environ.get("TILEJUDGE_WHOLE_SITE"),
                               reason="too slow for `make test`: `make test-site` runs it")

SCOPE = "const scope = document.querySelector('dialog[open]') || document.body;"

FIND = SCOPE + """
    const names = part =>
        [part.ariaLabel, part.innerText, ...[...part.labels || []].map(one => one.innerText)];
    return [...scope.querySelectorAll(arguments[0])].filter(part => part.checkVisibility() &&
        !part.ariaDisabled && names(part).some(name => name && name.trim() === arguments[1])).pop();
"""

FLAWS = """
    const all = selector => [...document.querySelectorAll(selector)].filter(part => part.checkVisibility());
    const named = part => part.ariaLabel || (part.labels || []).length ||
        (part.matches("a, button") && part.innerText.trim());
    const ids = all("[id]").map(part => part.id);
    return [
        all("h1").length !== 1 && "not one h1",
        new Set(ids).size !== ids.length && "an id twice",
        (document.body.innerText.match(/.*(undefined|NaN|\\[object |Invalid Date).*/) || [])[0],
        ...all("a, button, input, select, textarea, progress").filter(part => !named(part))
            .map(part => "no name: " + part.outerHTML),
        ...all("html, dialog").filter(part => part.scrollWidth > part.clientWidth)
            .map(part => "too wide: " + part.tagName),
    ].filter(Boolean);
"""


class Visitor:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        browser.driver.execute_cdp_cmd("Network.clearBrowserCookies", {})
        browser.driver.execute_cdp_cmd("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Taipei"})

    def open(self, fragment=""):
        self.browser.open(self.url + "/", fragment)

    def go(self, fragment):
        """As a link would, with no new load of the scripts."""
        self.browser.driver.execute_async_script(
            "addEventListener('hashchange', () => arguments[1](), {once: true});"
            "location.hash = arguments[0]", fragment)
        self.wait(self.settled, "end of loading")

    def wait(self, condition, what):
        from selenium.common import TimeoutException
        try:
            return self.browser.wait(condition, 120)
        except TimeoutException:
            raise AssertionError(f"no {what} in:\n{self.browser.text('body')}") from None

    def settled(self):
        return self.browser.run("return !document.querySelector('main[aria-busy], form [aria-disabled]')")

    def find(self, selector, name):
        return self.wait(lambda: self.browser.run(FIND, selector, name), repr(name))

    def see(self, text, selector="body"):
        """Waits for the text, and returns all that stands with it."""
        script = "return [...document.querySelectorAll(arguments[0])].map(part => part.innerText).join()"
        return self.wait(lambda: text in (seen := self.browser.run(script, selector)) and seen, repr(text))

    def press(self, name):
        """A button or a link; the last, if several have the name."""
        self.wait(self.settled, "end of loading")
        self.browser.run("arguments[0].focus()", self.find("a, button", name))
        self.browser.press("ENTER")

    def tab(self, name):
        self.press(name)
        self.see(name, ".tabs [aria-current]")

    def fill(self, fields):
        """By label: text to type or to choose, or whether a box is ticked."""
        for label, value in fields.items():
            control = self.find("input, select, textarea", label)
            if isinstance(value, bool):
                if control.is_selected() != value:
                    control.send_keys(" ")
            elif control.tag_name == "select":
                control.find_element("xpath", f".//option[starts-with(., '{value}')]").click()
            elif control.get_property("type") == "datetime-local":  # its keys depend on the locale
                self.browser.run("arguments[0].value = arguments[1]", control, value)
            else:
                control.clear()
                control.send_keys(value)

    def choose(self, path):
        """Gives a file or a folder to the picker."""
        kind = "[webkitdirectory]" if path.is_dir() else ":not([webkitdirectory])"
        script = SCOPE + "return scope.querySelector(arguments[0])"
        self.wait(lambda: self.browser.run(script, f"[type=file]{kind}"), "picker").send_keys(str(path))
        self.see(path.name, ".drop.chosen")

    def drop(self, path):
        """Drags it from the desktop onto the picker."""
        x, y = self.browser.run("const box = document.querySelector('.drop').getBoundingClientRect();"
                                "return [box.x + 20, box.y + 20]")
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for step in ("dragEnter", "dragOver", "drop"):
            self.browser.driver.execute_cdp_cmd(
                "Input.dispatchDragEvent", {"type": step, "x": x, "y": y, "data": data})
        self.see(path.name, ".drop.chosen")

    def rows(self, label):
        """The text of each cell of a table's body."""
        script = ("const part = document.querySelector(`[aria-label='${arguments[0]}'] tbody`);"
                  "const texts = row => [...row.cells].map(cell => cell.innerText.trim());"
                  "return part && [...part.rows].map(texts)")
        return self.wait(lambda: self.browser.run(script, label), f"table {label!r}")

    def focused(self):
        return self.browser.run("const part = document.activeElement;"
                                "return part.ariaLabel || ((part.labels || [])[0] || part).innerText")

    def refused(self, status):
        """Takes the browser's complaint about one request, which would otherwise fail the test."""
        errors = self.wait(self.browser.errors, "refused request")
        assert len(errors) == 1 and f"status of {status}" in errors[0], errors

    def log_in(self, name, password):
        self.find("input", "Password")
        self.browser.press(name, "TAB", password, "ENTER")
        self.see(name, ".bar")

    def download(self, name, folder):
        """Presses a link or a button, and returns the file that it saves."""
        folder.mkdir()
        self.browser.driver.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)})
        self.press(name)
        return self.wait(lambda: [path for path in folder.glob("[!.]*")
                                  if path.suffix != ".crdownload" and path.stat().st_size], "file")[0]

    def look(self, name):
        """Checks what every page must be, at a phone's width and then a laptop's."""
        for width in (360, 1100):
            self.resize(width, 800)
            assert self.browser.run(FLAWS) == [], f"{name}, {width} pixels wide"
            if PICTURES:
                self.resize(width, self.browser.run("return document.documentElement.scrollHeight"))
                self.browser.screenshot(Path(PICTURES) / f"{name}-{width}.png")
                self.resize(width, 800)

    def resize(self, width, height):
        self.browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
