import pytest

import sysselect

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


def test_the_cues_of_one_sentence_are_tied_through_their_markup(tmp_path):
    whole = [f"Line number {number}." for number in range(30)]
    cues = {"a": ["<i>We must pay the rent...</i>", "- ...to the landlord."], "b": ["We must pay...", "...the rent."]}
    for name, texts in cues.items():
        numbered = enumerate([*texts, *whole], 1)
        blocks = (f"{at}\n00:00:{at:02},000 --> 00:00:{at:02},900\n{text}\n\n" for at, text in numbered)
        (tmp_path / f"{name}.srt").write_text("".join(blocks))
    selections = sysselect.combine(sorted(tmp_path.glob("*.srt"))).selections
    assert [each.segment.entry for each in selections[:3]] == ["the sentence from line 1"] * 2 + [None]


def test_labels_in_lower_case_are_chosen_one_by_one():
    systems = {"a": ["open", "shut", "print"], "b": ["open", "close", "press"], "c": ["start", "close", "print"]}
    assert sysselect.combine(systems).texts == ["open", "close", "print"]


def test_a_heading_is_not_tied_to_the_sentence_below_it():
    systems = {name: ["Evening", *texts] for name, texts in SYSTEMS.items()}
    entries = [each.segment.entry for each in sysselect.combine(systems, source=["Abend", *SOURCE]).selections]
    assert entries[1:] == [None, "the sentence from line 3", "the sentence from line 3", None]
