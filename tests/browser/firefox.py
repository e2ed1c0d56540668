"""JupyterLab in the Firefox that users have. Playwright drives only a build of its own, so this uses Selenium."""

import shutil
from contextlib import contextmanager

import nbformat
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from tests.browser.lab import wait_until

KEYS = {f"Arrow{name.title()}": getattr(Keys, name) for name in ("UP", "DOWN", "LEFT", "RIGHT")}
RUN = """const book = jupyterapp.shell.currentWidget.content;
for (const old of document.querySelectorAll(".gk-panel")) old.classList.add("old");
book.widgets[0].model.sharedModel.setSource(arguments[0]);
book.activeCellIndex = 0;
return jupyterapp.commands.execute("notebook:run-cell").then(() => {});"""
PIXELS = """const [canvas, places] = arguments, pen = canvas.getContext("2d");
return places.map(([x, y]) => [...pen.getImageData(x * canvas.width, y * canvas.height, 1, 1).data]);"""


def programs():
    return shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")


@contextmanager
def firefox_on(server, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver_path = programs()
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # it has no business with any other host
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("")])
    book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(book, server.folder / "firefox.ipynb")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver_path)) as driver:
        driver.set_window_size(1280, 900)
        driver.set_script_timeout(90)
        driver.get(f"{server.url}/lab/workspaces/firefox/tree/firefox.ipynb?token={server.token}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        wait_until(lambda: driver.execute_script(f"return {kernel}?.status === 'idle'"), 90)
        yield driver
        driver.execute_script("return jupyterapp.shell.currentWidget.sessionContext.shutdown()")


class Panel:
    """What a cell shows. A place is (across, down), as shares of the picture."""

    def __init__(self, driver, code):
        self.driver = driver
        driver.execute_script(RUN, f"import geokit as gk\n{code}")
        [self.root] = wait_until(
            lambda: driver.find_elements("css selector", ".gk-panel.gk-ready:not(.old)"), 60
        )
        self.canvas = self.find("canvas")
        driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", self.root)
        wait_until(lambda: driver.execute_script(PIXELS, self.canvas, [(0.5, 0.5)])[0][3])

    def find(self, selector):
        return self.root.find_element("css selector", selector)

    def says(self, words):
        wait_until(lambda: words in " ".join(self.root.text.split()))

    def colours(self, places):
        pixels = self.driver.execute_script(PIXELS, self.canvas, places)
        return ["#" + bytes(pixel[:3]).hex() for pixel in pixels]

    def picture(self):
        return self.driver.execute_script("return arguments[0].toDataURL()", self.canvas)

    def press(self, name):
        named = f".//button[normalize-space() = '{name}' or @aria-label = '{name}']"
        wait_until(lambda: [it for it in self.root.find_elements("xpath", named) if it.is_displayed()])[
            0
        ].click()

    def keys(self, *keys):
        self.driver.execute_script("arguments[0].focus()", self.canvas)
        ActionChains(self.driver).send_keys(*(KEYS.get(key, key) for key in keys)).perform()

    def drag(self, *places):
        """With one place, this is a click."""
        size, mouse = self.canvas.size, ActionChains(self.driver, duration=60)
        for number, (x, y) in enumerate(places):
            mouse.move_to_element_with_offset(
                self.canvas, (x - 0.5) * size["width"], (y - 0.5) * size["height"]
            )
            if number == 0:
                mouse.click_and_hold()
        mouse.release().perform()
