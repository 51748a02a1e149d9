import pytest

import sysselect
from sysselect.selection.running_text import SEAM

SOURCE = ["Was gibt es Neues?", "Wir müssen bis Freitag die Miete", "an den Vermieter zahlen.", "Ich rede mit ihm."]
SYSTEMS = {
    "a": ["What is new?", "We have to pay the rent by Friday", "to the landlord.", "I will talk to him."],
    "b": ["What's new?", "We have to pay the landlord", "the rent by Friday.", "I'll talk to him."],
}


@pytest.mark.parametrize("source", [SOURCE, None])
def test_the_lines_of_one_sentence_come_from_one_engine(source):
    scores = {"a": [900, 900, 0, 0], "b": [0, 0, 800, 1000]}
    selections = sysselect.combine(SYSTEMS, source=source, scores={"quality": scores}).selections
    systems = [each.system for each in selections]
    assert (systems[0], systems[1] == systems[2], systems[3]) == ("a", True, "b")


@pytest.fixture
def subtitles(tmp_path):
    def write(name, *texts):
        numbered = enumerate(texts, 1)
        blocks = (f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{text}\n\n" for at, text in numbered if text)
        (tmp_path / f"{name}.srt").write_text("".join(blocks))
        return tmp_path / f"{name}.srt"

    return write


@pytest.mark.parametrize(
    "cues",
    [
        ("<i>We must pay the rent...</i>", "- ...to the landlord."),
        ("Yesterday we spoke with", "Anna about it."),
        ("हमें शुक्रवार तक किराया", "देना होगा।"),
        ("Yesterday we spoke with Dr.", "Weber about it."),
    ],
)
def test_the_cues_of_one_sentence_are_tied(subtitles, cues):
    whole = [f"Line number {number}." for number in range(30)]
    selections = sysselect.combine([subtitles(name, *cues, *whole) for name in "ab"]).selections
    assert [each.segment.entry for each in selections[:3]] == ["the sentence from line 1"] * 2 + [None]


def test_a_number_is_checked_on_its_whole_sentence(subtitles):
    wrong = ("Du musst meinem Bruder 800 Euro", "morgen bezahlen.")
    right = ("Du musst meinem Bruder 300 Euro", "morgen zahlen.")
    systems = [subtitles("a", *wrong), subtitles("b", *wrong), subtitles("c", *right)]
    source = subtitles("en", "Tomorrow you must pay", "my brother 300 euros.")
    result = sysselect.combine(systems, source=source, language="en-de")
    assert (tuple(result.texts), result.summary.flagged) == (right, {})


def test_a_term_may_stand_on_another_line_of_its_sentence(subtitles):
    without = ("Je veux acheter l'auto", "rouge.")
    right = ("Je veux acheter la voiture", "rouge.")
    systems = [subtitles("a", *without), subtitles("b", *without), subtitles("c", *right)]
    source = subtitles("en", "I want to buy the red", "car.")
    result = sysselect.combine(systems, source=source, language="en-fr", glossary={"car": "voiture"})
    assert (tuple(result.texts), result.summary.flagged) == (right, {})


def test_a_tag_is_still_checked_on_its_own_line(subtitles):
    lost = ("Ich will das Auto", "kaufen.")
    right = ("<i>Ich möchte den Wagen</i>", "<i>kaufen.</i>")
    systems = [subtitles("a", *lost), subtitles("b", *lost), subtitles("c", *right)]
    source = subtitles("en", "<i>I want to buy</i>", "<i>the car.</i>")
    assert tuple(sysselect.combine(systems, source=source).texts) == right


def test_the_rest_of_a_sentence_that_a_person_began_is_in_doubt(subtitles):
    engines = [subtitles(name, "Ich glaube nicht, dass er", "heute zurückkommt.", "Danke.") for name in "ab"]
    team = subtitles("edited", "Ich glaube, dass er heute", "", "Danke.")
    selections = sysselect.combine([*engines, f"team={team}"]).selections
    assert [SEAM in each.doubts for each in selections] == [False, True, False]


def test_clauses_that_change_places_within_a_sentence_are_no_slip(subtitles, caplog):
    around = [f"Der Zug nach {town} fährt heute eine Stunde später." for town in ("Bonn", "Ulm", "Kiel")]
    first = "den blauen Ordner mit allen Rechnungen"
    second = "auf den großen Tisch in unserer Küche"
    usual = (*around[:2], "Bitte leg", first, second, "hin.", around[2])
    turned = (*around[:2], "Bitte leg", second, first, "hin.", around[2])
    result = sysselect.combine([subtitles("a", *usual), subtitles("b", *usual), subtitles("c", *turned)])
    assert ("shifted" in caplog.text, result.summary.doubtful) == (False, 0)


def test_chat_lines_stay_apart_where_no_engine_is_sound_on_them_all():
    source = ["my order 4411 is late", "can you refund the 30 euros?"]
    right = ["meine Bestellung 4411 ist verspätet", "können Sie die 30 Euro erstatten?"]
    systems = {"a": [right[0], right[1].replace("30", "80")], "b": [right[0].replace("4411", "4114"), right[1]]}
    assert sysselect.combine(systems, source=source, language="en-de").texts == right


def test_labels_in_lower_case_are_chosen_one_by_one():
    systems = {"a": ["open", "shut", "print"], "b": ["open", "close", "press"], "c": ["start", "close", "print"]}
    assert sysselect.combine(systems).texts == ["open", "close", "print"]


def test_a_heading_is_not_tied_to_the_sentence_below_it():
    systems = {name: ["Evening", *texts] for name, texts in SYSTEMS.items()}
    entries = [each.segment.entry for each in sysselect.combine(systems, source=["Abend", *SOURCE]).selections]
    assert entries[1:] == [None, "the sentence from line 3", "the sentence from line 3", None]


MOVED = {
    "a": [
        *("Ich habe dir gestern gesagt, dass", "wir das alte Haus am See", "niemals verkaufen würden."),
        *("Mein Vater hat 1972", "40.000 Dollar dafür bezahlt.", "- Bist du sicher?"),
        *("<i>Wenn du jetzt gehst...</i>", "<i>...wirst du es bereuen.</i>", "Frag Dr.", "Miller nach den Schlüsseln."),
    ],
    "b": [
        *("Ich sagte dir gestern,", "wir verkaufen niemals", "das alte Haus am See."),
        *("Mein Vater zahlte 40.000 Dollar", "dafür im Jahr 1972.", "- Sind Sie sicher?"),
        *("<i>Du wirst es bereuen...</i>", "<i>...wenn du jetzt gehst.</i>"),
        *("Frag nach den Schlüsseln", "bei Dr. Miller."),
    ],
}


@pytest.mark.parametrize("cues", [slice(0, 5), slice(5, 8), slice(0, 10)])
def test_words_that_move_within_their_sentences_are_no_slip(subtitles, cues):
    result = sysselect.combine([subtitles(name, *texts[cues]) for name, texts in MOVED.items()])
    assert all(all(each.segment.texts) and not each.segment.crossed for each in result.selections)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_sentence_goes_on_as_the_engine_does_that_is_closest_to_the_team(subtitles, name):
    own = SYSTEMS[name][1].replace("have to", "must")
    systems = [subtitles("team", "", own), *(subtitles(each, *texts) for each, texts in SYSTEMS.items())]
    assert sysselect.combine(systems).texts[1:3] == [own, SYSTEMS[name][2]]
