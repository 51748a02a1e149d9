import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge

STARTS = "open('starts', 'a').write('x')\n"
WITH_GRANDCHILD = """
import subprocess
sleeper = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])
open('pids.new', 'w').write(f'{os.getpid()} {sleeper.pid}')
os.rename('pids.new', 'pids')
"""


def numbers(*arguments):
    return [(None, str(number)) for number in range(*arguments)]


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def all_gone():
    def gone(pid):
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(gone(int(pid)) for pid in Path("pids").read_text().split())


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("sysselect.judges.protocol.WAITING_SECONDS", 0.3)


def test_one_process_serves_every_call_even_without_flushing(script):
    with open_judge(script(STARTS + "for line in sys.stdin: print(json.loads(line)['text'])"), None, None) as judge:
        for start in (0, 3, 6):
            assert judge.scores(numbers(start, start + 3)) == [start, start + 1, start + 2]
    assert Path("starts").read_text() == "x"


def test_a_slow_start_is_not_taken_for_waiting(script, impatient):
    with open_judge(script(STARTS + "time.sleep(1.5)\nfor line in sys.stdin: print(1)"), None, None) as judge:
        judge.scores(numbers(1))
        judge.scores(numbers(2))
    assert Path("starts").read_text() == "x"


def test_texts_arrive_unchanged_in_any_locale(ask, script, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    pairs = [(None, ""), ("", 'a\n"b"\r\\'), ("源\u2028", "😀\x00\x85")]
    spec = script(f"for line in sys.stdin: r = json.loads(line); print({pairs!a}.index((r['source'], r['text'])))")
    assert ask(spec, pairs) == [0, 1, 2]


@pytest.mark.parametrize(
    "body",
    [
        "for line in sys.stdin.readlines(): print(json.loads(line)['text'])",
        "with open(1, 'w') as out:\n  for line in sys.stdin: print(json.loads(line)['text'], file=out)",
        "import itertools\nwhile batch := list(itertools.islice(sys.stdin, 4)):\n"
        "  for line in batch: print(json.loads(line)['text'])",
    ],
    ids=["reads everything", "buffers", "reads batches"],
)
def test_a_script_that_holds_answers_back_still_works(script, impatient, body):
    with open_judge(script(body), None, None) as judge:
        for start in range(0, 24, 6):
            assert judge.scores(numbers(start, start + 6)) == list(range(start, start + 6))


def test_full_pipes_do_not_block(ask, script):
    spec = script("""
        sys.stderr.write('x' * 500_000)
        for line in sys.stdin:
            print(json.loads(line)['text'].ljust(200))
    """)
    assert ask(spec, [("long " * 100, text) for _, text in numbers(3000)]) == list(range(3000))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("sys.exit(3)", "ended with exit status 3 after answering 1 of 3 texts"),
        ("os.kill(os.getpid(), 9)", "signal 9|exit status 137"),
        ("print(0, end='.'); sys.exit(3)", "exit status 3 after answering 1 of"),
        ("print('Loading...')", "printed 'Loading...'"),
        ("print('nan')", "printed 'nan'"),
        ("print('-inf')", "printed '-inf'"),
        ("print()", "printed ''"),
        ("os.write(1, b'\\xff' * 100_000)", "printed '\ufffd"),
    ],
)
def test_a_fault_is_reported_with_the_end_of_the_standard_error(ask, script, fault, message):
    spec = script(f"{WITH_GRANDCHILD}print(1)\nprint('noise' * 9999, 'the cause', file=sys.stderr)\n{fault}\ninput()")
    with pytest.raises(InputError, match=message) as error:
        ask(spec, numbers(3))
    assert "the cause" in str(error.value)
    assert len(str(error.value)) < 2500
    assert eventually(all_gone)


@pytest.mark.parametrize("hang", ["time.sleep(600)", "while True: pass"])
def test_a_hung_command_is_killed(ask, script, monkeypatch, hang):
    monkeypatch.setenv("SYSSELECT_JUDGE_TIMEOUT", "2")
    with pytest.raises(InputError, match=r"gave no answer .* SYSSELECT_JUDGE_TIMEOUT"):
        ask(script(WITH_GRANDCHILD + hang), numbers(3))
    assert eventually(all_gone)


def test_a_missing_program_is_named(ask):
    with pytest.raises(InputError, match=r"(?s)exit status 127.*no-such-judge"):
        ask("command:no-such-judge", numbers(1))


@pytest.mark.parametrize("value", ["soon", "0", "nan"])
def test_a_bad_timeout_is_refused(ask, script, monkeypatch, value):
    monkeypatch.setenv("SYSSELECT_JUDGE_TIMEOUT", value)
    with pytest.raises(InputError, match="positive number of seconds"):
        ask(script("print(1)"), numbers(1))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("print(7)\nfor line in sys.stdin: print(1)", "more numbers"),
        ("for line in sys.stdin:\n  if '1' not in line: print(1)", "one number for every line"),
    ],
)
def test_scores_that_may_be_shifted_are_never_reused(ask, script, impatient, body, message):
    for _ in range(2):
        with pytest.raises(InputError, match=message):
            ask(script(body), numbers(3))


FAULTY_ONCE = """
for line in sys.stdin:
    number = int(json.loads(line)['text'])
    if not os.path.exists('mended'):
        {fault}
    print(number)
"""


@pytest.mark.parametrize(
    "fault",
    [
        "if number == 100: continue\n        if number == 110: sys.exit(3)",
        "if number == 100: continue\n        if number == 110: time.sleep(600)",
        "if number == 100: continue\n        if number == 110: print('Oops')",
        "if number == 100: continue",
    ],
    ids=["dies", "hangs", "babbles", "goes on"],
)
def test_a_skipped_line_costs_one_batch_and_leaves_no_wrong_score(ask, script, impatient, monkeypatch, fault):
    spec = script(FAULTY_ONCE.format(fault=fault))
    monkeypatch.setattr("sysselect.judges.protocol.IDLE_SECONDS", 2)
    with pytest.raises(InputError):
        ask(spec, numbers(200))
    Path("mended").touch()
    with open_judge(spec, None, None) as judge:
        assert judge.scores(numbers(200)) == list(range(200))
    assert 100 - 32 < judge.cached <= 100


def test_a_slow_command_with_a_number_too_many_gives_no_score(script):
    spec = script("print(7)\nfor line in sys.stdin: time.sleep(0.3); print(json.loads(line)['text'])")
    with open_judge(spec, None, None) as judge, pytest.raises(InputError, match="more numbers"):
        judge.scores(numbers(3))


def test_a_command_may_finish_its_work_but_may_not_stay(ask, script, monkeypatch):
    monkeypatch.setattr("sysselect.judges.protocol.EXIT_SECONDS", 1)
    body = "for line in sys.stdin: print(1)\nprint('Goodbye')\nopen('done', 'w').close()\ntime.sleep(600)"
    assert ask(script(WITH_GRANDCHILD + body), numbers(1)) == [1]
    assert Path("done").exists()
    assert eventually(all_gone)


def test_ctrl_c_leaves_no_child_and_keeps_the_answers(script, cache):
    spec = script(WITH_GRANDCHILD + "for _ in range(3): print(5)\ntime.sleep(600)")
    code = f"""
import signal, pathlib
from sysselect.judges import cache, open_judge
signal.signal(signal.SIGINT, signal.default_int_handler)
cache.cache_folder = lambda: pathlib.Path({str(cache)!r}, "sysselect", "judges")
write = cache.ScoreCache.write
cache.ScoreCache.write = lambda *arguments: (write(*arguments), print(flush=True))
open_judge({spec!r}, None, None).scores({numbers(6)})
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        parent.stdout.readline()
        parent.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in parent.communicate()[1]
    assert eventually(all_gone)
    with open_judge(spec, None, None) as judge:
        assert judge.scores(numbers(3)) == [5] * 3
    assert judge.calls == 0
