import json
import os
import shutil
import time

import pytest
from lxml import html

import sysselect

PATIENCE_SECONDS = 60
CHROMIUM_FLAGS = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"


class Report:
    """A report's file, read without a browser."""

    def __init__(self, path):
        self.path = path
        self.tree = html.fromstring(path.read_text(encoding="utf-8"))
        self.entries = json.loads(self.tree.get_element_by_id("data").text)["entries"]
        self.by_line = {entry["line"]: entry for entry in self.entries}
        self.answers = [" ".join(each.text_content().split()) for each in self.tree.xpath("//*[@class='answers']/*")]

    def why(self, line):
        return " ".join(self.by_line[line]["why"])


@pytest.fixture(scope="session")
def read_report():
    return Report


@pytest.fixture(scope="session")
def make_report(tmp_path_factory):
    """Combine some systems with the API's options, and give the report. The choices are in out.txt beside it."""

    def make(systems, **options):
        folder = tmp_path_factory.mktemp("report")
        sysselect.combine_to(folder / "out.txt", systems, report=folder / "report.html", **options)
        return Report(folder / "report.html")

    return make


def _programs(*alternatives):
    found = [next(filter(None, map(shutil.which, names)), None) for names in alternatives]
    if not all(found):
        pytest.skip(f"needs {' and '.join(names[0] for names in alternatives)}")
    return found


def _chromium(webdriver, downloads):
    options = webdriver.ChromeOptions()
    options.binary_location, driver = _programs(["chromium"], ["chromedriver"])
    for flag in CHROMIUM_FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox(webdriver, downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = _programs(["firefox-esr", "firefox"], ["geckodriver"])
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


class Browser:
    """A real browser, used as a reviewer would use it."""

    def __init__(self, driver, downloads):
        self.driver = driver
        self.downloads = downloads

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return result

    def settle(self):
        """Let the page handle a change of address, and finish any search."""
        self.driver.execute_async_script("setTimeout(arguments[0])")
        self.wait_for(lambda: not self.find_all("[aria-busy=true]"))

    def open(self, report, view="#review"):
        """Load a report anew, with nothing of it in the browser's storage."""
        self.visit(report, view)
        if self.run("const stored = localStorage.length; localStorage.clear(); return stored"):
            self.reload()

    def visit(self, report, view="#review"):
        self.driver.get("about:blank")
        self.driver.get(report.path.as_uri() + view)
        self.settle()

    def reload(self):
        self.driver.refresh()
        self.settle()

    def find_all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def press(self, *keys):
        from selenium.webdriver import ActionChains

        ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.settle()

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def lines(self):
        return [int(line) for line in self.texts("#rows .row > :first-child")]

    def translation(self):
        return self.find("#editor").get_property("value")

    def download(self, button):
        """Click a button, and give the text of the file that it saves."""
        self.click(button)

        def finished():
            files = list(self.downloads.iterdir())
            return len(files) == 1 and files[0].suffix in (".jsonl", ".txt") and files[0].stat().st_size and files[0]

        file = self.wait_for(finished)
        content = file.read_bytes().decode()
        self.last_name = file.name
        file.unlink()
        return content

    def load(self, path):
        """Load a decisions file, and give the page's message."""
        self.run("document.getElementById('message').textContent = ''")
        self.find("#file").send_keys(str(path))
        return self.wait_for(lambda: self.text("#message"))


@pytest.fixture(scope="session")
def browsers(tmp_path_factory):
    """Give a browser by its name. Each is started once, when it is first wanted."""
    webdriver = pytest.importorskip("selenium.webdriver")
    started = {}

    def named(name):
        if name not in started:
            downloads = tmp_path_factory.mktemp("downloads")
            started[name] = Browser({"chromium": _chromium, "firefox": _firefox}[name](webdriver, downloads), downloads)
            started[name].driver.set_window_size(1300, 900)
        return started[name]

    yield named
    for each in started.values():
        each.driver.quit()


@pytest.fixture(params=["chromium", "firefox"])
def browser(request, browsers):
    """Each browser in turn, for what browsers may do differently."""
    return browsers(request.param)


@pytest.fixture
def chromium(browsers):
    """One browser, for the page's own logic."""
    return browsers("chromium")
