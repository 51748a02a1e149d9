"""What Trados, memoQ and Phrase add to XLIFF. The samples are model-written, after the shape of real exports."""

from pathlib import Path

import pytest
from lxml import etree

import sysselect
from sysselect.features.exceptions import InputError
from sysselect.features.limits import LengthLimit
from sysselect.formats.xliff.file import XliffSegment
from sysselect.formats.xliff.review import mark_reviewed

SOURCE = "Open the red door."
GOOD = "Öffnen Sie die rote Tür."
OTHER = "Mach das Tor auf."


def document(units, on_root="", head=""):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2" xmlns:mq="MQXliff" {on_root} '
        f'xmlns:m="http://www.memsource.com/mxlf/2.0" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">{head}'
        f'<file original="f" source-language="en" target-language="de"><body>{units}</body></file></xliff>'
    )


def unit(text, on_unit="", source=SOURCE, after=""):
    return f'<trans-unit id="1" {on_unit}><source>{source}</source><target>{text}</target>{after}</trans-unit>'


def trados_unit(text, status='conf="Draft"', source=SOURCE, segmented=SOURCE):
    return (
        f'<trans-unit id="1"><source>{source}</source>'
        f'<seg-source><mrk mtype="seg" mid="1">{segmented}</mrk></seg-source>'
        f'<target><mrk mtype="seg" mid="1">{text}</mrk></target>'
        f'<sdl:seg-defs><sdl:seg id="1" {status}/></sdl:seg-defs></trans-unit>'
    )


def with_locks(name, text, status='conf="Draft"'):
    """A file in which each of the source's two names is locked, with new ids at every use."""
    locks = []

    def locked(content):
        for word in ("Acme", "Zenit"):
            if word in content:
                key = f"lockTU_{name}{len(locks)}"
                content = content.replace(word, f'<x id="locked{ord(name) + len(locks)}" xid="{key}"/>')
                start = f'<trans-unit id="{key}" translate="no" sdl:locktype="Manual">'
                locks.append(f"{start}<source>{word}</source></trans-unit>")
        return content

    source = "Start Acme before you open Zenit."
    sentence = trados_unit(locked(text), status, locked(source), locked(source))
    return document("".join(locks) + sentence)


def locked_texts(root, holder):
    """Give the texts that the codes in the unit's `holder` refer to. Every locked text must be used once."""
    texts = {each.get("id"): each[0].text for each in root.iterfind(".//{*}trans-unit[@translate='no']")}
    assert sorted(root.xpath("//@xid")) == sorted(texts)
    assert not any(code.text or len(code.attrib) != 2 for code in root.iter("{*}x"))
    return [texts[code.get("xid")] for code in root.iterfind(f".//{{*}}{holder}//{{*}}x")]


def test_locked_text_is_matched_by_what_it_says_and_goes_with_its_target(save, combined):
    files = [save(f"{name}.sdlxliff", with_locks(name, "Starten Sie Acme, bevor Sie es öffnen.")) for name in "ab"]
    files.append(save("c.sdlxliff", with_locks("c", "Bevor Sie Zenit öffnen, starten Sie Acme.")))
    for root in combined(files):
        assert locked_texts(root, "target") == ["Zenit", "Acme"]
        assert locked_texts(root, "seg-source") == ["Acme", "Zenit"]
        assert root.find(".//{*}note") is None
    sysselect.combine_to("out.txt", files)
    assert Path("out.txt").read_text() == "Bevor Sie Zenit öffnen, starten Sie Acme.\n"


def test_a_signed_off_sentence_keeps_its_locked_text(save, combined):
    project = save("p.sdlxliff", with_locks("p", "Vor Zenit kommt Acme.", 'conf="ApprovedSignOff"'))
    for root in combined([save("a.sdlxliff", with_locks("a", "Starten Sie Acme vor Zenit.")), project]):
        assert locked_texts(root, "target") == ["Zenit", "Acme"]


def test_a_reference_that_an_engine_copied_gets_its_own_locked_text(save, combined):
    code = '<x id="locked1" xid="lockTU_1"/>'
    lock = '<trans-unit id="lockTU_1" translate="no" sdl:locktype="Manual"><source>Acme</source></trans-unit>'
    for root in combined([save("a.sdlxliff", document(lock + unit(f"Starte {code}.", source=f"Start {code}.")))]):
        assert locked_texts(root, "target") == ["Acme"]


@pytest.mark.parametrize(
    "annotated",
    [
        f'<mrk mtype="x-sdl-location" mid="4b6"/>{GOOD}<mrk mtype="x-sdl-location" mid="4b7"/>',
        f'<mrk mtype="x-sdl-comment" sdl:cid="c">{GOOD}</mrk>',
        f'<mrk mtype="x-sdl-deleted" sdl:revid="1">Auf!</mrk><mrk mtype="x-sdl-added" sdl:revid="2">{GOOD}</mrk>',
        f'<mrk mtype="x-mq-tc" mq:tctype="del">Auf!</mrk><mrk mtype="x-mq-tc" mq:tctype="ins">{GOOD}</mrk>',
        f'<mrk mtype="comment" comment="Formal">{GOOD}</mrk>',
    ],
    ids=range(5),
)
def test_an_annotation_is_no_broken_tag_and_stays_with_its_text(save, annotated):
    texts = {"a": OTHER, "b": annotated, "c": annotated}
    files = [save(f"{name}.xlf", document(trados_unit(text))) for name, text in texts.items()]
    result = sysselect.combine(files)
    assert result.selections[0].flags == []
    result.save("out.xlf")
    assert annotated in Path("out.xlf").read_text()


def test_a_target_need_not_have_the_bookmarks_of_its_source(save):
    engine = document(trados_unit(GOOD, segmented=f'<mrk mtype="x-sdl-location" mid="4b6"/>{SOURCE}'))
    assert sysselect.combine([save("a.sdlxliff", engine)]).selections[0].flags == []


def test_the_revision_of_a_tag_travels_with_it(save, combined):
    source = f'<g id="1">{SOURCE}</g>'
    head = '<sdl:doc-info><sdl:rev-defs><sdl:rev-def id="r"/></sdl:rev-defs></sdl:doc-info>'
    project = document(unit(f'<g id="1" sdl:start-revid="r">{GOOD}</g>', 'approved="yes"', source), head=head)
    for root in combined([save("a.xlf", document(unit("", source=source))), save("p.xlf", project)]):
        assert [each.get("id") for each in root.iter("{*}rev-def")] == ["r"]


@pytest.mark.parametrize(
    ("on_unit", "is_candidate"),
    [
        ('m:trans-origin="tm" m:gross-score="0.666667"', False),
        ('m:trans-origin="null" m:gross-score="0"', False),
        ('m:trans-origin="mt" m:gross-score="1.0"', False),
        ('m:trans-origin="tm" m:gross-score="1.01"', True),
    ],
)
def test_phrases_memory_only_proposes_what_the_unit_scores_as_exact(save, read, on_unit, is_candidate):
    proposals = (
        f'<alt-trans origin="machine-trans"><target>{OTHER}</target></alt-trans>'
        f'<alt-trans origin="memsource-tm"><target>{GOOD}</target></alt-trans>'
    )
    [segment] = read(save("p.mxliff", document(unit("", on_unit, after=proposals))))
    assert segment.texts == ([OTHER, GOOD] if is_candidate else [OTHER])


def test_a_decision_is_confirmed_for_the_step_of_phrases_workflow():
    element = etree.fromstring(document(unit(GOOD, 'm:confirmed="0"'), 'm:level="2"')).find(".//{*}trans-unit")
    mark_reviewed(XliffSegment(element, "f", translatable=True))
    assert element.xpath("string(@*[local-name()='confirmed'])") == "2"


@pytest.mark.parametrize(("length", "limit"), [("20", LengthLimit(20)), ("-1", None)])
def test_memoq_limits_the_length(save, read, length, limit):
    [segment] = read(save("a.mqxliff", document(unit(GOOD, f'mq:maxlengthchars="{length}"'))))
    assert segment.limit == limit


def test_a_row_of_memoq_that_has_a_text_is_started(save):
    sysselect.combine_to("out.mqxliff", [save("a.mqxliff", document(unit(GOOD, 'mq:status="NotStarted"')))])
    assert 'mq:status="PreTranslated"' in Path("out.mqxliff").read_text()


@pytest.mark.parametrize(
    "filled", [unit("Open the rote Tür.", 'mq:status="AssembledFromFragments"'), trados_unit(SOURCE, 'origin="source"')]
)
def test_what_a_tool_filled_in_is_not_the_teams_work(save, read, filled):
    save("p.xlf", document(filled))
    [segment] = read("team=p.xlf", save("a.xlf", document(unit(GOOD))))
    assert GOOD in segment.texts and not segment.protected


def test_a_text_whose_accents_a_tool_has_decomposed_is_no_work_to_lose(save):
    output = save("out.xlf", document(unit(GOOD.replace("ü", "u\u0308"))))
    sysselect.combine_to(output, [save("a.xlf", document(unit(GOOD)))])
    assert GOOD in Path(output).read_text()


def test_sources_match_however_their_accents_are_stored(save, read):
    sources = {"a": "Café", "b": "Cafe\u0301", "c": "Cafe"}
    files = [save(f"{name}.xlf", document(unit(GOOD, source=source))) for name, source in sources.items()]
    assert len(read(*files[:2])) == 1
    with pytest.raises(InputError, match=r"c\.xlf, line 1: the source of 1 differs from that in a\.xlf"):
        read(*files)
