"""A person's unfinished text stays, still unfinished, and what a tool filled in gives way to the engines."""

from pathlib import Path

import polib
import pytest

import sysselect
from sysselect.dataset import DRAFT

SOURCE = "The cable is long."
ENGINE = "Das Kabel ist lang."
PERSON = "Die Leitung ist lang."
XLIFF = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" '
    'xmlns:m="http://www.memsource.com/mxlf/2.0" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">'
    '<file original="a" source-language="en" target-language="de"><body>{}</body></file></xliff>'
)
BY_ENGINE = 'conf="Draft" origin="nmt"'
TYPED = 'conf="Draft" origin="interactive"'


def unit(text, on_unit="", on_target=""):
    content = f"<source>{SOURCE}</source><target {on_target}>{text}</target>"
    return XLIFF.format(f'<trans-unit id="1" {on_unit}>{content}</trans-unit>')


def trados(*sentences):
    sources = [SOURCE, "Close the door.", "Wait here."][: len(sentences)]

    def marked(texts):
        return " ".join(f'<mrk mtype="seg" mid="{at}">{text}</mrk>' for at, text in enumerate(texts))

    definitions = "".join(f'<sdl:seg id="{at}" {status}/>' for at, (_, status) in enumerate(sentences))
    return XLIFF.format(
        f'<trans-unit id="1"><source>{" ".join(sources)}</source><seg-source>{marked(sources)}</seg-source>'
        f"<target>{marked(text for text, _ in sentences)}</target>"
        f"<sdl:seg-defs>{definitions}</sdl:seg-defs></trans-unit>"
    )


def po(text, lead=""):
    return f'msgid ""\nmsgstr ""\n"Language: de\\n"\n\n{lead}msgid "{SOURCE}"\nmsgstr "{text}"\n'


@pytest.fixture
def rounds(save):
    """Give the output of a team's file beside engines, after checking that further rounds keep it."""

    def run(suffix, team, *engines):
        paths = [save(f"{name}.{suffix}", each) for name, each in zip("abc", engines * 3, strict=False)]
        given = "team=" + save(f"own.{suffix}", team)
        texts = sysselect.combine([given, *paths]).texts
        sysselect.combine_to(f"first.{suffix}", [*paths, given])
        sysselect.combine_to(f"second.{suffix}", [f"team=first.{suffix}", *paths])
        assert sysselect.combine([f"second.{suffix}", *paths]).texts == texts
        return Path(f"second.{suffix}").read_text()

    return run


@pytest.mark.parametrize(
    ("on_unit", "on_target"),
    [
        ("", 'state="needs-review-translation"'),
        ("", 'state="needs-translation"'),
        ('approved="no"', ""),
        ('mq:status="PartiallyEdited"', ""),
        ('m:level-edited="true" m:confirmed="0" m:trans-origin="mt"', ""),
    ],
)
def test_a_draft_in_xliff_stays_unfinished(rounds, on_unit, on_target):
    output = rounds("xlf", unit(PERSON, on_unit, on_target), unit(ENGINE))
    assert all(each in output for each in [PERSON, *on_unit.split(), on_target])


@pytest.mark.parametrize(
    "filled",
    [
        unit(SOURCE, on_target='state="new"'),
        unit(PERSON, on_target='state="needs-review-translation" state-qualifier="fuzzy-match"'),
        unit(PERSON, 'mq:status="PreTranslated"'),
        unit(PERSON, 'm:level-edited="false" m:confirmed="0" m:trans-origin="tm"'),
        trados((PERSON, 'conf="Draft" origin="tm" percent="80"')),
    ],
    ids=range(5),
)
def test_what_a_tool_filled_in_gives_way(rounds, filled):
    assert ENGINE in rounds("xlf", filled, trados((ENGINE, BY_ENGINE)) if "seg-source" in filled else unit(ENGINE))


def test_a_draft_that_its_tool_marks_as_edited_stays_though_an_engine_has_it(rounds):
    assert PERSON in rounds("xlf", unit(PERSON, 'mq:status="PartiallyEdited"'), unit(ENGINE), unit(PERSON))


def test_a_draft_in_trados_keeps_its_tracked_change(rounds):
    tracked = '<mrk mtype="x-sdl-deleted">Das Kabel</mrk><mrk mtype="x-sdl-added">Die Leitung</mrk> ist lang.'
    output = rounds("sdlxliff", trados((tracked, TYPED)), trados((ENGINE, BY_ENGINE)))
    assert tracked in output and TYPED in output


@pytest.mark.parametrize("last", [("Warten Sie.", 'conf="Translated"'), ("Warten Sie.", TYPED)])
def test_the_engines_fill_the_sentences_beside_a_draft(rounds, last):
    engine = trados((ENGINE, BY_ENGINE), ("Tür schließen.", BY_ENGINE), ("Hier warten.", BY_ENGINE))
    output = rounds("sdlxliff", trados((PERSON, TYPED), ("", ""), last), engine)
    assert all(each in output for each in [PERSON, TYPED, "Tür schließen.", *last])


def test_a_typed_sentence_without_a_status_stays_beside_a_confirmed_one(rounds):
    team = trados((PERSON, 'origin="interactive"'), ("Tür zu.", 'conf="Translated"'))
    assert PERSON in rounds("sdlxliff", team, trados((ENGINE, BY_ENGINE), ("Tür schließen.", BY_ENGINE)))


def test_a_fuzzy_text_that_may_be_a_persons_stays_fuzzy_and_is_reported(rounds, caplog):
    draft = po(PERSON, "#, fuzzy\n")
    [entry] = polib.pofile(rounds("po", draft, po(ENGINE), draft))
    assert (entry.msgstr, entry.fuzzy) == (PERSON, True)
    assert "kept 1 fuzzy translation" in caplog.text


@pytest.mark.parametrize("filled", [po(PERSON, '#, fuzzy\n#| msgid "The line is long."\n'), po(SOURCE, "#, fuzzy\n")])
@pytest.mark.parametrize("lead", ["", "#, fuzzy\n"])
def test_a_guess_or_a_copy_of_the_source_gives_way(rounds, filled, lead):
    [entry, *obsolete] = polib.pofile(rounds("po", filled, po(ENGINE, lead)))
    assert (entry.msgstr, entry.fuzzy, entry.previous_msgid) == (ENGINE, bool(lead), None)
    kept = [("The line is long.", PERSON, True)] if "#|" in filled else []
    assert [(each.msgid, each.msgstr, each.obsolete) for each in obsolete] == kept


def test_a_persons_text_that_we_made_fuzzy_stays_in_further_rounds(rounds):
    assert "Die Leitung %s" in rounds("po", po("Die Leitung %s"), po(ENGINE))


@pytest.mark.parametrize(
    ("suffix", "content"),
    [("po", po("{}", "#, fuzzy\n")), ("xlf", unit("{}", on_target='state="needs-review-translation"'))],
    ids=["po", "xlf"],
)
def test_an_untouched_output_of_the_engines_has_no_drafts(save, suffix, content):
    def engines(*texts):
        return [save(f"{name}.{suffix}", content.format(text)) for name, text in zip("abc", texts, strict=True)]

    sysselect.combine_to(f"de.{suffix}", engines(PERSON, PERSON, "Die Schnur ist lang."))
    assert sysselect.combine([f"team=de.{suffix}", *engines(*[ENGINE] * 3)]).texts == [ENGINE]


@pytest.mark.parametrize("table", ["csv", "jsonl"])
@pytest.mark.parametrize(
    ("suffix", "draft", "engine", "mark"),
    [
        ("po", po(PERSON, "#, fuzzy\n"), po(ENGINE), "fuzzy"),
        ("xlf", unit(PERSON, on_target='state="needs-review-translation"'), unit(ENGINE), "needs-review"),
    ],
    ids=["po", "xlf"],
)
def test_a_draft_stays_in_doubt_through_a_table_until_its_doubt_is_removed(save, table, suffix, draft, engine, mark):
    engines = [save(f"{name}.{suffix}", engine) for name in "abc"]
    review = Path(f"review.{table}")
    sysselect.combine_to(review, ["team=" + save(f"own.{suffix}", draft), *engines])
    sysselect.combine_to(f"open.{suffix}", [f"team={review}", *engines])
    assert all(each in Path(f"open.{suffix}").read_text() for each in [PERSON, mark])

    # The table's edit also beats the draft in an earlier output.
    review.write_text(review.read_text().replace(DRAFT, "").replace("Leitung", "Schnur"))
    sysselect.combine_to(f"done.{suffix}", [f"team={review}", f"open.{suffix}", *engines])
    done = Path(f"done.{suffix}").read_text()
    assert "Schnur" in done and mark not in done
