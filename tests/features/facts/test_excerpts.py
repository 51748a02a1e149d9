import random

import pytest

from sysselect.features.facts.excerpts import read_all
from sysselect.features.facts.numerals import read_numbers

WORDS = ["a", "to", "de", "perros", "km", "m", "mil", "millones", "Mio.", "euros", "USD", "menos", "°", "F", "折", "万"]
MARKS = ["", "-", "(", ",", ".", "$", "<b", ">", "\n"]
NUMERALS = ["5", "5", "5", "000", ",5", "5.", "5°", "-5", "(5", "5万", "٥"]


@pytest.mark.parametrize("language", ["es", "de", "zh", None])
def test_many_texts_are_read_as_each_would_be_alone(language):
    chance = random.Random(0)
    pieces = WORDS + MARKS + NUMERALS
    texts = [" ".join(chance.choices(pieces, k=chance.randint(0, 6))) for _ in range(5000)]
    assert read_all(texts, language) == [read_numbers(text, language) for text in texts]


def test_wordings_with_the_same_numbers_are_read_once():
    texts = [f"{'muy ' * count}lejos, a 5 km de {'x' * count}" for count in range(1, 50)]
    assert len({id(numbers) for numbers in read_all(texts, "es")}) == 1


def test_texts_with_no_digits_have_no_numbers():
    assert read_all(["", "a b"] * 50, "en") == [()] * 100
