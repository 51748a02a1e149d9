"""How often the guards fire on human text, and whether low confidence finds the worse translations.

    python benchmarks/trust.py CORPORA [--sets NAME...] [--catalogs FOLDER] [--guards-only]

On the test halves, untuned. For the catalogs, run `pip install --no-deps --target FOLDER django sphinx` first.
"""

from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
from babel.messages.pofile import read_po
from corpora import TestSet, command_line, load_sets, print_table
from sacrebleu.metrics import CHRF
from scipy.stats import spearmanr

import sysselect
from sysselect.formats import read_lines, read_segment_scores
from sysselect.model.parameters import default_parameters

# For each language, the names of its catalogs' folders, and those of another region's.
CATALOGS = {
    "ar": (["ar"], ["ar_DZ"]),
    "cs": (["cs"], []),
    "de": (["de"], []),
    "es": (["es"], ["es_AR"]),
    "fr": (["fr"], []),
    "ja": (["ja"], []),
    "ko": (["ko"], []),
    "pl": (["pl"], []),
    "pt-BR": (["pt_BR"], ["pt", "pt_PT"]),
    "ru": (["ru"], []),
    "tr": (["tr"], []),
    "zh-Hans": (["zh_Hans", "zh_CN"], []),
}


def human_faults(systems: dict[str, list[str]], source: list[str], language: str) -> list[list[str]]:
    """Give the faults of each line of the system named "human"."""
    selections = sysselect.combine(systems, source=source, language=language).selections
    return [each.explanation()["faults"].get("human", []) for each in selections]


def reference_faults(test_set: TestSet) -> list[list[str]]:
    """Let the reference join the systems as one more."""
    systems = {name: test_set.output("test", name) for name in test_set.systems}
    source, human = (list(read_lines(test_set.folder / "test" / name)) for name in ("source.txt", "ref.txt"))
    return human_faults(systems | {"human": human}, source, f"{test_set.source}-{test_set.target}")


def read_catalogs(folder: Path, locales: Sequence[str]) -> dict[str, str]:
    """Give the finished translations in all of a folder's catalogs for some locales. A plural gives its last form."""
    translations = {}
    for path in sorted(path for locale in locales for path in folder.glob(f"**/{locale}/LC_MESSAGES/*.po")):
        # Babel prints a warning for each plural with a spare form.
        with path.open("rb") as file, redirect_stdout(None):
            for message in read_po(file):
                source = message.id[-1] if message.pluralizable else message.id
                text = message.string[-1] if message.pluralizable else message.string
                if source and text and not message.fuzzy:
                    translations[source] = text
    return translations


def catalog_faults(folder: Path, language: str) -> list[list[str]]:
    """Let a catalog compete with the untranslated source, and with another region's catalog where there is one."""
    locales, other_region = CATALOGS[language]
    human = read_catalogs(folder, locales)
    systems = {"human": list(human.values()), "untranslated": list(human)}
    if other := read_catalogs(folder, other_region):
        systems["other"] = [other.get(source, "") for source in human]
    return human_faults(systems, list(human), f"en-{language}")


def print_faults(found: dict[str, list[list[str]]]) -> None:
    """Print the percentage of each text's lines that have any fault, and that have each one."""
    names = sorted({fault for lines in found.values() for faults in lines for fault in faults})
    rows = []
    for text, lines in found.items():
        counts = [sum(map(bool, lines)), *(sum(name in faults for faults in lines) for name in names)]
        rows.append([text, len(lines), *(100 * count / len(lines) for count in counts)])
    print_table(["Human text", "Lines", "% faulted", *names], rows, mean=True)


def by_confidence(confidences: list[float], qualities: list[float]) -> list[float]:
    """Spearman's correlation, and the mean quality of the least certain tenth and of the rest."""
    ordered = np.array(qualities)[np.argsort(confidences, kind="stable")]
    tenth, rest = np.split(ordered, [len(ordered) // 10])
    return [spearmanr(confidences, qualities)[0], tenth.mean(), rest.mean()]


def against_chrf(test_set: TestSet) -> list[float]:
    selections = test_set.combine(default_parameters())
    scores = [CHRF().sentence_score(each.text, each.segment.references).score for each in selections]
    return by_confidence([each.confidence for each in selections], scores)


def against_people(test_set: TestSet) -> list[float]:
    scores = read_segment_scores(test_set.file("test", "human.tsv"))
    systems = sorted({system for _, system in scores} & set(test_set.systems))
    judged = [each for each in test_set.combine(default_parameters(), systems) if (each.line, each.system) in scores]
    return by_confidence([each.confidence for each in judged], [scores[each.line, each.system] for each in judged])


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--catalogs", type=Path, help="a folder with PO catalogs, such as unpacked wheels")
    parser.add_argument("--guards-only", action="store_true", help="leave out the tables on confidence")
    options = parser.parse_args()
    sets = load_sets(options.corpora, options.sets)
    print_faults({each.name: reference_faults(each) for each in sets})
    if options.catalogs:
        print_faults({language: catalog_faults(options.catalogs, language) for language in CATALOGS})
    if options.guards_only:
        return
    columns = ["Spearman", "Least certain tenth", "The rest"]
    rows = ([each.name, *against_chrf(each)] for each in sets)
    print_table(["Set", *(f"chrF: {name}" for name in columns)], rows, mean=True)
    rows = ([each.name, *against_people(each)] for each in sets if each.file("test", "human.tsv"))
    print_table(["Set", *(f"Human score: {name}" for name in columns)], rows)


if __name__ == "__main__":
    main()
