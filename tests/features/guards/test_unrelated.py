import pytest

import sysselect
from sysselect.selection.doubts import ISOLATED


def choice(trusted, *others):
    systems = {name: [text] for name, text in zip("abc", (trusted, *others), strict=False)}
    [selection] = sysselect.combine(systems, weights={"a": 1000}).selections
    return selection


def test_a_short_sentence_that_shares_nothing_with_agreeing_peers_has_a_lapse():
    selection = choice("Vielen Dank für Ihre Bestellung.", "Das Passwort ist abgelaufen.", "Passwort ist abgelaufen.")
    assert selection.system != "a"
    assert (selection.explanation()["lapses"], selection.explanation()["faults"]) == ({"a": ["unrelated"]}, {})


def test_a_label_may_be_a_synonym_of_what_its_peers_agree_on():
    assert choice("Löschen", "Entfernen", "Entfernen.").explanation().get("lapses") is None


def test_a_short_sentence_is_not_barred_by_peers_that_disagree():
    assert choice("Vielen Dank für Ihre Bestellung.", "Wir haben den Auftrag.", "Schön, dass Sie kaufen.").system == "a"


ORDER = "Ihre Bestellung wird morgen früh an die angegebene Adresse verschickt."
PASSWORD = "Das Kennwort ist abgelaufen und muss vor der nächsten Anmeldung erneuert werden."


@pytest.mark.parametrize("weights", [{"a": 1000}, {"b": 1000}])
def test_two_engines_that_share_nothing_give_a_doubt(weights):
    [selection] = sysselect.combine({"a": [ORDER], "b": [PASSWORD]}, weights=weights).selections
    assert (selection.system, selection.doubts) == (*weights, (ISOLATED,))


@pytest.mark.parametrize(
    "rival", ["", "Wir verschicken Ihre Bestellung morgen früh.", "I'm sorry, I can't translate that."]
)
def test_a_rival_that_agrees_or_is_no_translation_gives_no_doubt(rival):
    assert choice(ORDER, rival).doubts == ()


def test_an_engine_under_two_names_does_not_bear_itself_out():
    own = [ORDER, *(f"Der Zug nach Hamburg fährt heute von Gleis {number} ab." for number in range(40))]
    rival = [PASSWORD, *(f"Abfahrt des Zuges nach Hamburg ist an Gleis {number}." for number in range(40))]
    selections = sysselect.combine({"a": own, "b": rival, "c": own}, weights={"c": 1000}).selections
    assert selections[0].doubts == (ISOLATED,)


def test_a_long_sentence_that_shares_nothing_with_loosely_agreeing_peers_loses():
    assert choice(ORDER, PASSWORD, "Ihr Passwort ist abgelaufen; erneuern Sie es vor der Anmeldung.").system != "a"


@pytest.mark.parametrize(
    "texts", [("Mittwoch", "Slowakisch"), ("水曜日", "設定"), ("Artikelnummer.", "Sperre eines Raums")]
)
def test_a_label_that_shares_nothing_with_any_rival_gives_a_doubt(texts):
    assert choice(*texts).doubts == (ISOLATED,)


def test_a_label_that_its_source_bears_out_gives_no_doubt():
    systems = {"a": ["Dokumentation"], "b": ["Handbuch"]}
    [selection] = sysselect.combine(systems, source=["Documentation"], weights={"a": 1000}).selections
    assert (selection.text, selection.doubts) == ("Dokumentation", ())


def test_a_label_with_a_key_is_taken_for_a_synonym(tmp_path):
    for name, text in (("a", "Löschen"), ("b", "Entfernen")):
        (tmp_path / f"{name}.properties").write_text(f"delete={text}\n", encoding="utf-8")
    assert sysselect.combine(sorted(tmp_path.iterdir())).selections[0].doubts == ()
