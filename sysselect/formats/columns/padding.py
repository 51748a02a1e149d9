"""The spaces that only lay a table out, as against those by which a program joins its strings."""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

# Enough rows to show how a table is laid out.
PADDING_ROWS = 50
# One row that starts each text with a space may be a piece of a sentence.
MIN_PADDED_ROWS = 2
# Below a header without padding, a typist forgets the spaces in a few rows at most.
PADDED_SHARE = 0.8
# French puts a space before these, where other languages have none.
_SPACED_MARKS = ":;!?%"


@dataclass(frozen=True)
class Padding:
    """The sides of its cells on which a whole table has spaces."""

    before: bool
    """Whether a space follows each delimiter, as in a typed table."""
    after: bool
    """Whether spaces fill the cells up, as in a table whose columns are aligned."""

    @classmethod
    def of(cls, header: Sequence[str], rows: Sequence[Sequence[str]], has_delimiters: bool = True) -> "Padding":
        """Find the padding from the cells of a table's `header` and of its first `rows`, with all their spaces.

        In a table without delimiters, only the header can show that it was once typed with some.
        """
        typed = [cells for cells in rows if has_delimiters and _is_typed(cells) and not _is_fragment(cells)]
        before = _is_typed(header) or len(typed) >= max(MIN_PADDED_ROWS, PADDED_SHARE * len(rows))
        # The widest cell of an aligned column has no space after it, and neither has the last of a row.
        filled_up = [cells for cells in rows if any(cell.strip() and cell.endswith(" ") for cell in cells[:-1])]
        after = any(name.endswith(" ") for name in header[:-1]) and 2 * len(filled_up) > len(rows)
        return cls(before, after)

    def removed_from(self, cells: list[str]) -> list[str]:
        """Give the `cells` of a row without this padding."""
        if self.before:
            cells = [cell.lstrip(" ") for cell in cells]
        return [cell.rstrip(" ") for cell in cells] if self.after else cells


def unpadded_source(source: str, texts: Sequence[str]) -> str:
    """Take the spaces off both sides of a `source`, if it starts with a capital and none of its `texts` has any.

    A program only puts spaces on both sides of a piece from the middle of a sentence.
    """
    is_padded = source.startswith(" ") and source.endswith(" ") and source.lstrip(" ")[:1].isupper()
    return source.strip(" ") if is_padded and all(text == text.strip(" ") for text in texts) else source


def without_stray_spaces(texts: list[str], source: str | None) -> list[str]:
    """Give a row's translations without the spaces at their edges that its `source` does not call for."""
    if any(text.startswith(" ") for text in texts) and not _calls_for_space(texts, source, 0):
        texts = [text.lstrip(" ") for text in texts]
    if any(text.endswith(" ") for text in texts) and not _calls_for_space(texts, source, -1):
        texts = [text.rstrip(" ") for text in texts]
    return texts


def _is_typed(cells: Sequence[str]) -> bool:
    """Tell whether each of a row's filled `cells` after the first starts with a space."""
    filled = [cell for cell in cells[1:] if cell.strip()]
    return bool(filled) and all(cell.startswith(" ") for cell in filled)


def _is_fragment(cells: Sequence[str]) -> bool:
    """Tell whether a row has spaces that no habit with delimiters explains, as the string " and " gives it."""
    return cells[0].startswith(" ") or (cells[1].endswith(" ") and not cells[0].endswith(" "))


def _calls_for_space(texts: Sequence[str], source: str | None, edge: int) -> bool:
    """Tell whether a space belongs at an `edge`, 0 or -1. Where the `source` cannot show it, half of the `texts` do."""
    if source:
        character = source[edge]
        is_of_unspaced_script = east_asian_width(character) in ("W", "F")
        if not is_of_unspaced_script and not (edge == 0 and character in _SPACED_MARKS):
            return character.isspace()
    spaced = [text[edge].isspace() for text in texts if text.strip()]
    return 2 * spaced.count(True) >= len(spaced)
