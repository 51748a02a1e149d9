import numpy as np
from sacrebleu.metrics import BLEU


def test_mert_reaches_moses_score_with_the_weights_that_it_writes(shared, command):
    nbest, reference = (shared / f"peers/wmt22-de-en.dev.{kind}" for kind in ("nbest", "ref"))
    weights = [float(word) for word in command("mert", nbest, "-r", reference).out.split() if not word.endswith("=")]
    best = {}
    for number, text, features, _ in (line.split(" ||| ") for line in nbest.read_text(encoding="utf-8").splitlines()):
        score = np.dot(weights, [float(word) for word in features.split() if not word.endswith("=")])
        best[number] = max(best.get(number, (-np.inf, "")), (score, text))
    references = [reference.read_text(encoding="utf-8").splitlines()]
    assert (
        BLEU(tokenize="none", force=True).corpus_score([text for _, text in best.values()], references).score >= 35.95
    )
