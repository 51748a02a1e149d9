"""A person's work survives, whichever file has it."""

from itertools import permutations
from pathlib import Path

import pytest
from lxml import etree

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices

HUMAN = "Geben Sie Ihr Passwort ein."
MACHINE = "Gib dein Passwort ein."
SOURCE = "Enter your password."


def document(*units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" xmlns:mq="MQXliff" '
        'xmlns:m="http://www.memsource.com/mxlf/2.0" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
        f'<file original="f" source-language="en" target-language="de"><body>{"".join(units)}</body></file></xliff>'
    )


def unit(text, on_unit="", on_target="", source=SOURCE, after=""):
    target = "" if text is None else f"<target {on_target}>{text}</target>"
    return f'<trans-unit id="1" {on_unit}><source>{source}</source>{target}{after}</trans-unit>'


def trados(*sentences):
    """A unit of two sentences, each given as its text and its status."""

    def marked(texts):
        return " ".join(f'<mrk mtype="seg" mid="{number}">{text}</mrk>' for number, text in enumerate(texts, 1))

    sources = [SOURCE, "Then open the door."]
    statuses = "".join(f'<sdl:seg id="{number}" {status}/>' for number, (_, status) in enumerate(sentences, 1))
    return document(
        f'<trans-unit id="1"><source>{" ".join(sources)}</source><seg-source>{marked(sources)}</seg-source>'
        f"<target>{marked(text for text, _ in sentences)}</target><sdl:seg-defs>{statuses}</sdl:seg-defs></trans-unit>"
    )


def canonical_unit(root):
    found = root.xpath("//*[local-name()='trans-unit' or local-name()='unit']")[0]
    return etree.canonicalize(etree.tostring(found).decode(), rewrite_prefixes=True)


@pytest.fixture
def engines(save):
    return [save(f"{name}.xlf", document(unit(MACHINE, on_target='state="translated"'))) for name in "ab"]


@pytest.mark.parametrize("case", ["xliff-approved", "xliff2-final", "sdlxliff-locked"])
@pytest.mark.parametrize("options", [{}, {"fuse": True}, {"level": "document"}, {"method": "mbr-chrf"}], ids=str)
def test_the_projects_unit_stays_as_it_is(cases, combined, case, options):
    expected = canonical_unit(etree.parse(next((cases / case).glob("project.*"))))
    for root in combined((cases / case).iterdir(), **options):
        assert canonical_unit(root) == expected


@pytest.mark.parametrize(
    "claimed",
    [
        unit(HUMAN, 'approved="yes"', after="<note>Formal, as agreed.</note>"),
        unit(HUMAN, on_target='state="signed-off" state-qualifier="exact-match"'),
        unit(HUMAN, 'translate="no"'),
        unit(None, 'translate="no"'),
        unit("", on_target='state="final"'),
        unit(SOURCE, on_target='state="final"'),
        unit("Geben <!-- sic -->Sie  <x id='9'/>", on_target='state="final"'),
        unit(HUMAN, 'mq:status="Proofread" mq:percent="101"'),
        unit(HUMAN, 'mq:status="ManuallyConfirmed"'),
        unit(HUMAN, 'mq:locked="locked"'),
        unit(HUMAN, 'm:confirmed="2" m:score="1.0" m:trans-origin="tm"'),
        unit(HUMAN, 'm:locked="true"'),
    ],
    ids=range(12),
)
def test_every_kind_of_claim_is_kept_whatever_is_chosen(save, engines, claimed):
    for order in permutations([*engines, save("p.xlf", document(claimed))]):
        dataset = open_dataset(InputPaths([*order, save("c.txt", MACHINE)]))
        [segment] = dataset.segments()
        assert segment.protected and segment.systems == ("p",)
        write_choices("out.xlf", dataset, [Choice(segment, "Mended or fused", "a")])
        assert canonical_unit(etree.parse("out.xlf")) == canonical_unit(etree.parse("p.xlf"))


@pytest.mark.parametrize("other", [None, MACHINE])
def test_a_unit_that_every_file_closes_keeps_the_persons_text(save, combined, other):
    open_unit = unit("Ja").replace('id="1"', 'id="2"')
    project = save("p.xlf", document(unit(HUMAN, 'translate="no"', 'state="final"'), open_unit))
    for root in combined([save("a.xlf", document(unit(other, 'translate="no"'), open_unit)), project]):
        assert canonical_unit(root) == canonical_unit(etree.parse(project))


def test_other_formats_get_the_claimed_text_even_with_a_blank_source(save):
    project = save("p.xlf", document(unit(HUMAN, 'approved="yes"', source="")))
    sysselect.combine([save("a.xlf", document(unit(MACHINE, source=""))), project]).save("out.txt")
    assert Path("out.txt").read_text() == f"{HUMAN}\n"


def test_only_the_strongest_claims_compete(save, read, engines):
    claims = {"p": 'approved="yes"', "q": 'mq:locked="locked"', "r": 'mq:status="ManuallyConfirmed"'}
    files = [save(f"{name}.xlf", document(unit(name, claim))) for name, claim in claims.items()]
    [segment] = read(*engines, *files)
    assert (segment.systems, segment.texts) == (("p", "q"), ["p", "q"])


def test_engines_can_be_measured_on_their_own_texts_without_overwriting_a_claim(save, ship, read, engines):
    files = [*engines, save("p.xlf", document(unit(HUMAN, 'approved="yes"')))]
    assert read(*files, protect=False)[0].texts == [MACHINE, MACHINE, HUMAN]
    assert MACHINE not in ship("out.xlf", "a", *files, protect=False).decode()


def test_a_locked_sentence_stays_while_engines_fill_its_neighbour(save, combined):
    locked = 'conf="ApprovedSignOff" locked="true" origin="tm" percent="100"'
    draft = 'conf="Draft" origin="mt"'
    files = [
        save("a.xlf", trados((MACHINE, draft), ("Öffne dann die Tür.", draft))),
        save("b.xlf", trados((MACHINE, draft), ("Öffne dann die Tür.", draft))),
        save("p.xlf", trados((HUMAN, locked), ("", ""))),
    ]
    expected = canonical_unit(etree.fromstring(trados((HUMAN, locked), ("Öffne dann die Tür.", draft))))
    for root in combined(files):
        assert canonical_unit(root) == expected


def test_sentences_claimed_in_different_files_are_both_kept(save, combined):
    locked = 'locked="true"'
    files = [save("p.xlf", trados(("Eins.", locked), ("x", ""))), save("q.xlf", trados(("y", ""), ("Zwei.", locked)))]
    for root in combined(files):
        assert canonical_unit(root) == canonical_unit(etree.fromstring(trados(("Eins.", locked), ("Zwei.", locked))))


def test_a_match_travels_with_its_own_text_and_no_other(save, engines):
    match = unit(
        "Alt", 'mq:percent="85" m:score="0.85"', 'state="needs-review-translation" state-qualifier="fuzzy-match"'
    )
    for order in permutations([engines[0], save("tm.xlf", document(match))]):
        dataset = open_dataset(InputPaths(order))
        [segment] = dataset.segments()
        for text, system, is_the_match in (("Alt", "tm", True), ("Alt, mended", "tm", False), (MACHINE, "a", False)):
            write_choices("out.xlf", dataset, [Choice(segment, text, system)])
            written = Path("out.xlf").read_text()
            assert [each in written for each in ('percent="85"', '"0.85"', "fuzzy-match")] == [is_the_match] * 3


def test_a_trados_percentage_does_not_pass_to_an_engine_that_reports_none(save, ship):
    fuzzy = 'conf="Draft" origin="tm" percent="85"'
    project = save("p.xlf", trados(("Alt.", fuzzy), ("Auch alt.", fuzzy)))
    written = ship("out.xlf", "a", project, save("a.txt", "Neu. Auch neu.\n")).decode()
    assert "percent" not in written
    assert written.count('origin="mt"') == 2


SIGNED = 'conf="ApprovedSignOff"'
DRAFT = 'conf="Draft" origin="mt"'
DOOR = "Öffne dann die Tür."


def renumbered(content):
    return (
        content.replace('mid="1"', 'mid="5"')
        .replace('mid="2"', 'mid="1"')
        .replace('seg id="1"', 'seg id="5"')
        .replace('seg id="2"', 'seg id="1"')
    )


def commented(text, comment, status):
    definition = (
        f'<sdl:doc-info><sdl:cmt-defs><sdl:cmt-def id="c">{comment}</sdl:cmt-def></sdl:cmt-defs></sdl:doc-info>'
    )
    mark = f'<mrk mtype="x-sdl-comment" sdl:cid="c">{text}</mrk>'
    sentences = [(mark, status), ("", "")] if status == SIGNED else [(MACHINE, DRAFT), (mark, status)]
    return trados(*sentences).replace("<file", f"{definition}<file")


@pytest.mark.parametrize(
    "project",
    [
        document(unit(HUMAN, 'approved="yes"')),
        document(unit(MACHINE, 'mq:status="ManuallyConfirmed"')),
        document(unit(MACHINE), unit(HUMAN, 'approved="yes"').replace('id="1"', 'id="2"')),
        trados((HUMAN, SIGNED), ("", "")),
    ],
    ids=range(4),
)
def test_a_destination_with_a_claim_that_no_input_has_is_refused(save, engines, project):
    with pytest.raises(InputError, match="would be lost"):
        sysselect.combine_to(save("project.xlf", project), engines)
    assert Path("project.xlf").read_text() == project


def test_a_command_can_be_run_again_onto_its_own_signed_off_output(save):
    engine = save("a.xlf", renumbered(trados((MACHINE, DRAFT), (DOOR, DRAFT))))
    for order in permutations([engine, save("p.xlf", trados((HUMAN, SIGNED), ("", "")))]):
        for _ in range(2):
            sysselect.combine_to("out.xlf", order)
            assert HUMAN in Path("out.xlf").read_text()


def test_sentences_match_by_their_source_and_keep_the_first_files_ids(save, combined):
    project = save("p.xlf", trados((HUMAN, SIGNED), ("", "")))
    engine = save("a.xlf", renumbered(trados((MACHINE, DRAFT), (DOOR, DRAFT))))
    expected = trados((HUMAN, SIGNED), (DOOR, DRAFT))
    for root, content in zip(combined([project, engine]), [expected, renumbered(expected)], strict=True):
        assert canonical_unit(root) == canonical_unit(etree.fromstring(content))


@pytest.mark.parametrize("engine", ["a.xlf", "a.txt"])
def test_a_gap_that_an_unsplit_text_cannot_fill_is_refused(save, read, engine):
    text = f"{MACHINE} {DOOR}"
    save("a.xlf", document(unit(text, source=f"{SOURCE} Then open the door.")))
    save("a.txt", text)
    for order in permutations([engine, save("p.xlf", trados((HUMAN, SIGNED), ("", "")))]):
        with pytest.raises(InputError, match="unit 1 has an empty sentence"):
            read(*order)
        assert read(*order, protect=False)
    assert read(engine, save("p.xlf", trados((HUMAN, SIGNED), ("", SIGNED))))


def test_a_gap_that_no_engine_fills_is_flagged(save):
    engine = save("a.xlf", trados((MACHINE, ""), ("", "")))
    for second, flags in ((("", ""), ["omission"]), ((DOOR, ""), [])):
        project = save("p.xlf", trados((HUMAN, SIGNED), second))
        assert sysselect.combine([engine, project]).selections[0].flags == flags


def test_no_status_stays_for_a_sentence_that_is_gone(save, combined):
    both = f"{SOURCE} Then open the door."
    mark = '<mrk mtype="seg" mid="9">{}</mrk>'.format
    engine = document(
        f'<trans-unit id="1"><source>{both}</source><seg-source>{mark(both)}</seg-source><target>{mark(DOOR)}</target>'
        '<sdl:seg-defs><sdl:seg id="9"/></sdl:seg-defs></trans-unit>'
    )
    project = save("p.xlf", trados((HUMAN, SIGNED), (DOOR, SIGNED)))
    for root in combined([save("a.xlf", engine), project]):
        assert canonical_unit(root) == canonical_unit(etree.parse(project))


@pytest.mark.parametrize(
    ("engine", "comments"),
    [(trados((MACHINE, DRAFT), (DOOR, DRAFT)), ["Agreed"]), (commented(DOOR, "Unsure", DRAFT), ["Agreed", "Unsure"])],
    ids=["alone", "same id"],
)
def test_a_trados_comment_travels_with_its_sentence(save, combined, engine, comments):
    for root in combined([save("a.xlf", engine), save("p.xlf", commented(HUMAN, "Agreed", SIGNED))]):
        defined = {each.get("id"): each.text for each in root.iter("{*}cmt-def")}
        assert [defined[key] for key in root.xpath("//@*[local-name()='cid']")] == comments


@pytest.mark.parametrize("notes", ['<note id="n1">MT</note>', '<note id="n1">MT</note><note>Legal</note>'])
@pytest.mark.parametrize("prefix", ["#n=", "#/f=f/u=1/n="])
def test_a_comment_still_refers_to_its_own_note(save, combined, notes, prefix):
    version_2 = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"><file id="f">'
        '<unit id="1"><notes>{}</notes><segment state="{}"><source>Go</source><target>{}</target></segment></unit>'
        "</file></xliff>"
    ).format
    project = version_2('<note id="n1">Legal</note>', "final", f'<mrk id="m" type="comment" ref="{prefix}n1">Los</mrk>')
    for root in combined([save("a.xlf", version_2(notes, "translated", "Geh")), save("p.xlf", project)]):
        key = root.find(".//{*}mrk").get("ref").removeprefix(prefix)
        assert [each.text for each in root.iter("{*}note") if each.get("id") == key] == ["Legal"]


@pytest.mark.parametrize("deletion", ['mtype="x-sdl-deleted"', 'mtype="x-mq-tc" mq:tctype="del"'])
@pytest.mark.parametrize("claim", ["", 'approved="yes"'])
def test_a_tracked_deletion_stays_in_xliff_and_is_in_no_text(save, ship, deletion, claim):
    text = f'Gib <mrk {deletion}>das <g id="1">alte</g> </mrk><mrk mtype="x-sdl-added">dein </mrk>Passwort ein.'
    project = save("p.xlf", document(unit(text, claim)))
    assert ship("out.txt", "p", project).decode() == f"{MACHINE}\n"
    assert text in ship("out.xlf", "p", project).decode()


@pytest.mark.parametrize("state, expected", [("x-locked", HUMAN), ("x-Approved", HUMAN), ("x-not-approved", MACHINE)])
def test_a_tools_own_state_may_be_a_sign_off(save, state, expected):
    engines = [save(f"{name}.xlf", document(unit(MACHINE))) for name in "abc"]
    own = save("own.xlf", document(unit(HUMAN, on_target=f'state="{state}"')))
    assert sysselect.combine([own, *engines]).texts == [expected]
