import sysselect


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
