import shlex
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """An empty folder for the judges' scores; the user's own settings are kept out."""
    folder = tmp_path / "cache"
    monkeypatch.setattr("sysselect.judges.cache.cache_folder", lambda: folder / "sysselect" / "judges")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    monkeypatch.delenv("SYSSELECT_JUDGE_TIMEOUT", raising=False)
    return folder


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Write a Python script into a fresh working folder, and give the spec that runs it."""
    monkeypatch.chdir(tmp_path)

    def write(body):
        (tmp_path / "judge.py").write_text("import json, os, sys, time\n" + textwrap.dedent(body))
        return f"command:{shlex.quote(sys.executable)} judge.py"

    return write
