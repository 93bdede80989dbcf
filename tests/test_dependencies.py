"""What the source imports is declared, and what is declared is pinned."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
EXTRAS = SETTINGS["project"]["optional-dependencies"]
REQUIRED = SETTINGS["project"]["dependencies"]


def names(requirements):
    return {re.sub(r"[_.]", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in requirements}


def imported_modules():
    """Also those that a function imports."""
    for folder in SETTINGS["tool"]["setuptools"]["package-dir"].values():
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module


def test_every_imported_package_is_declared():
    optional = [line for extra, lines in EXTRAS.items() if extra != "dev" for line in lines]
    declared = names([*REQUIRED, *optional])
    modules = {module.partition(".")[0] for module in imported_modules()}
    modules -= {"evotrail", *sys.stdlib_module_names}
    assert {"numpy", "lifelines", "jgo"} <= modules
    providers = packages_distributions()
    assert {
        module for module in modules if not names(providers.get(module, [])) & declared
    } == set()


def test_every_declared_package_is_pinned():
    optional = [line for lines in EXTRAS.values() for line in lines]
    pinned = names((ROOT / "constraints.txt").read_text().splitlines())
    assert names([*REQUIRED, *optional]) - pinned == set()
