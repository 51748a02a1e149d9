import json
import os
import re
import shutil
import subprocess

import pytest
from lxml import html

from sysselect.report import queue

HOSTILE = "</script><script>document.title='owned'</script><img src=x onerror=\"document.title='owned'\">"


@pytest.fixture
def browse(tmp_path):
    """Load a report in Chromium, run a script as its reader's clicks, and give the page as it then is."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")

    def load(report, script=""):
        page = tmp_path / "driven.html"
        page.write_text(report.read_text(encoding="utf-8") + f"<script>{script}</script>", encoding="utf-8")
        flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
        arguments = [
            *flags.split(),
            "--virtual-time-budget=2000",
            f"--user-data-dir={tmp_path / 'profile'}",
            "--dump-dom",
        ]
        arguments += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        return html.fromstring(
            subprocess.run([chromium, *arguments, page.as_uri()], capture_output=True, timeout=120).stdout.decode()
        )

    return load


@pytest.fixture
def report(command, example, tmp_path):
    folder = example / "test"
    flags = "-s", folder / "source.txt", "-d", folder / "docs.txt", "-r", folder / "ref.txt"
    assert command("combine", *(folder / "systems").iterdir(), *flags, "--report", tmp_path / "report.html").status == 0
    return tmp_path / "report.html"


def entries_of(path):
    return json.loads(html.fromstring(path.read_text(encoding="utf-8")).get_element_by_id("data").text)["entries"]


def test_the_page_needs_nothing_from_outside(report):
    assert not re.search(r"""(src|href)=["'](?!#)|url\(|@import""", report.read_text(encoding="utf-8"))


def test_the_queue_keeps_the_least_certain_segments_first(report, command, example, tmp_path, monkeypatch):
    entries = entries_of(report)
    confidences = [entry["confidence"] for entry in entries if not entry["disputed"]]
    assert confidences == sorted(confidences)
    monkeypatch.setattr(queue, "MAX_SEGMENTS", 3)
    folder = example / "test"
    flags = "-s", folder / "source.txt", "-d", folder / "docs.txt", "-r", folder / "ref.txt"
    command("combine", *(folder / "systems").iterdir(), *flags, "--report", tmp_path / "short.html")
    assert entries_of(tmp_path / "short.html") == entries[:3]


@pytest.mark.parametrize(("name", "heading"), [("tune", "Tuning curve"), ("oracle", "What each system adds")])
def test_tune_and_oracle_write_reports(command, example, tmp_path, name, heading):
    folder = example / "dev"
    flags = (
        "-r",
        folder / "ref.txt",
        "-d",
        folder / "docs.txt",
        "-o",
        tmp_path / "out",
        "--report",
        tmp_path / "report.html",
    )
    assert command(name, *(folder / "systems").iterdir(), *flags).status == 0
    headings = html.parse(tmp_path / "report.html").xpath("//h2/text()")
    assert {heading, "Agreement", "Documents by systems", "Error classes", "BLEU"} <= set(headings)


def test_searching_and_opening_a_segment(browse, report):
    page = browse(report, "byId('search').value = 'MÜHLE'; filter(); document.querySelector('summary').click();")
    [segment] = page.xpath("//details")
    assert "The path starts behind the old mill." in segment.text_content()
    assert "Agreement" in segment.text_content()
    assert {"Pfad startet", "Werk"} <= {mark.strip() for mark in segment.xpath(".//mark/text()")}


def test_users_text_stays_text(browse, command, tmp_path):
    lines = f"{HOSTILE}\nمرحبا بالعالم\n"
    for name in "a", "b", "docs":
        (tmp_path / name).write_text(lines, encoding="utf-8")
    flags = "-s", tmp_path / "a", "-r", tmp_path / "a", "-d", tmp_path / "docs", "--report", tmp_path / "report.html"
    assert command("combine", f"<img>={tmp_path / 'a'}", tmp_path / "b", *flags).status == 0
    script = """for (const each of document.querySelectorAll('summary')) each.click();
        const texts = [...document.querySelectorAll('summary .text')];
        document.body.dataset.directions = texts.map((each) => getComputedStyle(each).direction).sort();"""
    page = browse(tmp_path / "report.html", script)
    assert page.findtext(".//title") == "sysselect: Combination"
    assert not page.xpath("//img")
    assert HOSTILE in [each.text_content() for each in page.find_class("text")]
    assert page.body.get("data-directions") == "ltr,rtl"
