"""The examples in docstrings are true."""

import doctest
import pkgutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

import evotrail

WITH_EXAMPLES = [
    module.name
    for module in pkgutil.walk_packages(evotrail.__path__, "evotrail.")
    if ">>> " in Path(find_spec(module.name).origin).read_text()
]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_worked_examples(name):
    failed, attempted = doctest.testmod(
        import_module(name), optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert attempted and not failed
