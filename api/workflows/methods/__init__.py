"""The registry of methods. Each is one module here that exports `METHOD`."""

from importlib import import_module
from typing import Any

from evotrail.model.errors import require
from evotrail.model.stored import StoredRun
from evotrail.workflows.methods.in_parts import IN_PARTS, InParts
from evotrail.workflows.methods.method import Method, RunKind

MODULES = {
    "revolver": "evotrail.workflows.methods.revolver",
    "ascetic": "evotrail.workflows.methods.ascetic",
}


def method_named(name: str) -> Method[Any, Any, Any]:
    require(name in MODULES, f"No method is called {name!r}; choose {' or '.join(MODULES)}.")
    method: Method[Any, Any, Any] = import_module(MODULES[name]).METHOD
    return method


def kind_of(run: StoredRun) -> RunKind:
    name = run.method.removesuffix(IN_PARTS)
    require(
        name in MODULES,
        f"Run {run.run!r} is of the method {name!r}, which this evotrail lacks. Upgrade evotrail.",
    )
    return method_named(name) if name == run.method else InParts(method_named(name))
