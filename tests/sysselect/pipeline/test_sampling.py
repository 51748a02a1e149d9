import pytest

import sysselect
from sysselect import InputError


def test_a_resource_that_is_replaced_during_a_run_stops_it(tmp_path):
    pytest.importorskip("kenlm")
    text = tmp_path / "text.txt"
    text.write_text("das ist ein Haus\ndas ist ein Baum\n")
    sysselect.train_lm(text, tmp_path / "lm.arpa")
    run = sysselect.stream({"a": ["das ist ein Haus"], "b": ["das ist ein Boot"]}, lm=tmp_path / "lm.arpa")
    text.write_text("das ist ein Boot\n")
    sysselect.train_lm(text, tmp_path / "lm.arpa")
    with pytest.raises(InputError, match=r"lm\.arpa changed while it was in use"):
        list(run)
