import json

import pytest

import sysselect


def test_transposed_lists_are_a_shape_error(half):
    test = half("test")
    with pytest.raises(sysselect.InputError):
        sysselect.evaluate(test.systems, [[text] for text in test.reference])
    with pytest.raises(sysselect.InputError):
        sysselect.combine(list(zip(*test.systems.values(), strict=True)))


def test_ragged_json_lines_and_candidates_without_systems(tmp_path):
    rows = [{"a": "Das Haus", "b": "Das Haus", "c": "Ein Zelt"}, {"c": "Nur ich\nallein"}]
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"doc_id": "d", "src_text": "The house", "tgt_text": row}) + "\n" for row in rows)
    )
    assert sysselect.combine(tmp_path / "in.jsonl").texts == ["Das Haus", "Nur ich\nallein"]
    (tmp_path / "samples.txt").write_text("x y\nDas Haus\nDas Haus\nEin Zelt\nEin Zelt\nq r\n")
    assert sysselect.combine(tmp_path / "samples.txt", candidates=3).texts == ["Das Haus", "Ein Zelt"]


@pytest.mark.parametrize("form", ["lists", "files", "table"])
def test_scores_may_be_lists_or_a_file_whatever_form_the_systems_have(half, example, tmp_path, form):
    test = half("test")
    systems = {
        "lists": test.systems,
        "files": sorted((example / "test/systems").iterdir()),
        "table": tmp_path / "t.tsv",
    }
    rows = [test.systems, *zip(*test.systems.values(), strict=True)]
    systems["table"].write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    brevity = {name: [-len(text) for text in lines] for name, lines in test.systems.items()}
    cells = (f"{line},{name},{value}\n" for name in brevity for line, value in enumerate(brevity[name], 1))
    (tmp_path / "scores.csv").write_text("line,system,score\n" + "".join(cells))
    expected = sysselect.combine(test.systems, scores={"q": lambda text, source: -len(text)}).texts
    assert expected != sysselect.combine(test.systems).texts
    for scores in brevity, tmp_path / "scores.csv":
        assert sysselect.combine(systems[form], scores={"q": scores}).texts == expected


@pytest.mark.parametrize("lines", [11, 13])
def test_a_list_of_scores_of_another_length_is_refused(half, lines):
    systems = half("test").systems
    with pytest.raises(sysselect.InputError, match="12"):
        sysselect.combine(systems, scores={"q": {name: range(lines) for name in systems}})


@pytest.mark.parametrize("systems", [{"a": ["Ein Haus"]}, {"a": ["Ein Haus", "Ein Zelt"]}, {"a": "a.txt"}, ["a.txt"]])
@pytest.mark.parametrize("mistyped", ["data/rf.txt", "rf.de"])
def test_a_mistyped_reference_path_never_becomes_text(tmp_path, monkeypatch, systems, mistyped):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Ein Haus\n")
    with pytest.raises(sysselect.InputError, match=mistyped):
        sysselect.evaluate(systems, [mistyped])


def test_a_reference_that_names_a_folder_is_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Dokumente").mkdir()
    assert sysselect.evaluate({"a": ["Dokumente"]}, ["Dokumente"]).scores["a"]["chrf"].value == 100


@pytest.mark.parametrize("option", [{"lm": "README.md"}, {"parser": "pcfg"}, {"embeddings": "any"}, {"ibm1": "NOTICE"}])
def test_a_resource_that_would_have_no_effect_is_refused(half, example, monkeypatch, option):
    monkeypatch.chdir(example.parent)
    dev = half("dev")
    with pytest.raises(sysselect.InputError, match="no effect, since --method mbr-chrf"):
        sysselect.combine(dev.systems, source=dev.source, method="mbr-chrf", **option)
    with pytest.raises(sysselect.InputError, match="no effect, since --features"):
        sysselect.tune(dev.systems, [dev.reference], source=dev.source, features=["length"], **option)


def test_a_combination_is_not_saved_over_a_file_that_was_read_beside_lists(half, tmp_path):
    test = half("test")
    (source := tmp_path / "source.txt").write_text("\n".join(test.source), encoding="utf-8")
    with pytest.raises(sysselect.InputError, match="is the input"):
        sysselect.combine(test.systems, source=source).save(source)


@pytest.fixture
def files(half, tmp_path):
    for name, texts in half("dev").systems.items():
        (tmp_path / f"{name}.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
    return sorted(tmp_path.glob("*.txt"))


def test_files_of_systems_go_with_lists_for_the_rest(half, files):
    dev = half("dev")
    given = {"source": dev.source, "documents": dev.documents}
    assert sysselect.combine(iter(files), **given).texts == sysselect.combine(dev.systems, **given).texts
    assert (
        sysselect.evaluate(files, [dev.reference]).tables() == sysselect.evaluate(dev.systems, [dev.reference]).tables()
    )
    for source in (dev.source[1:], [*dev.source, "More."]):
        with pytest.raises(sysselect.InputError, match=f"source has {len(source)} strings"):
            sysselect.combine(files, source=source)


def test_a_function_that_never_scores_is_refused(half):
    with pytest.raises(sysselect.InputError, match="has no score"):
        sysselect.combine(half("dev").systems, scores={"qe": lambda text, source: None})


def test_select_matches_scores_to_systems_as_combine_does():
    candidates = {"a": "Guten Tag.", "b": "Hallo."}
    model = sysselect.load_model()
    assert model.select(candidates, scores={"qe": {"A": 0, "B": 1}}).system == "b"
    assert model.select(candidates, scores={"qe": {"A": 1, "B": 0}}).system == "a"
    with pytest.raises(sysselect.InputError, match="no score for b"):
        model.select(candidates, scores={"qe": {"a": 1}})


@pytest.mark.parametrize(
    "call",
    [
        lambda systems: sysselect.combine(systems, language=("en", "de")),
        lambda systems: sysselect.combine(systems, weights=[1, 2]),
        lambda systems: sysselect.train_lm(["Ein Satz."], "-"),
        lambda systems: sysselect.tune_human(systems, {"a": [1]}),
    ],
)
def test_an_argument_of_the_wrong_kind_is_an_input_error(half, call):
    with pytest.raises(sysselect.InputError):
        call(half("dev").systems)


def test_the_source_is_refused_as_a_reference_for_tuning(half):
    dev = half("dev")
    with pytest.raises(sysselect.InputError, match="repeats the source"):
        sysselect.tune(dev.systems, [dev.source], source=dev.source)


def test_features_take_their_format_from_the_extension(half, tmp_path):
    sysselect.feature_table(half("dev").systems, output=tmp_path / "features.json")
    assert json.loads((tmp_path / "features.json").read_text("utf-8"))[0]["line"] == 1
