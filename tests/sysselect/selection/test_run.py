from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

import sysselect

WORDS = ["ein", "Haus", "haus", "am", "See", ".", ",", ":", "{x}", "<b>", "中", "7", "\x01", "\u2028", " "]
texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
tables = st.integers(1, 4).flatmap(lambda n: st.lists(st.tuples(*[texts] * (n + 1)), min_size=1, max_size=5))


def split(table):
    source, *outputs = map(list, zip(*table, strict=True))
    return [text or "." for text in map(str.strip, source)], {f"s{n}": lines for n, lines in enumerate(outputs)}


# With so few words, some tables have swapped lines, which are rightly refused.
@patch("sysselect.pipeline.shift_finder.ShiftFinder._judge", lambda self, last: None)
@given(tables, st.booleans())
def test_each_segment_gets_one_of_its_candidates_whatever_the_order_and_names(table, with_source):
    source, systems = split(table)
    options = {"source": source, "documents": ["d"] * len(source)} if with_source else {}
    result = sysselect.combine(systems, **options)
    assert len(result.texts) == len(table)
    assert all(text in row[1:] for text, row in zip(result.texts, table, strict=True))
    assert all(np.isfinite(each.candidate_scores).all() for each in result.selections)
    renamed = {f"z{-number}": lines for number, lines in enumerate(reversed(systems.values()))}
    assert [text.strip() for text in sysselect.combine(renamed, **options).texts] == [
        text.strip() for text in result.texts
    ]


@pytest.mark.parametrize(
    ("method", "scorer"), [("mbr-bleu", BLEU(smooth_method="add-k", effective_order=True)), ("mbr-chrf", CHRF())]
)
def test_mbr_picks_the_candidate_with_the_highest_mean_sentence_score(half, method, scorer):
    for selection in sysselect.combine(half("dev").systems, method=method, guards=False).selections:
        candidates = selection.segment.texts
        means = [np.mean([scorer.sentence_score(one, [other]).score for other in candidates]) for one in candidates]
        assert list(selection.candidate_scores) == pytest.approx(means)
        assert means[selection.position] == pytest.approx(max(means))


def test_weights_move_the_choices_to_a_trusted_system(half):
    systems = half("dev").systems
    picks = [sysselect.combine(systems, weights={"steady": weight}).summary.picks["steady"] for weight in (0, 1, 1000)]
    assert 0 == picks[0] < picks[1] < picks[2]
    assert picks[2] >= 20


def test_outside_scores_count_without_tuning(half):
    systems = half("dev").systems
    short = sysselect.combine(systems, scores={"brevity": lambda text, source: -len(text)}).texts
    assert sum(map(len, short)) < sum(map(len, sysselect.combine(systems).texts))


@pytest.mark.parametrize(
    ("names", "message"), [(["steady"], "passed through"), (["steady", "chatty"], "tuning is the remedy")]
)
def test_too_few_systems_get_a_message(half, caplog, names, message):
    systems = {name: half("test").systems[name] for name in names}
    assert set(sysselect.combine(systems).texts) <= {text for lines in systems.values() for text in lines}
    assert message in caplog.text


@pytest.mark.parametrize("name", ["florestest2021.xh-zu.all.xml", "wmttest2022.de-fr.all.xml"])
def test_xml_gives_the_same_choices_as_text_files(shared, tmp_path, name):
    from_xml = sysselect.combine(shared / "formats" / name)
    segments, dataset = [each.segment for each in from_xml.selections], from_xml.dataset

    def write(name, lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    from_text = sysselect.combine(
        {
            system: write(f"{system}.txt", (each.texts[each.systems.index(system)] for each in segments))
            for system in dataset.systems
        },
        source=write("source", (each.source for each in segments)),
        documents=write("docs", (each.document for each in segments)),
        language=f"{dataset.source_language}-{dataset.target_language}",
    )
    assert from_text.texts == from_xml.texts


def test_a_stream_read_twice_numbers_its_lines_from_one_again(half):
    run = sysselect.stream(half("test").systems)
    assert [each.line for each in run] == [each.line for each in run] == list(range(1, 13))
    assert run.summary.lines == 12


def test_a_mended_candidate_competes_and_says_what_was_mended():
    systems = {"a": ["Tom &amp; Jerry sind zu Hause.</s>"], "b": [""]}
    [choice] = sysselect.combine(systems, source=["Tom & Jerry are at home."]).selections
    assert choice.text == "Tom & Jerry sind zu Hause."
    assert choice.explanation()["mended"] == {"a": ["end token", "HTML entities"]}
    assert sysselect.combine(systems, source=["Tom & Jerry are at home."], verbatim=True).texts == systems["a"]
