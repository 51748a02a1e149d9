"""A person's work survives, whichever file has it."""

from itertools import permutations
from pathlib import Path

import pytest
from lxml import etree

import sysselect
from sysselect.dataset import Choice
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
