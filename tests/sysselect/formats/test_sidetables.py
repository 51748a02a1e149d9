import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats import Judgements, read_document_scores, read_judgements, read_segment_scores


@pytest.mark.parametrize(
    "content",
    [
        "line\tsystem\tscore\n1\ta\t1\n1\ta\t2\n2\tb\t-0.5\n2\ta\t\n",
        "Ratings\n\nScore;Rater;LINE;System\r\n1,5;x;1;a\r\n;;;\r\n−0,5;y;2.0; b\r\nNA;z;2;a\r\n",
    ],
)
def test_scores_are_averaged_and_missing_ones_skipped(save, content):
    assert read_segment_scores(save("h.tsv", content)) == {(1, "a"): 1.5, (2, "b"): -0.5}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("line,system,score\n1,a,70\n", Judgements({(1, "a"): 70}, [])),
        ("line,system,rank\n1,a,2\n1,b,1\n", Judgements({(1, "a"): -2, (1, "b"): -1}, [])),
        ("line,worse,better\n3,a,b\n", Judgements({}, [(3, "b", "a")])),
    ],
)
def test_judgements_come_as_scores_ranks_or_pairs(save, content, expected):
    assert read_judgements(save("h.csv", content)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("line;system;score\n0;a;1\n", "line 2: '0' is not a line number"),
        ("line;system;score\n1.000;a;1\n", "not a line number"),
        ("line;system;score\n1;a;1,234\n", "thousands or decimals"),
        ("line;system;score\n1;a;good\n", "not a plain number"),
        ("line;system;score\n1;a;inf\n", "not a finite"),
        ("line;system;score\n1;;1\n", "name is missing"),
        ("line;system;score\n", "no scores"),
        ("line;score\n1;1\n", "no column system"),
        ("line;system;grade\n1;a;1\n", "line, better, worse"),
        ("line;better;worse\nx;a;b\n", "line 2"),
    ],
)
def test_doubtful_judgements_are_refused(save, content, cause):
    with pytest.raises(InputError, match=cause):
        read_judgements(save("h.csv", content))


def test_document_scores_are_by_document_and_system(save):
    assert read_document_scores(save("d.tsv", "doc_id\tsystem\tscore\n007\ta\t31.5\n")) == {("007", "a"): 31.5}


def test_real_judgements_are_all_read(shared):
    path = shared / "corpora/ted-en-de/dev/human.tsv"
    rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
    assert read_segment_scores(path) == {(int(line), system): float(score) for line, system, score in rows}
