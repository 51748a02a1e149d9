import json

import pytest

import sysselect
from sysselect.dataset import Dataset, Segment
from sysselect.formats.missing_values import blanking_markers, without_markers

MARKERS = ["nan", "NaN", "None", "null", "NULL", "<NA>", "#N/A", "N/A", "undefined", " nan\t", "Loading..."]


@pytest.mark.parametrize("language", [None, "de", "en"])
@pytest.mark.parametrize("source", [None, "Save", "Datei sichern", "There is no water on the way up"])
def test_a_marker_is_blank_beside_a_text_that_it_cannot_translate(source, language):
    assert without_markers([*MARKERS, "Speichern"], source, language) == [*[""] * len(MARKERS), "Speichern"]


@pytest.mark.parametrize(
    ("source", "texts", "language"),
    [
        ("zero", ["null", "Null"], "de"),
        ("ZÉRO", ["NULL"], "de"),
        (None, ["null", "0"], None),
        ("NaN", ["NaN", "Keine Zahl"], "de"),
        ("Not a number", ["NaN"], "de"),
        ("None", ["None", "Keine"], "de"),
        ("Brak", ["None", "Lack"], "en"),
        ("なし", ["None"], None),
        ("Ekhoyo", ["None", "none"], "en"),
        ("k. A.", ["N/A"], "en"),
        ("Wird geladen", ["Loading..."], "en"),
        ("#N/A", ["#NV", "#N/A"], "de"),
        ("in", ["nan"], "ht"),
        ("Grandma", ["Nan", "None of them", "nan bread"], "en"),
    ],
)
def test_a_right_translation_is_kept(source, texts, language):
    assert without_markers(texts, source, language) == texts


def test_a_signed_off_text_is_never_a_marker():
    segments = [Segment(["nan"], ["a"], "Save", protected=True), Segment(["nan"], ["a"], "Save")]
    blanked = blanking_markers(Dataset(segments.__iter__), "de")
    assert [each.texts for each in blanked.segments()] == [["nan"], [""]]


def test_no_way_in_ships_a_marker(save):
    source = ["Save the file", "zero"]
    systems = {"a": ["nan", "null"], "b": ["None", "null"], "c": ["None", "nan"], "d": ["Datei sichern", "<NA>"]}
    files = [save(f"{name}.txt", "\n".join(texts)) for name, texts in systems.items()]
    records = ({"tgt_text": {name: texts[at] for name, texts in systems.items()}} for at in range(2))
    for given in (systems, files, [save("all.jsonl", "\n".join(map(json.dumps, records)))]):
        assert sysselect.combine(given, source=source).texts == ["Datei sichern", "null"]
