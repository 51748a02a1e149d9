from random import Random

import pytest

import sysselect
from sysselect.selection.doubts import CROSSED

MENU = [
    ("View site", "Website anzeigen", "Seite anzeigen"),
    ("Documentation", "Dokumentation", "Dokumentation"),
    ("Change password", "Passwort ändern", "Passwort ändern"),
    ("Remove from sorting", "Aus der Sortierung entfernen", "Aus der Sortierung entfernen"),
    ("Log out", "Abmelden", "Abmelden"),
    ("Recent actions", "Neueste Aktionen", "Letzte Aktionen"),
    ("Show all", "Alle anzeigen", "Alles anzeigen"),
    ("Positive integer", "Positive Ganzzahl", "Positive Ganzzahl"),
    ("Delete", "Löschen", "Entfernen"),
    ("Save and continue", "Sichern und fortfahren", "Speichern und fortfahren"),
    ("Unknown content", "Unbekannter Inhalt", "Unbekannter Inhalt"),
    ("Big integer", "Große Ganzzahl", "Große Ganzzahl"),
]
SOURCE, ONE, OTHER = map(list, zip(*MENU, strict=True))


def combined(lines, trusted, source=SOURCE):
    """Combine a slipped form of the first engine's lines, under the `trusted` name, with the other engine's."""
    systems = dict.fromkeys("ab", OTHER) | {trusted: lines}
    return sysselect.combine(systems, source=source, weights={trusted: 1000}).selections


def wrong(selections):
    return [each for each, *right in zip(selections, ONE, OTHER, strict=True) if each.text not in right]


def split(lines, at, words, joined):
    """Break a line after some words, and join the line that is then at the place `joined` with the next."""
    own = lines[at].split()
    lines = [*lines[:at], " ".join(own[:words]), " ".join(own[words:]), *lines[at + 1 :]]
    return [*lines[:joined], " ".join(lines[joined : joined + 2]), *lines[joined + 2 :]]


@pytest.mark.parametrize("trusted", "ab")
@pytest.mark.parametrize("source", [None, SOURCE])
@pytest.mark.parametrize("joined", [4, 5, 7])
def test_a_split_label_and_the_joined_one_are_left_out(trusted, source, joined):
    assert wrong(combined(split(ONE, 3, 3, joined), trusted, source)) == []


@pytest.mark.parametrize("trusted", "ab")
@pytest.mark.parametrize("source", [None, SOURCE])
@pytest.mark.parametrize("blank", [0, 1])
def test_two_joined_labels_beside_a_blank_are_left_out(trusted, source, blank):
    pair = [f"{ONE[1]} {ONE[2]}"]
    pair.insert(blank, "")
    assert wrong(combined([ONE[0], *pair, *ONE[3:]], trusted, source)) == []


def test_a_plain_blank_leaves_out_no_other_line(caplog):
    selections = combined([ONE[0], "", *ONE[2:]], "a")
    assert (wrong(selections), "is shifted" in caplog.text) == ([], False)


@pytest.mark.parametrize("trusted", "ab")
def test_two_joined_labels_and_the_later_split_are_left_out(trusted):
    lines = [ONE[0], f"{ONE[1]} {ONE[2]}", "Aus der Sortierung", "entfernen", *ONE[4:]]
    assert wrong(combined(lines, trusted)) == []


@pytest.mark.parametrize("trusted", "ab")
@pytest.mark.parametrize("source", [None, SOURCE])
@pytest.mark.parametrize("places", [(1, 8), (7, 11)], ids=["one is a synonym", "the two share a word"])
def test_labels_that_are_swapped_far_apart_never_ship_in_silence(trusted, source, places):
    lines = list(ONE)
    first, second = places
    lines[first], lines[second] = lines[second], lines[first]
    assert all(CROSSED in each.doubts for each in wrong(combined(lines, trusted, source)))


def test_a_cognate_of_the_source_tells_which_engine_has_swapped_two_labels():
    lines = list(ONE)
    lines[1], lines[8] = lines[8], lines[1]
    assert wrong(combined(lines, "a")) == []


def test_spaces_at_the_ends_of_lines_are_no_break():
    lines = [f"{text} " if line % 3 else text for line, text in enumerate(ONE)]
    assert not any(CROSSED in each.doubts for each in combined(lines, "a"))


def test_few_splits_of_real_sentences_ship_in_silence(real):
    dev = real("wmt22-de-en", lines=40)
    one, other, *_ = dev.systems.values()
    random = Random(0)
    silent = 0
    for at in range(30):
        words = max(len(one[at].split()) // 2, 1)
        lines = split(one, at, words, at + random.randint(1, 4))
        selections = sysselect.combine({"a": lines, "b": other}, source=dev.source, weights={"a": 1000}).selections
        right = zip(selections, one, other, strict=True)
        silent += any(each.segment.texts[each.position] not in own and not each.doubts for each, *own in right)
    assert silent <= 1
