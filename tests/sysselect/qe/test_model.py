import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from sacrebleu.metrics import BLEU
from scipy.stats import pearsonr, spearmanr

import sysselect
from sysselect.pipeline import chunks
from sysselect.qe import model as qe_model
from sysselect.qe.table import document_table


def inputs(folder):
    return [*(folder / "systems").iterdir(), "-s", folder / "source.txt", "-d", folder / "docs.txt", "-l", "en-de"]


def predictions(command, example, model):
    result = command("qe", "predict", *inputs(example / "test"), "-m", model, "--format", "tsv")
    return list(csv.DictReader(io.StringIO(result.out), delimiter="\t"))


@pytest.mark.parametrize("flags", [[], ["--metric", "ter"], ["--per-system", "--features", "consensus"]])
def test_a_trained_model_ranks_the_worst_system_low(command, example, tmp_path, flags):
    trained = command(
        "qe",
        "train",
        *inputs(example / "dev"),
        "-r",
        example / "dev/ref.txt",
        "-o",
        tmp_path / "qe",
        "--format",
        "json",
        *flags,
    )
    [accuracy] = json.loads(trained.out)["Accuracy"]
    assert accuracy["MAE"] < accuracy["Mean baseline's MAE"]
    rows = predictions(command, example, tmp_path / "qe")
    assert [row["document"] for row in rows] == ["library"] * 4 + ["photos"] * 4 + ["hike"] * 4
    assert all(row["system"] in ("chatty", "steady") for row in rows[::4])


def test_training_on_too_many_documents_describes_only_a_sample_of_the_labelled_ones(half, monkeypatch):
    dev = half("dev")
    documents = [f"d{line}" for line in range(len(dev.source))]
    labels = {(document, name): len(name) for document in documents[::3] for name in dev.systems}
    described = set()

    def watched(sampled, state):
        table = document_table(sampled, state)
        described.update(document for document, _ in table.pairs)
        return table

    monkeypatch.setattr(qe_model, "MAX_PAIRS", 6)
    monkeypatch.setattr(qe_model, "document_table", watched)
    sysselect.train_qe(dev.systems, source=dev.source, documents=documents, labels=labels, features=["consensus"])
    assert len(described) == 6
    assert described < set(documents[::3])


def test_a_model_of_format_1_still_opens(command):
    folder = Path(__file__).parents[1] / "model/released"
    stored = list(csv.DictReader(io.StringIO((folder / "format-1.qe.tsv").read_text()), delimiter="\t"))
    found = predictions(command, folder, folder / "format-1.qe")
    assert [(row["document"], row["system"]) for row in found] == [(row["document"], row["system"]) for row in stored]
    assert [float(row["score"]) for row in found] == pytest.approx([float(row["score"]) for row in stored], abs=0.002)


def test_own_labels_a_corpus_and_long_documents(command, example, half, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "BLOCK_LINES", 3)
    dev, folder = half("dev"), example / "dev"
    rows = [
        f"{document}\t{name}\t{10 if name == 'literal' else 40}\n"
        for document in set(dev.documents)
        for name in dev.systems
    ]
    (tmp_path / "hter.tsv").write_text("document\tsystem\tscore\n" + "".join(rows))
    flags = (
        "--labels",
        tmp_path / "hter.tsv",
        "--lower-is-better",
        "--corpus",
        folder / "source.txt",
        folder / "ref.txt",
    )
    trained = command("qe", "train", *inputs(folder), *flags, "-o", tmp_path / "qe")
    assert "lc.target-nouns (it needs --parser)" in trained.err
    assert [row["system"] for row in predictions(command, example, tmp_path / "qe")[::4]].count("literal") >= 2


def test_correlations_equal_scipys_on_sacrebleus_labels(command, example, half):
    dev = half("dev")
    result = command("qe", "correlate", *inputs(example / "dev"), "-r", example / "dev/ref.txt", "--format", "json")
    rows = {(row["feature"], row["bin"]): row for row in json.loads(result.out)["Correlation with BLEU"]}
    documents = [
        (lines[at : at + 4], dev.reference[at : at + 4]) for lines in dev.systems.values() for at in range(0, 24, 4)
    ]
    scores = [BLEU().corpus_score(lines, [references]) for lines, references in documents]
    expected = pearsonr([score.sys_len for score in scores], [score.score for score in scores])
    row = rows["baseline.target-tokens", "all"]
    np.testing.assert_allclose([row["Pearson"], row["Pearson p"]], expected)
    assert {label for _, label in rows} == {"all", "10", "20"}
    assert ("discourse.source-connectives", "all") in rows
    assert not any(name.startswith("discourse.target") for name, _ in rows)


def test_discourse_counts_stand_beside_the_post_edits(command, tmp_path):
    files = {
        "mt": "It rained.\nThe man left.\n",
        "pe": "It rained.\nSo he left.\n",
        "src": "Il pleuvait.\nIl est parti.\n",
        "docs": "a\nb\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = "-r", tmp_path / "pe", "-s", tmp_path / "src", "-d", tmp_path / "docs", "-l", "fr-en", "--parser", "pcfg"
    counts = json.loads(command("qe", "correlate", tmp_path / "mt", *flags, "--format", "json").out)["Discourse counts"]
    assert [(row["output"], row["pronouns"]) for row in counts] == [("(reference)", 2), ("mt", 1)]


def test_the_api_trains_on_own_labels_and_measures_their_ranking_against_references(half, tmp_path):
    dev, test = half("dev"), half("test")
    errors = {"chatty": 10, "steady": 15, "terse": 40, "literal": 60}
    labels = {(document, name.title()): errors[name] for document in dev.documents for name in errors}
    given = {"source": dev.source, "documents": dev.documents, "features": ["consensus"], "output": tmp_path / "qe"}
    sysselect.train_qe(dev.systems, labels=labels, lower_is_better=True, **given)
    result = sysselect.predict_qe(
        test.systems, [test.reference], model=tmp_path / "qe", source=test.source, documents=test.documents
    )
    correlations = []
    for document, at in ("library", 0), ("photos", 4), ("hike", 8):
        references = [test.reference[at : at + 4]]
        bleu = [BLEU().corpus_score(lines[at : at + 4], references).score for lines in test.systems.values()]
        correlations.append(spearmanr(bleu, [-result.scores[document, name] for name in test.systems]).statistic)
    assert result.accuracy.spearman == pytest.approx(np.mean(correlations))
    assert result.accuracy.spearman > 0
    assert np.isnan(result.accuracy.mae)
