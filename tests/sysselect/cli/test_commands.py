import json
import os
import subprocess
import sys

import click
import numpy as np
import pytest

from sysselect.cli.main import cli
from sysselect.selection.scorer import Scorer

PROGRAM = [sys.executable, "-m", "sysselect"]


@pytest.fixture
def systems(example):
    return sorted((example / "test/systems").iterdir())


def every_command(group, path=()):
    yield path
    for name, member in group.commands.items():
        yield from every_command(member, (*path, name)) if isinstance(member, click.Group) else [(*path, name)]


@pytest.mark.parametrize("path", list(every_command(cli)), ids=" ".join)
def test_every_help_has_an_example(command, path):
    result = command(*path, "--help")
    assert result.status == 0
    assert f"Example:\n    sysselect {' '.join(path)}" in result.out


def test_help_loads_no_heavy_library():
    script = "import sys; from sysselect.cli.main import run; run(['--help']); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.endswith("False\n")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["missing.txt"], "missing.txt"),
        (["--bogus"], "--bogus"),
        (["--weight", "nobody=2"], "nobody"),
        (["--weight", "terse"], "NAME=W"),
        (["--weight", "terse=-1"], "at least 0"),
        (["--level", "document"], "-d"),
        (["--tokenize", "words"], "no tokeniser"),
        (["-m", "missing.model"], "missing.model"),
        (["--lm", "missing.arpa"], "missing.arpa"),
        (["--parser", "stanza"], "stanza"),
        (["--method", "greedy", "--fuse"], "choose one"),
        (["--explain", "out.txt"], "one file"),
        (["-s", "short.txt"], "short.txt has 2"),
        (["-r", "short.txt"], "--report"),
    ],
)
def test_a_mistake_gets_one_message_and_leaves_the_output_alone(
    command, systems, tmp_path, monkeypatch, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.txt").write_text("a\nb\n")
    (tmp_path / "out.txt").write_text("old")
    result = command("combine", *systems, "-o", "out.txt", "-q", *flags)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
    assert (tmp_path / "out.txt").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("flag", ["-o", "--explain", "--report"])
def test_no_output_may_be_the_model(command, systems, tuned, example, tmp_path, flag):
    tuned.model.save(model := tmp_path / "model")
    before = model.read_bytes()
    assert command("combine", *systems, "-s", example / "test/source.txt", "-m", model, flag, model).status == 2
    assert model.read_bytes() == before


def test_explain_has_a_record_for_each_line(command, systems, tmp_path):
    result = command("combine", *systems, "--explain", tmp_path / "why.jsonl")
    records = [json.loads(line) for line in (tmp_path / "why.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [record["text"] for record in records] == result.out.splitlines()
    assert [record["line"] for record in records] == list(range(1, 13))
    for record in records:
        sound = {name: score for name, score in record["scores"].items() if name not in record["faults"]}
        assert sound[record["system"]] == max(sound.values())
    assert "Chose for 12 segments" in result.err
    assert command("combine", *systems, "--quiet") == (0, result.out, "")


def test_features_as_an_nbest_list_can_be_tuned_and_combined(command, systems, example, tmp_path):
    nbest, reference = tmp_path / "list.nbest", example / "test/ref.txt"
    header, *rows = command("features", *systems).out.splitlines()
    assert (header.split("\t")[:3], len(rows)) == (["line", "system", "cross-bleu.system"], 48)
    assert command("features", *systems, "--format", "nbest", "-o", nbest).status == 0
    assert command("mert", nbest, "-r", reference).out.count("=") == len(header.split("\t")) - 2
    assert command("tune", nbest, "-r", reference, "-o", tmp_path / "model").status == 0
    assert len(command("combine", nbest, "-m", tmp_path / "model").out.splitlines()) == 12


def test_a_trained_grammar_serves_as_a_parser(command, systems, tmp_path):
    (tmp_path / "trees.mrg").write_text("(ROOT (S (NP (D Der) (N Weg)) (VP (V beginnt))))\n" * 3)
    assert command("train", "grammar", tmp_path / "trees.mrg", "-o", tmp_path / "de.grammar").status == 0
    assert "parse.best_tree" in command("features", *systems, "--parser", f"pcfg:{tmp_path / 'de.grammar'}").out


def test_threads_hash_seeds_locales_and_line_ends_change_nothing(example, tmp_path):
    def tune_and_combine(name, ending, **environment):
        folder = tmp_path / name
        folder.mkdir()
        for path in (example / "dev").rglob("*.txt"):
            (folder / path.name).write_bytes(path.read_bytes().replace(b"\n", ending))
        names = ["chatty.txt", "literal.txt", "steady.txt", "terse.txt"][:: 1 if name == "one" else -1]
        options = {"cwd": folder, "env": os.environ | environment, "check": True, "capture_output": True}
        given = [*names, "-s", "source.txt", "-d", "docs.txt", "--fuse"]
        subprocess.run([*PROGRAM, "tune", *given, "-r", "ref.txt", "-o", "model"], **options)
        return subprocess.run([*PROGRAM, "combine", *given, "-m", "model"], **options).stdout, (
            folder / "model"
        ).read_bytes()

    plain = tune_and_combine("one", b"\n", NUMBA_NUM_THREADS="1", PYTHONHASHSEED="1")
    assert plain == tune_and_combine(
        "three", b"\r\n", NUMBA_NUM_THREADS="3", PYTHONHASHSEED="2", LC_ALL="C", PYTHONUTF8="0"
    )


def test_a_closed_pipe_ends_quietly(systems):
    with subprocess.Popen(
        [*PROGRAM, "combine", "-q", *systems], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_table_with_a_language_column_goes_in_and_its_output_can_be_evaluated(command, tmp_path):
    (tmp_path / "in.csv").write_text(
        "String ID,en,a,b\nx1,Delete all the messages,Alle die Nachrichten weg,Delete all the messages\n"
    )
    (tmp_path / "ref.txt").write_text("Alle die Nachrichten weg\n")
    assert (
        "the systems are a, b; the source is en"
        in command("combine", tmp_path / "in.csv", "-l", "en-de", "-o", tmp_path / "best.csv").err
    )
    [row] = json.loads(command("evaluate", tmp_path / "best.csv", "-r", tmp_path / "ref.txt", "--format", "json").out)[
        "Scores"
    ]
    assert (row["system"], row["BLEU"]) == ("best", 100)


def test_judged_systems_keep_their_names_beside_a_combined_output(command, tmp_path):
    for name, text in ("a.dev.de", "eins"), ("b.dev.de", "zwei"), ("best.txt", "zwei"):
        (tmp_path / name).write_text(f"{text}\n")
    files = list(tmp_path.iterdir())
    (tmp_path / "human.tsv").write_text("line\tsystem\tscore\n1\ta\t10\n1\tb\t90\n")
    rows = json.loads(command("evaluate", *files, "--human", tmp_path / "human.tsv", "--format", "json").out)
    assert {"a": 10, "b": 90, "best": 90}.items() <= {
        row["output"]: row["mean score"] for row in rows["Agreement with people"]
    }.items()


def test_a_closed_pipe_still_leaves_the_other_outputs_whole(systems, tmp_path):
    flags = ["--explain", tmp_path / "why.jsonl", "--report", tmp_path / "report.html"]
    arguments = [*PROGRAM, "combine", "-q", *systems, *flags]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert (tmp_path / "why.jsonl").read_bytes().count(b"\n") == 12
    assert (tmp_path / "report.html").read_bytes().rstrip().endswith(b"</html>")


def test_running_out_of_memory_gets_a_message(command, systems, monkeypatch):
    monkeypatch.setattr(Scorer, "choose", lambda scorer, pool: np.empty(1 << 58))
    result = command("combine", "-q", *systems)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "not enough memory" in result.err
