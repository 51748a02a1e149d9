"""Proposals as candidates, length limits, and the states that ask for a review or record one."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import pytest
from lxml import etree

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.features.limits import LengthLimit
from sysselect.formats import InputPaths, open_dataset, write_choices

pytestmark = pytest.mark.usefixtures("save")


def version_1(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2"><file original="f" datatype="plaintext" '
        f'source-language="en" target-language="de"><body>{body}</body></file></xliff>'
    )


def version_2(body):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0" '
        'xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0" version="2.0" srcLang="en" trgLang="de">'
        f'<file id="f">{body}</file></xliff>'
    )


def unit(content, attributes="", source="Save it"):
    return f'<trans-unit id="1" {attributes}><source>{source}</source>{content}</trans-unit>'


def proposal(origin, target, attributes="", source=""):
    source = source and f"<source>{source}</source>"
    return f'<alt-trans origin="{origin}" {attributes}>{source}<target>{target}</target></alt-trans>'


def segment(source, target):
    return f"<segment><source>{source}</source><target>{target}</target></segment>"


def candidates(found):
    return dict(zip(found.systems, found.texts, strict=True))


def write(path, choose, *files):
    dataset = open_dataset(InputPaths(files))
    write_choices(path, dataset, map(choose, dataset.segments()))
    return etree.parse(path).getroot()


def doubting(*doubts):
    return lambda each: Choice(each, each.texts[0], each.systems[0], doubts=doubts)


def deciding(text, system="reviewer"):
    return lambda each: Choice(
        replace(each, texts=[text], systems=[system], protected=True, reviewed=True), text, system
    )


def notes(root):
    return [note.text for note in root.iter("{*}note")]


ONE = version_1(unit("<target>Sichern</target><note>Mine</note>"))
TWO = version_2(f'<unit id="1">{segment("Save it", "Sichern")}</unit>')
MATCHES = version_2(
    '<unit id="1"><mtc:matches><mtc:match ref="#m" origin="deepl">'
    '<originalData><data id="x">%s</data></originalData>'
    '<source>Save <ph id="1" dataRef="x"/></source><target><ph id="1" dataRef="x"/> sichern</target></mtc:match>'
    '<mtc:match ref="#m" type="tm"><source>Save all</source><target>Alles sichern</target></mtc:match>'
    '<mtc:match ref="#s" type="mt"><source>Quit</source><target>Beenden</target></mtc:match>'
    '<mtc:match ref="#s" reference="yes"><source>Quit</source><target xml:lang="fr">Quitter</target></mtc:match>'
    '</mtc:matches><originalData><data id="d">%s</data></originalData>'
    '<segment><source><mrk id="m" type="mtc:match">Save <ph id="1" dataRef="d"/></mrk></source></segment>'
    '<segment id="s"><source>Quit</source></segment></unit>'
)


def test_proposals_are_candidates_named_by_their_origin(cases, combined):
    path = cases / "xliff-alt-trans/project.xlf"
    assert sysselect.combine([path]).dataset.systems == ("deepl", "llm", "tm")
    [root] = combined([path])
    assert root.findtext(".//{*}trans-unit/{*}target") == "Änderungen speichern"
    assert len(root.findall(".//{*}alt-trans")) == 3


@pytest.mark.parametrize(
    "other",
    [
        proposal("x", "Alles sichern", source="Save all"),
        proposal("Project TM", "Alles sichern", 'match-quality="85%"'),
        proposal("memsource-tm", "Alles sichern", 'match-quality="0.85"'),
        proposal("x", "Alt", 'alttranstype="previous-version"'),
        proposal("x", "Falsch", 'alttranstype="rejected"'),
        proposal("x", "Enregistrer", 'xml:lang="fr"'),
        proposal("x", ""),
    ],
    ids=range(7),
)
def test_what_does_not_translate_this_source_is_no_candidate(save, read, other):
    [found] = read(save("p.xlf", version_1(unit(other + proposal("tm", "Sichern", source="Save  it")))))
    assert candidates(found) == {"tm": "Sichern"}


def test_proposals_that_several_files_carry_count_once_unless_they_differ(save, read):
    a = unit("<target>A</target>" + proposal("tm", "T") + proposal("tm", "U") + proposal("mt", "M"))
    b = unit("<target>B</target>" + proposal("tm", "T") + proposal("mt", "N") + proposal("a", "P"))
    [found] = read(save("a.xlf", version_1(a)), save("b.xlf", version_1(b)))
    assert candidates(found) == {"a": "A", "a 2": "P", "b": "B", "mt (a)": "M", "mt (b)": "N", "tm": "T", "tm 2": "U"}


def test_a_proposal_neither_competes_with_a_sign_off_nor_inherits_it(save, read):
    path = save("p.xlf", version_1(unit("<target>Sichern</target>" + proposal("mt", "Retten"), 'approved="yes"')))
    assert candidates(read(path)[0]) == {"p": "Sichern"}
    assert candidates(read(path, protect=False)[0]) == {"mt": "Retten", "p": "Sichern"}


AGREED = proposal("deepl", "Retten") + proposal("google", "Retten") + proposal("llm", "Sichern")
OUR_NOTE = '<note from="sysselect">Too long.</note>'


@pytest.mark.parametrize("state", ["", 'state="translated"', 'state="needs-review-translation"'])
def test_a_target_that_is_none_of_its_proposals_stays_with_its_state(save, combined, state):
    [root] = combined([save("p.xlf", version_1(unit(f"<target {state}>Ablegen</target>{AGREED}")))])
    assert f"<target {state}>Ablegen<".replace(" >", ">") in etree.tostring(root, encoding="unicode")


def test_a_target_that_is_none_of_its_matches_stays(save):
    path = save(
        "p.xlf", MATCHES.replace("</source></segment></unit>", "</source><target>Ende</target></segment></unit>")
    )
    assert sysselect.combine([path]).texts[1] == "Ende"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("<target>Save it</target>", "Retten"),
        ("<target>Sichern</target>", "Retten"),
        (f'<target state="needs-review-translation">Sichern</target>{OUR_NOTE}', "Retten"),
        (f'<target state="translated">Sichern</target>{OUR_NOTE}', "Sichern"),
    ],
    ids=range(4),
)
def test_a_proposal_or_a_copy_in_the_target_competes_unless_it_answers_our_note(save, target, expected):
    assert sysselect.combine([save("p.xlf", version_1(unit(target + AGREED)))]).texts == [expected]


def test_a_translators_slip_is_kept_and_flagged(save, combined):
    content = unit("<target>Ablegen</target>" + proposal("mt", "%s retten"), source="Save %s")
    [root] = combined([save("p.xlf", version_1(content))])
    target = root.find(".//{*}target")
    assert (target.text, target.get("state")) == ("Ablegen", "needs-review-translation")


def test_a_text_that_all_files_have_beside_their_proposals_is_held_to_the_glossary(save):
    paths = [save(f"{name}.xlf", version_1(unit(f"<target>Ablegen</target>{AGREED}"))) for name in "ab"]
    result = sysselect.combine(paths, glossary=save("g.csv", "source,target\nsave,sichern\n"))
    assert (result.texts, result.selections[0].flags) == (["Ablegen"], ["term"])


def test_an_edited_output_is_not_overwritten(save):
    save("out.xlf", version_1(unit(f"<target>Ablegen</target>{AGREED}")))
    with pytest.raises(InputError, match="the text of unit 1 would be lost"):
        sysselect.combine_to("out.xlf", [save("p.xlf", version_1(unit(AGREED)))])


def test_proposals_for_single_sentences_make_up_a_target(save, ship):
    marked = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    content = f"<seg-source>{marked.format('Go.', 'Stop.')}</seg-source>"
    content += proposal("mt", "Halt.", 'mid="2"', "Stop.") + proposal("mt", "Los.", 'mid="1"')
    written = ship("out.xlf", "mt", save("p.xlf", version_1(unit(content, source="Go. Stop."))))
    assert f"</seg-source><target>{marked.format('Los.', 'Halt.')}</target>" in written.decode()


def test_matches_of_version_2_go_to_their_segments_with_their_codes(save, read):
    found = read(save("p.xlf", MATCHES))
    assert list(map(candidates, found)) == [{"deepl": '<ph id="1"/> sichern'}, {"mt": "Beenden"}]
    assert found[0].source == 'Save <ph id="1"/>'
    root = write("out.xlf", doubting(), "p.xlf")
    assert root.find(".//{*}segment/{*}target/{*}ph").get("dataRef") == "d"


@pytest.mark.parametrize(
    ("group", "own", "limit"),
    [
        ("", 'maxwidth="12" size-unit="char"', LengthLimit(12)),
        ('maxwidth="12" size-unit="char"', "", LengthLimit(12)),
        ('maxwidth="12" size-unit="byte"', 'maxwidth="20"', LengthLimit(20, in_bytes=True)),
        ('maxbytes="8"', 'maxwidth="7" size-unit="char"', LengthLimit(8, in_bytes=True)),
        ("", 'maxwidth="120"', None),
        ('size-unit="char"', 'maxwidth="12" size-unit="em"', None),
    ],
)
def test_limits_of_version_1(save, read, group, own, limit):
    body = f"<group {group}><group>{unit('<target>Größe ü</target>', own)}</group></group>"
    assert read(save("a.xlf", version_1(body)))[0].limit == limit


@pytest.mark.parametrize(
    ("profiles", "restriction", "limit"),
    [
        ('generalProfile="xliff:codepoints"', 'slr:sizeRestriction="2,12"', LengthLimit(12)),
        ('generalProfile="xliff:codepoints"', 'slr:sizeRestriction="2,*"', None),
        ('generalProfile="my:pixels"', 'slr:sizeRestriction="12"', None),
        ('storageProfile="xliff:utf8"', 'slr:storageRestriction="5"', LengthLimit(5, in_bytes=True)),
        ('storageProfile="xliff:utf16"', 'slr:storageRestriction="12"', LengthLimit(6)),
    ],
)
def test_limits_of_version_2(save, read, profiles, restriction, limit):
    body = f'<slr:profiles {profiles}/><unit id="1" {restriction}>{segment("Save it", "Sichern")}</unit>'
    assert read(save("a.xlf", version_2(body)))[0].limit == limit


@pytest.mark.parametrize("seed", range(10))
def test_segments_that_share_a_limit_fit_it_together_whenever_they_can(save, read, seed):
    random = Random(seed)
    room = random.randrange(5, 40)
    files = []
    for name in "abc":
        parts = "<ignorable><source> </source></ignorable>".join(
            segment("s", "x" * random.randrange(1, 15)) for _ in range(3)
        )
        files.append(save(f"{name}.xlf", version_2(f'<unit id="1" slr:sizeRestriction="{room}">{parts}</unit>')))
    found = read(*files)
    allowed = list(product(*([text for text in each.texts if len(text) <= each.limit.size] for each in found)))
    assert all(len(" ".join(texts)) <= room for texts in allowed)
    assert bool(allowed) == any(len(" ".join(texts)) <= room for texts in product(*(each.texts for each in found)))


def test_the_candidate_that_fits_wins(cases, combined):
    for root in combined(list((cases / "xliff-maxwidth").iterdir())):
        assert root.findtext(".//{*}target") == "Speichern"


@pytest.mark.parametrize(
    ("content", "remembered"),
    [
        (ONE, True),
        (TWO, True),
        (version_1(unit('<target state="translated">Sichern</target>', 'approved="no"')), True),
        (version_1(unit("<target>Sichern</target>", 'approved="no"')), False),
        (version_1(unit('<target state="needs-review-l10n">Sichern</target>')), False),
        (version_1(unit('<target state-qualifier="fuzzy-match">Sichern</target>')), False),
        (version_1(unit(proposal("mt", "Sichern"))), False),
        (TWO.replace("<segment>", '<segment state="initial">'), False),
        (TWO.replace("<segment>", '<segment state="translated" subState="sysselect:needs-review">'), False),
    ],
    ids=range(9),
)
def test_only_finished_units_are_remembered(save, read, content, remembered):
    assert read(save("a.xlf", content))[0].remembered == remembered


def test_a_flagged_choice_asks_for_a_review_and_says_why(cases, combined):
    for root in combined(list((cases / "xliff-flag").iterdir()), verbatim=True):
        assert root.find(".//{*}target").get("state") == "needs-review-translation"
        [note] = notes(root)
        assert "placeholder" in note


@pytest.mark.parametrize(("content", "others"), [(ONE, ["Mine"]), (TWO, [])])
def test_a_rerun_replaces_the_request_for_a_review_or_withdraws_it(save, content, others):
    write("1.xlf", doubting("Too long."), save("a.xlf", content))
    assert "needs-review" in Path("1.xlf").read_text()
    assert notes(write("2.xlf", doubting("No term.", "Cut."), "1.xlf", "a.xlf")) == [*others, "No term. Cut."]
    assert notes(write("3.xlf", doubting(), "a.xlf", "2.xlf")) == others
    assert "needs-review" not in Path("3.xlf").read_text()
    assert "notes" not in Path("3.xlf").read_text()


def test_a_doubt_does_not_undo_a_sign_off(save):
    root = write("out.xlf", doubting("Too long."), save("a.xlf", ONE.replace("<target>", '<target state="final">')))
    assert (root.find(".//{*}target").get("state"), notes(root)) == ("final", ["Mine", "Too long."])


@pytest.mark.parametrize("content", [ONE, TWO])
@pytest.mark.parametrize(("text", "system"), [("Sichern", "a"), ("Ablegen", "a"), ("Ablegen", "reviewer"), ("", "a")])
def test_a_decision_is_written_as_reviewed(save, read, content, text, system):
    write("a.xlf", doubting("Too long."), save("in.xlf", content))
    for _ in range(2):
        assert "Too long." not in notes(write("out.xlf", deciding(text, system), "a.xlf"))
    [found] = read("out.xlf", "in.xlf")
    assert (found.texts, found.protected) == ([text], True)


@pytest.mark.parametrize("choose", [doubting(), deciding("Retten")])
def test_a_reviewed_text_is_not_replaced_by_another(save, choose):
    write("out.xlf", deciding("Ablegen"), save("a.xlf", ONE))
    with pytest.raises(InputError, match="signed-off or confirmed text that would be lost"):
        write("out.xlf", choose, "a.xlf")


def test_marked_output_is_valid(shared, save):
    schemas = shared / "formats/schemas"
    strict_1 = etree.XMLSchema(file=schemas / "xliff-1.2/xliff-core-1.2-strict.xsd")
    core_2 = etree.XMLSchema(file=schemas / "xliff-2.1/xliff_core_2.0.xsd")
    paths = [*shared.glob("formats/xliff/*191.xlf"), *shared.glob("formats/xliff-2*/with*.xlf")]
    paths += [Path(save("m.xlf", MATCHES)), Path(save("p.xlf", version_1(unit(proposal("mt", "Sichern")))))]
    for path, choose in product(paths, [doubting("Too long."), deciding("Neu")]):
        Path("out.xlf").unlink(missing_ok=True)
        if "trgLang" in path.read_text() or "target-language" in path.read_text():
            root = write("out.xlf", choose, str(path))
            (strict_1 if root.get("version") == "1.2" else core_2).assertValid(root)
