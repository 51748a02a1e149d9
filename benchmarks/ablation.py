"""Each feature group alone and left out, and the weights' signs, cross-validated on three dev halves.

python benchmarks/ablation.py CORPORA [--sets NAME...]
"""

from corpora import command_line, load_sets, print_table

from sysselect.evaluation.references import ReferencedSet
from sysselect.features.settings import Settings
from sysselect.tuning.ablation import ablate_groups
from sysselect.tuning.references import Recipe

SETTINGS = {
    "wmt13-en-es": Settings(),
    "wmt22-ru-en": Settings(parser="pcfg"),
    "ted-en-de": Settings(parser="spacy:de_core_news_sm", source_parser="spacy:en_core_web_sm"),
}


def main() -> None:
    options = command_line(__doc__).parse_args()
    sets = load_sets(options.corpora, options.sets or list(SETTINGS))
    devs = {each.name: ReferencedSet.of(each.dataset("dev"), SETTINGS.get(each.name, Settings())) for each in sets}
    for features in "paper", "all":
        tables = [ablate_groups(dev, Recipe("bleu", features=[features])).tables() for dev in devs.values()]
        groups, signs = ([{row[0]: row[1:] for row in each[part].rows} for each in tables] for part in (0, 1))

        def merged(rows: list[dict]) -> list[str]:
            return sorted({name: None for each in rows for name in each}, key=lambda name: name == "all")

        header = [features, *(f"{name}: {column}" for name in devs for column in ("alone", "left out"))]
        print_table(
            header,
            (
                [name, *(cell or "" for each in groups for cell in each.get(name, [None] * 3)[1:])]
                for name in merged(groups)
            ),
        )
        if features == "paper":
            print_table(
                ["Sign (folds of 4)", *devs],
                (
                    [name, *("{} ({})".format(*each[name]) if name in each else "" for each in signs)]
                    for name in merged(signs)
                ),
            )


if __name__ == "__main__":
    main()
