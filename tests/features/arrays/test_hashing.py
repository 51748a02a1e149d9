import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.arrays import offsets_of
from sysselect.features.arrays.hashing import ABSENT, SEED, KeyTable, hash_spans, mix_arrays

# Keys that differ only in their high bits all want the same cell.
KEYS = st.lists(st.integers(0, 7) | st.integers(0, 7).map(lambda key: key << 60) | st.just(2**64 - 1))


def stored_key(symbols):
    """The key that model files hold for a sequence."""
    key = 0xCBF29CE484222325
    for symbol in symbols:
        key = (key * 0x9E3779B97F4A7C15 + symbol) * 0x9E3779B97F4A7C15 % 2**64
        key ^= key >> 32
    return key


@given(st.lists(st.lists(st.integers(0, 0x10FFFF), max_size=5)))
def test_keys_stay_those_of_stored_models(spans):
    symbols = np.array([symbol for span in spans for symbol in span], np.int32)
    offsets = offsets_of(map(len, spans))
    assert hash_spans(symbols, offsets[:-1], offsets[1:]).tolist() == [stored_key(span) for span in spans]


@given(KEYS)
def test_mixing_arrays_extends_each_key_by_one_value(values):
    once = mix_arrays(SEED, np.array(values, np.uint64))
    assert mix_arrays(once, np.uint64(3)).tolist() == [stored_key([value, 3]) for value in values]


@given(KEYS, KEYS)
def test_a_table_numbers_keys_as_a_dict_does(keys, wanted):
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    table = KeyTable(np.array(keys, np.uint64))
    assert len(table) == len(numbers)
    assert table.keys.tolist() == list(numbers)
    assert table.ids.tolist() == [numbers[key] for key in keys]
    assert table.firsts.tolist() == [keys.index(key) for key in numbers]
    assert table.find(np.array(wanted, np.uint64)).tolist() == [numbers.get(key, ABSENT) for key in wanted]
