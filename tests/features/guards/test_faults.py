import unicodedata

import pytest

import sysselect

SOURCE = "The committee will publish its report on the new bridge next week."
GOOD = "Der Ausschuss wird seinen Bericht über die neue Brücke nächste Woche veröffentlichen."
OTHER = "Der Ausschuss veröffentlicht seinen Bericht zur neuen Brücke in der nächsten Woche."
BROKEN = {
    "blank": " ",
    "copy": SOURCE,
    "truncated": "Der Ausschuss wird seinen Bericht",
    "loop": "Der Ausschuss wird " + "seinen Bericht über " * 2000,
    "aside": f"Hier ist die Übersetzung: {GOOD}",
    "language": "Le comité publiera son rapport sur le nouveau pont la semaine prochaine.",
}


def choose(*texts, source=None, **options):
    systems = {f"system{number}": [text] for number, text in enumerate(texts)}
    return sysselect.combine(systems, source=None if source is None else [source], **options).selections[0]


@pytest.mark.parametrize("fault", BROKEN)
def test_two_broken_candidates_lose_to_one_sound_one(fault):
    selection = choose(BROKEN[fault], BROKEN[fault], GOOD, source=SOURCE, language="en-de")
    assert (selection.text, selection.flags) == (GOOD, [])
    assert fault in selection.explanation()["faults"]["system0"]


@pytest.mark.parametrize(
    "broken",
    [
        *(text for fault, text in BROKEN.items() if fault != "copy"),
        f"Sure! Here is the translation: {GOOD}",
        f"{GOOD} (Note: I chose the formal register here.)",
        f"{GOOD} Примечание: это официальный стиль.",
        "Der Ausschuss wird seinen Bericht über die neue Brücke",
        "Комитет опубликует доклад о новом мосте на следующей неделе.",
    ],
    ids=lambda text: text[:25] + text[-15:],
)
def test_a_broken_candidate_is_found_without_source_or_language(broken):
    assert list(choose(broken, GOOD, OTHER).explanation()["faults"]) == ["system0"]


def test_a_preamble_is_found_in_japanese():
    good = "委員会は来週、新しい橋に関する報告書を発表します。"
    selection = choose(
        f"以下が翻訳です：{good}", good, "委員会は来週、新しい橋についての報告書を公表する。", source=SOURCE
    )
    assert selection.explanation()["faults"] == {"system0": ["aside"]}


def test_a_percent_sign_is_no_placeholder():
    selection = choose(
        "Es stieg um 5 % in einem Jahr.", "Es stieg um fünf Prozent.", source="It rose 5% in a year, a 20%ish leap."
    )
    assert "markup" not in str(selection.explanation()["faults"])


def test_where_no_candidate_is_sound_the_best_is_written_and_flagged():
    broken = "Sie haben {Anzahl} neue Nachrichten."
    selection = choose("", broken, broken, "You have {count} new messages.", source="You have {count} new messages.")
    assert (selection.text, selection.flags, selection.confidence) == (broken, ["markup"], 0)


def test_all_blank_or_a_blank_source_gives_a_blank_line():
    assert choose("", "", "").text == ""
    assert choose("Etwas", "Etwas", source="").text == ""


def test_a_short_majority_wins():
    assert choose("Save file", "Rescue file", "Save file").text == "Save file"


def test_a_broken_candidate_is_no_pseudo_reference(pool_of):
    sound = {"a": [GOOD], "b": [OTHER]}
    alone, beside = (pool_of(each, source=[SOURCE]) for each in (sound, sound | {"c": [BROKEN["aside"]]}))
    for name in "votes", "mean_bleu", "mean_chrf", "cross_statistics":
        assert getattr(beside, name)[beside.faults == 0] == pytest.approx(getattr(alone, name))


def test_the_guards_can_be_turned_off():
    assert choose(SOURCE, SOURCE, GOOD, source=SOURCE, guards=False).text == SOURCE


@pytest.mark.parametrize("term", ["Gremium", "Gremien"])
def test_the_glossary_outweighs_the_majority(term):
    following = f"Die {term} veröffentlichen den Bericht zur neuen Brücke nächste Woche."
    assert (
        choose(GOOD, GOOD, following, source=SOURCE, language="en-de", glossary={"Committee": "Gremium"}).text
        == following
    )
    assert choose(GOOD, GOOD, following, source=SOURCE, language="en-de", glossary={"commit": "Gremium"}).text == GOOD


def test_an_engine_under_two_names_has_one_vote(half, caplog):
    systems = half("dev").systems
    assert sysselect.combine(systems | {"twin": systems["literal"]}).texts == sysselect.combine(systems).texts
    assert "share one vote" in caplog.text


def test_invisible_differences_change_no_choice(half):
    systems = half("dev").systems
    odd = [unicodedata.normalize("NFD", text).replace(" ", "\xa0", 1) + "  " for text in systems["steady"]]
    clean, messy = (sysselect.combine(each).selections for each in (systems, systems | {"steady": odd}))
    assert [each.system for each in messy] == [each.system for each in clean]
    assert {each.text for each in messy if each.system == "steady"} <= set(odd)


@pytest.mark.parametrize(
    ("spoil", "warning"),
    [
        (lambda lines: [line.replace(".", " .").replace(",", " ,") for line in lines], "steady is tokenised"),
        (lambda lines: [line.lower() for line in lines], "steady is lowercased"),
        (lambda lines: lines[:9] + lines[10:] + lines[:1], "steady is shifted against the other"),
    ],
)
def test_a_malformed_system_gets_one_warning_and_does_not_win(half, caplog, spoil, warning):
    systems = half("dev").systems
    result = sysselect.combine(systems | {"steady": spoil(systems["steady"])})
    assert [warning in message for message in caplog.messages] == [True]
    assert all(selection.system != "steady" for selection in result.selections[9:])


@pytest.mark.parametrize(
    ("name", "language"), [("wmt22-en-zh", "en-zh"), ("wmt24-en-ja", "en-ja"), ("wmt21-ja-en", "ja-zu")]
)
def test_chinese_and_japanese_are_recognised_by_script(real, name, language):
    data = real(name, lines=40)
    named, unnamed = (
        sysselect.combine(data.systems, source=data.source, language=each, guards=False) for each in (language, None)
    )
    assert named.texts == unnamed.texts


def test_real_notes_of_an_llm_are_caught(real):
    data = real("wmt24-en-de")
    selections = sysselect.combine(data.systems, source=data.source).selections
    noted = [each for each, text in zip(selections, data.systems["Gemini-1.5-Pro"], strict=True) if "```" in text]
    assert len(noted) >= 3
    assert all("Gemini-1.5-Pro" in each.explanation()["faults"] for each in noted)


@pytest.mark.parametrize(
    ("source", "wrong", "right", "language"),
    [
        ("Save Changes", "Save Changes", "Änderungen speichern", "en-de"),
        ("Open the file.", "打开文件。", "ファイルを開きます。", "en-ja"),
        ("Save file", "Enregistrer le fichier", "Datei speichern", "en-de"),
        (
            "The library stays open during the exams.",
            "La bibliothèque reste ouverte pendant les examens.",
            "Die Bibliothek bleibt während der Prüfungen geöffnet.",
            "en-de",
        ),
        ("Hi $NAME$, welcome", "Hallo, willkommen", "Hallo $NAME$, willkommen", "en-de"),
        (r"Line one\nLine two", "Zeile eins Zeile zwei", r"Zeile eins\nZeile zwei", "en-de"),
        ("{n, plural, one {file} other {files}}", "Dateien", "{n, plural, one {Datei} other {Dateien}}", "en-de"),
    ],
)
def test_interface_strings_that_the_majority_gets_wrong(source, wrong, right, language):
    selection = choose(wrong, wrong, right, source=source, language=language)
    assert (selection.text, selection.flags) == (right, [])


def test_a_name_that_one_engine_translates_stays():
    assert (
        choose("Ada Lovelace", "Ada Lovelace", "Ada Liebesspitze", source="Ada Lovelace", language="en-de").text
        == "Ada Lovelace"
    )
