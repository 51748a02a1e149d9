import json
from itertools import permutations
from pathlib import Path

import pytest

import sysselect
from sysselect.dataset import Choice
from sysselect.features.exceptions import InputError
from sysselect.formats import InputPaths, open_dataset, write_choices

DOCUMENT = "en-de_DE_#_news_#_harbour"
FRENCH = "en-fr_FR_#_news_#_harbour"
SOURCE = ["The harbour is closed today.", "A storm is coming from the west.", "Ferries stay in port. Trains still run."]
A = ["Der Hafen ist heute geschlossen.", "Ein Sturm kommt von Westen.", "Fähren bleiben im Hafen. Züge fahren noch."]
B = ["Der Hafen bleibt heute zu.", "Von Westen kommt ein Sturm.", "Die Fähren bleiben da. Die Züge fahren noch."]
JOINED = [f"{A[0]} {A[1]}", A[2]]
JOINED_AND_SPLIT = [JOINED[0], "Fähren bleiben im Hafen.", "Züge fahren noch."]


@pytest.fixture
def submit(save):
    def submit(name, documents, key="hypothesis", **fields):
        texts = documents if isinstance(documents, dict) else {DOCUMENT: "\n\n".join(documents)}
        lines = (json.dumps({key: text, "doc_id": doc_id, **fields}) + "\n" for doc_id, text in texts.items())
        return save(f"{name}.jsonl", "".join(lines))

    return submit


def lines_of(path):
    return [json.loads(line) for line in Path(path).read_text().split("\n") if line]


def test_paragraphs_are_segments_with_the_tasks_source_and_references(submit, read):
    task = submit("task", SOURCE, "src_text", refs={"refA": {"ref": "\n\n".join(B)}})
    segments = read(submit("a", A), submit("b", B), submit("c", {DOCUMENT: None}), task, source=task)
    assert [(each.source, *each.texts, *each.references) for each in segments] == [
        (source, a, b, "", b) for source, a, b in zip(SOURCE, A, B, strict=True)
    ]
    assert {each.document for each in segments} == {DOCUMENT}


@pytest.mark.parametrize("odd", [JOINED, JOINED_AND_SPLIT, [" ".join(A)], ["Hier ist der Text:", *A]])
@pytest.mark.parametrize("with_source", [False, True])
def test_a_system_that_does_not_line_up_is_left_out_of_that_document(submit, read, odd, with_source):
    source = submit("task", SOURCE, "src_text") if with_source else None
    for files in permutations([submit("a", A), submit("b", B), submit("0", odd)]):
        segments = read(*files, source=source)
        assert [each.texts for each in segments] == [list(pair) for pair in zip(A, B, strict=True)]
    [measured] = read(*files, source=source, protect=False)
    assert measured.texts == ["\n\n".join(each) for each in (odd, A, B)]


@pytest.mark.parametrize("odd", [JOINED, JOINED_AND_SPLIT])
def test_of_two_that_disagree_the_source_decides_or_else_the_document_stays_whole(submit, read, odd):
    files = [submit("a", odd), submit("b", B)]
    assert [len(each.texts) for each in read(*files)] == [2]
    assert [each.texts for each in read(*files, source=submit("task", SOURCE, "src_text"))] == [[text] for text in B]


def test_a_submission_is_put_together_as_the_source_is(submit):
    key = "WMT26_###_news_###_eng_Latn_###_deu_Latn_###_harbour"

    def html(paragraphs, gap):
        return {key: gap.join(f"<p>{each}</p>" for each in paragraphs)}

    task = submit("task", html(SOURCE, "\n"), "source_doc", tgt_lang="deu_Latn")
    dataset = open_dataset(InputPaths([submit("a", html(A, " ")), submit("b", html(B, "\n\n"))], source=task))
    assert (dataset.source_language, dataset.target_language) == ("en-Latn", "de-Latn")
    picks = zip(dataset.segments(), [0, 1, 0], [(), ["Too long."], ()], strict=True)
    choices = [Choice(each, each.texts[at], each.systems[at], doubts=doubts) for each, at, doubts in picks]
    for _ in range(2):
        write_choices("out.jsonl", dataset, choices)
    assert lines_of("out.jsonl") == [
        {
            "doc_id": key,
            "tgt_lang": "deu_Latn",
            "hypothesis": html([A[0], B[1], A[2]], "\n")[key],
            "metadata": {"system": "sysselect", "engines": ["a", "b", "a"], "doubts": ["Paragraph 2: Too long."]},
        }
    ]
    with pytest.raises(InputError, match="would replace"):
        write_choices(submit("other", A), dataset, choices)


def test_a_json_document_stays_whole_and_a_broken_one_is_left_out(submit, read):
    texts = ['```json\n[\n"Auf",\n"Zu",\n]\n```', '["Öffnen",\n"Schließen"]', '[\n"Auf"\n"Zu"]', '["Auf"]']
    files = [submit(name, [text]) for name, text in zip("abcd", texts, strict=True)]
    [segment] = read(*files, source=submit("task", ['```json\n["Open", "Close"]\n```'], "source_doc"))
    assert segment.texts == texts[:2]


def test_one_language_pair_is_combined_at_a_time(submit, read):
    files = [submit("a", {FRENCH: "Oui", DOCUMENT: "Ja"}), submit("b", {DOCUMENT: "Jo"}), submit("c", {FRENCH: "Si"})]
    with pytest.raises(InputError, match=r"several language pairs \(en-de-DE, en-fr-FR\)"):
        read(*files)
    with pytest.raises(InputError, match="-l gives cs-de, but the submissions are in"):
        read(*files, language="cs-de")
    assert [each.texts for each in read(*files, language="en-de")] == [["Ja", "Jo"]]
    task = submit("task", {FRENCH: "Yes", DOCUMENT: "Yes"}, "src_text")
    assert [each.texts for each in read("b.jsonl", source=task)] == [["Jo"]]


def test_files_that_do_not_belong_together_are_refused(save, submit, read):
    a = submit("a", A)
    task = submit("task", {FRENCH: "Yes"}, "src_text")
    twice = save("twice.jsonl", Path(a).read_text() + Path(submit("b", B)).read_text())
    for files, source, cause in [
        ([a, task], None, "line 1: there is no hypothesis; give the task's own file with -s"),
        ([a], task, "which task.jsonl lacks"),
        ([a], submit("blank", [""], "src_text"), "is blank in blank.jsonl"),
        ([a, save("noted.jsonl", "# Run 2\n")], None, "noted.jsonl, line 1: JSON is malformed"),
        ([a], "b.jsonl", "there is no src_text"),
        ([a, twice], None, "line 2: document .* occurs twice"),
        ([a, submit("c", {"other": "Ja"})], None, "no doc_id in common"),
        ([a, save("all.jsonl", '{"tgt_text": {"x": "Ja"}}')], None, "all.jsonl is no submission"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(*files, source=source)


def test_real_submissions_give_one_with_each_systems_paragraphs_in_their_places(shared, save):
    paths = sorted((shared / "formats/wmt25").iterdir())
    given = [[line for line in lines_of(path) if "_news_" in line["doc_id"]][:4] for path in paths]
    files = [save(path.name, "\n".join(map(json.dumps, lines))) for path, lines in zip(paths, given, strict=True)]
    sysselect.combine(files, verbatim=True).save("out.jsonl")
    for written, *inputs in zip(lines_of("out.jsonl"), *given, strict=True):
        assert written["doc_id"] == inputs[0]["doc_id"]
        for chosen, *offered in zip(*(line["hypothesis"].split("\n\n") for line in [written, *inputs]), strict=True):
            assert chosen.strip() in map(str.strip, offered)


@pytest.mark.parametrize("field", ["src_lang", "tgt_lang"])
def test_a_mistyped_language_loses_no_document(save, read, field):
    def submission(doc_id):
        lines = [{"doc_id": "d1", "tgt_lang": "de"}, {"doc_id": doc_id, field: "en."}]
        return save("a.jsonl", "".join(json.dumps(line | {"hypothesis": A[0]}) + "\n" for line in lines))

    assert len(read(submission(DOCUMENT), language="en-de")) == 2
    with pytest.raises(InputError, match=r"document d2 is in en\., which is no known"):
        read(submission("d2"), language="en-de")
