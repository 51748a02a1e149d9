import json

import sysselect


def test_gaps_among_similar_strings_are_no_slip(engines, caplog):
    texts = [
        "Datei öffnen",
        "Der Wert muss gültiges JSON sein, sonst wird er verworfen.",
        "Ein Eintrag mit diesem Namen ist bereits in der Liste vorhanden.",
        "Ein Eintrag mit diesem Namen ist schon in der Liste vorhanden.",
        "Fremdschlüssel, dessen Typ das verknüpfte Feld bestimmt",
        "Bild",
        "Alle Änderungen speichern",
    ]
    files = [{f"k{key}": text for key, text in enumerate(texts) if key != gap} for gap in (2, 3)]
    assert sysselect.combine(engines("json", *map(json.dumps, files)), language="de").texts == texts
    assert "shifted" not in caplog.text


def test_a_batch_that_came_back_out_of_step_is_left_out(engines, half, caplog):
    lines = [*half("dev").reference, *half("test").reference]
    files = [{f"k{key}": text for key, text in enumerate(own)} for own in (lines, lines, [*lines[1:], "Ende"])]
    assert sysselect.combine(engines("json", *map(json.dumps, files)), language="de").texts == lines
    assert "c is shifted" in caplog.text
