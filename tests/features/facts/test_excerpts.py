import random

import numpy as np
import pytest

from sysselect.features.facts.comparison import compare_numbers
from sysselect.features.facts.excerpts import NOT_BARE, Excerpts
from sysselect.features.facts.numerals import Text, read_numbers

WORDS = ["a", "to", "de", "US", "perros", "km", "m", "mil", "millones", "Mio.", "euros", "USD", "menos", "°", "F"]
MARKS = ["", "折", "万", "-", "(", ",", ".", "$", "<b", ">", "\n"]
NUMERALS = ["5", "5", "5", "000", ",5", "5.", "5°", "-5", "(5", "5万", "٥"]


def read_all(texts, language):
    return Excerpts(texts, language).read(np.arange(len(texts)))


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


def test_texts_with_one_bare_key_have_no_difference():
    chance = random.Random(0)
    pieces = WORDS + MARKS + ["8", "pm", "120", "120", "120.", "120,", "1,20", "12.0", "0930", "210", "-120"]
    texts = [" ".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(5000)]
    sources = {key: text for key, text in zip(Excerpts(texts, "en").bare_keys(), texts, strict=True) if key != NOT_BARE}
    pairs = [(sources.get(key), text) for key, text in zip(Excerpts(texts, "es").bare_keys(), texts, strict=True)]
    pairs = [(source, text) for source, text in pairs if source and "120" in text]
    assert len(pairs) > 100
    for source, text in pairs:
        assert not any(compare_numbers(Text.read(source, "en"), Text.read(text, "es"))), (source, text)
