import json

import pytest

from sysselect.dataset import Segment
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset

DOCUMENT = "en-de_DE_#_news_#_harbour"
RECORDS = [
    {"doc_id": f"{DOCUMENT}_#_0", "src_text": "A\nB", "tgt_text": {"b": "X\nY", "refA": "R", "a": "Z"}},
    {"doc_id": f"{DOCUMENT}_#_1", "src_text": "C", "tgt_text": {"Reflex": "W", "a": None}, "scores": {}},
    {"doc_id": f"{DOCUMENT}_#_2", "src_text": "D", "tgt_text": {"refA": "Q"}},
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_systems_may_be_absent_and_references_are_not_candidates(save):
    dataset = open_dataset(InputPaths([save("all.jsonl", lines(RECORDS) + "\n")]))
    assert (dataset.source_language, dataset.target_language) == ("en", "de-DE")
    assert list(dataset.segments()) == [
        Segment(("Z", "X\nY"), ("a", "b"), "A\nB", ("R",), DOCUMENT, f"{DOCUMENT}_#_0"),
        Segment(("W",), ("Reflex",), "C", (), DOCUMENT, f"{DOCUMENT}_#_1"),
        Segment(("", "", ""), ("Reflex", "a", "b"), "D", ("Q",), DOCUMENT, f"{DOCUMENT}_#_2"),
    ]


def test_output_has_the_inputs_shape(save, ship, read):
    assert json.loads(ship("out.jsonl", "b", save("all.jsonl", lines(RECORDS[:1])))) == {
        "doc_id": f"{DOCUMENT}_#_0",
        "src_lang": "en",
        "tgt_lang": "de-DE",
        "src_text": "A\nB",
        "tgt_text": {"sysselect": "X\nY"},
        "system": "b",
    }
    assert read("out.jsonl")[0].texts == ("X\nY",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"tgt_text": ', "truncated"),
        ('{"tgt_text": "x"}', "Expected `object`"),
        ('{"tgt_text": {"a": 1}}', "got `int`"),
        ('{"text": "x"}', "missing required field"),
        ('{"tgt_text": {"a": "\\ud800 and so on"}}', "malformed"),
        ('{"src_text": "s", "tgt_text": {}}', "every line or on none"),
        (json.dumps({"tgt_text": {"a": "x" * 100_001}}), "100,000"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_refused_with_its_number(save, read, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(save("all.jsonl", '{"tgt_text": {"a": "x"}}\n' + line))


def test_lines_in_different_target_languages_are_refused(save, read):
    other = RECORDS[1] | {"doc_id": "en-fr_FR_#_news_#_harbour_#_1"}
    with pytest.raises(InputError, match=r"de-DE in all\.jsonl, line 1, and fr-FR in all\.jsonl, line 2"):
        read(save("all.jsonl", lines([RECORDS[0], other])))
    with pytest.raises(InputError, match="-l gives the target language fr"):
        read(save("all.jsonl", lines(RECORDS)), language="en-fr")
