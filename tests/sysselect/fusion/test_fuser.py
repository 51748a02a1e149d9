import numpy as np
import pytest

import sysselect
from sysselect.features.text.tokenizers import tokenize
from sysselect.fusion.alignment import align_with_choices
from sysselect.fusion.integrity import skeleton, unbalanced
from sysselect.fusion.sentences import sentence_groups

TEMPLATE = "Am Morgen ging die {} über den Markt, kaufte dort  frische {} für das Fest, das im {} des Hauses war."
RIGHT, WRONG = ("Köchin", "Äpfel", "Garten"), ("Wärterin", "Dosen", "Keller")


def one_fault_each(template):
    return {f"s{n}": [template.format(*(WRONG[at] if at == n else RIGHT[at] for at in range(3)))] for n in range(3)}


def test_spans_mend_what_no_single_candidate_has_right():
    selection = sysselect.combine(one_fault_each(TEMPLATE), fuse=True).selections[0]
    assert selection.text == TEMPLATE.format(*RIGHT)
    spans = selection.explanation()["spans"]
    assert "".join(span["text"] for span in spans) == selection.text
    assert len({span["system"] for span in spans}) == 2


def test_users_can_stop_at_sentences():
    paragraph = (
        "Die {} ging am frühen Morgen los.  Sie kaufte frische {} für das Fest. Gefeiert wurde dann im {} des Hauses."
    )
    assert sysselect.combine(one_fault_each(paragraph), fuse="sentences").texts == [paragraph.format(*RIGHT)]
    assert not sysselect.combine(one_fault_each(TEMPLATE), fuse="sentences").selections[0].spans


def test_merged_sentences_are_not_cut_apart(pool_of):
    systems = {
        "a": ["Es regnete den ganzen Tag. Wir blieben zu Hause. Am Abend kam Besuch."],
        "b": ["Es regnete den ganzen Tag, und wir blieben zu Hause. Am Abend kam Besuch."],
        "c": ["Es regnete den ganzen Tag und wir blieben daheim. Am Abend kamen Gäste."],
    }
    pool = pool_of(systems)
    choice = np.flatnonzero(pool.analysis.corpus.systems == 0)
    first, second = sentence_groups(align_with_choices(pool, choice), np.ones(1, bool))
    assert first.texts[0] == "Es regnete den ganzen Tag. Wir blieben zu Hause."
    assert sorted(second.texts) == ["Am Abend kam Besuch.", "Am Abend kam Besuch.", "Am Abend kamen Gäste."]


def test_balance_ignores_apostrophes_and_the_style_of_quotes():
    assert unbalanced("„Geht's (so)?“") == unbalanced('"It’s [so]?"') == ""
    assert unbalanced('„Halb" (offen') == '„"('


@pytest.mark.parametrize(
    ("name", "tokenizer"), [("wmt24-en-de", "13a"), ("wmt24-en-ja", "char"), ("wmt22-en-zh", "zh")]
)
def test_fused_text_is_made_of_the_candidates_own_pieces(real, name, tokenizer):
    data = real(name, lines=200)
    # Mending would change the candidates before they are cut up.
    result = sysselect.combine(data.systems, source=data.source, fuse=True, verbatim=True)
    fused = [selection for selection in result.selections if selection.spans]
    assert len(fused) > 5
    for selection in fused:
        texts = selection.segment.texts
        assert all(span.text in texts[span.position] for span in selection.spans)
        assert skeleton(selection.text) == skeleton(texts[selection.position])
        tokens = tokenize([selection.text, *texts], tokenizer)
        own, *others = (set(zip(w, w[1:], w[2:], strict=False)) for w in map(tokens.words, range(len(tokens))))
        assert own <= set().union(*others)
