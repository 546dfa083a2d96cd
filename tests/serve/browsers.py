"""Real browsers under WebDriver, and the page in one of them as a user meets it."""
import math
import os
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.actions import interaction
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys

from serving import ROOT, TUTOR, wait_until

WIDTH, HEIGHT = 1280, 720


def program_named(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}:{ROOT}/.cache/page/geckodriver/bin")
    if not found or not (Path(TUTOR).parents[1] / "share/cuda-tutor/page/app.wasm").exists():
        raise unittest.SkipTest(f"This needs {name} and the page; scripts/test fetches and builds them.")
    return found


class Display:
    """Firefox and WebKit have WebGL only on a display."""

    def __init__(self):
        self.process = subprocess.Popen([program_named("Xvfb"), "-displayfd", "1", "-screen", "0",
                                         "1600x1000x24"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        os.environ["DISPLAY"] = ":" + self.process.stdout.readline().decode().strip()

    def close(self):
        self.process.terminate()
        self.process.communicate()


def start_chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program_named("chromium")
    for flag in ["headless=new", "enable-unsafe-swiftshader", "use-angle=swiftshader", "disable-quic",
                 "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync",
                 "disable-dev-shm-usage", "screen-info={1600x1000}", *["no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument("--" + flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    service = webdriver.chrome.service.Service(program_named("chromedriver"))
    return webdriver.Chrome(service=service, options=options)


def start_firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program_named("firefox-esr")
    for name, value in {"webgl.force-enabled": True, "browser.download.folderList": 2,
                        "browser.download.dir": str(downloads),
                        "browser.download.alwaysOpenPanel": False}.items():
        options.set_preference(name, value)
    service = webdriver.firefox.service.Service(program_named("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


class Page:
    """It reads the window's own list of what is on screen, and aims real input at that."""

    def __init__(self, driver):
        self.driver = driver

    def fit(self, width=WIDTH, height=HEIGHT):
        margins = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + margins[0], height + margins[1])

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script("return " + expression, *arguments)

    def open(self, link, address=""):
        base, _, own_address = link.partition("#")
        self.driver.get("about:blank")
        self.driver.get(f"{base}?screen-text#{address or own_address}")
        self.wait_for_result()

    def items(self, panel):
        text = self.evaluate("window.cudaTutor?.screenText() ?? ''")
        rows = [line.split("\t", 5) for line in text.splitlines()[1:]]
        return [(row[5], [float(number) for number in row[1:5]]) for row in rows if row[0] == panel]

    def text_of(self, panel):
        return " ".join(text for text, _ in self.items(panel))

    def wait_for(self, panel, text):
        wait_until(lambda: text in self.text_of(panel),
                   lambda: f"{text!r} in {panel}: {self.text_of(panel)!r}")

    def wait_for_result(self):
        wait_until(lambda: self.evaluate("window.cudaTutor?.state().busy === false"),
                   lambda: "a result: " + self.evaluate("document.body.innerText") + self.text_of("server"))

    def address(self):
        return self.evaluate("cudaTutor.state().address")

    def box_of(self, panel, text):
        """In CSS pixels. An item that is the text comes before one that only holds it."""
        def find():
            found = sorted((each != text, box) for each, box in self.items(panel) if text in each)
            return found and found[0][1]
        box = wait_until(find, lambda: f"{text!r} in {panel}: {self.text_of(panel)!r}")
        return [length / self.evaluate("devicePixelRatio") for length in box]

    def drag(self, points, pointer=interaction.POINTER_MOUSE):
        actions = ActionBuilder(self.driver, mouse=PointerInput(pointer, pointer), duration=0)
        actions.pointer_action.move_to_location(*map(round, points[0])).pointer_down()
        for point in points[1:]:
            actions.pointer_action.move_to_location(*map(round, point))
        actions.pointer_action.pointer_up()
        actions.perform()

    def click(self, panel, text, pointer=interaction.POINTER_MOUSE):
        x, y, width, height = self.box_of(panel, text)
        self.drag([(x + width / 2, y + height / 2)], pointer)

    def click_until(self, panel, text, effect):
        """A driver can lose a click soon after it has switched windows, so this clicks again if need be."""
        last_click = [-math.inf]

        def has_effect():
            if effect in self.text_of(panel):
                return True
            if time.monotonic() - last_click[0] > 10:
                self.click(panel, text)
                last_click[0] = time.monotonic()
        wait_until(has_effect, lambda: f"{effect!r} in {panel}: {self.text_of(panel)!r}")

    def slide(self, name, fraction, pointer=interaction.POINTER_MOUSE):
        x, y, width, height = self.box_of("parameters", f"slider {name}")
        self.drag([(x + width * part, y + height / 2) for part in (0.5, (0.5 + fraction) / 2, fraction)],
                  pointer)

    def type(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def press(self, key, modifier=Keys.CONTROL):
        webdriver.ActionChains(self.driver).key_down(modifier).send_keys(key).key_up(modifier).perform()
