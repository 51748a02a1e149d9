import pkgutil
from pathlib import Path

import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats import read_lines
from sysselect.formats.registry import FORMATS

UNREAD = ["json5", "mo", "yaml", "ass", "xcstrings", "tmx", "ods", "docx", "yaml.gz"]
CATALOGS = ["json", "arb", "ftl", "vtt", "srt", "po", "strings", "resx", "properties", "json.gz"]
ANDROID = '<?xml version="1.0"?>\n<!-- A licence. -->\n<resources>\n<string name="a">Auf</string>\n</resources>\n'


def test_every_reader_and_writer_exists():
    for each in FORMATS:
        for function in filter(None, [each.reader, each.writer]):
            assert callable(pkgutil.resolve_name(f"sysselect.formats.{function}"))


@pytest.mark.parametrize("suffix", CATALOGS)
def test_a_catalog_is_never_taken_for_lines_or_replaced_with_them(save, read, ship, suffix):
    path = save(f"de.{suffix}", "old")
    for attempt in (lambda: read(save("a.txt", "x\n"), references=[path]), lambda: read_lines(path)):
        with pytest.raises(InputError, match="which is not read as lines"):
            attempt()
    with pytest.raises(InputError, match="needs input in that format"):
        ship(path, "a", "a.txt")
    assert Path(path).read_text() == "old"


@pytest.mark.parametrize("suffix", UNREAD)
def test_a_structured_file_is_never_taken_for_lines(save, read, suffix):
    path = save(f"de.{suffix}", "a\tb\n")
    for attempt in (
        lambda: read(path),
        lambda: read(path, candidates=1),
        lambda: read(save("a.txt", "x\n"), references=[path]),
        lambda: read_lines(path),
    ):
        with pytest.raises(InputError, match="which is not read"):
            attempt()


@pytest.mark.parametrize("suffix", UNREAD)
def test_a_structured_file_is_never_replaced_with_lines(save, ship, suffix):
    path = save(f"de.{suffix}", "old")
    with pytest.raises(InputError, match="is not written"):
        ship(path, "a", save("a.txt", "x\n"))
    assert Path(path).read_text() == "old"


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("strings.xml", ANDROID, "Android XML"),
        ("app.ts", '\ufeff<?xml version="1.0"?>\n<TS/>\n', "XML"),
        ("messages.de", '{\n  "open": "Auf"\n}\n', "JSON"),
        ("messages.de", '# A comment\n\nmsgid ""\nmsgstr ""\n', "gettext"),
        ("film.de", "1\r\n00:00:01,000 --> 00:00:02,000\r\nHallo\r\n", "SRT"),
    ],
    ids=range(5),
)
def test_a_structured_file_is_known_by_its_start_under_another_extension(save, read, ship, name, content, kind):
    with pytest.raises(InputError, match=kind):
        read_lines(save(name, content))
    with pytest.raises(InputError, match=f"it is .*{kind}"):
        ship(name, "a", save("a.txt", "x\n"), source=save("s.txt", "s\n"), language="en-de")
    assert read(save("as-text.txt", content))


@pytest.mark.parametrize("line", ["{count} Dateien", "[[Link]]", "<b>Fett</b>", '"Ja", sagte er.', "# Titel", "1"])
def test_text_that_starts_with_markup_is_text(save, read, line):
    assert read(save("out.ts", f"{line}\nzwei\n"))[0].texts == (line,)
