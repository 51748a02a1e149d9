import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sysselect.features.exceptions import InputError
from sysselect.judges import open_judge
from sysselect.judges.cache import ScoreCache

PAIRS = [("confidential source", "confidential " + "x" * size) for size in range(5)]
LENGTHS = [13, 14, 15, 16, 17]
LENGTH = "for line in sys.stdin: print(len(json.loads(line)['text']))"
PYTHON = shlex.quote(sys.executable)


def calls_for(spec):
    with open_judge(spec, None, None) as judge:
        assert judge.scores(PAIRS) == LENGTHS
    assert judge.calls + judge.cached == len(PAIRS)
    return judge.calls


def test_a_second_run_starts_nothing(script):
    spec = script("open('starts', 'a').write('x')\n" + LENGTH)
    assert [calls_for(spec), calls_for(spec)] == [5, 0]
    assert Path("starts").read_text() == "x"


def test_a_failed_run_keeps_what_it_paid_for(script):
    spec = script("""
        for number, line in enumerate(sys.stdin):
            if number == 3:
                sys.exit(1)
            print(len(json.loads(line)['text']))
    """)
    with pytest.raises(InputError):
        calls_for(spec)
    assert calls_for(spec) == 2


def test_the_cache_holds_neither_texts_nor_the_command(script, cache):
    calls_for(script(LENGTH) + " confidential")
    (file,) = cache.rglob("*.sqlite")
    assert b"confidential" not in file.read_bytes()
    assert b"judge.py" not in file.read_bytes()


@pytest.mark.parametrize(
    "line",
    [
        "{python} 'my tools/judge.py'",
        "cd 'my tools' && {python} judge.py",
        "cd 'my tools'; {python} -m judge",
        "cd 'my tools'; sh -c \"{python} judge.py\"",
        'cat|{python} "$TOOLS/judge.py"',
        "{python} ~/judge.py",
    ],
)
def test_an_edited_script_is_asked_again(ask, line, tmp_path, monkeypatch):
    # Python would take its old bytecode for a module that was rewritten within the same second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.chdir(tmp_path)
    tools = tmp_path / "my tools"
    tools.mkdir()
    monkeypatch.setenv("TOOLS", str(tools))
    monkeypatch.setenv("HOME", str(tools))
    for score in (1, 2):
        (tools / "judge.py").write_text(f"import sys\nfor line in sys.stdin: print({score})")
        assert ask("command:" + line.format(python=PYTHON), PAIRS[:1]) == [score]


@pytest.mark.parametrize("option", ["model/weights", "--weights=model/weights", "model"])
def test_changed_data_is_asked_again(ask, script, option):
    spec = script("for line in sys.stdin: print(open('model/weights').read())") + " " + option
    Path("model").mkdir()
    for score in (1, 22):
        Path("model/weights").write_text(str(score))
        assert ask(spec, PAIRS[:1]) == [score]


def test_the_same_command_in_another_folder_is_another_judge(ask, script, tmp_path, monkeypatch):
    spec = script("for line in sys.stdin: print(os.path.basename(os.getcwd()))").replace("judge.py", "../judge.py")
    for name in ("1", "2"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        assert ask(spec, PAIRS[:1]) == [int(name)]


@pytest.mark.parametrize("ending", [" calls.txt", " calls.txt 2>>errors.txt", " calls.txt ."])
def test_files_that_the_command_writes_do_not_make_it_new(script, ending):
    Path("errors.txt").write_text("old")
    spec = script("open(sys.argv[1], 'a').write('x'); print('hello', file=sys.stderr)\n" + LENGTH) + ending
    assert [calls_for(spec), calls_for(spec)] == [5, 0]


@pytest.mark.parametrize("damage", [lambda data: b"rubbish" * 999, lambda data: data[:4200], lambda data: b""])
def test_a_damaged_cache_is_replaced(script, cache, damage):
    spec = script(LENGTH)
    calls_for(spec)
    (file,) = cache.rglob("*.sqlite")
    file.write_bytes(damage(file.read_bytes()))
    assert [calls_for(spec), calls_for(spec)] == [5, 0]


def test_a_cache_that_cannot_be_written_warns_once_and_works_in_memory(script, cache, caplog):
    cache.write_text("a file where the folder should be")
    with open_judge(script(LENGTH), None, None) as judge:
        assert judge.scores(PAIRS[:2]) == LENGTHS[:2]
        assert judge.scores(PAIRS) == LENGTHS
    assert judge.calls == 5
    assert caplog.text.count("cannot be kept") == 1


def test_processes_that_write_at_once_lose_nothing(cache):
    code = """
import sys, pathlib
from sysselect.judges import cache
cache.cache_folder = lambda: pathlib.Path(sys.argv[2], "sysselect", "judges")
scores = cache.ScoreCache("judge")
print(flush=True)
input()
for number in range(60):
    scores.read([(sys.argv[1], str(number))])
    scores.write({(sys.argv[1], str(number)): number})
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", code, name, cache], **pipes) for name in "ab"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    expected = {(name, str(number)): number for name in "ab" for number in range(60)}
    assert ScoreCache("judge").read(list(expected)) == expected
