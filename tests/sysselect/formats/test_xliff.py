import re
from copy import deepcopy
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices
from sysselect.formats.xliff.file import is_translatable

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
    write_choices("out.xlf", dataset, [Choice(segment, '<ph id="2"/>, <g id="1">Du</g> <b> &', "b")])
    target = '<ph id="2">&lt;img/&gt;</ph>, <g id="1" ctype="bold">Du</g> &lt;b&gt; &amp;'
    assert Path("out.xlf").read_text().splitlines()[1].partition("<!--")[0] == version_1(unit(1, source, target))


def test_version_2_changes_only_targets_and_keeps_protected_text(save, ship):
    a, b = version_2("<target>Auf.</target>", ""), version_2(OPEN, USE.replace("Word", "Wort"))
    written = ship("out.xlf", "b", save("a.xlf", a), save("b.xlf", b)).decode()
    assert written.replace(' state="translated"', "") == version_2(OPEN, USE)
    assert written.count('<segment state="translated">') == 2
    dataset = open_dataset(InputPaths(["a.xlf"]))
    assert (dataset.source_language, dataset.target_language) == ("en", "de-CH")


def test_the_state_comes_with_the_chosen_target(save, ship):
    a = version_1(unit(1, "A", "")).replace("<target>", '<target state="needs-translation" xml:lang="de">')
    b = version_1(unit(1, "A", "B")).replace("<target>", '<target state="translated">')
    written = ship("out.xlf", "b", save("a.xlf", a), save("b.xlf", b)).decode()
    assert '<target state="translated" xml:lang="de">B</target>' in written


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
        assert written.rstrip() == expected


def targets(root):
    return ["".join(target.itertext()) for target in root.iter("{*}target")]


def test_a_target_of_empty_marks_loses(cases, combined):
    for root in combined((cases / "sdlxliff-empty").iterdir()):
        assert targets(root) == ["Datei jetzt speichern."]


def test_different_target_languages_are_refused(cases, read):
    for order in permutations(map(str, (cases / "xliff-two-languages").iterdir())):
        with pytest.raises(InputError, match="target languages differ"):
            read(*order)


@pytest.mark.parametrize("tags", [("zh-CN", "zh", "zh-TW"), ("sr-Latn", "sr-Cyrl"), ("pt-BR", "pt_PT"), ("de", "x-y")])
def test_different_scripts_and_regions_are_refused(save, read, tags):
    files = [save(f"{tag}.xlf", version_1(unit(1, "A", "B")).replace('"de"', f'"{tag}"')) for tag in tags]
    for order in permutations(files):
        with pytest.raises(InputError, match="target languages differ"):
            read(*order)


def test_every_unit_is_in_the_output(cases, combined):
    for root in combined((cases / "xliff-incomplete-first").iterdir()):
        assert [each.get("id") for each in root.iter("{*}trans-unit")] == ["0", "1", "2"]
        assert len(list(filter(None, targets(root)))) == 3


@given(kept=st.sets(st.integers(0, 7)))
def test_missing_units_come_back_in_their_groups_and_places(tmp_path_factory, ship, kept):
    def content(numbers):
        def units(*these):
            return "".join(unit(number, f"s{number}", f"t{number}") for number in these if number in numbers)

        def group(inner):
            return f"<group>{inner}</group>" if inner else ""

        first = units(0) + group(units(1) + group(units(2, 3)) + units(4)) + units(8, 5)
        return version_1(first, *filter(None, [group(units(6, 7))]))

    folder = tmp_path_factory.getbasetemp()
    (folder / "part.xlf").write_text(content({*kept, 8}))
    (folder / "whole.xlf").write_text(content(range(9)))
    written = ship(folder / "out.xlf", "whole", str(folder / "part.xlf"), str(folder / "whole.xlf"))
    assert written.decode().splitlines()[1] == content(range(9))


def test_two_parts_may_have_one_original(cases, combined):
    for root in combined((cases / "xliff-ids-per-file").iterdir()):
        assert targets(root) == ["Einstellungsseite öffnen", "Alle Fenster schließen"]


def test_placeholders_keep_their_data_under_any_name(cases, combined):
    for root in combined((cases / "xliff2-dataref").iterdir()):
        data = {each.get("id"): each.text for each in root.iter("{*}data")}
        assert [data[each.get("dataRef")] for each in root.find(".//{*}target")] == ["%s", "%d"]
        assert len(data) == 2


def test_a_code_that_an_engine_added_brings_its_data(save, ship):
    added = version_2(OPEN.replace(".<", '<ph id="9" dataRef="d2"/>.<'), USE)
    added = added.replace("</originalData>", '<data id="d2">&amp;nbsp;</data></originalData>')
    root = etree.fromstring(ship("out.xlf", "b", save("a.xlf", version_2("", "")), save("b.xlf", added)))
    reference = root.find(".//{*}ph[@id='9']").get("dataRef")
    assert root.find(f".//{{*}}data[@id='{reference}']").text == "&nbsp;"


@pytest.mark.parametrize(("case", "kept"), [("xliff-ph-content", "{name}"), ("xliff-mrk-protected", "Night Owl")])
def test_native_code_and_protected_text_come_from_the_source(cases, ship, tmp_path, case, kept):
    for order in permutations(map(str, (cases / case).iterdir())):
        assert kept in targets(etree.fromstring(ship(tmp_path / "out.xlf", "deepl", *order)))[0]


def test_codes_that_an_engine_renumbered_keep_their_places(save, ship):
    source = '<ph id="1">{a}</ph> of <ph id="2">{b}</ph>'
    path = save("a.xlf", version_1(unit(1, source, '<ph id="1">{b}</ph>の<ph id="2">{a}</ph>')))
    assert ship("out.txt", "a", path).decode() == "{b}の{a}\n"


def test_a_new_target_leaves_the_initial_state_and_names_its_language(cases, combined):
    for root in combined((cases / "xliff2-initial").iterdir()):
        assert (root.get("trgLang"), root.find(".//{*}segment").get("state")) == ("de", "translated")


def test_a_new_target_keeps_spaces_as_its_source_does(cases, combined):
    for root in combined((cases / "xliff2-space").iterdir()):
        assert root.xpath("//*[local-name()='target']/@xml:space") == ["preserve"]


def test_the_order_of_a_unit_is_one_engines(cases, tmp_path):
    for order in permutations(map(str, (cases / "xliff2-order").iterdir())):
        dataset = open_dataset(InputPaths(order))
        for systems, expected in (("aa", [None, None]), ("bc", ["2", "1"]), ("ba", [None, None])):
            pairs = zip(dataset.segments(), systems, strict=True)
            choices = [Choice(each, each.texts[each.systems.index(name)], name) for each, name in pairs]
            write_choices(str(tmp_path / "out.xlf"), dataset, choices)
            assert [each.get("order") for each in etree.parse(tmp_path / "out.xlf").iter("{*}target")] == expected


def test_a_code_that_engines_put_in_different_segments_is_written_once(save):
    first = version_2('<target>A <ph id="7"/></target>', "<target>B</target>")
    second = version_2("<target>C</target>", '<target>D <ph id="7"/></target>')
    dataset = open_dataset(InputPaths([save("a.xlf", first), save("b.xlf", second)]))
    for picks in ((0, 1), (1, 0)):
        pairs = zip(dataset.segments(), picks, strict=True)
        write_choices("out.xlf", dataset, [Choice(each, each.texts[at], each.systems[at]) for each, at in pairs])
        assert Path("out.xlf").read_text().count('<ph id="7"/>') == 1


def without_targets(root):
    for target in root.xpath("//*[local-name()='target'][../*[local-name()='source']][not(../@ref)]"):
        target.getparent().remove(target)
    etree.strip_attributes(root, "state", "subState", "trgLang", "target-language")
    return root


def with_drafts(root):
    """An engine's file: each target is its source, with a mark in its text."""
    for segment in without_targets(root).iter("{*}segment", "{*}trans-unit"):
        source = segment.findall("{*}seg-source") or segment.findall("{*}source")
        target = deepcopy(source[0])
        target.tag = segment.find("{*}source").tag.replace("source", "target")
        target.attrib.pop("{http://www.w3.org/XML/1998/namespace}lang", None)
        target.text = f"x {target.text or ''}"
        source[0].addnext(target)
    return root


def without_later_units(root):
    for each in list(filter(is_translatable, root.iter("{*}unit", "{*}trans-unit")))[1:]:
        if len(each.getparent().findall(each.tag)) > 1:
            each.getparent().remove(each)
    return root


def test_output_from_every_valid_sample_is_valid(shared, save):
    schemas = shared / "formats/schemas"
    strict_1 = etree.XMLSchema(file=schemas / "xliff-1.2/xliff-core-1.2-strict.xsd")
    core_2 = etree.XMLSchema(file=schemas / "xliff-2.1/xliff_core_2.0.xsd")
    checked = 0
    for path in sorted(shared.glob("formats/xliff*/*.xlf")):
        schema = strict_1 if path.parent.name == "xliff" else core_2
        original = etree.parse(path).getroot()
        schema.assertValid(original)
        files = [str(path)] + [
            save(f"{change.__name__}.xlf", etree.tostring(change(deepcopy(original))))
            for change in (without_targets, with_drafts, without_later_units)
        ]
        Path("out.xlf").unlink(missing_ok=True)
        for start in range(len(files)):
            try:
                dataset = open_dataset(InputPaths(files[start:] + files[:start]))
            except InputError as refusal:
                assert "nothing to translate" in str(refusal)
                continue
            random = Random(start)
            picks = [(each, random.randrange(len(each.texts))) for each in dataset.segments()]
            dataset = replace(dataset, target_language=dataset.target_language or "fr")
            write_choices("out.xlf", dataset, [Choice(each, each.texts[at], each.systems[at]) for each, at in picks])
            schema.assertValid(etree.parse("out.xlf"))
            checked += 1
    assert checked > 100
