"""The options that decide what a load makes of its input. A study records them."""

from collections.abc import Mapping

Recorded = Mapping[str, bool | int | str | None]

# A study that was loaded before an option was recorded is taken to have had its default.
DEFAULTS: dict[str, bool | int | str] = {
    "tree_score": "likelihood",
    "max_trees": 100,
    "min_clone_size": 1,
    "keep_names": False,
    "pass_only": False,
    "keep_filtered": False,
    "drivers": "default",
    "symbols": "default",
}


def differing_options(recorded: Recorded, asked: Recorded) -> str:
    """Those of `recorded` that `asked` contradicts, as they would be typed.

    >>> differing_options({"max_trees": 5}, {"max_trees": 5, "symbols": "a table"})
    '--symbols default'
    """
    before, now = {**DEFAULTS, **recorded}, {**DEFAULTS, **asked}
    names = sorted(name for name in {*before, *now} if before.get(name) != now.get(name))
    return ", ".join(f"--{name.replace('_', '-')} {before.get(name)}" for name in names)
