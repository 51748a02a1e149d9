"""The manual's `sh`, `console` and `python` blocks run, page by page, beside a copy of data/."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def blocks_of(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(blocks_of, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def run(*command):
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout + result.stderr

    for kind, code in blocks_of(page):
        if kind == "sh":
            run("bash", "-ec", code)
        elif kind == "console":
            command, *shown = code.replace("\\\n", "").splitlines()
            printed = run("bash", "-ec", command.removeprefix("$ ")).splitlines()
            assert [line for line in shown if line not in [*printed, "..."]] == []
    run(sys.executable, "-c", "\n".join(code for kind, code in blocks_of(page) if kind == "python"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
