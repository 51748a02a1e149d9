import csv
import io

import pytest

from sysselect.evaluation.errors import SegmentErrors, corpus_rates
from sysselect.formats import read_lines


@pytest.mark.parametrize(
    ("reference", "hypothesis", "edits", "reference_classes", "hypothesis_classes"),
    [
        ("a b", "b a", 2, "reord reord", "reord reord"),
        ("a b c", "b c a", 2, "reord x x", "x x reord"),
        ("the houses are red", "the house is red", 2, "x infl lex x", "x infl lex x"),
        ("p q r", "z", 3, "miss miss lex", "lex"),
        ("houses b", "house b house", 2, "infl x", "infl x ext"),
        ("x a", "a a", 1, "lex x", "x x"),
        ("a b c", "b a b c", 1, "x x x", "x x x x"),
        ("a b", "", 2, "miss miss", ""),
        ("", "a b", 2, "", "ext ext"),
    ],
)
def test_token_classes(reference, hypothesis, edits, reference_classes, hypothesis_classes):
    errors = SegmentErrors.of([hypothesis], [[reference]], "none", None)
    for side, expected in ("reference", reference_classes), ("hypothesis", hypothesis_classes):
        assert [label for _, where, _, label in errors.classes() if where == side] == expected.split()
    assert corpus_rates([errors])["Wer"][0] == edits


@pytest.mark.parametrize(
    ("table", "references"),
    [
        ("hjerson-one-ref.tsv", ["ref.txt"]),
        ("hjerson-three-refs.tsv", ["systems/online-A.txt", "systems/online-B.txt", "systems/rbmt-1.txt"]),
    ],
)
def test_counts_equal_the_original_tools_on_every_line(shared, command, table, references):
    folder = shared / "corpora/wmt13-en-es/test"
    flags = [part for name in references for part in ("-r", folder / name)]
    result = command(
        "errors",
        folder / "systems/JHU.txt",
        *flags,
        "--tokenize",
        "none",
        "--base",
        "prefix",
        "--by-segment",
        "--format",
        "tsv",
    )
    ours = list(csv.DictReader(io.StringIO(result.out), delimiter="\t"))
    theirs = list(csv.DictReader(read_lines(shared / "peers" / table), delimiter="\t"))
    assert len(theirs) == 300
    assert [{name: row[name] for name in theirs[0]} for row in ours[:300]] == theirs


def test_lemmas_find_an_inflection_that_prefixes_miss():
    def inflections(language):
        return corpus_rates([SegmentErrors.of(["she went home"], [["she goes home"]], "13a", language)])["hypINFer"][0]

    assert (inflections(None), inflections("en")) == (0, 1)


def test_corpus_rates_are_summed_counts_over_summed_lengths():
    rates = corpus_rates([SegmentErrors.of(["a", "a b c x"], [["z"], ["a b c d e f g"]], "none", None)])
    assert rates["Wer"] == (5, 100 * 5 / 8)
    assert rates["SUMerr"] == (5, pytest.approx(100 * 3 / 8 + 100 * 2 / 5))
