"""Choosing with a judge. The judges here are model-written functions whose tastes are known."""

import json
import random
import shlex
import sys
import zlib

import numpy as np
import pytest

import sysselect
from sysselect import InputError
from sysselect.judges import open_judge
from sysselect.pipeline import chunks

SOURCE = "The meeting was moved to the small room."
USUAL = "Das Treffen wurde in den kleinen Raum verlegt."
SIMILAR = "Das Treffen wurde in den kleinen Raum verschoben."
LONE = "Die Besprechung wurde ins kleine Zimmer verlegt."


def noise(text, source=None):
    return zlib.crc32(text.encode()) / 2**32


def likes(favourite):
    return lambda text, source: float(text == favourite)


class Recorder:
    """A judge that notes what it is asked."""

    def __init__(self, function=noise):
        self.function = function
        self.asked = []

    def __call__(self, text, source):
        self.asked.append((source, text))
        return self.function(text, source)


@pytest.fixture(scope="module")
def test(half):
    return half("test")


@pytest.fixture(scope="module")
def crowd():
    """Twelve engines that reword 150 lines, and a judge whose noisy scores favour the one that agrees least."""
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghiklmnoprstu", k=6)) for _ in range(3000)]
    systems = {f"s{number:02}": [] for number in range(12)}
    quality = {}
    for _ in range(150):
        usual = rng.sample(words, 14)
        for number, lines in enumerate(systems.values()):
            changed = rng.sample(range(14), 5 if number == 11 else 2)
            lines.append(" ".join(rng.choice(words) if at in changed else word for at, word in enumerate(usual)) + ".")
            quality[lines[-1]] = rng.gauss(2.0 if number == 11 else 0, 1)
    return systems, lambda text, source: quality[text]


@pytest.fixture(scope="module", params=[False, True], ids=["shortlist", "all"])
def judge_all(request):
    return request.param


@pytest.fixture(scope="module")
def plain(crowd, judge_all):
    """The crowd's choices by its judge's own scores."""
    systems, judge = crowd
    return sysselect.combine(systems, judge=judge, judge_all=judge_all).texts


def write_table(path, systems, judge, names=None):
    rows = [
        f"{line}\t{name}\t{judge(text, None)!r}"
        for name, lines in zip(names or systems, systems.values(), strict=True)
        for line, text in enumerate(lines, 1)
    ]
    path.write_text("\n".join(["line\tsystem\tscore", *rows]) + "\n")
    return f"file:{path}"


def share_of(result, system):
    return result.summary.picks[system] / result.summary.lines


def test_scores_overrule_a_majority_that_drops_a_negation():
    candidates = {
        "a": "Das Medikament ist für Kinder geeignet.",
        "b": "Dieses Medikament ist für Kinder geeignet.",
        "c": "Dieses Arzneimittel darf Kindern nicht gegeben werden.",
    }
    scores = {"qe": {"a": 0.05, "b": 0.05, "c": 0.95}}
    for source in "This medicine is not suitable for children.", None:
        assert sysselect.load_model().select(candidates, source, scores).system == "c"


@pytest.mark.parametrize("candidates", [[USUAL, SIMILAR, LONE], {"a": USUAL, "b": SIMILAR, "c": LONE}, [USUAL, LONE]])
@pytest.mark.parametrize("favourite", [USUAL, LONE])
def test_a_judge_decides_one_segment(candidates, favourite):
    model = sysselect.load_model()
    assert model.select(candidates, SOURCE, judge=likes(favourite)).text == favourite
    assert model.select(candidates, SOURCE, {"mine": likes(favourite)}).text == favourite


def test_the_prior_beats_both_consensus_and_reranking_on_few_calls(crowd):
    systems, judge = crowd
    reranked = np.mean(
        [max(texts, key=lambda text: judge(text, None)) == texts[-1] for texts in zip(*systems.values(), strict=True)]
    )
    result = sysselect.combine(systems, judge=judge)
    assert share_of(sysselect.combine(systems), "s11") < 0.1
    assert share_of(result, "s11") > reranked + 0.2
    assert result.summary.judge_calls < 12 * 150 / 3


def test_the_prior_follows_a_system_that_is_good_in_one_document():
    rng = random.Random(1)
    lines = [f"Zeile {'abcdefghij'[n % 10]}{'klmnop'[n // 10]} hat diesen Text" for n in range(60)]
    systems = {"a": [f"{line} hier." for line in lines], "b": [f"{line} dort." for line in lines]}
    leads = [rng.gauss(1 if line < 30 else -1, 0.2) for line in range(60)]
    leads[5] = leads[35] = 0.0
    scores = {"qe": {"a": leads, "b": [0.0] * 60}}
    selections = sysselect.combine(systems, scores=scores, documents=["one"] * 30 + ["two"] * 30).selections
    assert (selections[5].system, selections[35].system) == ("a", "b")


@pytest.mark.parametrize(("scale", "offset"), [(1e-6, 0), (1e9, -4e9), (25, -25), (0.01, 100)])
def test_scale_and_offset_do_not_matter(crowd, plain, judge_all, scale, offset):
    systems, judge = crowd
    moved = sysselect.combine(systems, judge=lambda *pair: scale * judge(*pair) + offset, judge_all=judge_all)
    assert moved.texts == plain


@pytest.mark.parametrize("wild", [1e6, -1e12, 1e308])
def test_a_few_wild_scores_change_few_choices(crowd, plain, judge_all, wild):
    systems, judge = crowd
    hit = {*systems["s00"][:3], *systems["s11"][3:6]}
    changed = sysselect.combine(
        systems, judge=lambda text, source: wild if text in hit else judge(text, source), judge_all=judge_all
    )
    assert np.mean(np.array(changed.texts[6:]) == plain[6:]) > 0.95


def test_several_judges_count_alike_whatever_their_scales_and_order():
    candidates = {"a": USUAL, "b": SIMILAR, "c": LONE}
    first = {USUAL: 1000.0, SIMILAR: 0.0, LONE: 900.0}
    second = {USUAL: 0.0, SIMILAR: 0.010, LONE: 0.009}
    judges = [lambda text, source: first[text], lambda text, source: second[text]]
    both = sysselect.load_model().select(candidates, SOURCE, judge=judges)
    assert both.system == "c"
    assert both.scores == sysselect.load_model().select(candidates, SOURCE, judge=judges[::-1]).scores


def test_a_judge_with_no_opinion_leaves_the_choice_to_consensus():
    candidates = {"a": USUAL, "b": SIMILAR, "c": LONE}
    assert sysselect.load_model().select(candidates, SOURCE, judge=lambda text, source: 7).system != "c"


def test_neither_order_nor_chunks_matter(crowd, monkeypatch, judge_all):
    systems, judge = crowd
    documents = [str(line // 5) for line in range(150)]
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 700)
    whole = sysselect.combine(systems, documents=documents, judge=judge, judge_all=judge_all)
    monkeypatch.setattr(chunks, "CHUNK_WORK", 100)
    parts = sysselect.combine(dict(reversed(systems.items())), documents=documents, judge=judge, judge_all=judge_all)
    assert [each.scores for each in parts.selections] == [pytest.approx(each.scores) for each in whole.selections]
    assert (parts.texts, parts.summary.judge_calls) == (whole.texts, whole.summary.judge_calls)


def test_a_file_weighs_as_scores_and_a_function_do(crowd, tmp_path):
    systems, judge = crowd
    spec = write_table(tmp_path / "qe.tsv", systems, judge)
    from_file = sysselect.combine(systems, judge=spec)
    assert from_file.summary.judge_calls == 0
    assert from_file.texts == sysselect.combine(systems, scores={"qe": tmp_path / "qe.tsv"}).texts
    assert from_file.texts == sysselect.combine(systems, judge=judge, judge_all=True).texts
    assert share_of(sysselect.combine(systems, judge=[spec, noise]), "s11") > 0.5
    with pytest.raises(InputError, match="input"):
        sysselect.combine_to(tmp_path / "qe.tsv", systems, judge=spec)


def test_candidates_without_systems_are_judged(tmp_path):
    (tmp_path / "all.txt").write_text(f"{USUAL}\n{SIMILAR}\n{LONE}\n", encoding="utf-8")
    spec = write_table(tmp_path / "qe.tsv", {"1": [USUAL], "2": [SIMILAR], "3": [LONE]}, likes(LONE))
    for judge in spec, likes(LONE):
        assert sysselect.combine(tmp_path / "all.txt", candidates=3, judge=judge).texts == [LONE]
    nbest = "".join(f"0 ||| {text} ||| lm= {-rank} ||| {-rank}\n" for rank, text in enumerate([USUAL, SIMILAR, LONE]))
    (tmp_path / "all.nbest").write_text(nbest, encoding="utf-8")
    assert sysselect.combine(tmp_path / "all.nbest", judge=likes(LONE)).texts == [LONE]


def test_a_judge_and_new_scores_work_on_top_of_a_tuned_model(tuned, test):
    options = {"source": test.source, "documents": test.documents, "model": tuned.model}
    alone = sysselect.combine(test.systems, **options)
    outsider = min(test.systems, key=lambda name: share_of(alone, name))

    def judge(text, source):
        return float(text in test.systems[outsider])

    for given in {"judge": judge}, {"scores": {"new": judge}}:
        assert share_of(sysselect.combine(test.systems, **options, **given), outsider) > share_of(alone, outsider) + 0.3


def test_the_guards_overrule_the_judge(request):
    path = request.config.rootpath / "tests" / "features" / "guards" / "segments.jsonl"
    model = sysselect.load_model()
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        if case.get("needs_meaning"):
            continue
        arguments = (case["candidates"], case["source"])
        wrong = [text for name, text in case["candidates"].items() if name not in case["right"]]
        judged = model.select(*arguments, language=case["language"], judge=lambda text, _, wrong=wrong: text in wrong)
        assert judged.system in case["right"] or judged.repairs, case["kind"]


def test_the_glossary_overrules_the_judge_even_in_a_paragraph():
    filler = " Danach gehen alle zusammen nach unten und warten dort, bis der Bus zum Bahnhof endlich kommt." * 3
    candidates = {"a": USUAL + filler, "b": LONE + filler}
    chosen = sysselect.load_model().select(candidates, SOURCE, judge=likes(LONE + filler), glossary={"room": "Raum"})
    assert chosen.system == "a"


def test_no_call_is_wasted(judge_all):
    sources = [f"{SOURCE} ", "Thank you very much for coming.", "", "Where is the nearest station?"]
    systems = {
        "a": [USUAL, "Vielen Dank für Ihr Kommen.", "Hallo", "Wo ist der nächste Bahnhof?"],
        "b": [USUAL, "Vielen Dank für Ihr Kommen.", "Tag", ""],
        "c": [LONE, "Vielen Dank für Ihr\xa0Kommen.", "", "Wo ist der nächste Bahnhof?"],
        "d": ["Raum " * 60, "Vielen Dank für Ihr Kommen.", "", "Wo ist der nächste Bahnhof?"],
    }
    judge = Recorder()
    summary = sysselect.combine(systems, source=sources, language="en-de", judge=judge, judge_all=judge_all).summary
    # The judge sees the texts that would ship, to which mending has added the source's last space.
    assert sorted(judge.asked) == [(sources[0], f"{USUAL} "), (sources[0], f"{LONE} ")]
    assert (summary.judge_calls, summary.judge_cached) == (2, 0)


def test_an_open_judge_serves_many_segments_from_its_cache():
    recorder = Recorder()
    with open_judge(recorder, "en", "de") as judge:
        for _ in range(3):
            sysselect.load_model().select([USUAL, LONE], SOURCE, judge=judge)
    assert len(recorder.asked) == 2


def test_a_failing_judge_keeps_the_old_output(crowd, tmp_path, monkeypatch):
    systems, judge = crowd
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 300)
    monkeypatch.setattr(chunks, "CHUNK_WORK", 100)
    failing = Recorder(lambda *pair: judge(*pair) if len(failing.asked) < 600 else float("nan"))
    (tmp_path / "out.txt").write_text("old\n")
    with pytest.raises(InputError, match="not a finite number"):
        sysselect.combine_to(
            tmp_path / "out.txt", systems, documents=list(map(str, range(150))), judge=failing, judge_all=True
        )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]


def test_a_fused_text_must_beat_the_choice(crowd):
    systems, _ = crowd
    systems = {name: lines[:30] for name, lines in systems.items()}
    given = {text for lines in systems.values() for text in lines}
    fused = {
        lead: sysselect.combine(systems, fuse=True, judge=lambda text, _, lead=lead: lead * (text not in given))
        for lead in (1, 0, -1)
    }
    assert fused[1].summary.fused > 10
    assert set(fused[0].texts) <= given
    assert set(fused[-1].texts) <= given


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"judge_all": True}, "goes with --judge"),
        ({"judge": noise, "method": "mbr-chrf"}, "needs --method model"),
        ({"judge": noise, "scheduler": "unused"}, "runs on this machine"),
        ({"judge": "file:qe.tsv", "fuse": True}, "no score for new text"),
        ({"judge": "file:"}, "incomplete"),
        ({"judge": "qe.tsv"}, "unknown kind"),
        ({"judge": 3}, "a judge is a string"),
    ],
)
def test_what_cannot_work_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        sysselect.combine({"a": [USUAL], "b": [LONE]}, **options)


def test_the_command_line_counts_calls_and_pays_only_once(command, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    script = tmp_path / "longest.py"
    script.write_text(
        "import json, sys\nfor line in sys.stdin:\n    print(len(json.loads(line)['text']), flush=True)\n"
    )
    for name, text in {"a": USUAL, "b": LONE}.items():
        (tmp_path / f"{name}.txt").write_text(f"{text}\n", encoding="utf-8")
    spec = f"command:{shlex.join([sys.executable, str(script)])}"
    arguments = ("combine", tmp_path / "a.txt", tmp_path / "b.txt", "--judge", spec, "--report", tmp_path / "r.html")
    first = command(*arguments)
    assert (first.status, first.out) == (0, f"{LONE}\n")
    assert "took 2 calls, and 0 more" in first.err
    assert "consensus cannot decide" not in first.err
    assert "took 0 calls, and 2 more" in command(*arguments).err


def test_a_file_judge_gives_the_same_choices_on_a_cluster(crowd, tmp_path):
    distributed = pytest.importorskip("distributed")
    systems, judge = crowd
    spec = write_table(tmp_path / "qe.tsv", systems, judge)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        on_cluster = sysselect.combine(systems, judge=spec, scheduler=cluster.scheduler_address)
    assert on_cluster.texts == sysselect.combine(systems, judge=spec).texts


@pytest.fixture(scope="module")
def distilled(crowd, tmp_path_factory):
    """A model that was tuned to the crowd's judge on the first 100 lines, as read back from its file."""
    systems, judge = crowd
    path = tmp_path_factory.mktemp("distilled") / "model"
    sysselect.tune({name: lines[:100] for name, lines in systems.items()}, judge=judge, output=path)
    return sysselect.load_model(path)


def later_segments(systems):
    return [{name: lines[line] for name, lines in systems.items()} for line in range(100, 130)]


@pytest.mark.parametrize("factor", [1, 1000])
def test_select_has_the_prior_that_tuning_learnt_whatever_the_judges_scale(crowd, distilled, factor):
    systems, judge = crowd
    recorder = Recorder(lambda text, source: factor * judge(text, source))
    segments = later_segments(systems)
    picks = [distilled.select(segment, judge=recorder).system for segment in segments]
    reranked = [max(segment, key=lambda name: judge(segment[name], None)) for segment in segments]
    assert picks.count("s11") > reranked.count("s11")
    assert len(recorder.asked) <= 3 * len(segments)


def test_select_tells_a_small_lead_from_a_large_one_by_the_tuned_scale(crowd, distilled):
    segment = dict(list(later_segments(crowd[0])[0].items())[:2])

    def lead(size):
        leads = distilled.select(segment, judge=lambda text, _: size * (text == segment["s00"]), judge_all=True)
        return leads.judge_leads[0] - leads.judge_leads[1]

    # The crowd's scores have a standard deviation of about 1.
    assert lead(1.0) - lead(0.01) == pytest.approx(1, abs=0.3)


def test_select_does_not_depend_on_earlier_calls(crowd, distilled):
    systems, judge = crowd
    segments = later_segments(systems)[:8]
    with open_judge(judge, None, None) as live:
        forwards = [distilled.select(segment, judge=live, judge_all=True).scores for segment in segments]
        backwards = [distilled.select(segment, judge=live, judge_all=True).scores for segment in segments[::-1]]
        assert distilled.select(segments[0], judge=live).scores == distilled.select(segments[0], judge=judge).scores
    assert forwards == backwards[::-1]


def test_the_explanation_has_each_judges_own_scores(crowd, tmp_path):
    systems, judge = crowd
    table = write_table(tmp_path / "qe.tsv", systems, noise)
    recorder = Recorder(judge)
    shown = set()
    for selection in sysselect.combine(systems, judge=[recorder, table]).selections:
        texts = dict(zip(selection.segment.names, selection.segment.texts, strict=True))
        scores = selection.explanation()["judges"]
        assert scores["qe"] == {name: noise(text) for name, text in texts.items()}
        assert scores["function"] == {name: judge(texts[name], None) for name in scores["function"]}
        shown |= {texts[name] for name in scores["function"]}
    assert shown == {text for _, text in recorder.asked}
