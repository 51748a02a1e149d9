"""Finding and reading segments, in real browsers."""

import random

import pytest

ENTER = "\ue007"


@pytest.fixture(scope="module")
def report(make_report, half):
    test = half("test")
    systems = {name: lines * 5 for name, lines in test.systems.items()}
    references = [f"{line} Zebra" if number == 4 else line for number, line in enumerate(test.reference * 5)]
    return make_report(systems, source=test.source * 5, references=[references], language="en-de")


def test_each_count_leads_to_so_many_segments(chromium, report):
    chromium.open(report, "")
    links = report.tree.xpath("//table[@id='engines']//a")
    assert {link.get("href").split("=")[1][:5] for link in links} >= {"all&e", "broke", "fault"}
    for link in links:
        chromium.run("location.hash = arguments[0]", link.get("href"))
        chromium.settle()
        assert chromium.text("#count").split()[0] == link.text.split()[-1]


def test_search_marks_its_hits_and_finds_references_and_line_numbers(chromium, report):
    chromium.open(report)
    chromium.press("/", "ZEBRA")
    assert (chromium.lines(), chromium.texts("#references .hit")) == ([5], ["Zebra"])
    chromium.open(report, "#review?search=zebra&within=choice")
    assert chromium.lines() == []
    chromium.press(ENTER, "j", "1", "x", "u", "/", "17")
    assert chromium.lines()[0] == 17
    chromium.open(report, "#review?search=MÜHLE&within=choice")
    assert chromium.texts("#rows .hit") == ["Mühle"] * 5
    assert {"Pfad startet", "Werk"} <= set(chromium.texts("#candidates .differs"))


def test_after_back_the_filters_and_the_list_agree(browser, report):
    browser.open(report)
    browser.press("/", "zebra")
    browser.click("#to-summary")
    browser.click("#engines a")
    assert browser.find("[name=search]").get_property("value") == ""
    assert len(browser.lines()) > 1
    browser.driver.back()
    browser.driver.back()
    browser.settle()
    assert (browser.find("[name=search]").get_property("value"), browser.lines()) == ("zebra", [5])
    browser.driver.get("about:blank")
    browser.driver.back()
    browser.settle()
    assert (browser.find("[name=search]").get_property("value"), browser.lines()) == ("zebra", [5])


def test_turning_the_page_keeps_the_keyboards_place(browser, report):
    browser.open(report, "#review?order=line")
    browser.find("#next-page").send_keys(ENTER)
    assert (browser.lines()[0], browser.text("#line")) == (51, "Line 51")
    assert browser.driver.switch_to.active_element.get_attribute("id") == "next-page"
    browser.press("k")
    assert (browser.lines()[0], browser.text("#line")) == (1, "Line 50")


@pytest.mark.parametrize("language", ["en-ar", None])
def test_arabic_that_starts_with_a_latin_word_runs_from_the_right(chromium, make_report, language):
    systems = {"a": ["Windows هو نظام تشغيل."], "b": ["Windows نظام تشغيل."]}
    chromium.open(make_report(systems, source=["Windows is an operating system."], language=language))
    script = "return [...document.querySelectorAll(arguments[0])].map((each) => getComputedStyle(each).direction)"
    assert chromium.run(script, "#rows .text, #editor, .candidate .text") == ["rtl"] * 4
    assert chromium.run(script, "#source .text") == ["ltr"]


def test_long_candidates_keep_their_marks_and_the_source_stays_in_view(browser, make_report):
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghiklmnoprstu", k=6)) for _ in range(2500)]
    changed = [*words[:10], "ERSTES", *words[11:900], *words[930:2400], "LETZTES", *words[2400:]]
    systems = {"a": [" ".join(words)], "b": [" ".join(changed)]}
    browser.open(make_report(systems, source=["The source."], weights={"b": 0}, guards=False))
    assert browser.texts("#candidates .differs") == ["ERSTES", "LETZTES"]
    assert len(browser.find_all("#candidates .gap")) == 1
    script = """const pane = document.getElementById("segment");
        pane.scrollTop = pane.scrollHeight;
        const box = document.querySelector("#source .text").getBoundingClientRect();
        return pane.scrollTop > 1000 && document.elementFromPoint(box.left + 5, box.top + 5).textContent;"""
    assert browser.run(script) == "The source."


def test_a_dark_phone_keeps_the_rows_names_and_the_headings(chromium, report):
    send = chromium.driver.execute_cdp_cmd
    send("Emulation.setDeviceMetricsOverride", {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True})
    send("Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    try:
        chromium.open(report, "")
        assert chromium.run("return getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 28)"
        script = """return [...document.querySelectorAll(".scroll")].map((box) => {
            box.scrollLeft = box.scrollWidth;
            const name = box.querySelector("th[scope=row]").getBoundingClientRect();
            return [box.scrollLeft > 0, name.left > box.getBoundingClientRect().left - 2];
        })"""
        scrolled, named = zip(*chromium.run(script), strict=True)
        assert any(scrolled)
        assert all(named)
        assert chromium.run("return document.documentElement.scrollWidth") == 320
        chromium.click("#to-review")
        assert chromium.find(".row.heading").is_displayed()
        assert chromium.run("return document.documentElement.scrollWidth") == 320
    finally:
        send("Emulation.clearDeviceMetricsOverride", {})
        send("Emulation.setEmulatedMedia", {})
