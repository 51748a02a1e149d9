import pytest
from lxml import etree

from sysselect.features.exceptions import InputError

XLIFF = "urn:oasis:names:tc:xliff:document:1.2"


def resources(*children):
    inner = "".join(f"    {child}\n" for child in children)
    prolog = '<?xml version="1.0" encoding="utf-8"?>\n<!-- A licence -->\n'
    return f'{prolog}<resources xmlns:xliff="{XLIFF}">\n{inner}</resources>\n'


def string(content, name="a"):
    return f'<string name="{name}">{content}</string>'


def plurals(**forms):
    items = "".join(f'<item quantity="{form}">{text}</item>' for form, text in forms.items())
    return f'<plurals name="n">{items}</plurals>'


def array(*items):
    return f'<string-array name="l">{"".join(f"<item>{item}</item>" for item in items)}</string-array>'


TEXTS = {
    r"l\'eau \"x\"\n\u00e4 \@": 'l\'eau "x"\nä @',
    '"  l\'eau  "': "  l'eau  ",
    "\n        two\n        lines\n    ": "two lines",
    "<![CDATA[<b>fett</b> & mehr]]>": "<b>fett</b> & mehr",
    "&lt;b&gt;fett&lt;/b&gt;": "<b>fett</b>",
    '<b>Hi</b> <xliff:g id="n">%1$s</xliff:g>': '<b>Hi</b> <xliff:g id="n">%1$s</xliff:g>',
}


@pytest.mark.parametrize(("content", "text"), TEXTS.items())
def test_a_text_is_read_as_android_does_and_copied_as_it_came(engines, read, written, content, text):
    paths = engines("xml", resources(string(content)))
    assert read(*paths)[0].texts == [text]
    assert written(paths).decode() == resources(string(content))


@pytest.mark.parametrize("content", list(TEXTS)[3:])
def test_a_new_text_has_its_markup_in_the_way_of_the_old_one(engines, read, written, content):
    paths = engines("xml", resources(string(content)))
    result = written(paths, {"a": f"l'eau: {TEXTS[content]}"}).decode()
    assert result == resources(
        string(content.replace("[<b>", "[l\\'eau: <b>") if "CDATA" in content else f"l\\'eau: {content}")
    )


def test_a_text_that_would_not_compile_is_escaped(engines, written):
    result = written(engines("xml", resources(string("l'eau"), string("@Tom", "b"))))
    assert result.decode() == resources(string(r"l\'eau"), string(r"\@Tom", "b"))


@pytest.mark.parametrize(
    "content", ['Auf "Los" tippen', '5" Schirm', '"Ja" oder "Nein"', '<![CDATA[<a href="x">l\'eau</a>]]>']
)
def test_quotes_that_android_would_drop_are_escaped(engines, written, content):
    escaped = content.replace('"', '\\"').replace("'", "\\'")
    assert written(engines("xml", resources(string(content)))).decode() == resources(string(escaped))


@pytest.mark.parametrize("content", ['"Für "<b>"l\'eau"</b>', '"<b>l\'eau</b>"', 'eins"  "zwei'])
def test_androids_own_quoting_is_left_alone(engines, written, content):
    assert written(engines("xml", resources(string(content)))).decode() == resources(string(content))


def test_quotes_around_a_whole_text_are_shown_if_the_sources_are(engines, save, written):
    source = save("en.xml", resources(string(r"\"Go\"")))
    result = written(engines("xml", resources(string('"Los"'))), source=source)
    assert result.decode() == resources(string(r"\"Los\""))


def test_a_locked_string_is_the_sources_though_every_engine_translated_it(engines, save, written):
    locked = '<string name="app" translatable="false">{}</string>'
    source = save("en.xml", resources(locked.format("Mail"), string("Yes")))
    result = written(engines("xml", resources(locked.format("Post"), string("Ja"))), source=source)
    assert result.decode() == resources(locked.format("Mail"), string("Ja"))


def test_tags_that_the_source_escapes_are_escaped(engines, save, written):
    source = save("en.xml", resources(string("&lt;b>bold&lt;/b>")))
    result = written(engines("xml", resources(string("<b>fett</b>"))), source=source)
    assert etree.fromstring(result).findtext("string") == "<b>fett</b>"


def test_what_is_not_for_translating_stays_as_the_source_has_it(engines, save, read, written):
    others = [string("@string/a", "r"), '<dimen name="a">4dp</dimen>']
    closed = '<string name="app" translatable="false">Notes</string>'
    source = save("en.xml", resources(closed, string("Yes"), *others, closed.replace("app", "key")))
    right = resources(closed, string("Ja"), *others)
    paths = engines("xml", resources(string("Notizen", "app"), string("Ja"), *others), right)
    assert [each.id for each in read(*paths, source=source)] == ["a"]
    assert written(paths, source=source).decode() == right


def test_a_plural_is_one_engines_and_an_array_is_chosen_by_item(engines, save, merged, toolkit):
    source = resources(plurals(one="%d file", other="%d files"), array("Open %s", "@string/x", "Close %s"))
    paths = engines(
        "xml",
        resources(plurals(one="%d Datei", other="Dateien"), array("%s öffnen", "@string/x", "Schließen")),
        resources(plurals(one="Ein Dokument", other="%d Dokumente"), array("Öffnen", "@string/x", "%s schließen")),
    )
    result = merged(paths, source=save("en.xml", source), language="en-de")
    assert result == resources(
        plurals(one="Ein Dokument", other="%d Dokumente"), array("%s öffnen", "@string/x", "%s schließen")
    )
    assert "n" in toolkit("out.xml")


def test_a_plural_without_its_general_form_is_left_out(engines, written):
    assert written(engines("xml", resources(string("x"), plurals(one="y")))).decode() == resources(string("x"))


def test_a_reviewer_can_add_a_form(engines, written):
    paths = engines("xml", resources(plurals(one="a", other="b")))
    result = written(paths, {"n[few]": "c"}, reviewed=["n[few]"], language="cs")
    assert {item.get("quantity"): item.text for item in etree.fromstring(result).iter("item")} == {
        "one": "a",
        "few": "c",
        "other": "b",
    }


def test_a_reviewers_text_whose_tags_do_not_nest_is_refused(engines, written):
    with pytest.raises(InputError, match="without its partner"):
        written(engines("xml", resources(string("<b>x</b>"))), {"a": "<b>y"}, reviewed=["a"])
