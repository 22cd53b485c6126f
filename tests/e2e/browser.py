"""Headless Chromium for the tests of pages. `pytest_plugins = ["browser"]` gives a module the fixture."""
import os
import shutil
from pathlib import Path

import pytest

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage", "--hide-scrollbars"]


class Browser:
    """Selenium's driver, with short ways to do what tests do most. Elements are named by CSS selectors."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, target, fragment="", width=1100, height=800, dark=False, motion=False):
        """Loads a file, or a URL of a server that the test started."""
        if "#" in fragment + self.driver.current_url:
            self.driver.get("about:blank")  # or only the fragment would change
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [
            {"name": "prefers-color-scheme", "value": "dark" if dark else "light"},
            {"name": "prefers-reduced-motion", "value": "no-preference" if motion else "reduce"}]})
        self.driver.get((target.resolve().as_uri() if isinstance(target, Path) else target) + fragment)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def text(self, selector):
        """What is visible of it."""
        return self.run("const part = document.querySelector(arguments[0]);"
                        "return part.checkVisibility() ? part.innerText : ''", selector)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def press(self, *keys):
        """Types into whatever has the focus. A key is a character, or a name such as "ARROW_LEFT"."""
        from selenium.webdriver import Keys
        self.driver.switch_to.active_element.send_keys(*(getattr(Keys, key, key) for key in keys))

    def wait(self, condition, seconds=60):
        from selenium.webdriver.support.wait import WebDriverWait
        return WebDriverWait(self.driver, seconds, poll_frequency=0.05).until(lambda _: condition())

    def overflows(self):
        """Whether the page is wider than the window."""
        return self.run("return document.documentElement.scrollWidth > innerWidth")

    def errors(self):
        """Exceptions, failed loads and breaches of the content security policy since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]

    def screenshot(self, path):
        self.driver.save_screenshot(str(path))


def start_chromium():
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


@pytest.fixture(scope="module")
def chromium():
    pytest.importorskip("selenium", reason="python3-selenium is not installed")
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium and chromedriver are not on PATH")
    with start_chromium() as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    """Fails the test if a page reports an error that the test did not take with errors()."""
    page = Browser(chromium)
    yield page
    assert page.errors() == []
