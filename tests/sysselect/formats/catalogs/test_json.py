import json
from itertools import permutations
from pathlib import Path

import pytest

import sysselect
from sysselect.features.exceptions import InputError


@pytest.fixture
def combined_json(engines, save, merged):
    def combined_json(source, *outputs, **options):
        paths = engines("json", *map(json.dumps, outputs))
        return json.loads(merged(paths, source=source and save("en.json", json.dumps(source)), **options))

    return combined_json


def test_json_is_matched_by_key(cases, tmp_path):
    for order in permutations((cases / "json-by-key").iterdir()):
        sysselect.combine_to(tmp_path / "out.json", order)
        assert (tmp_path / "out.json").read_bytes() == (cases / "json-by-key/google.json").read_bytes()


@pytest.mark.parametrize("layout", [{"indent": "\t"}, {"indent": 4, "ensure_ascii": False}, {}])
def test_nesting_layout_and_other_values_are_kept(engines, written, layout):
    value = {"a": {"b": "ä", "c.d": "y", "e": {}}, "n": 1.5, "t": True, "z": None, "l": [{"q": "w", "i": 1}], "m": []}
    content = json.dumps(value, **layout) + "\n"
    assert written(engines("json", content)).decode() == content


@pytest.mark.parametrize(
    "spell",
    [
        lambda one, other: {"n_one": one, "n_other": other},
        lambda one, other: {"n": one, "n_plural": other},
        lambda one, other: {"n": {"one": one, "other": other}},
    ],
)
def test_a_plural_comes_from_the_engine_without_a_fault_in_any_form(combined_json, spell):
    broken = spell("{{count}} Datei", "{{Anzahl}} Dateien")
    sound = spell("Ein Dokument", "{{count}} Dokumente")
    assert combined_json(spell("{{count}} file", "{{count}} files"), broken, broken, sound, language="en-de") == sound


@pytest.mark.parametrize("language", ["en-ru", None])
def test_an_engine_that_lacks_a_form_of_the_language_loses(combined_json, language):
    short = {"n_one": "{{count}} документ", "n_other": "{{count}} документы"}
    endings = {"one": "", "few": "а", "many": "ов", "other": "а"}
    whole = {f"n_{form}": "{{count}} файл" + ending for form, ending in endings.items()}
    source = {"n_one": "{{count}} file", "n_other": "{{count}} files"}
    assert combined_json(source, short, short, whole, language=language) == whole


def test_a_form_that_the_language_can_do_without_is_neither_missed_nor_added(combined_json):
    usual = {"n_one": "{{count}} fichier", "n_other": "{{count}} fichiers"}
    broken = {"n_one": "{{count}} document", "n_many": "{{count}} de documents", "n_other": "Des documents"}
    source = {"n_one": "{{count}} file", "n_other": "{{count}} files"}
    assert combined_json(source, usual, broken, language="en-fr") == usual


def test_a_form_that_every_engine_lacks_is_flagged(engines):
    paths = engines("json", '{"n_one": "{{count}} файл", "n_other": "{{count}} файла"}')
    selections = sysselect.combine(paths, language="ru").selections
    assert [each.segment.id for each in selections if each.flags] == ["n[few]", "n[many]"]


def test_keys_that_only_look_like_forms_are_not_tied(engines, read):
    segments = read(*engines("json", '{"step_one": "a", "step_two": "b", "kind_other": "c"}'))
    assert [(each.id, each.entry) for each in segments] == [
        ("step_one", None),
        ("step_two", None),
        ("kind_other", None),
    ]


def test_a_list_that_lost_an_item_is_not_used(combined_json):
    short = {"days": ["Dienstag", "Mittwoch"]}
    whole = {"days": ["Montag", "Dienstag", "Mittwoch"]}
    assert combined_json({"days": ["Monday", "Tuesday", "Wednesday"]}, short, short, whole) == whole


def test_a_list_keeps_its_length_where_all_lack_an_item(combined_json):
    assert combined_json({"l": ["Yes", "No"]}, {"l": ["", "Nein"]}) == {"l": ["Yes", "Nein"]}


def test_descriptions_are_not_translations(engines, read):
    [segment] = read(
        *engines("json", '{"a": {"message": "x", "description": "y", "placeholders": {"p": {"content": "$1"}}}}')
    )
    assert segment.texts == ["x"]


def test_arb_declares_its_language_and_takes_marks_as_attributes(engines, written, read):
    content = {"@@locale": "de", "n": "{n, plural, one{Datei} other{Dateien}}", "@n": {"description": "A count"}}
    paths = engines("arb", json.dumps(content))
    assert [(each.id, each.entry) for each in read(*paths)] == [("n", "n")]
    written(paths, doubts={"n": ["odd"]})
    content["@n"]["x-sysselect-review"] = "odd"
    assert json.loads(Path("out.arb").read_text()) == content
    with pytest.raises(InputError, match="the target languages differ"):
        read(*engines("arb", json.dumps(content), '{"@@locale": "fr", "n": "x"}'))


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ('{"a": {"b": "x"}}', "'a' is an object in b.json"),
        ('["x"]', "one object"),
        ('{"a": "x",}', "comma"),
        ("```json\n{}\n```", "code fence"),
        ("// x\n{}", "comments"),
        ('{"a": "x"}\n{}', ".jsonl"),
    ],
)
def test_other_structures_are_refused(engines, read, other, cause):
    with pytest.raises(InputError, match=cause):
        read(*engines("json", '{"a": "x"}', other))


@pytest.mark.parametrize("roots", [("de", "de"), ("en", "de")])
def test_each_file_may_have_its_messages_under_its_own_language(engines, save, merged, roots):
    paths = engines("json", *(json.dumps({root: {"open": "Öffnen"}}) for root in roots))
    source = save("en.json", '{"en": {"open": "Open"}}')
    assert json.loads(merged(paths, source=source, language="en-de")) == {"de": {"open": "Öffnen"}}
