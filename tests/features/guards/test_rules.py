from dataclasses import replace

import pytest

from sysselect.features.limits import LengthLimit
from sysselect.features.settings import Glossary, Settings, Term, TermStatus
from sysselect.formats import dataset_from_lists
from sysselect.selection.model import load_model
from sysselect.selection.run import Run
from sysselect.selection.strategy import Strategy


def run(systems, sources, limits, glossary=(), **strategy):
    dataset = dataset_from_lists(systems, sources, [], None, "en-de")
    segments = [replace(each, limit=limit) for each, limit in zip(dataset.segments(), limits, strict=True)]
    dataset = replace(dataset, segments=lambda: iter(segments))
    return list(Run(dataset, load_model(), Settings(glossary=Glossary(glossary)), Strategy(**strategy)))


def choose(source, limit, *texts, **options):
    return run({f"s{at}": [text] for at, text in enumerate(texts)}, [source], [limit], **options)[0]


@pytest.mark.parametrize(
    "source, long, short",
    [
        ("Save changes", "Änderungen speichern", "Speichern"),
        ("Save all of your changes and continue", "Alle Ihre Änderungen speichern und fortfahren", "Speichern"),
    ],
)
def test_the_candidate_that_fits_wins_however_terse(source, long, short):
    chosen = choose(source, LengthLimit(12), long, long, short)
    assert (chosen.text, chosen.flags) == (short, [])


def test_a_choice_is_flagged_where_nothing_fits():
    chosen = choose("Save changes", LengthLimit(12), "Änderungen speichern", "Änderungen sichern")
    assert chosen.flags == ["length"] and str(*chosen.breaches) == "is longer than 12 characters"


@pytest.mark.parametrize(
    "source, text, size, in_bytes",
    [
        ("Open", "O\u0308ffnen", 6, False),
        ("Open", "Öffnen", 7, True),
        ("&Open", "Ö&ffnen", 6, False),
        ('<g id="1">Open</g><x id="2"/>', '<g id="1">Öffnen</g><x id="2"/>', 6, False),
        ("Tea &amp; cake", "Tee &amp; Kuchen", 12, False),
        ("Open", "Ã–ffnen", 6, False),
        (
            "{n, plural, one {a file} other {some files}}",
            "{n, plural, one {eine Datei} other {viele Dateien}}",
            13,
            False,
        ),
    ],
)
def test_a_limit_counts_what_the_reader_sees_after_mending(source, text, size, in_bytes):
    assert not choose(source, LengthLimit(size, in_bytes), text).breaches
    assert choose(source, LengthLimit(size - 1, in_bytes), text).breaches


def test_a_limit_outranks_a_term_but_not_a_number():
    glossary = [Term("folder", "Verzeichnis")]
    assert (
        choose("Open folder", LengthLimit(14), "Verzeichnis öffnen", "Ordner öffnen", glossary=glossary).position == 1
    )
    assert choose("Delete 12 files", LengthLimit(15), "12 Dateien löschen", "Dateien löschen").flags == ["length"]


def test_fusing_breaks_no_rule_that_the_choice_keeps(real):
    systems, sources = real("ted-en-de", lines=60)[:2]
    free = [None] * len(sources)
    fused = [each for each in run(systems, sources, free, fuse="spans") if len(each.spans) > 1]
    limits = list(free)
    glossary = []
    for each in fused:
        choice = each.segment.texts[each.position]
        limits[each.line - 1] = LengthLimit(len(choice))
        added = sorted(word for word in set(each.text.split()) - set(choice.split()) if word.isalpha())
        dropped = sorted(word for word in set(choice.split()) - set(each.text.split()) if word.isalpha())
        glossary += [Term(each.segment.source, word, TermStatus.FORBIDDEN) for word in added[:1]]
        glossary += [Term(each.segment.source, word) for word in dropped[:1]]
    assert glossary and any(len(each.text) > limits[each.line - 1].size for each in fused)
    for rules in ({"limits": limits}, {"limits": free, "glossary": glossary}):
        texts = [each.text for each in run(systems, sources, fuse="spans", **rules)]
        broken = [each.breaches for each in run({"fused": texts}, sources, **rules)]
        assert broken == [each.breaches for each in run(systems, sources, **rules)]
