import json
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

import sysselect
from sysselect.pipeline import chunks
from sysselect.selection.documents import best_path

WORDS = ["ein", "Haus", "haus", "am", "See", ".", ",", ":", "{x}", "<b>", "中", "7", "\x00", "\u2028", " "]
texts = st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join)
tables = st.integers(1, 4).flatmap(lambda n: st.lists(st.tuples(*[texts] * (n + 1)), min_size=1, max_size=5))


def split(table):
    source, *outputs = map(list, zip(*table, strict=True))
    return [text or "." for text in map(str.strip, source)], {f"s{n}": lines for n, lines in enumerate(outputs)}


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


def test_the_greedy_consensus_is_the_papers(half):
    systems, chosen, others = half("test").systems, [], []
    for candidates in map(sorted, zip(*systems.values(), strict=True)):
        rests = [candidates[:at] + candidates[at + 1 :] for at in range(len(candidates))]
        scores = [
            BLEU().corpus_score([*chosen, text], list(zip(*others, rest, strict=True))).score
            for text, rest in zip(candidates, rests, strict=True)
        ]
        chosen.append(candidates[np.argmax(scores)])
        others.append(rests[np.argmax(scores)])
    assert sysselect.combine(systems, method="greedy", guards=False).texts == chosen


@pytest.mark.parametrize("seed", range(8))
def test_the_switch_penalty_is_solved_exactly(seed):
    scores = np.random.default_rng(seed).normal(size=(6, 3))
    scores[2, seed % 3] = -np.inf

    def value(path):
        return scores[range(6), path].sum() - 0.7 * np.count_nonzero(np.diff(path))

    assert value(best_path(scores, 0.7)) == pytest.approx(max(map(value, product(range(3), repeat=6))))


@pytest.mark.parametrize("strategy", [{"level": "document"}, {"switch_penalty": 1e6}])
def test_a_document_keeps_one_voice_but_ships_no_broken_line(half, strategy):
    dev = half("dev")
    selections = sysselect.combine(dev.systems, source=dev.source, documents=dev.documents, **strategy).selections
    assert not any(each.flags for each in selections)
    for document in set(dev.documents):
        own = [each for each in selections if each.segment.document == document]
        assert any(
            all(each.system == name or name in each.explanation()["faults"] for each in own) for name in dev.systems
        )


@pytest.mark.parametrize(
    "strategy", [{}, {"method": "greedy"}, {"level": "document"}, {"switch_penalty": 2}, {"fuse": True}]
)
def test_the_size_of_a_chunk_changes_nothing(half, monkeypatch, strategy):
    dev = half("dev")
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 60)
    monkeypatch.setattr(chunks, "BLOCK_LINES", 3)

    def explained(work):
        monkeypatch.setattr(chunks, "CHUNK_WORK", work)
        result = sysselect.combine(dev.systems, source=dev.source, documents=dev.documents, **strategy)
        return [(each.explanation(), each.candidate_scores) for each in result.selections]

    assert explained(1) == explained(30) == explained(10_000)


def test_the_sample_is_bounded_and_reaches_the_end_of_the_input(monkeypatch):
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 50)
    sample, lines = chunks.draw_sample(chunks.Block([number], 1) for number in range(1000))
    assert (len(sample), lines) == (50, 1000)
    assert sample[0].segments[0] < 200 < 800 < sample[-1].segments[0]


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


def test_transposed_lists_are_a_shape_error(half):
    test = half("test")
    with pytest.raises(sysselect.InputError):
        sysselect.evaluate(test.systems, [[text] for text in test.reference])
    with pytest.raises(sysselect.InputError):
        sysselect.combine(list(zip(*test.systems.values(), strict=True)))


def test_ragged_json_lines_and_candidates_without_systems(tmp_path):
    rows = [{"a": "Das Haus", "b": "Das Haus", "c": "Ein Zelt"}, {"c": "Nur ich\nallein"}]
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"doc_id": "d", "src_text": "The house", "tgt_text": row}) + "\n" for row in rows)
    )
    assert sysselect.combine(tmp_path / "in.jsonl").texts == ["Das Haus", "Nur ich\nallein"]
    (tmp_path / "samples.txt").write_text("x y\nDas Haus\nDas Haus\nEin Zelt\nEin Zelt\nq r\n")
    assert sysselect.combine(tmp_path / "samples.txt", candidates=3).texts == ["Das Haus", "Ein Zelt"]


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
