"""Each feature group alone and left out, and the weights' signs, cross-validated on three dev halves.

python benchmarks/ablation.py CORPORA [--sets NAME...]
"""

from collections.abc import Iterator, Mapping, Sequence

from corpora import command_line, load_sets, print_table

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.groups.folds import FOLDS
from sysselect.features.settings import Settings
from sysselect.tables import Cell, Table
from sysselect.tuning.ablation import ablate_groups
from sysselect.tuning.references import Recipe

SETTINGS = {
    "wmt13-en-es": Settings(),
    "wmt22-ru-en": Settings(parser="pcfg"),
    "ted-en-de": Settings(parser="spacy:de_core_news_sm", source_parser="spacy:en_core_web_sm"),
}


def side_by_side(tables: Sequence[Table]) -> Iterator[tuple[Cell, list[Sequence[Cell] | None]]]:
    """Give each name in the tables' first column, with its row in each table that has one. "all" comes last."""
    by_name = [{row[0]: row for row in table.rows} for table in tables]
    names = dict.fromkeys(name for rows in by_name for name in rows)
    for name in sorted(names, key=lambda name: name == "all"):
        yield name, [rows.get(name) for rows in by_name]


def print_groups(title: str, tables: Mapping[str, Table]) -> None:
    """Print each group's BLEU alone and left out, from the `tables` of some sets."""
    lines = []
    for name, rows in side_by_side(list(tables.values())):
        line = [name]
        for row in rows:
            *_, alone, left_out = row or (None, None)
            line += [alone or "", left_out or ""]
        lines.append(line)
    print_table([title, *(f"{name}: {column}" for name in tables for column in ("alone", "left out"))], lines)


def print_signs(tables: Mapping[str, Table]) -> None:
    """Print each weight's sign and the number of folds that agree on it, from the `tables` of some sets."""
    lines = (
        [name, *(f"{row[1]} ({row[2]})" if row else "" for row in rows)]
        for name, rows in side_by_side(list(tables.values()))
    )
    print_table([f"Sign (folds of {FOLDS})", *tables], lines)


def main() -> None:
    options = command_line(__doc__).parse_args()
    sets = load_sets(options.corpora, options.sets or list(SETTINGS))
    devs = {each.name: ReferencedSet.of(each.dataset("dev"), SETTINGS.get(each.name, Settings())) for each in sets}
    for features in "paper", "all":
        groups = {}
        signs = {}
        for name, dev in devs.items():
            groups[name], signs[name] = ablate_groups(dev, Recipe("bleu", features=[features])).tables()
        print_groups(features, groups)
        if features == "paper":
            print_signs(signs)


if __name__ == "__main__":
    main()
