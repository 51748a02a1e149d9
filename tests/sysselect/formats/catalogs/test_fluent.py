import pytest

from sysselect.features.exceptions import InputError

SELECTOR = "{ $n ->\n    [one] Eine Datei\n   *[other] { $n } Dateien\n}"
CATALOG = """### A licence

## Files

-brand = Fuchs
    .gender = masculine
# A count.
files={$n ->
   [one] Eine Datei
  *[other] {$n} Dateien
 }
open =
    .label = Öffnen
    .accesskey = f
"""


def test_values_and_attributes_are_read_and_copied_as_they_came(engines, read, written):
    paths = engines("ftl", CATALOG)
    assert [(each.id, each.entry, each.texts[0].strip()) for each in read(*paths)] == [
        ("-brand", None, "Fuchs"),
        ("files", "files", SELECTOR),
        ("open.label", "open", "Öffnen"),
        ("open.accesskey", "open", "f"),
    ]
    assert written(paths).decode() == CATALOG


def test_new_texts_are_read_back(engines, read, written):
    texts = {"-brand": "Wolf", "files": SELECTOR.replace("Eine", "1"), "open.label": "Zwei\n\nZeilen"}
    assert b"-brand = Wolf\n    .gender = masculine\n" in written(engines("ftl", CATALOG), texts)
    assert {each.id: each.texts[0] for each in read("out.ftl")} == texts | {"open.accesskey": "f"}


@pytest.mark.parametrize("text", ["a { b", "a\n.label = b", "a\n[b] c"])
def test_a_new_text_that_is_no_fluent_is_refused(engines, written, text):
    with pytest.raises(InputError, match="'files' is not valid Fluent"):
        written(engines("ftl", CATALOG), {"files": text})


def test_a_message_comes_from_an_engine_that_has_all_its_attributes(engines, save, merged):
    whole = "open = Aufmachen\n    .title = { $name } aufmachen\n"
    source = save("en.ftl", "open = Open\n    .title = Open { $name }\n")
    assert merged(engines("ftl", "open = Öffnen\n", "open = Öffnen\n", whole), source=source) == whole


def test_a_selector_that_lost_its_count_loses(engines, save, merged):
    def message(one, other):
        return f"n = {{ $n ->\n    [one] {one}\n   *[other] {other}\n}}\n"

    broken = message("Eine Datei", "Dateien")
    sound = message("Ein Dokument", "{ $n } Dokumente")
    source = save("en.ftl", message("One file", "{ $n } files"))
    assert merged(engines("ftl", broken, broken, sound), source=source, language="en-de") == sound
