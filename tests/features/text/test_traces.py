import random

import pytest

from sysselect.features.text.traces import Traces


@pytest.mark.parametrize("count", [3, 200])
def test_a_trace_is_a_words_first_three_letters_or_any_four(count):
    draw = random.Random(0)
    words = ["".join(draw.choices("abcdefghijkl", k=draw.randint(3, 8))) for _ in range(count)]
    traces = Traces()
    for word in words:
        traces.add(word)
    texts = ["".join(draw.choices("abcdefghijkl", k=9)) for _ in range(500)]
    expected = [
        any(word[:3] in text or any(text[at : at + 4] in word for at in range(6)) for word in words) for text in texts
    ]
    assert list(map(traces.are_in, texts)) == expected
    assert set(expected) == {True, False}
