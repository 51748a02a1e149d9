"""Files that a tool or a person has saved again, with another layout."""

import re
from contextlib import nullcontext
from pathlib import Path

import pytest

import sysselect
from sysselect.features.exceptions import InputError

# The head, an entry and the tail of each format. An entry is given its number, its source and its text.
SYNTAX = {
    "po": ('msgid ""\nmsgstr ""\n"Language: de\\n"\n', '\nmsgid "{1}"\nmsgstr "{2}"\n', ""),
    "strings": ("", '"k{0}" = "{2}";\n', ""),
    "ftl": ("", "k{0} = {2}\n", ""),
    "json": ("{\n", '"k{0}": "{2}",\n', '"n": 1}\n'),
    "xml": ("<resources>\n", '  <string name="k{0}">{2}</string>\n', "</resources>\n"),
    "resx": ("<root>\n", '  <data name="k{0}"><value>{2}</value></data>\n', "</root>\n"),
    "vtt": ("WEBVTT\n", "\n00:0{0}.000 --> 00:0{0}.900\n{2}\n", ""),
}
SOURCES = ["Open the door", "Shared with %s"]
LAYOUTS = {
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "indented": lambda text: re.sub(r'(?m)^"', '        "', text),
    "wrapped": lambda text: text.replace("Sysselect: combined ", 'Sysselect: combined "\n"'),
    "one line": lambda text: re.sub(r">\s+<", "><", text),
    "tight comments": lambda text: text.replace("<!-- ", "<!--").replace(" -->", "-->"),
    "no-break spaces": lambda text: text.replace("sysselect: A ", "sysselect:\xa0A\xa0"),
}


def catalog(suffix, texts):
    head, entry, tail = SYNTAX[suffix]
    return head + "".join(entry.format(n, SOURCES[n], text) for n, text in enumerate(texts)) + tail


@pytest.mark.parametrize(
    ("suffix", "layout"),
    [
        *(("po", each) for each in ("trailing spaces", "indented", "wrapped")),
        *((each, layout) for each in ("xml", "resx") for layout in ("one line", "tight comments")),
        *((each, "no-break spaces") for each in ("po", "strings", "xml", "resx", "vtt")),
    ],
)
def test_our_marks_are_known_in_any_layout(save, engines, suffix, layout):
    paths = engines(suffix, *(catalog(suffix, [text, "Geteilt"]) for text in ("Tür öffnen", "Tür öffnen", "Tür auf")))
    options = {} if suffix == "po" else {"source": save(f"en.{suffix}", catalog(suffix, SOURCES))}
    sysselect.combine_to(f"first.{suffix}", paths, **options)
    edited = Path(f"first.{suffix}").read_text().replace("Tür öffnen", "Die Tür aufschließen")
    save(f"edited.{suffix}", LAYOUTS[layout](edited))
    for name in (f"team=edited.{suffix}", f"edited.{suffix}"):
        sysselect.combine_to(f"second.{suffix}", [name, *paths], **options)
        second = Path(f"second.{suffix}").read_text()
        assert "Die Tür aufschließen" in second
        assert (second.count("combined"), second.count("placeholder")) == (1, 1)


def test_an_indented_header_gives_its_charset(save, read):
    header = 'msgid   ""\nmsgstr  ""\n        "Content-Type: text/plain; charset=ISO-8859-1\\n"\n'
    [segment] = read(save("a.po", f'{header}\nmsgid   "Open"\nmsgstr  "Öffnen"\n'.encode("latin-1")))
    assert segment.texts == ["Öffnen"]


@pytest.mark.parametrize("suffix", ["po", "strings", "ftl", "json"])
def test_a_no_break_space_in_the_syntax_is_named(save, read, suffix):
    content = catalog(suffix, ["Tür\xa0auf"])
    assert read(save(f"a.{suffix}", content))[0].texts == ["Tür\xa0auf"]
    with pytest.raises(InputError, match="no-break space"):
        read(save(f"b.{suffix}", re.sub(' (?==|"Tür)', "\xa0", content)))


def test_a_mark_within_another_comment_swallows_no_entry(engines, merged):
    content = '// /* sysselect: Check it. */\n"open" = "Öffnen";\n'
    assert merged(engines("strings", content)) == content


@pytest.mark.parametrize(
    ("suffix", "present", "is_replaced"),
    [("json", "Tu\u0308r auf", True), ("vtt", "Tür auf  ", True), ("json", "Tür auf ", False)],
)
def test_a_text_that_only_differs_unseen_is_no_work_to_lose(save, engines, suffix, present, is_replaced):
    output = save(f"out.{suffix}", catalog(suffix, [present]))
    with nullcontext() if is_replaced else pytest.raises(InputError, match="would be lost"):
        sysselect.combine_to(output, engines(suffix, catalog(suffix, ["Tür auf"])))
