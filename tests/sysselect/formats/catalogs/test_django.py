"""Real catalogs, from the installed Django."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import sysselect


@pytest.fixture(scope="module")
def django_catalog():
    folder = Path(pytest.importorskip("django").__file__).parent / "contrib/admin/locale"
    return lambda language: (folder / language / "LC_MESSAGES/django.po").read_bytes()


def translations(toolkit, path):
    return {key: getattr(unit.target, "strings", unit.target) for key, unit in toolkit(path).items()}


@pytest.mark.parametrize("language", ["ar", "he", "ja", "pl"])
def test_a_finished_catalog_comes_back_byte_for_byte(django_catalog, engines, ship, language):
    content = django_catalog(language)
    assert ship("out.po", "a", *engines("po", content, content)) == content


@pytest.mark.parametrize("language", ["fr", "ru"])
def test_a_teams_translations_are_not_doubted_where_an_engine_lacks_them(django_catalog, engines, language):
    header, *entries = django_catalog(language).decode().split("\n\n")
    files = ["\n\n".join([header, *(each for at, each in enumerate(entries) if at % 3 != gap)]) for gap in range(3)]
    summary = sysselect.combine_to("out.po", engines("po", *files), strict=True)
    assert not summary.doubtful and not summary.mended


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs msgfmt")
def test_three_damaged_copies_give_the_original_which_compiles(django_catalog, engines, save, toolkit):
    header, *entries = django_catalog("de").decode().split("\n\n")

    def damaged(entry, number):
        """Leave out a third of the entries, and break the last placeholder in another third."""
        ids, texts = entry.split("\nmsgstr", 1)
        broken = re.sub(r"(?s)(.*)%\(", r"\1%(x", texts)
        return [f"{entry}\n\n", f"{ids}\nmsgstr{broken}\n\n", ""][number % 3]

    files = [f"{header}\n\n" + "".join(map(damaged, entries, range(start, start + len(entries)))) for start in range(3)]
    sysselect.combine_to("out.po", engines("po", *files), verbatim=True)
    subprocess.run(["msgfmt", "--check", "-o", "out.mo", "out.po"], check=True)
    assert translations(toolkit, "out.po") == translations(toolkit, save("de.po", django_catalog("de")))
