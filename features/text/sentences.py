"""Splitting a segment into sentences."""

_SMALL = "a-zß-ÿā-žа-џ"
_CAPITAL = "A-ZÀ-ÞČĆĐŘŠŽЀ-Я"
GLUED = f"(?<=[{_SMALL}]{{2}}.)(?=[{_CAPITAL}][{_SMALL}])"
"""A pattern for the place after a stop at which the next sentence starts with no space, as in "the end.Then"."""


def split_sentences(text: str, language: str | None) -> list[str]:
    """Split a `text` by the rules of its `language`, or of English if that is not known.

    Each sentence keeps the spacing that follows it, so that they join to the text.
    """
    import sentencex

    sentences: list[str] = []
    for piece in sentencex.segment(language or "en", text):
        if sentences and (not piece.strip() or not sentences[-1].strip()):
            sentences[-1] += piece
        else:
            sentences.append(piece)
    return sentences if sentences and "".join(sentences) == text else [text]
