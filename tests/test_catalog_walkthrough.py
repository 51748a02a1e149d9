"""The walkthrough's last step, which needs a program that not every machine has."""

import gettext
import shutil
import subprocess
from pathlib import Path

import pytest

import sysselect

DATA = Path(__file__).parent.parent / "data" / "catalog"


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs msgfmt")
def test_the_catalog_compiles_and_serves_all_but_its_fuzzy_entry(tmp_path):
    assets = {"memory": DATA / "memory.tmx", "glossary": DATA / "glossary.csv"}
    sysselect.combine(sorted(DATA.glob("*.po")), language="en-de", **assets).save(tmp_path / "de.po")
    subprocess.run(["msgfmt", "--check", "de.po", "-o", "de.mo"], cwd=tmp_path, check=True)
    with (tmp_path / "de.mo").open("rb") as file:
        german = gettext.GNUTranslations(file)
    assert german.gettext("Sign in to continue.") == "Melden Sie sich an, um fortzufahren."
    assert german.gettext("Open the folder") == "Ordner öffnen"
    assert german.gettext("Welcome back, %(name)s!") % {"name": "Ada"} == "Willkommen zurück, Ada!"
    assert german.ngettext("%d note was deleted.", "%d notes were deleted.", 2) % 2 == "2 Notizen wurden gelöscht."
    assert german.gettext("Shared with %(user)s on %(date)s") == "Shared with %(user)s on %(date)s"
