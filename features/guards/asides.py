"""Finding an LLM's preamble or note, in any language: a start or an end that other engines have no trace of."""

import re
from collections.abc import Sequence

BOUNDARY = re.compile(r"[:：]|[.!?…]+[\"”“»)]*\s|[。！？\n]|\s(?=[(\[*])|(?=（)")
MIN_ASIDE_BYTES = 12
MAX_ASIDE_SUPPORT = 0.3
MIN_BODY_SUPPORT = 0.5
MIN_CONTRAST = 0.35
MAX_ASIDE_OVER_SURPLUS = 2.5
MARGIN = 15
MAX_RUNS = 100


def support(text: str, others: str) -> float:
    """The share of a text's runs of a few characters that the others have."""
    size = 2 if len(text.encode(errors="replace")) > 2.5 * len(text) else 4
    starts = range(0, len(text) - size + 1, len(text) // MAX_RUNS + 1)
    return sum(text[start : start + size] in others for start in starts) / max(len(starts), 1)


def _is_aside(aside: str, body: str, edges: Sequence[str], source_edge: str) -> bool:
    """The peers' texts at this end must match the body and not the aside, which would else be a paraphrase."""
    gloss = aside.strip(" ()（）.。")
    if len(aside.strip().encode(errors="replace")) < MIN_ASIDE_BYTES or gloss in source_edge:
        return False
    outer = support(aside, " ".join([*edges, source_edge]))
    inner = max(support(edge, body) for edge in edges)
    return outer < MAX_ASIDE_SUPPORT and inner > max(MIN_BODY_SUPPORT, outer + MIN_CONTRAST)


def has_aside(text: str, peers: Sequence[str], source: str, surplus: float) -> bool:
    """Whether a cut at a boundary leaves what the peers say, and drops what none of them says.

    `surplus` is the share of the text by which it is longer than is usual for its segment.
    """
    text, source, peers = text.lower(), source.lower(), [peer.lower() for peer in peers]
    cuts = [match.end() for match in BOUNDARY.finditer(text, 0, len(text) - 1)]
    if not cuts:
        return False
    usual, longest = sum(map(len, peers)) / len(peers), MAX_ASIDE_OVER_SURPLUS * surplus * len(text)
    heads = {min(cuts, key=lambda cut: abs(len(text) - cut - usual))}
    heads |= {cuts[0]} if text[cuts[0] - 1] in ":：" else set()
    for size in heads:
        edge = slice(size + MARGIN)
        if size <= longest and _is_aside(text[:size], text[size:], [peer[edge] for peer in peers], source[edge]):
            return True
    size = len(text) - min(cuts, key=lambda cut: abs(cut - usual))
    edge = slice(-size - MARGIN, None)
    return size <= longest and _is_aside(text[-size:], text[:-size], [peer[edge] for peer in peers], source[edge])
