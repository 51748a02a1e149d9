import math

import numpy as np
import pytest

from sysselect.features.exceptions import InputError
from sysselect.formats.nbest import format_nbest_entry, format_weights


def test_ragged_lists_with_empty_text_extra_fields_and_missing_features(save, read):
    content = (
        "0 ||| a b  ||| lm= -1 length= 2 3 ||| 9 ||| 0-0 1-1\n"
        "0 |||  ||| length= 0 1 ||| 9\n\n"
        "1 ||| c ||| lm: -2 length: 4 5 rare_word=1\n"
    )
    first, second = read(save("run1.best100.out", content))
    assert (first.texts, first.systems, second.texts) == (("a b", ""), None, ("c",))
    nan = math.nan
    np.testing.assert_equal(
        first.scores, {"lm_0": (-1, nan), "length_0": (2, 0), "length_1": (3, 1), "rare_word_0": (nan, nan)}
    )
    assert second.scores == {"lm_0": (-2,), "length_0": (4,), "length_1": (5,), "rare_word_0": (1,)}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("0 ||| b ||| f= 1", "1 values here and 2"),
        ("0 ||| b ||| f= 1 x", "not a number"),
        ("0 ||| b ||| f= 1 -inf", "not finite"),
        ("0 ||| b", "an n-best entry is"),
        ("2 ||| b ||| f= 1 2", "without gaps"),
        (f"0 ||| {'b' * 100_001} ||| f= 1 2", "100,000"),
    ],
    ids=range(6),
)
def test_a_bad_entry_is_refused_with_its_line(save, read, line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read(save("a.nbest", f"0 ||| a ||| f= 1 2\n{line}\n"))


def test_the_candidate_limit_holds(save, read):
    with pytest.raises(InputError, match=r"line 1025.*1,024"):
        read(save("a.nbest", "0 ||| a ||| f= 1\n" * 1025))


def test_written_entries_read_back(save, read):
    entry = format_nbest_entry(0, "a ||| b\nc", ["lm_0", "lm_1", "agree:my mt", "bleu_4"], [0.1, -2, 3, 4])
    [segment] = read(save("a.nbest", entry))
    assert segment.texts == ("a &#124;&#124;&#124; b c",)
    assert segment.scores == {"lm_0": (0.1,), "lm_1": (-2,), "agree:my_mt_0": (3,), "bleu_4_0": (4,)}


def test_weights_follow_their_numbers_not_the_alphabet():
    names = sorted(f"tm_{index}" for index in range(11))
    weights = [int(name[3:]) for name in names]
    assert format_weights(names, weights).split() == ["tm=", *(f"{index}.0" for index in range(11))]
    assert format_weights(["length_0", "length_1"], np.array([0.12, -0.3])) == "length= 0.12 -0.3\n"


def test_a_real_list_has_its_published_shape(shared, read):
    peers = shared / "peers"
    segments = read(str(peers / "wmt22-de-en.dev.nbest"), references=[str(peers / "wmt22-de-en.dev.ref")])
    assert len(segments) == 1000
    assert {(len(each.texts), len(each.scores), len(each.references)) for each in segments} == {(9, 15, 1)}


@pytest.mark.parametrize("value", ["nan", "-NaN", "inf"])
def test_a_value_that_is_not_finite_is_refused_with_its_line(save, read, value):
    with pytest.raises(InputError, match=r"line 2: .*not finite"):
        read(save("l.nbest", f"0 ||| a ||| lm= 1\n0 ||| b ||| lm= {value}\n"))
