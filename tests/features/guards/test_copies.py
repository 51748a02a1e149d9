import pytest

import sysselect
from sysselect.features.guards import Fault
from sysselect.features.guards.copies import is_translatable


def in_one_line(*texts):
    return {f"system{number}": [text] for number, text in enumerate(texts)}


def choose(source, *texts, **options):
    return sysselect.combine(in_one_line(*texts), source=[source], **options).selections[0]


@pytest.fixture
def verdict(pool_of):
    """Say whether the copy among some candidates is a `fault`, `yields` to the others, or is `free`."""

    def judge(source, *texts, **options):
        pool = pool_of(in_one_line(*texts), source=[source], **options)
        copy = pool.corpus.plain.index(source)
        if pool.faults[copy] & Fault.COPY:
            return "fault"
        return "free" if pool.eligible[copy] else "yields"

    return judge


@pytest.mark.parametrize("copying_engines", [1, 2, 4])
@pytest.mark.parametrize(
    ("language", "source", "translation"),
    [
        ("en-de", "Cancel", "Abbrechen"),
        ("en-de", "Undo", "Rückgängig machen"),
        ("en-de", "Save", "Speichern"),
        ("en-de", "Brightness", "Helligkeit"),
        ("en-de", "OUT OF STOCK", "NICHT AUF LAGER"),
        ("en-de", "2) Select Orders.", "2) Wählen Sie Bestellungen."),
        ("en-de", "Install Chrome", "Chrome installieren"),
        ("en-ja", "Cancel", "キャンセル"),
        ("en-ja", "Status", "ステータス"),
        ("en-ru", "Loading…", "Загрузка…"),
        ("de-en", "Einstellungen", "Settings"),
        ("ja-en", "設定", "Settings"),
        (None, "Cancel", "Abbrechen"),
        (None, "The bridge is closed.", "Die Brücke ist gesperrt."),
    ],
)
def test_a_copy_loses_to_its_translation(language, source, translation, copying_engines):
    selection = choose(source, *[source] * copying_engines, translation, language=language)
    assert (selection.text, selection.flags) == (translation, [])


def test_a_change_of_case_is_no_translation():
    assert choose("Save Changes", "Save changes", "SAVE CHANGES", "Speichern", language="en-de").text == "Speichern"


@pytest.mark.parametrize(
    ("language", "source", "other"),
    [
        ("en-de", "Apple Pay", "Apfel bezahlen"),
        ("en-de", "Ada Lovelace", "Ada Liebesspitze"),
        ("en-de", "John Smith", "Johann Schmied"),
        ("en-de", "OK", "In Ordnung"),
        ("en-ja", "PDF", "ピーディーエフ"),
        ("en-ru", "GitHub", "Гитхаб"),
        ("en-de", "@weather", "@Wetter"),
        ("en-de", "https://example.org/help", "https://example.org/hilfe"),
        ("en-US-en-GB", "The bridge is closed.", "The bridge is shut."),
    ],
)
def test_names_acronyms_and_addresses_may_be_copied(verdict, language, source, other):
    assert verdict(source, source, other, language=language) == "free"


@pytest.mark.parametrize(
    ("source", "other", "right"),
    [
        ("Apple Pay", "Apfel bezahlen", "Apple Pay"),
        ("Apple Pie", "Apfelkuchen", "Apfelkuchen"),
        ("Google Docs", "Google Dokumente", "Google Dokumente"),
    ],
)
def test_only_a_translation_that_loses_a_brand_gives_way_to_the_copy(source, other, right):
    assert choose(source, source, other, other, language="en-de").text == right


@pytest.mark.parametrize(
    ("language", "source", "other"), [("en-de", "Status", "Zustand"), ("en-de", "Email", "Nachricht")]
)
def test_a_plausible_copy_yields_only_in_a_tie(verdict, language, source, other):
    assert verdict(source, source, other, language=language) == "yields"
    assert verdict(source, source, source, other, language=language) == "free"
    assert verdict(source, source, other, language=language, guards=False) == "free"


@pytest.mark.parametrize(
    ("language", "source", "other"), [("en-ja", "Ada Lovelace", "エイダ・ラブレス"), ("en-de", "Albanian", "Albanisch")]
)
def test_a_name_that_the_target_spells_otherwise_yields_without_a_fault(verdict, language, source, other):
    assert verdict(source, source, source, other, language=language) == "yields"


def test_a_label_that_nobody_translates_is_not_flagged_but_a_sentence_is():
    assert choose("Cancel", "Cancel", "Cancel", language="en-de").flags == []
    sentence = "The bridge is closed."
    assert "copy" in choose(sentence, sentence, sentence, language="en-de").flags


def test_a_refusal_is_no_translation_of_a_label(verdict):
    refusal = "Es tut mir leid, aber dabei kann ich Ihnen leider nicht helfen."
    assert verdict("Cancel", "Cancel", refusal, language="en-de") == "free"


@pytest.mark.parametrize("term", ["Smart Delivery", "pull request"])
def test_a_term_that_the_glossary_keeps_is_no_copy(verdict, term):
    assert verdict(term, term, "Kluge Lieferung", language="en-de") == "fault"
    assert verdict(term, term, "Kluge Lieferung", language="en-de", glossary={term: term}) == "free"


def test_a_kept_term_does_not_excuse_the_sentence_around_it(verdict):
    source = "You can pay with Apple Pay."
    assert verdict(source, source, source, language="en-de", glossary={"Apple Pay": "Apple Pay"}) == "fault"


@pytest.mark.parametrize(
    "source",
    ["https://example.org/a?b=c", "12,500", "Ada Lovelace", "@user4 @user7", "#diy #home", "🙂🙂", "<br/> {name}"],
)
def test_a_source_with_nothing_to_translate_is_copied_without_a_flag(source):
    assert not is_translatable(source)
    selection = choose(source, source, source)
    assert (selection.text, selection.flags) == (source, [])
