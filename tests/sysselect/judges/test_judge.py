import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge

PAIRS = st.lists(st.tuples(st.sampled_from([None, "", "a", "ab"]), st.text("ab", max_size=2)), max_size=12)


@given(st.lists(PAIRS, max_size=4))
def test_each_distinct_pair_is_asked_once_and_gets_its_own_score(calls):
    asked = []

    def function(text, source):
        asked.append((source, text))
        return len(asked)

    with open_judge(function, None, None) as judge:
        for pairs in calls:
            assert [asked[int(score) - 1] for score in judge.scores(pairs)] == pairs
    assert len(asked) == len(set(asked)) == judge.calls
    assert judge.calls + judge.cached == sum(len(set(pairs)) for pairs in calls)


def test_threads_share_one_process_and_its_answers(script):
    spec = script("for line in sys.stdin: print(json.loads(line)['text'])")
    windows = [range(start, start + 50) for start in range(0, 200, 10)]
    with open_judge(spec, None, None) as judge, ThreadPoolExecutor(4) as pool:
        scores = list(pool.map(lambda window: judge.scores([(None, str(n)) for n in window]), windows))
    assert scores == [list(window) for window in windows]
    assert judge.calls == 240


@pytest.mark.parametrize("answer", [float("nan"), float("-inf"), None, "good", [1, 2]])
def test_a_function_must_give_finite_numbers(ask, answer):
    with pytest.raises(InputError, match="not a finite number"):
        ask(lambda text, source: answer, [(None, "a")])


def test_a_function_is_cached_only_in_bounded_memory(cache, monkeypatch):
    monkeypatch.setattr("sysselect.judges.cache.MAX_IN_MEMORY", 2)
    with open_judge(lambda text, source: len(text), None, None) as judge:
        assert judge.scores([(None, "a"), (None, "bb"), (None, "ccc")]) == [1, 2, 3]
        assert judge.scores([(None, "ccc"), (None, "a")]) == [3, 1]
    assert (judge.calls, judge.cached) == (4, 1)
    assert not cache.exists()


def test_a_late_thread_does_not_restart_a_judge_after_a_failure(script):
    judge = open_judge(script("print(1)"), None, None)
    with pytest.raises(KeyboardInterrupt), judge:
        raise KeyboardInterrupt
    with pytest.raises(InputError, match="has been stopped"):
        judge.scores([(None, "a")])


@pytest.mark.parametrize("spec", ["", "comett:secret", "python secret.py", "http://secret"])
def test_an_unknown_spec_gets_the_list_of_forms(spec):
    with pytest.raises(InputError, match=r"file:.*command:CMD.*comet:MODEL.*metricx:MODEL.*llm:MODEL@URL") as error:
        open_judge(spec, None, None)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize("spec", ["command:", "command: ", "comet", "metricx:", "llm:model", "llm:@http://localhost"])
def test_an_incomplete_spec_gets_its_form(spec):
    with pytest.raises(InputError, match=r"write .* as \w+:[A-Z]+"):
        open_judge(spec, None, None)


@pytest.mark.parametrize("spec", ["comet:a/b", "metricx:a/metricx-24", "llm:m@http://localhost"])
def test_kinds_that_need_the_source_say_so(ask, spec):
    with pytest.raises(InputError, match="--source"):
        ask(spec, [("a", "b"), (None, "c")])


def test_opening_starts_and_imports_nothing(tmp_path):
    code = """
import sys
from sysselect.judges import open_judge
for spec in ["command:touch started", "comet:a/b", "metricx:a/metricx-24", "llm:m@http://localhost"]:
    with open_judge(spec, "en", "de") as judge:
        assert judge.scores([]) == []
        assert judge.name == spec.partition(":")[0]
assert not {"torch", "transformers", "comet"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert not (tmp_path / "started").exists()
