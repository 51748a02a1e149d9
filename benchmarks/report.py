"""Measure how fast a large report opens and answers keys in Chromium, and the memory that making one takes.

    python benchmarks/report.py CORPORA [--tables browser memory]

It needs selenium, chromium and chromedriver. CPU time is that of the page's main thread, so other jobs hardly sway it.
"""

import argparse
import logging
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from corpora import TestSet, print_table
from large_inputs import enlarge, write_lines
from processes import OURS, with_memory
from selenium import webdriver
from speed import systems_in

import sysselect
from sysselect.dataset import MAX_CANDIDATES
from sysselect.formats import read_lines
from sysselect.report.queue import MAX_SEGMENTS

PRESSES = 20
KEYS = {"next segment": "j", "pick": "12", "confirm": webdriver.Keys.ENTER, "undo": "u"}
# This returns once the page has finished any search, and has drawn the result.
AWAIT_DRAWING = """const done = arguments[0];
const check = () => (document.querySelector("[aria-busy=true]") ? setTimeout(check, 10) : drawn());
const drawn = () => requestAnimationFrame(() => setTimeout(done));
check();"""

Row = list[object]


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or sys.exit("this needs chromium")
    for flag in "--headless", "--disable-gpu", "--disable-background-networking", "--window-size=1366,900":
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def cpu_seconds(browser: webdriver.Chrome) -> float:
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def measured(browser: webdriver.Chrome, action: Callable[[], object]) -> tuple[float, float]:
    """Give the seconds and the CPU seconds until the page has drawn the result of an action."""
    cpu_before = cpu_seconds(browser)
    started = time.perf_counter()
    action()
    browser.execute_async_script(AWAIT_DRAWING)
    return time.perf_counter() - started, cpu_seconds(browser) - cpu_before


def slowest_key(browser: webdriver.Chrome, keys: str) -> list[float]:
    """Press each of some keys in turn, and give the most seconds and the most CPU seconds that one took."""
    times = [measured(browser, webdriver.ActionChains(browser).send_keys(key).perform) for key in keys]
    return [max(column) for column in zip(*times, strict=True)]


def browser_rows(test_set: TestSet, work: Path) -> Iterator[Row]:
    folder = enlarge(test_set, MAX_SEGMENTS, work / "browser")
    report = work / "large.html"
    sysselect.combine_to(work / "large.txt", systems_in(folder), source=folder / "source.txt", report=report)
    (work / "empty.html").touch()
    with chromium() as browser:
        # A first local file starts the process whose time is then counted.
        browser.get((work / "empty.html").as_uri())
        browser.execute_cdp_cmd("Performance.enable", {})
        size = f"{MAX_SEGMENTS:,} segments of {len(test_set.systems)} engines, {report.stat().st_size / 1e6:.0f} MB"
        yield [f"open {size}", *measured(browser, lambda: browser.get(f"{report.as_uri()}#review"))]
        for name, keys in KEYS.items():
            yield [f"{name}, the slowest of {PRESSES}", *slowest_key(browser, (keys * PRESSES)[:PRESSES])]
        yield ["a whole search of all text, which lets keys through", *slowest_key(browser, "/zweifel")]


def many_systems(test_set: TestSet, lines: int, folder: Path) -> Path:
    """Write as many systems as a segment may have. Each starts its lines as one real system and ends as another."""
    real = [test_set.output("test", name)[:lines] for name in test_set.systems]
    (folder / "systems").mkdir(parents=True)
    for number in range(MAX_CANDIDATES):
        first, second = divmod(number, len(real))
        pairs = zip(real[first % len(real)], real[second], strict=True)
        texts = (f"{start[: len(start) // 2]}{end[len(end) // 2 :]}" for start, end in pairs)
        write_lines(folder / "systems" / f"{number}.txt", texts)
    references = list(read_lines(test_set.folder / "test" / "ref.txt"))[:lines]
    write_lines(folder / "ref.txt", references)
    return folder


def memory_rows(test_set: TestSet, work: Path) -> Iterator[Row]:
    three = test_set.random_systems(3, seed=0)
    inputs = {f"{lines:,} of 3": enlarge(test_set, lines, work / str(lines), three) for lines in (20_000, 80_000)}
    inputs[f"20 of {MAX_CANDIDATES:,}"] = many_systems(test_set, 20, work / "many")
    for name, folder in inputs.items():
        combine = [*OURS, "combine", *systems_in(folder), "-o", folder / "out.txt"]
        _, plain = with_memory(*combine)
        _, reported = with_memory(*combine, "-r", folder / "ref.txt", "--report", folder / "report.html")
        yield [name, plain, reported]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tables", nargs="+", choices=["browser", "memory"], default=["browser", "memory"])
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    test_set = TestSet(arguments.corpora / "wmt24-en-de", "en", "de")
    with tempfile.TemporaryDirectory() as work:
        if "browser" in arguments.tables:
            print_table(["action", "seconds", "CPU seconds"], browser_rows(test_set, Path(work)))
        if "memory" in arguments.tables:
            header = ["segments of systems", "GB without a report", "GB with -r and --report"]
            print_table(header, memory_rows(test_set, Path(work)))


if __name__ == "__main__":
    main()
