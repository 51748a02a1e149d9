"""The code keeps to the layers that docs/architecture.md lists."""

import ast
import re
import subprocess
import sys
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import sysselect

ROOT = Path(__file__).parent.parent
PACKAGES = {"features": "sysselect.features", "mert": "sysselect.mert", "sysselect": "sysselect"}
MODULES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__"): path
    for folder, package in PACKAGES.items()
    for path in (ROOT / folder).rglob("*.py")
}
TREES = {module: ast.parse(path.read_text(encoding="utf-8")) for module, path in MODULES.items()}
ENTRY_POINTS = {"sysselect", "sysselect.features", "sysselect.__main__"}


def documented_layers():
    [block] = re.findall(r"```text\n(.*?)```", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.DOTALL)
    heights = {}
    package = None
    for height, line in enumerate(block.splitlines()):
        names, *description = re.split(r"  +", line.strip())
        if not names.endswith("/"):
            heights |= {f"{package}.{name}": height for name in names.split()}
            continue
        package = PACKAGES[names.removesuffix("/")]
        if description:
            heights[package] = height
    return heights


LAYERS = documented_layers()


def layer_of(module):
    [layer] = [layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")]
    return layer


def imports_of(module):
    """The project's modules that one imports, also inside functions and for type checking alone."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            found |= {member if member in MODULES else node.module for member in members}
    return found & MODULES.keys()


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_above_it(layer):
    members = [module for module in MODULES.keys() - ENTRY_POINTS if layer_of(module) == layer]
    assert members
    for module in members:
        for other in map(layer_of, imports_of(module) - ENTRY_POINTS):
            assert other == layer or (LAYERS[other] < LAYERS[layer] and layer != "sysselect.mert"), (module, other)


def test_only_the_commands_use_the_public_names_and_they_use_nothing_else():
    presenting = {"sysselect", "sysselect.progress", "sysselect.tables", "sysselect.report.tables"}
    # Only a command may start other processes, since a program that uses the API might not expect them.
    presenting.add("sysselect.pipeline.spare_cores")
    for module in MODULES.keys() - ENTRY_POINTS:
        if layer_of(module) == "sysselect.cli":
            assert {each for each in imports_of(module) - presenting if layer_of(each) != "sysselect.cli"} == set()
        else:
            public = [node for node in ast.walk(TREES[module]) if getattr(node, "module", None) == "sysselect"]
            assert not {alias.name for node in public for alias in node.names} & set(sysselect.__all__), module


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module) - ENTRY_POINTS for module in MODULES.keys() - ENTRY_POINTS}
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_each_class_name_has_one_meaning():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_every_package_is_built_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {module for module, path in MODULES.items() if path.name == "__init__.py"}


def test_every_public_name_can_be_had():
    assert all(getattr(sysselect, name).__name__ == name for name in sysselect.__all__)


def test_the_package_imports_from_the_root_of_a_checkout_where_it_is_not_installed():
    command = [sys.executable, "-S", "-E", "-c", "import sysselect.features.settings, sysselect.mert"]
    assert subprocess.run(command, cwd=ROOT).returncode == 0
