import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices

CREDIT = re.compile(r' xmlns:sysselect="urn:sysselect"| sysselect:engine="[^"]*"')
TARGET = re.compile(r"<target[^>]*/>|<target.*?</target>", re.DOTALL)


def unit(key, source, target=None, attributes=""):
    target = "" if target is None else f"<target>{target}</target>"
    return f'<trans-unit id="{key}"{attributes}><source>{source}</source>{target}</trans-unit>'


def version_1(*bodies):
    files = "".join(
        f'<file original="f{number}" source-language="en-US" target-language="de"><body>{body}</body></file>'
        for number, body in enumerate(bodies)
    )
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">{files}</xliff>'


def version_2(first, second):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de-CH">
<file id="f" translate="no"><!-- Only the group is open. -->
<unit id="code"><segment><source>x = 1</source></segment></unit>
<group id="g" translate="yes"><unit id="u">
<originalData><data id="d1">%s</data></originalData>
<segment><source>Open <pc id="1" type="fmt"><ph id="2" dataRef="d1"/></pc>.</source>{first}</segment>
<ignorable><source> </source></ignorable>
<segment><source>Use <mrk id="m" translate="no">Word</mrk>.</source>{second}</segment>
</unit></group></file></xliff>
"""


OPEN = '<target>Öffne <pc id="1" type="fmt"><ph id="2" dataRef="d1"/></pc>.</target>'
USE = '<target>Nutze <mrk id="m" translate="no">Word</mrk>.</target>'


def test_units_match_by_id_and_an_absent_one_is_blank(save, read):
    a = version_1(unit(2, "Two", "Zwo"))
    b = version_1(unit(1, "One", "Eins") + unit(2, "Two", "Zwei") + unit(3, "Three"))
    c = version_1(unit(3, "Three", "Drei") + unit(1, "One", "Ein"))
    segments = read(save("a.xlf", a), save("b.xlf", b), save("c.xliff", c))
    assert [(each.id, each.texts) for each in segments] == [
        ("1", ["", "Eins", "Ein"]),
        ("2", ["Zwo", "Zwei", ""]),
        ("3", ["", "", "Drei"]),
    ]


def test_ids_count_within_their_file_and_untranslatable_units_are_left_out(save, read):
    closed = unit(2, "x", attributes=' translate="no"') + f'<group translate="no">{unit(3, "y")}</group>'
    segments = read(save("a.xlf", version_1(unit(1, "A", "a") + closed, unit(1, "B", "b"))))
    assert [(each.document, each.texts) for each in segments] == [("f0", ["a"]), ("f1", ["b"])]


def test_a_spliced_text_gets_its_native_tags_back(save):
    source = '<g id="1" ctype="bold">Hi</g> <ph id="2">&lt;img/&gt;</ph> &lt;b&gt; &amp;'
    files = [save("a.xlf", version_1(unit(1, source))), save("b.xlf", version_1(unit(1, source, "Hallo")))]
    dataset = open_dataset(InputPaths(files))
    [segment] = dataset.segments()
    assert segment.source == '<g id="1">Hi</g> <ph id="2"/> <b> &'
    write_choices("out.xlf", dataset, [Choice(segment, '<ph id="2"/>, <g id="1">Du</g> <b> &', 'b"<')])
    target = '<ph id="2">&lt;img/&gt;</ph>, <g id="1" ctype="bold">Du</g> &lt;b&gt; &amp;'
    assert CREDIT.sub("", Path("out.xlf").read_text()).splitlines()[1] == version_1(unit(1, source, target))
    assert ElementTree.parse("out.xlf").find(".//{*}target").attrib == {"{urn:sysselect}engine": 'b"<'}


def test_version_2_changes_only_targets_and_keeps_protected_text(save, ship):
    a, b = version_2("<target>Auf.</target>", ""), version_2(OPEN, USE.replace("Word", "Wort"))
    written = ship("out.xlf", "b", save("a.xlf", a), save("b.xlf", b)).decode()
    assert CREDIT.sub("", written) == version_2(OPEN, USE)
    assert written.count('sysselect:engine="b"') == 2
    dataset = open_dataset(InputPaths(["a.xlf"]))
    assert (dataset.source_language, dataset.target_language) == ("en", "de-CH")


def test_the_state_comes_with_the_chosen_target(save, ship):
    a = version_1(unit(1, "A", "")).replace("<target>", '<target state="needs-translation" xml:lang="de">')
    b = version_1(unit(1, "A", "B")).replace("<target>", '<target state="translated">')
    written = ship("out.xlf", "b", save("a.xlf", a), save("b.xlf", b)).decode()
    assert '<target state="translated" xml:lang="de">B</target>' in CREDIT.sub("", written)


def test_plain_text_drops_formatting_and_keeps_placeholders(save, ship):
    assert ship("out.txt", "a", save("a.xlf", version_2(OPEN, USE))).decode() == "Öffne %s.\nNutze Word.\n"
    target = '<bpt id="1">&lt;b&gt;</bpt>A<ept id="1">&lt;/b&gt;</ept><x id="2" ctype="lb"/>&lt;i&gt;'
    assert ship("out.txt", "a", save("a.xlf", version_1(unit(1, "A", target)))) == b"A <i>\n"


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (version_1(unit(1, "Other", "x")), "source of 1 differs"),
        (version_1(unit(2, "One", "x")), "no segment's id in common"),
        (version_1(unit(1, "One") * 2), "occurs twice"),
        (version_1('<trans-unit id="1"/>'), "has no <source>"),
        (version_2("", ""), "different versions"),
    ],
    ids=range(5),
)
def test_files_of_different_jobs_are_refused(save, read, other, cause):
    with pytest.raises(InputError, match=cause):
        read(save("a.xlf", version_1(unit(1, "One", "Eins"))), save("b.xlf", other))


@pytest.mark.parametrize("number", [191, 194, 203, 218])
def test_real_files_come_back_with_only_their_targets_changed(shared, save, ship, number):
    original = (shared / f"formats/xliff/sap-enja-{number}.xlf").read_text(encoding="utf-8")
    changed = TARGET.sub(lambda target: target[0].replace("。", "！"), original)
    assert changed != original
    files = save("a.xlf", original), save("b.xlf", changed)
    for system, expected in (("a", original), ("b", changed)):
        written = ship("out.xlf", system, *files).decode()
        assert CREDIT.sub("", written).rstrip() == expected
        assert written.count(f'sysselect:engine="{system}"') == original.count("<target>")
