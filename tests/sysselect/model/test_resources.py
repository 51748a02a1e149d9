from dataclasses import replace

import pytest
from sacrebleu.metrics import BLEU

import sysselect
from sysselect import InputError


def bleu(texts, data):
    return BLEU().corpus_score(texts, [data.reference]).score


def test_a_resource_may_move_but_not_change(half, example, tmp_path, command):
    dev, table = half("dev"), tmp_path / "table"
    command("train", "ibm1", example / "dev/source.txt", example / "dev/ref.txt", "-o", table)
    result = sysselect.tune(dev.systems, [dev.reference], source=dev.source, ibm1=table)
    moved = table.rename(tmp_path / "moved")
    with pytest.raises(InputError, match="table, which is absent"):
        sysselect.combine(dev.systems, model=result.model, source=dev.source)
    assert bleu(
        sysselect.combine(dev.systems, model=result.model, source=dev.source, ibm1=moved).texts, dev
    ) == pytest.approx(result.dev_score)
    moved.write_text("a\tb\t0.5\t0.5\n")
    with pytest.raises(InputError, match="not the file"):
        sysselect.combine(dev.systems, model=result.model, source=dev.source, ibm1=moved)


def test_a_renamed_language_model_keeps_its_weights(half, example, tmp_path):
    pytest.importorskip("kenlm")
    dev = half("dev")
    sysselect.train_lm(example / "test/ref.txt", path := tmp_path / "de.arpa")
    model = sysselect.tune(dev.systems, [dev.reference], lm=path, features=["lm"]).model
    before = [each.scores for each in sysselect.stream(dev.systems, model=model)]
    renamed = path.rename(tmp_path / "german.lm")
    assert [each.scores for each in sysselect.stream(dev.systems, model=model, lm=renamed)] == before
    assert len(set(before[0].values())) > 1


@pytest.mark.parametrize("resource", ["lm", "ibm1"])
def test_a_retrained_resource_is_seen_in_the_same_process(half, example, tmp_path, resource):
    if resource == "lm":
        pytest.importorskip("kenlm")
    dev = half("dev")

    def values_after_training_on(name):
        sides = [example / name / "source.txt", example / name / "ref.txt"]
        if resource == "lm":
            sysselect.train_lm(sides[1], tmp_path / "resource")
        else:
            sysselect.train_ibm1(*sides, tmp_path / "resource")
        given = {resource: tmp_path / "resource", "source": dev.source, "features": [resource]}
        return [row.values for row in sysselect.feature_table(dev.systems, **given).rows]

    assert values_after_training_on("dev") != values_after_training_on("test")


def test_no_output_may_be_a_resource_of_the_model(example, tmp_path, command):
    dev = example / "dev"
    inputs = [*(dev / "systems").iterdir(), "-s", dev / "source.txt"]
    sysselect.train_ibm1(dev / "source.txt", dev / "ref.txt", table := tmp_path / "table")
    before = table.read_bytes()
    assert command("tune", *inputs, "-r", dev / "ref.txt", "--ibm1", table, "-o", tmp_path / "model").status == 0
    for name in "features", "combine":
        assert "is the input" in command(name, *inputs, "-m", tmp_path / "model", "-o", table).err
    with pytest.raises(InputError, match="is the input"):
        sysselect.load_model(tmp_path / "model").save(table)
    assert table.read_bytes() == before


@pytest.mark.parametrize(
    ("setting", "option"),
    [
        ({"embeddings": "someone/encoder"}, "--embeddings someone/encoder"),
        ({"parser": "spacy:any_package"}, "--parser spacy:any_package"),
        ({"source_parser": "benepar:any_pickle"}, "--source-parser benepar:any_pickle"),
        ({"tokenizer": "flores200"}, "--tokenize flores200"),
    ],
)
def test_a_stored_model_starts_nothing_that_the_user_has_not_named(tuned, half, tmp_path, setting, option):
    test = half("test")
    replace(tuned.model, settings=replace(tuned.model.settings, **setting)).save(tmp_path / "model")
    model = sysselect.load_model(tmp_path / "model")
    with pytest.raises(InputError, match=f"{option}, which may download or run code"):
        sysselect.combine(test.systems, source=test.source, model=model)
    with pytest.raises(InputError, match=option):
        model.select({"steady": "Hallo"}, "Hello")


def test_a_parser_that_is_named_again_serves_a_stored_model(half, tmp_path):
    pytest.importorskip("de_core_news_sm")
    dev = half("dev")
    parser = "spacy:de_core_news_sm"
    result = sysselect.tune(dev.systems, [dev.reference], parser=parser, output=tmp_path / "model")
    expected = [each.text for each in result.selections]
    assert sysselect.combine(dev.systems, model=result.model).texts == expected
    assert sysselect.combine(dev.systems, model=tmp_path / "model", parser=parser).texts == expected


def test_a_model_that_lacks_a_fingerprint_is_refused(tuned, example, tmp_path):
    settings = replace(tuned.model.settings, ibm1=(str(example / "dev/ref.txt"),))
    replace(tuned.model, settings=settings).save(tmp_path / "model")
    with pytest.raises(InputError, match="fingerprint"):
        sysselect.load_model(tmp_path / "model")
